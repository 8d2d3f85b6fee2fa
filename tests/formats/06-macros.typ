#let vv = math.bold
#let sq(v) = $norm(#v)^2$
#let res = $vv(y) - vv(X) vv(w)$

= Least squares

The squared error expands to
$
  sq(res) &= (res)^top (res) \
  &= vv(y)^top vv(y) - 2 vv(w)^top vv(X)^top vv(y) + vv(w)^top vv(X)^top vv(X) vv(w)
$
