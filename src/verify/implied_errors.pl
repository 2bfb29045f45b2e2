% Finds the atoms that a loaded program proves, without trying every atom (implied_errors.h).
:- module(lakatos_implied, []).

:- dynamic typed_value/2, kind/3.
:- table possible_by_rule/2.

% Defines '$proved'(How, End, Args...) in the background. End is 0 for an atom that is proved, and
% 1 for one on which the program throws or runs out of steps.
prepare(Module, target(Name, Arity, Inferences, Values), yes) :-
    abolish_all_tables,
    retractall(kind(_, _, _)),
    retractall(typed_value(_, _)),
    forall(( arg(Position, Values, List), '$member'(Value, List) ),
           assertz(typed_value(Position, Value))),
    functor(Atom, Name, Arity),
    Atom =.. [_|Args],
    Question =.. ['$proved', How, End|Args],
    retractall(Module:Question),
    assertz(Module:(Question :- lakatos_implied:proved(How, Module, Atom, Inferences, End))).

proved(How, Module, Atom, Inferences, End) :-
    trie_new(Seen),
    candidate(How, Module, Atom, Inferences),
    trie_insert(Seen, Atom),
    ends(\+ \+ Module:Atom, Inferences, Ended),
    ( Ended == true -> End = 0 ; End = 1 ).

% Ended is false, once, if the goal throws or runs out of steps.
ends(Goal, Inferences, Ended) :-
    catch(call_with_inference_limit(Goal, Inferences, Result), error(_, _),
          Result = inference_limit_exceeded),
    ( Result == inference_limit_exceeded -> Ended = false ; Ended = true ).

% An output that is left open stands for each typed value, and for one that is none of them. If a
% delayed goal waits for it, no list of values can show that it has no other.
candidate(functional, Module, Atom, Inferences) :-
    ends(Module:Atom, Inferences, Ended),
    ( Ended == true -> true ; throw(unfinished) ),
    (   term_attvars(Atom, [_|_])
    ->  ( give_values(Atom, 1) ; give_next_integer(Atom) ; throw(unfinished) )
    ;   ( \+ ground(Atom), give_values(Atom, 1) ; true ),
        numbervars(Atom, 0, _, [functor_name(anything)])
    ).
candidate(closed_world, Module, Atom, _) :-
    trie_new(Seen),
    (   kind_of(Module, Atom, rules)
    ->  by_some_clause(Module, Atom)
    ;   possible([Atom], Module)
    ),
    trie_insert(Seen, Atom),
    give_values(Atom, 1).

give_values(Atom, Position) :-
    (   compound(Atom), arg(Position, Atom, Value)
    ->  ( ground(Value) -> true ; typed_value(Position, Value) ),
        Next is Position + 1,
        give_values(Atom, Next)
    ;   true
    ).

give_next_integer(Atom) :-
    arg(Position, Atom, Output), var(Output),
    typed_value(Position, Value), integer(Value),
    ( Output is Value + 1 ; Output is Value - 1 ),
    give_values(Atom, 1).

% A proof of an atom is also one without its cuts, negations and tests. What is left calls only
% facts and rules that build no term, so it can be run in any order, and with any argument unbound.
possible([], _).
possible([First|Others], Module) :-
    most_bound(Others, First, Goal, Rest),
    kind_of(Module, Goal, Kind),
    possible_goal(Kind, Module, Goal),
    possible(Rest, Module).

possible_goal(facts, Module, Goal) :- call(Module:Goal).
possible_goal(rules, Module, Goal) :- possible_by_rule(Module, Goal).
possible_goal(choice, Module, (A ; B)) :-
    ( Branch = A ; Branch = B ),
    goals(Branch, Module, Goals, []),
    possible(Goals, Module).
possible_goal(unknown, _, _).

possible_by_rule(Module, Goal) :- by_some_clause(Module, Goal).

by_some_clause(Module, Goal) :-
    clause(Module:Goal, Body),
    (   lakatos:stand_in(Body, _)
    ->  call(Body)
    ;   goals(Body, Module, Goals, []),
        possible(Goals, Module)
    ).

goals(Goal, _, Rest, Rest) :- var(Goal), !.
goals(Goal, Module, Goals, Rest) :-
    ( Goal = (A, B) ; Goal = (A -> B) ; Goal = (A *-> B) ; Goal = once(A), B = true ), !,
    goals(A, Module, Goals, Later),
    goals(B, Module, Later, Rest).
goals(Goal, Module, Goals, Rest) :-
    ( kind_of(Module, Goal, unknown) -> Goals = Rest ; Goals = [Goal|Rest] ).

most_bound([], Goal, Goal, []).
most_bound([Next|Others], Best, Goal, [Later|Rest]) :-
    rank(Next, NextRank),
    rank(Best, BestRank),
    ( NextRank @< BestRank -> Better = Next, Later = Best ; Better = Best, Later = Next ),
    most_bound(Others, Better, Goal, Rest).

rank(Goal, Apart-Unbound) :-
    term_variables(Goal, Variables),
    length(Variables, Unbound),
    ( Unbound > 0, \+ ( arg(_, Goal, Argument), nonvar(Argument) ) -> Apart = 1 ; Apart = 0 ).

kind_of(Module, Goal, Kind) :-
    functor(Goal, Name, Arity),
    (   kind(Name, Arity, Known)
    ->  true
    ;   functor(Head, Name, Arity),
        classify(Module, Head, Known),
        assertz(kind(Name, Arity, Known))
    ),
    Kind = Known.

classify(_, (_ ; _), choice) :- !.
classify(_, _:_, unknown) :- !.
classify(Module, Head, Kind) :-
    (   \+ predicate_property(Module:Head, defined)
    ->  Kind = unknown
    ;   \+ predicate_property(Module:Head, implementation_module(Module))
    ->  Kind = unknown
    ;   lakatos:only_facts(Module:Head)
    ->  Kind = facts
    ;   ( predicate_property(Module:Head, ssu) ; predicate_property(Module:Head, foreign) )
    ->  Kind = unknown
    ;   forall(clause(Module:Head, Body), ( is_flat(Head), is_flat_body(Body) ))
    ->  Kind = rules
    ;   Kind = unknown
    ).

is_flat(Goal) :- \+ ( compound(Goal), arg(_, Goal, Argument), compound(Argument), \+ ground(Argument) ).

% A built-in goal is dropped, so it may build what it likes.
is_flat_body(Body) :-
    (   var(Body)
    ->  true
    ;   ( Body = (A, B) ; Body = (A ; B) ; Body = (A -> B) ; Body = (A *-> B) ; Body = once(A) )
    ->  is_flat_body(A), is_flat_body(B)
    ;   ( Body = _:_ ; predicate_property(system:Body, built_in) ; is_flat(Body) )
    ->  true
    ).
