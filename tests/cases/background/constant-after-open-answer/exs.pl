pos(f(0)).
pos(f(2)).
pos(f(3)).
neg(f(4)).
neg(f(1)).
