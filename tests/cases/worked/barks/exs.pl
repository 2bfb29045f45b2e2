pos(barks(rex)).
pos(barks(patch)).
neg(barks(tom)).
neg(barks(puddle)).
