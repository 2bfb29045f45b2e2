bad(b).
p(a).
e(b,a).
e(c,a).
e(d,c).
e(x,b).
e(g,d).
f(X) :- bad(X), !, fail.
