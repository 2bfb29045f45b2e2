% Which arguments a predicate calls. A marker is put in each argument in turn, and followed through
% the clauses that it reaches, a library's included.
:- module(lakatos_meta_calls, []).

% A state is at(Module, Goal, Use), where Goal keeps only the marker and the closures around it. Use
% is `plain`; `committed` where a cut, a condition or a negation may drop the other answers; or
% opaque(Name/Arity) inside a predicate that only Prolog can run.
called_arguments(Module, Name/Arity, Arguments) :-
    findall(Argument, called_argument(Module, Name, Arity, Argument), Arguments).

called_argument(Module, Name, Arity, called(Position, Arities, Use, Carriers)) :-
    functor(Goal, Name, Arity),
    between(1, Arity, Position),
    arg(Position, Goal, '$passed'),
    findall(State, enter(Module, Module, Goal, plain, State), Start),
    lakatos_callees:closure(lakatos_meta_calls:step(Module), Start, States),
    setof(Count, Any^'$member'(call(Count, Any), States), Arities),
    worst_use(States, Use),
    findall(carrier(Home, Carrier, Width),
            ( '$member'(at(Home, Outline, _), States), functor(Outline, Carrier, Width) ),
            Carriers).

worst_use(States, opaque(Culprit)) :- memberchk(call(_, opaque(Culprit)), States), !.
worst_use(States, committed) :- memberchk(call(_, committed), States), !.
worst_use(_, plain).

step(Background, at(Module, Outline, Use), State) :-
    restore(Outline, Goal),
    predicate_property(Module:Goal, implementation_module(Home)),
    functor(Goal, Name, Arity),
    functor(Any, Name, Arity),
    catch(rule(Home:Any, Rule), _, fail),
    ( Rule = (Goal :- Body) ; Rule = (Goal => Body) ; Rule = ((Goal, _) => Body) ),
    bind_closures(Body),
    walk(Body, Background, Home, Use, State).

% A body may make its goal with =/2 or =../2 before it calls it.
bind_closures(Body) :- var(Body), !.
bind_closures((Left, Right)) :- !, bind_closures(Left), bind_closures(Right).
bind_closures(Left = Right) :- has_marker(Left = Right), unify_with_occurs_check(Left, Right), !.
bind_closures(Goal =.. Parts) :- var(Goal), is_list(Parts), Parts = [Name|_], Name == '$passed', !,
    Goal =.. Parts.
bind_closures(_).

% walk(+Goal, +Background, +Module, +Use, -State)
walk(Goal, _, _, _, _) :- \+ ( callable(Goal), has_marker(Goal) ), !, fail.
walk(Module:Goal, Background, _, Use, State) :- !,
    atom(Module), walk(Goal, Background, Module, Use, State).
walk(Goal, Background, Module, Use, State) :- \+ \+ control(Goal, Use, _, _), !,
    control(Goal, Use, Part, Own), walk(Part, Background, Module, Own, State).
walk(Goal, _, _, Use, call(Arity, Use)) :- functor(Goal, '$passed', Arity), !.
walk(Goal, Background, _, Use, State) :- Goal =.. [call, Closure|More], !,
    strip_module(Background:Closure, Module, Bare),
    callable(Bare),
    Bare =.. Parts,
    '$append'(Parts, More, Whole),
    Called =.. Whole,
    (   Bare == Closure, \+ control(Called, Use, _, _)
    ->  walk(Called, Background, Module, Use, State)
    ;   walk(Called, Background, Module, opaque(call/1), State)
    ).
walk(Goal, Background, Module, Use, State) :- enter(Background, Module, Goal, Use, State).

control((Left, _), Use, Left, Use).
control((Left, Right), Use, Left, Own) :- has_cut(Right), commit(Use, Own).
control((_, Right), Use, Right, Use).
control((Left ; Right), Use, Part, Use) :- ( Part = Left ; Part = Right ).
control((Test -> _), Use, Test, Own) :- commit(Use, Own).
control((_ -> Then), Use, Then, Use).
control(Goal, Use, Part, Own) :-
    '$member'(Goal, [\+ _, not(_), once(_), ignore(_), forall(_, _)]),
    arg(_, Goal, Part),
    commit(Use, Own).

commit(Use, Own) :- ( Use == plain -> Own = committed ; Own = Use ).

has_cut(Goal) :- Goal == !.
has_cut(Goal) :-
    nonvar(Goal),
    ( Goal = (Left, Right) ; Goal = (Left ; Right) ; Goal = (_ -> Left), Right = true ),
    ( has_cut(Left) ; has_cut(Right) ).

enter(Background, Module, Goal, Use, State) :-
    functor(Goal, Name, Arity),
    predicate_property(Module:Goal, defined),
    (   ( lakatos_interpreter:is_system(Goal, Module) ; takes_a_goal(Module:Goal) )
    ->  lakatos_callees:inner_goal(Module:Goal, Inner),
        walk(Inner, Background, Background, opaque(Name/Arity), State)
    ;   outline(Goal, 6, Outline),
        (   lakatos_interpreter:is_ordinary(Module:Goal),
            lakatos_interpreter:has_few_clauses(Module:Goal)
        ->  State = at(Module, Outline, Use)
        ;   State = at(Module, Outline, opaque(Name/Arity))
        )
    ).

takes_a_goal(Module:Goal) :-
    predicate_property(Module:Goal, meta_predicate(Modes)),
    arg(Position, Modes, Mode),
    memberchk(Mode, [0, ^]),
    arg(Position, Goal, Argument),
    compound(Argument),
    has_marker(Argument).

has_marker(Term) :- callable(Term), functor(Term, '$passed', _), !.
has_marker(Term) :- compound(Term), arg(_, Term, Argument), has_marker(Argument), !.

% Below this depth the marker is inside data, which no call reaches.
outline(Term, Depth, Outline) :-
    (   Depth > 0, has_marker(Term)
    ->  Term =.. [Name|Arguments],
        Less is Depth - 1,
        findall(Part, ( '$member'(Argument, Arguments), outline(Argument, Less, Part) ), Parts),
        Outline =.. [Name|Parts]
    ;   Outline = '$any'
    ).

restore('$any', _) :- !.
restore(Outline, Term) :-
    Outline =.. [Name|Parts],
    findall(Argument, ( '$member'(Part, Parts), restore(Part, Argument) ), Arguments),
    Term =.. [Name|Arguments].
