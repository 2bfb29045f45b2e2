head([H|_],H).
tail([_|T],T).
empty([]).
mx(A,B,A) :- A>=B, !.
mx(_,B,B).
