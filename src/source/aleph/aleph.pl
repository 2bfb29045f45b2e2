% Loaded before NAME.b. Aleph's directives only record themselves, as '$declared'(What, File, Line).
:- op(500, fy, #), op(500, fy, *), op(900, xfy, because).
:- dynamic '$declared'/3, '$setting'/2, '$constraint'/0, '$hypothesis'/2, '$has_table'/0,
           '$undefined_target'/1.

'$declare'(What) :-
    ( lakatos : here(File, Line) -> assertz('$declared'(What, File, Line)) ; true ).

modeh(Recall, Mode) :- '$declare'(modeh(Recall, Mode)).
modeb(Recall, Mode) :- '$declare'(modeb(Recall, Mode)).
mode(Recall, Mode) :- '$declare'(mode(Recall, Mode)).
determination(Head, Body) :- '$declare'(determination(Head, Body)).
lazy_evaluate(Predicate) :- '$declare'(lazy_evaluate(Predicate)).
positive_only(Predicate) :- '$declare'(positive_only(Predicate)).
commutative(_) :- '$declare'(ignored('commutative/1')).
symmetric(_) :- '$declare'(ignored('symmetric/1')).
model(_) :- '$declare'(ignored('model/1')).
abducible(_) :- '$declare'(ignored('abducible/1')).

% Settings

set(Name, Value) :- aleph_set(Name, Value).
set(Name) :- aleph_set(Name, true).  % Progol's switches
aleph_set(Name, Value) :-
    retractall('$setting'(Name, _)),
    assertz('$setting'(Name, Value)),
    '$declare'(set(Name, Value)).
noset(Name) :- retractall('$setting'(Name, _)), '$declare'(noset(Name)).

setting(Name, Value) :- aleph_setting(Name, Value).
aleph_setting(Name, Value) :- '$setting'(Name, Value).
aleph_setting(Name, Value) :- '$default'(Name, Value), \+ '$setting'(Name, _).

'$default'(clauselength, 4).
'$default'(i, 2).
'$default'(noise, 0).
'$default'(minpos, 1).
'$default'(minacc, 0.0).
'$default'(depth, 10).
'$default'(nodes, 5000).
'$default'(evalfn, coverage).

% Seeded, so that runs repeat.
:- set_random(seed(1)).
aleph_random(X) :- X is random_float.

% Each member of a list, or the one value.
'$value'(Name, Value) :-
    '$setting'(Name, Given),
    ( is_list(Given) -> '$member'(Value, Given) ; Value = Given ).

% The hooks (hooks.c). A clause is Head-Goals, and clauses share variable names by chance.

'$pruned'(Clauses) :-
    '$member'(Head-Goals, Clauses),
    '$append'(First, _, Goals),
    ( First == [] -> Goals == [] ; true ),
    '$conjunction'(First, Body),
    prune((Head :- Body)).

'$undetermined'(Clauses) :-
    '$member'(Head-Goals, Clauses),
    '$member'(Goal, Goals),
    functor(Head, Target, TargetArity),
    functor(Goal, Name, Arity),
    '$withheld'(Target/TargetArity, Name/Arity, _).

% Only another predicate has a determination for this callee.
'$withheld'(Target, Callee, Other) :-
    \+ \+ '$declared'(determination(Target, _), _, _),
    '$declared'(determination(Other, Callee), _, _),
    \+ '$declared'(determination(Target, Callee), _, _).

'$determinations_differ'(Targets) :-
    '$member'(Target, Targets),
    '$withheld'(Target, _, Other),
    memberchk(Other, Targets).

'$note_targets'(Targets) :-
    retractall('$undefined_target'(_)),
    forall(( '$member'(Target, Targets), \+ '$defines'(Target) ),
           assertz('$undefined_target'(Target))).

% A constraint may call a target that has no rule yet, which must fail and not throw.
'$violated'(Clauses) :-
    forall('$undefined_target'(Target), dynamic(Target)),
    setup_call_cleanup('$assume'(Clauses, Clauses, References),
                       \+ \+ ( '$constraint' ; '$defines'(aleph_false/0), aleph_false ),
                       ( forall('$member'(Reference, References), erase(Reference)),
                         '$forget_answers' )).

'$violated_beside'(Clauses-Assumed) :-
    findall(Other, ( '$member'(Other, Assumed), \+ '$share_a_clause'([Other]-Clauses) ), Others),
    '$append'(Others, Clauses, All),
    '$violated'(All).

'$share_a_clause'(Clauses-Others) :-
    '$member'(Clause, Clauses), '$member'(Other, Others), Clause =@= Other.

'$assume'([], _, []).
'$assume'([Head-Goals|Clauses], Program, [Rule, Record|References]) :-
    '$conjunction'(Goals, Body),
    functor(Head, Name, Arity),
    dynamic(Name/Arity),
    '$with_tables'(Goals, Program, Tabled),
    '$conjunction'(Tabled, Ending),
    assertz((Head :- Ending), Rule),
    assertz('$hypothesis'(Head, Body), Record),
    '$assume'(Clauses, Program, References).

% The rules' calls of each other are tabled, as in the search, so that they end on cyclic data.
'$with_tables'([], _, []).
'$with_tables'([Goal|Goals], Program, [Call|Calls]) :-
    (   '$member'(Head-_, Program), functor(Head, Name, Arity), functor(Goal, Name, Arity)
    ->  ( '$has_table' -> true ; table('$tabled'/1), assertz('$has_table') ),
        Call = '$tabled'(Goal)
    ;   Call = Goal
    ),
    '$with_tables'(Goals, Program, Calls).

'$tabled'(Goal) :- Goal.

'$forget_answers' :- ( '$has_table' -> abolish_table_subgoals('$tabled'(_)) ; true ).

hypothesis(Head, Body, _) :- '$hypothesis'(Head, Body).

'$constrained' :- clause('$constraint', _).
'$constrained' :- '$defines'(aleph_false/0).

'$defines'(Predicate) :- current_predicate(Predicate).

'$conjunction'([], true).
'$conjunction'([Goal], Goal) :- !.
'$conjunction'([Goal|Goals], (Goal, Rest)) :- '$conjunction'(Goals, Rest).

% What hooks use to take a clause apart.

goals_to_list(Goals, [Goals]) :- var(Goals), !.
goals_to_list((true, Goals), List) :- !, goals_to_list(Goals, List).
goals_to_list((Goal, Goals), [Goal|List]) :- !, goals_to_list(Goals, List).
goals_to_list(true, []) :- !.
goals_to_list(Goal, [Goal]).

clause_to_list((Head :- Body), [Head|List]) :- !, goals_to_list(Body, List).
clause_to_list(Head, [Head]).

% SWI-Prolog refuses the clauses for false/0 in which Aleph's constraints are written. An
% expansion in the task's own module would make every fact a clause of its own (support.pl).
:- multifile '$constraint'/0, system:term_expansion/2.
system:term_expansion((Head :- Body), ('$constraint' :- Body)) :- Head == false.

% The background may use one of these names for a predicate of its own.
'$expected'(redefine_procedure(static, _:Name)) :-
    memberchk(Name, [mode/2, set/1, set/2, noset/1, setting/2, commutative/1, symmetric/1,
                     abducible/1, model/1,
                     hypothesis/3, goals_to_list/2, clause_to_list/2]).
