dog(rex). dog(patch). dog(bruno).
cat(tom). cat(misha).
duck(puddle). duck(waddle). duck(quill).
animal(X) :- dog(X).
animal(X) :- cat(X).
animal(X) :- duck(X).
