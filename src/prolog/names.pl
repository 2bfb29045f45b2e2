% Run at build time: writes the predicates that SWI-Prolog provides, as C strings in strcmp order.
% Each is "name/arity" and then " r" if it is reserved, or else " l".

provided(Name, Arity, Mark) :-
    predicate_property(system:Head, defined),
    functor(Head, Name, Arity),
    ( predicate_property(system:Head, iso) -> Mark = r ; Mark = l ).
provided(Name, Arity, l) :-
    '$in_library'(Name, Arity, _).
provided(Name, Arity, r) :-
    member(Name/Arity, [end_of_file/0, term_expansion/2, term_expansion/4, goal_expansion/2,
                        goal_expansion/4, (:-)/1, (:-)/2, (?-)/1, (-->)/2, (=>)/2, (:)/2]).

main([File]) :-
    findall(Key-Mark,
            ( provided(Name, Arity, Mark), format(string(Key), "~w/~d ", [Name, Arity]) ),
            Pairs),
    sort(2, @>=, Pairs, ReservedFirst),
    sort(1, @<, ReservedFirst, Unique),
    setup_call_cleanup(
        open(File, write, Stream),
        forall(( member(Key-Mark, Unique), string_concat(Key, Mark, Line), string_length(Line, N),
                 N < 48 ),
               format(Stream, "~q,~n", [Line])),
        close(Stream)).

:- initialization(main, main).
