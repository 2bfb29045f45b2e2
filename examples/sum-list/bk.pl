first([Item|_], Item).
rest([_|Items], Items).
empty([]).
zero(0).
add(A, B, Sum) :- Sum is A + B.
