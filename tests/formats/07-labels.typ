#set math.equation(numbering: "(1)")

= A falling stone

Define the height by
$
  h = 1/2 g t^2
$ <height>

and the speed by
$
  v = g t
$ <speed>

Substituting @height and @speed, we find
$
  v^2 &= g^2 t^2 \
  &= 2 g h
$
