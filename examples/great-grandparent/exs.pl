pos(great_grandparent(gaia, athena)).
pos(great_grandparent(gaia, apollo)).
pos(great_grandparent(gaia, ares)).
pos(great_grandparent(uranus, ares)).
pos(great_grandparent(uranus, apollo)).
pos(great_grandparent(rhea, phobos)).
pos(great_grandparent(cronus, phobos)).

neg(great_grandparent(gaia, zeus)).
neg(great_grandparent(gaia, phobos)).
neg(great_grandparent(uranus, leto)).
neg(great_grandparent(uranus, phobos)).
neg(great_grandparent(rhea, athena)).
neg(great_grandparent(rhea, apollo)).
neg(great_grandparent(cronus, ares)).
neg(great_grandparent(phoebe, phobos)).
neg(great_grandparent(coeus, athena)).
