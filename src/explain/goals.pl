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

% unrolled(+Goal, -Body): the calls that a higher-order goal of SWI-Prolog's makes, as one body. It
% binds the goal's other lists to the length of one that is known.
unrolled(Module:Goal, Body) :-
    compound(Goal),
    Goal =.. [Name, Closure|Arguments],
    memberchk(Name, [call, maplist, foldl, include, exclude]),
    callable(Closure),
    kind(Module:Goal, builtin, _),
    length_is_known(Name, Arguments),
    calls(Name, Closure, Arguments, Body).

length_is_known(call, _) :- !.
length_is_known(maplist, Lists) :- !, member(List, Lists), is_list(List), !.
length_is_known(_, [First|_]) :- is_list(First).

calls(call, Closure, Arguments, Goal) :- applied(Closure, Arguments, Goal).
calls(maplist, _, Lists, true) :- maplist(=([]), Lists).
calls(maplist, Closure, Lists, (Goal, Goals)) :-
    maplist(split, Lists, Items, Rests),
    applied(Closure, Items, Goal),
    calls(maplist, Closure, Rests, Goals).
calls(foldl, _, Arguments, true) :- append(Lists, [Value, Value], Arguments), maplist(=([]), Lists).
calls(foldl, Closure, Arguments, (Goal, Goals)) :-
    append(Lists, [Value, Last], Arguments),
    maplist(split, Lists, Items, Rests),
    append(Items, [Value, Next], Own),
    applied(Closure, Own, Goal),
    append(Rests, [Next, Last], Later),
    calls(foldl, Closure, Later, Goals).
calls(Name, _, [[], []], true) :- memberchk(Name, [include, exclude]).
calls(Name, Closure, [[Item|Items], Kept], (Choice, Goals)) :-
    applied(Closure, [Item], Goal),
    choice(Name, Goal, Kept = [Item|Rest], Kept = Rest, Choice),
    calls(Name, Closure, [Items, Rest], Goals).

choice(include, Test, Keep, Drop, ( Test -> Keep ; Drop )).
choice(exclude, Test, Keep, Drop, ( Test -> Drop ; Keep )).

split([Item|Items], Item, Items).

applied(Module:Closure, Arguments, Module:Goal) :- !, applied(Closure, Arguments, Goal).
applied(Closure, Arguments, Goal) :-
    callable(Closure),
    Closure =.. Given,
    append(Given, Arguments, Whole),
    Goal =.. Whole.

% passed_goal(+Goal, -Passed): an argument of a predicate with rules may be a closure for Passed.
passed_goal(Module:Goal, Module:Passed) :-
    compound(Goal),
    arg(_, Goal, Closure),
    callable(Closure),
    functor(Closure, Name, Given),
    current_predicate(Module:Name/Arity),
    Arity > Given,
    functor(Passed, Name, Arity).

% reachable(+Goal, -Predicates): the user's predicates that the goal may call, as Home:Name/Arity.
% Those that nothing defines become dynamic, so that they are false, as they are to the learner.
reachable(Goal, Predicates) :- reach(Goal, [], Predicates).

reach(Qualified, Seen0, Seen) :-
    strip_module(Qualified, Module, Goal),
    (   callable(Goal)
    ->  functor(Goal, Name, Arity),
        ( predicate_property(Module:Goal, defined) -> true ; dynamic(Module:Name/Arity) ),
        kind(Module:Goal, Kind, Home),
        findall(Passed, ( Kind == rules, passed_goal(Module:Goal, Passed) ), Goals),
        reach_all(Goals, Seen0, Seen1),
        reach(Kind, Home:Goal, Seen1, Seen)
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
