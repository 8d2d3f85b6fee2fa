= Roots and variances

// An earlier attempt: $1 + 1 = 3$

// deriv: assume sigma > 0

Scaling gives
$
  sqrt(op("Var")(2X + 1) thin sigma^2) &= sigma sqrt(4 op("Var")(X))
$

// deriv: skip

Pupils like $1/2 + 1/3 = 2/5$.

Finally $abs(-3) dot 4 = 12 <= 13$.
