p(a).
q(a).
q(b).
r(a).
r(c).
