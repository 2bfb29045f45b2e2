pos(f(a)).
neg(f(b)).
neg(f(c)).
