pos(f(b)).
neg(f(a)).
neg(f(c)).
