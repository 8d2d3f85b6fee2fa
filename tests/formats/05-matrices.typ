= A rotation

The determinant is
$
  mat(delim: "|", cos theta, -sin theta; sin theta, cos theta) &= cos^2 theta + sin^2 theta \
  &= 1
$

A shear acts as
$
  mat(1, s; 0, 1) vec(x, y) &= vec(x + s y, y)
$
