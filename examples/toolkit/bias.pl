% With --join, these limits bound each part of a rule.
max_vars(2).
max_body(3).

head_pred(complete,1).
body_pred(holds,2).
body_pred(hammer,1).
body_pred(saw,1).
body_pred(drill,1).
body_pred(wrench,1).
body_pred(pliers,1).
body_pred(level,1).
body_pred(small,1).
body_pred(large,1).
