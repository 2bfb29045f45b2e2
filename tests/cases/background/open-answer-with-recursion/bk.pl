w(a,_).
w(b,x).
w(k,7).
n(2).
n(x).
isint(X) :- integer(X).
e(c,a).
e(d,c).
e(g,d).
e(m,b).
e(o,k).
