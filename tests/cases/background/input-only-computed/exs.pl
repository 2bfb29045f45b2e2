pos(f(a)).
pos(f(c)).
neg(f(b)).
neg(f(d)).
