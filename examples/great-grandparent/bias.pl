enable_pi.

head_pred(great_grandparent, 2).
body_pred(mother, 2).
body_pred(father, 2).
