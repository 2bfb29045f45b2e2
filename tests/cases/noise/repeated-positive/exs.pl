pos(f(a)).  pos(f(a)).  pos(f(a)).
neg(f(b)).  neg(f(c)).
