pos(four_legged(rex)).
pos(four_legged(tom)).
neg(four_legged(waddle)).
neg(four_legged(oak)).
