head_pred(f,1).
body_pred(first,2).
body_pred(s,2).
enable_negation.
max_vars(2).
max_body(3).
