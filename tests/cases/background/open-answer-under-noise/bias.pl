head_pred(f,1).
body_pred(w,2).
body_pred(isint,1).
max_vars(2).
max_body(3).
