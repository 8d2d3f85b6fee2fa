#import "@preview/physica:0.9.7": *

= A travelling wave

Differentiating twice gives
$
  pdv(, x, 2) sin(k x - omega t) &= k pdv(, x) cos(k x - omega t) \
  &= -k^2 sin(k x - omega t)
$

For the envelope, the quotient rule gives
$
  dv(, x) x/(1 + x^2) &= ((1 + x^2) - 2x^2)/(1 + x^2)^2 \
  &= (1 - x^2)/(1 + x^2) \
  &= ((1 - x)(1 + x))/(1 + x^2)^2
$
