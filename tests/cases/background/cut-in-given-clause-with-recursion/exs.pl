pos(f(a)).
pos(f(c)).
pos(f(d)).
pos(f(g)).
neg(f(b)).
neg(f(x)).
