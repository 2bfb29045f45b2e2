head_pred(f,1).
body_pred(p,1).
body_pred(e,2).
enable_recursion.
max_clauses(2).
max_vars(2).
max_body(2).
