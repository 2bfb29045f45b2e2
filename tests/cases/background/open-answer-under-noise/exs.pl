pos(f(k)).
neg(f(b)).
neg(f(a)).
