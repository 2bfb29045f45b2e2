:- body_literal(_,p,_,_).
