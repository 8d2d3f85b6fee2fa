= A product of two sums

Multiplying out gives
$
  (alpha + 2)(alpha + 5) &= alpha^2 + 5 alpha + 2 alpha + 10 \
  &= alpha^2 + 7 alpha - 10 \
  &= alpha (alpha + 7) + 10
$
