pos(grandchild(cat,ann)).
pos(grandchild(dan,bob)).
pos(grandchild(eve,cat)).
neg(grandchild(ann,cat)).
neg(grandchild(bob,ann)).
