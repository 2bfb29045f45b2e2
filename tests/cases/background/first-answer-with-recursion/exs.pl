pos(f(a)).
pos(f(b)).
pos(f(i)).
neg(f(d)).
neg(f(h)).
neg(f(x)).
