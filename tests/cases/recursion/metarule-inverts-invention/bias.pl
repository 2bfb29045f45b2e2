head_pred(grandchild,2).
body_pred(mother,2).
body_pred(father,2).
enable_pi.
max_invented(1).
max_clauses(4).
metarule("P(A,B) :- mother(A,B)").
metarule("P(A,B) :- father(A,B)").
metarule("P(A,B) :- Q(C,A), Q(B,C)").
