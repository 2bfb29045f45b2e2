r(a,x).
r(a,y).
r(b,x).
s(a,y).
s(b,y).
s(c,x).
r(c,x).
first(X,Y) :- r(X,Y), !.
