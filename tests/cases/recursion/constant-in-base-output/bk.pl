lobby(a).
above(b,a).  above(c,b).  above(d,c).  above(e,d).
next(l3,l4).  next(l4,l5).  next(l5,l6).  next(l6,l7).  next(l7,l8).
