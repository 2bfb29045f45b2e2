head_pred(may,1).
body_pred(holds,2).
body_pred(valid,1).
body_pred(heir,2).
enable_recursion.
max_clauses(2).
max_vars(2).
max_body(2).
:- body_literal(C,holds,_,(_,K)), not body_literal(C,valid,_,(K,)).
