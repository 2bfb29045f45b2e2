r(a,x).
r(a,y).
r(b,y).
r(b,x).
r(x,u).
r(y,v).
g(u).
first(X,Y) :- r(X,Y), !.
