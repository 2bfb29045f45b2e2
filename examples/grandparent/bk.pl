:- discontiguous mother/2, father/2.

% Three generations of the Greek gods.
mother(gaia, cronus).   father(uranus, cronus).
mother(gaia, rhea).     father(uranus, rhea).
mother(rhea, zeus).     father(cronus, zeus).
mother(rhea, hera).     father(cronus, hera).
mother(hera, ares).     father(zeus, ares).
mother(leto, apollo).   father(zeus, apollo).
mother(phoebe, leto).   father(coeus, leto).

parent(X, Y) :- mother(X, Y).
parent(X, Y) :- father(X, Y).
