= Sums and limits

Pairing the terms shows that
$
  sum_(k=1)^n (2k - 1) &= 2 sum_(k=1)^n k - n \
  &= n(n + 1) - n \
  &= n^2
$

We also know that $lim_(x -> 0) (1 - cos x)/x^2 = 1/2$ and $binom(6, 2) = 6!/(2! 4!) = 15$.
