bad(b).
bad(c).
p(a).
p(b).
p(c).
f(X) :- bad(X), !, fail.
