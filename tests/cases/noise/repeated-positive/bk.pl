colour(a,red).  colour(b,blue).
colour(c,X) :- colour(b,X).
