= The mean lifetime

For $lambda > 0$, integration by parts gives
$
  integral_0^oo lambda t e^(-lambda t) dif t &= [-t e^(-lambda t)]_0^oo + integral_0^oo e^(-lambda t) dif t \
  &= 1/lambda
$

Likewise $integral_0^1 sqrt(1 - x^2) dif x = pi/4 approx 0.785$.
