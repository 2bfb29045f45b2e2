head_pred(f,1).
 max_vars(2).
body_pred(p,2).
body_pred(u,1).
magic_value(p,1).
