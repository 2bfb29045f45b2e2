head_pred(purrs,1).
body_pred(dog,1).
body_pred(cat,1).
body_pred(cheetah,1).
body_pred(duck,1).
body_pred(lion,1).
body_pred(bony_hyoid,1).

species(dog;cat;cheetah;duck;lion).
:- body_literal(C,P,1,Vars), body_literal(C,Q,1,Vars), species(P), species(Q), P != Q.
