e(a,b).
e(a,x).
e(b,c).
e(c,g).
e(d,x).
e(d,b).
e(h,d).
e(i,a).
goal(g).
first(X,Y) :- e(X,Y), !.
