head_pred(may,1).
body_pred(holds,2).
body_pred(valid,1).
body_pred(heir,2).
enable_recursion.
max_clauses(2).
max_vars(2).
max_body(2).
metarule("P(A) :- holds(A,B), valid(B)").
metarule("P(A) :- heir(A,B), P(B)").
