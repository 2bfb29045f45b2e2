pos(f(a)).
pos(f(c)).
pos(f(d)).
pos(f(g)).
neg(f(b)).
neg(f(m)).
neg(f(k)).
neg(f(o)).
