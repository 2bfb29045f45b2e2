head_pred(f,1).
body_pred(big,1).
body_pred(total,2).
body_pred(items,2).
max_vars(3).
max_body(3).
