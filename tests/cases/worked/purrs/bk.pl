dog(rex). dog(patch). dog(bruno).
cat(tom).
cheetah(dash).
duck(puddle). duck(waddle).
lion(mane).
bony_hyoid(tom). bony_hyoid(dash).
