% Gives a predicate's clauses in the few forms that interpreter.c runs. Any other goal is unknown/2.
:- module(lakatos_interpreter, []).

% A meta-predicate may see which module its arguments come from, so only a delegate runs one.
definition(Background, defined_in(Place, Name, Arity), Definition) :-
    ( Place == own -> Module = Background ; Module = Place ),
    functor(Head, Name, Arity),
    is_ordinary(Module:Head),
    predicate_property(Module:Head, implementation_module(Home)),
    (   has_few_clauses(Module:Head)
    ->  findall(Head-Goal, ( clause(Home:Head, Body), goal(Body, Home, Goal) ), Clauses),
        share_variables(Clauses, _),
        (   predicate_property(Module:Head, transparent)
        ->  Definition = meta(Clauses)
        ;   Definition = clauses(Clauses)
        )
    ;   Home == Background,
        lakatos:only_facts(Module:Head),
        Definition = facts
    ).

is_ordinary(Head) :-
    predicate_property(Head, defined),
    \+ ( '$member'(Special, [tabled, ssu, foreign, system]), predicate_property(Head, Special) ).

has_few_clauses(Head) :-
    predicate_property(Head, number_of_clauses(Count)),
    Count =< 32,
    \+ ( clause(Head, Stored), lakatos:stand_in(Stored, _) ).

% So that each clause's variables are numbered from 0.
share_variables([], _).
share_variables([Clause|Clauses], Shared) :-
    term_variables(Clause, Shared, _),
    share_variables(Clauses, Shared).

goal(Goal, Module, built_in(call(Goal), Module)) :- var(Goal), !.
goal(Module:Goal, M, Form) :- !,
    ( atom(Module) -> goal(Goal, Module, Form) ; Form = unknown(Module:Goal, M) ).
goal((A, B), M, and(X, Y)) :- !, goal(A, M, X), goal(B, M, Y).
goal((If ; Else), M, Form) :- nonvar(If), If = (Test -> Then), !,
    Form = if(X, Y, Z), goal(Test, M, X), goal(Then, M, Y), goal(Else, M, Z).
goal((If ; Else), M, unknown((If ; Else), M)) :- nonvar(If), If = (_ *-> _), !.
goal((A ; B), M, or(X, Y)) :- !, goal(A, M, X), goal(B, M, Y).
goal((Test -> Then), M, Form) :- !, goal((Test -> Then ; fail), M, Form).
goal(\+ Test, M, Form) :- !, goal((Test -> fail ; true), M, Form).
goal(not(Test), M, Form) :- is_system(not(_), M), !, goal(\+ Test, M, Form).
goal(once(Test), M, Form) :- is_system(once(_), M), !, goal((Test -> true), M, Form).
goal(ignore(Test), M, Form) :- is_system(ignore(_), M), !, goal((Test -> true ; true), M, Form).
goal(forall(A, B), M, Form) :- is_system(forall(_, _), M), !, goal(\+ ( A, \+ B ), M, Form).
goal(A \= B, M, Form) :- !, goal(\+ A = B, M, Form).
goal(A \== B, M, Form) :- !, goal(\+ A == B, M, Form).
goal(Goal, Module, Form) :-
    functor(Goal, Name, Arity),
    (   current_predicate(system:Name/Arity),
        predicate_property(Module:Goal, implementation_module(system))
    ->  Form = built_in(Goal, Module)
    ;   % The compiler inlines these, whatever the background defines.
        Arity == 1, memberchk(Name, [var, nonvar, atom, atomic, number, integer, float, compound,
                                     callable, string, rational])
    ->  Form = unknown(Goal, Module)
    ;   Form = call(Goal, Module)
    ).

% A background may have its own predicate of such a name.
is_system(Goal, Module) :-
    predicate_property(Module:Goal, implementation_module(Home)),
    module_property(Home, class(system)).

% Whether a chain of the background's rules leads from a predicate to a call of a target. A goal
% that is made at run time may be `any` that the background names, or is one that was `passed`.
reaches(Module, from(Start, Targets, Made), yes) :- reaches([Start], [], Module, Targets, Made).

reaches([Name/Arity|Waiting], Seen, Module, Targets, Made) :-
    functor(Head, Name, Arity),
    findall(Called, ( \+ memberchk(Name/Arity, Seen), mentions(Module, Head, Called) ), Found),
    (   '$member'(Target, Targets), memberchk(Target, Found)
    ->  true
    ;   Made == any,
        memberchk(call/0, Found), '$member'(Called/_, Targets), is_named(Module, Called)
    ->  true
    ;   '$append'(Found, Waiting, Longer),
        sort(Longer, Next),
        reaches(Next, [Name/Arity|Seen], Module, Targets, Made)
    ).

mentions(Module, Head, Called) :-
    current_predicate(_, Module:Head),
    predicate_property(Module:Head, implementation_module(Module)),
    predicate_property(Module:Head, number_of_rules(Rules)),
    Rules > 0,
    clause(Module:Head, Body),
    called_in(Body, Module, Called).

% A goal that is only known at run time gives call/0.
called_in(Goal, _, call/0) :- var(Goal), !.
called_in(_:Goal, Module, Called) :- !, called_in(Goal, Module, Called).
called_in(Goal, _, Name/Arity) :- callable(Goal), functor(Goal, Name, Arity).
called_in(Goal, Module, Called) :-
    compound(Goal),
    predicate_property(Module:Goal, meta_predicate(Modes)),
    arg(Position, Modes, Mode),
    arg(Position, Goal, Argument),
    goal_of(Mode, Argument, Inner),
    called_in(Inner, Module, Called).

% The goal that a meta-predicate makes of an argument with this mode.
goal_of(Mode, Argument, Argument) :- var(Argument), !, ( integer(Mode) ; memberchk(Mode, [^, //, :]) ).
goal_of(Mode, _:Closure, Goal) :- !, goal_of(Mode, Closure, Goal).
goal_of(^, _^Inner, Goal) :- !, goal_of(^, Inner, Goal).
goal_of(^, Goal, Goal).
goal_of(:, Closure, Goal) :- between(0, 9, Extra), goal_of(Extra, Closure, Goal).
goal_of(//, Body, Goal) :- dcg_translate_rule((start --> Body), (_ :- Goal)).
goal_of(Extra, Closure, Goal) :-
    integer(Extra),
    callable(Closure),
    Closure =.. Given,
    length(Added, Extra),
    '$append'(Given, Added, Whole),
    Goal =.. Whole.

% Whether the name occurs in a body or an argument of the background.
is_named(Module, Name) :-
    current_predicate(_, Module:Head),
    predicate_property(Module:Head, implementation_module(Module)),
    ( lakatos:only_facts(Module:Head) -> Module:Head ; clause(Module:Head, Body) ),
    ( compound(Head), arg(_, Head, Part) ; Part = Body ),
    has_name(Part, Name),
    !.

has_name(Term, Name) :- callable(Term), functor(Term, Name, _).
has_name(Term, Name) :- compound(Term), arg(_, Term, Argument), has_name(Argument, Name).

% Defines Copy, of the same arity, to hold where a call gets past the predicate's clauses.
copy_failing(Module, as(Name/Arity, Copy), yes) :-
    functor(Head, Name, Arity),
    Head =.. [_|Arguments],
    Copied =.. [Copy|Arguments],
    retractall(Module:Copied),
    forall(clause(Module:Head, Body), assertz(Module:(Copied :- Body, fail))),
    assertz(Module:Copied).
