= Completing the square

Take $a > 0$. The quadratic can be rewritten as
$
  a x^2 + b x + c &= a (x^2 + b/a x) + c \
  &= a (x + b/(2a))^2 - b^2/(4a) + c \
  &= a (x + b/(2a))^2 - (b^2 - 4 a c)/(4a)
$
