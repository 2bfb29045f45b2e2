head_pred(f,1).
body_pred(first,2).
body_pred(goal,1).
enable_recursion.
max_vars(2).
max_body(2).
max_clauses(2).
