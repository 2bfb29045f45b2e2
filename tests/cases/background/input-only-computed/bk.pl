has(a,4).
has(a,5).
has(b,1).
has(c,3).
has(c,9).
has(d,2).
has(d,3).
total(L,S) :- must_be(list,L), sum_list(L,S).
items(X,L) :- findall(Y,has(X,Y),L).
big(X) :- X > 8.
