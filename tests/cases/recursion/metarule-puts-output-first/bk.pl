mother(ann,bob).
mother(cat,dan).
father(bob,cat).
father(dan,eve).
