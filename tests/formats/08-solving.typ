= Two roots

Solve the equation $x^2 - 5x + 6 = 0$.
$
  x^2 - 5x + 6 = 0 &<=> (x - 2)(x - 3) = 0 \
  &<=> x = 2 or x = 3
$
