head_pred(barks,1).
body_pred(animal,1).
body_pred(dog,1).
body_pred(cat,1).
body_pred(duck,1).
