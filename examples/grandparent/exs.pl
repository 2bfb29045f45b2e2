pos(grandparent(gaia, zeus)).
pos(grandparent(uranus, hera)).
pos(grandparent(rhea, ares)).
pos(grandparent(cronus, apollo)).
pos(grandparent(phoebe, apollo)).

neg(grandparent(zeus, ares)).
neg(grandparent(gaia, apollo)).
neg(grandparent(apollo, cronus)).
neg(grandparent(phoebe, ares)).
