pos(purrs(dash)).
pos(purrs(tom)).
neg(purrs(mane)).
neg(purrs(bruno)).
neg(purrs(patch)).
