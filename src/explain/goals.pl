% What proofs and abduction both need to know of a loaded program. A goal is Module:Term.
:- module(lakatos_goals, []).

inner_goal(Goal, Inner) :- lakatos_callees:inner_goal(Goal, Inner).

% kind(+Goal, -Kind, -Home): `facts` and `rules` are the user's predicates, whose clauses are in
% the module Home. SWI-Prolog's own, and those whose clauses do not read as Horn clauses, are
% `builtin`.
kind(Module:Goal, Kind, Home) :-
    (   callable(Goal),
        predicate_property(Module:Goal, number_of_rules(_)),
        predicate_property(Module:Goal, implementation_module(Home)),
        \+ ( module_property(Home, class(Class)), memberchk(Class, [system, library]) ),
        \+ predicate_property(Home:Goal, transparent),
        \+ predicate_property(Home:Goal, ssu)
    ->  functor(Goal, Name, Arity),
        functor(Head, Name, Arity),
        ( lakatos:only_facts(Home:Head) -> Kind = facts ; Kind = rules )
    ;   Kind = builtin,
        Home = Module
    ).

negation(\+ Goal, Goal).
negation(not(Goal), Goal).

% reachable(+Goal, -Predicates): the user's predicates that the goal may call, as Home:Name/Arity.
% Those that nothing defines become dynamic, so that they are false, as they are to the learner.
reachable(Goal, Predicates) :- reach(Goal, [], Predicates).

reach(Qualified, Seen0, Seen) :-
    strip_module(Qualified, Module, Goal),
    (   callable(Goal)
    ->  functor(Goal, Name, Arity),
        ( predicate_property(Module:Goal, defined) -> true ; dynamic(Module:Name/Arity) ),
        kind(Module:Goal, Kind, Home),
        reach(Kind, Home:Goal, Seen0, Seen)
    ;   Seen = Seen0
    ).

reach(builtin, Module:Goal, Seen0, Seen) :- !,
    findall(Module:Inner, inner_goal(Module:Goal, Inner), Goals),
    reach_all(Goals, Seen0, Seen).
reach(Kind, Home:Goal, Seen0, Seen) :-
    functor(Goal, Name, Arity),
    (   memberchk(Home:Name/Arity, Seen0)
    ->  Seen = Seen0
    ;   ( Kind == rules -> lakatos:promote(Home, Name, Arity) ; true ), % held facts become clauses
        findall(Home:Body, rule_body(Home:Name/Arity, Body), Bodies),
        reach_all(Bodies, [Home:Name/Arity|Seen0], Seen)
    ).

reach_all([], Seen, Seen).
reach_all([Goal|Goals], Seen0, Seen) :- reach(Goal, Seen0, Seen1), reach_all(Goals, Seen1, Seen).

rule_body(Home:Name/Arity, Body) :-
    functor(Head, Name, Arity),
    kind(Home:Head, rules, _),
    clause(Home:Head, Body),
    Body \== true.

% outcome(:Goal, +Inferences, -Outcome): `true` with the first answer, `false`, `endless`, or
% threw(Text). It succeeds once.
outcome(Goal, Inferences, Outcome) :-
    (   catch(call_with_inference_limit(Goal, Inferences, End), Ball, true)
    ->  (   nonvar(Ball)
        ->  thrown(Ball, Outcome)
        ;   End == inference_limit_exceeded
        ->  Outcome = endless
        ;   Outcome = true
        )
    ;   Outcome = false
    ).

thrown(error(resource_error(_), _), endless) :- !.
thrown(error(Formal, _), threw(Text)) :- !, text(Formal, Text).
thrown(Ball, threw(Text)) :- text(Ball, Text).

% Terms as text that reads back. Variables are letters, or _ where they occur once.

text(Term, Text) :- named(Term, Named), written(Named, Text).

named(Term, Named) :- copy_term(Term, Named, _), numbervars(Named, 0, _, [singletons(true)]).

written(\+ Goal, Text) :- !, written(Goal, Inner), string_concat("\\+ ", Inner, Text).
written(Term, Text) :-
    format(string(Text), '~W', [Term, [quoted(true), numbervars(true), priority(999)]]).

conjuncts(Body, Goals) :- conjuncts(Body, Goals, []).

conjuncts(Body, Goals, Rest) :-
    (   Body == true
    ->  Goals = Rest
    ;   nonvar(Body), Body = (First, Second)
    ->  conjuncts(First, Goals, Middle),
        conjuncts(Second, Middle, Rest)
    ;   Goals = [Body|Rest]
    ).
