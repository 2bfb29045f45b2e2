head_pred(f,3).
numerical_pred(add,3).
max_vars(3).
max_body(1).
:- body_literal(_,add,_,(0,1,_)).
