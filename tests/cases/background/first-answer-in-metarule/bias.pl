head_pred(f,1).
body_pred(first,2).
body_pred(g,1).
metarule("P(A) :- Q(A,B), Q(B,C), R(C)").
