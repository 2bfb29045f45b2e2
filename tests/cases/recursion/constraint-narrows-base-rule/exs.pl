pos(may(ann)).
pos(may(bob)).
pos(may(cy)).
pos(may(di)).
neg(may(ed)).
neg(may(flo)).
