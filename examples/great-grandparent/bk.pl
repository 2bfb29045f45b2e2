% Greek gods. Nothing here says what a parent is.
mother(gaia, cronus).
mother(gaia, phoebe).
mother(rhea, zeus).
mother(rhea, hera).
mother(phoebe, leto).
mother(leto, apollo).
mother(hera, ares).

father(uranus, rhea).
father(uranus, coeus).
father(cronus, zeus).
father(cronus, hera).
father(coeus, leto).
father(zeus, athena).
father(ares, phobos).
