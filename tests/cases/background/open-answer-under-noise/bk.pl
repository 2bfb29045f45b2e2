w(a,_).
w(b,x).
w(k,7).
isint(X) :- integer(X).
