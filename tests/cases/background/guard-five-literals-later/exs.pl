pos(f(p)).
neg(f(q)).
neg(f(r)).
