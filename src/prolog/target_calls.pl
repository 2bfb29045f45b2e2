% How a predicate of the background comes to call the targets. The uses are those of meta_calls.pl.
:- module(lakatos_target_calls, []).

% Fails if some call is made where only Prolog can run it.
target_calls(Module, from(Start, Targets), calls(Called, Use, Carriers)) :-
    is_carrier(Module, Start),
    lakatos_callees:closure(lakatos_target_calls:step(Module, Targets), [at(Start, plain)], States),
    \+ memberchk(opaque, States),
    setof(Target, Any^'$member'(call(Target, Any), States), Called),
    lakatos_meta_calls:worst_use(States, Use),
    findall(carrier(Module, Name, Arity), '$member'(at(Name/Arity, _), States), Carriers).

step(Module, Targets, at(Name/Arity, Use), State) :-
    functor(Head, Name, Arity),
    clause(Module:Head, Body),
    walk(Body, Module, Targets, Use, State).

walk(Goal, _, _, _, opaque) :- var(Goal), !.
walk(Goal, Module, Targets, Use, State) :- \+ \+ lakatos_meta_calls:control(Goal, Use, _, _), !,
    lakatos_meta_calls:control(Goal, Use, Part, Own),
    walk(Part, Module, Targets, Own, State).
walk(Goal, _, Targets, Use, State) :-
    functor(Goal, Name, Arity),
    findall(Width, '$member'(Name/Width, Targets), [First|Others]), !,
    ( [First|Others] == [Arity] -> State = call(Name/Arity, Use) ; State = opaque ).
walk(Goal, Module, Targets, Use, State) :-
    functor(Goal, Name, Arity),
    once(( lakatos_interpreter:called_in(Goal, Module, Called), leads_to(Called, Module, Targets) )),
    ( is_carrier(Module, Name/Arity) -> State = at(Name/Arity, Use) ; State = opaque ).

leads_to(call/0, _, _).
leads_to(Predicate, _, Targets) :- memberchk(Predicate, Targets).
leads_to(Predicate, Module, Targets) :-
    lakatos_interpreter:reaches(Module, from(Predicate, Targets, any), _).

is_carrier(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    lakatos_callees:is_own(Module:Head),
    \+ predicate_property(Module:Head, transparent),
    lakatos_interpreter:is_ordinary(Module:Head),
    lakatos_interpreter:has_few_clauses(Module:Head).
