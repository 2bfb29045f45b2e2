% Which predicates a program's rules call. A predicate is Home:Name/Arity, and a goal Module:Term.
:- module(lakatos_callees, []).

% tabled_here(Predicate): we have tabled it, so a learned program that needs it must do so too.
:- dynamic tabled_here/1.

% inner_goal(+Goal, -Inner): Goal is a control construct or a meta-predicate that calls Inner.
inner_goal(Module:Goal, Inner) :-
    predicate_property(Module:Goal, meta_predicate(Modes)),
    arg(Position, Modes, Mode),
    arg(Position, Goal, Argument),
    called_as(Mode, Argument, Inner).

called_as(^, Argument, Goal) :-
    ( nonvar(Argument), Argument = _^Rest -> called_as(^, Rest, Goal) ; Goal = Argument ).
called_as(Extra, Closure, Module:Goal) :-
    integer(Extra), Extra > 0, nonvar(Closure), Closure = Module:Bare, !,
    called_as(Extra, Bare, Goal).
called_as(Extra, Closure, Goal) :-
    integer(Extra),
    callable(Closure),
    length(More, Extra),
    Closure =.. Parts,
    '$append'(Parts, More, All),
    Goal =.. All.

% called_in(+Goal, -Predicate): running the goal may call the predicate directly.
called_in(Qualified, Predicate) :-
    strip_module(Qualified, Module, Goal),
    callable(Goal),
    Goal \= _:_,
    (   predicate_of(Module:Goal, Predicate)
    ;   inner_goal(Module:Goal, Inner),
        called_in(Module:Inner, Predicate)
    ).

predicate_of(Module:Goal, Home:Name/Arity) :-
    functor(Goal, Name, Arity),
    ( '$get_predicate_attribute'(Module:Goal, imported, From) -> Home = From ; Home = Module ).

% The program defines it, and not the system or a library.
is_own(Home:Goal) :-
    functor(Goal, Name, Arity),
    current_predicate(Home:Name/Arity),
    \+ '$get_predicate_attribute'(Home:Goal, imported, _),
    \+ '$get_predicate_attribute'(Home:Goal, system, 1),
    \+ ( module_property(Home, class(Class)), memberchk(Class, [system, library]) ).

rule_of(Home:Name/Arity, Head, Body, Clause) :-
    functor(Any, Name, Arity),
    is_own(Home:Any),
    '$get_predicate_attribute'(Home:Any, number_of_rules, Rules),
    Rules > 0,
    rule(Home:Any, Rule, Clause),
    ( Rule = (Head :- Body) ; Rule = (Head => Body) ),
    \+ lakatos:stand_in(Body, _).

calls(Home:Indicator, Callee) :- rule_of(Home:Indicator, _, Body, _), called_in(Home:Body, Callee).

% closure(+Step, +Start, -All): the predicates in Start, and all to which Step leads from them.
closure(Step, Start, All) :- closure(Start, Step, [], Found), sort(Found, All).

closure([], _, Seen, Seen).
closure([Predicate|Waiting], Step, Seen, All) :-
    (   memberchk(Predicate, Seen)
    ->  closure(Waiting, Step, Seen, All)
    ;   findall(Next, call(Step, Predicate, Next), Longer, Waiting),
        closure(Longer, Step, [Predicate|Seen], All)
    ).

predicates_of(Module, Indicators, Predicates) :-
    findall(Predicate,
            ( '$member'(Name/Arity, Indicators), functor(Head, Name, Arity),
              predicate_of(Module:Head, Predicate) ),
            Predicates).

% Undefined callees. The targets are not among them, as the learned program will define those.

undefined(Module, among(Declared, Targets), Missing) :-
    predicates_of(Module, Declared, Roots),
    closure(calls, Roots, Callers),
    findall(missing(Callee, Caller, Path, Line),
            (   current_prolog_flag(Module:unknown, error),
                '$member'(Home:Caller, Callers),
                rule_of(Home:Caller, _, Body, Clause),
                called_in(Home:Body, Place:Callee),
                \+ memberchk(Callee, Targets),
                \+ is_defined(Place:Callee),
                place_of(Clause, Path, Line)
            ),
            Found),
    sort(1, @<, Found, Missing).

is_defined(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    predicate_property(Module:Head, defined).

place_of(Clause, Path, Line) :-
    clause_property(Clause, file(Id)), clause_property(Clause, line_count(Line)), !,
    ( lakatos:loaded(_, Id, _, Path) -> true ; Path = Id ).
place_of(_, '', 0).

% may_hide(+Module, +Name/Arity, -Verdict): a call may miss answers that a more bound one gives.
may_hide(Module, Indicator, true) :-
    predicates_of(Module, [Indicator], Roots),
    closure(calls_beyond_checks, Roots, Reached),
    '$member'(Predicate, Reached),
    depends_on_bindings(Predicate).

calls_beyond_checks(Home:Indicator, Callee) :-
    rule_of(Home:Indicator, _, Body, _),
    conjunct(Body, Goal),
    \+ hides_nothing(Goal),
    called_in(Home:Goal, Callee).

conjunct(Body, Goal) :-
    (   nonvar(Body), Body = (Left, Right)
    ->  ( conjunct(Left, Goal) ; conjunct(Right, Goal) )
    ;   Goal = Body
    ).

% A check of an argument that is skipped while it is unbound, or what clpfd makes of a constraint.
hides_nothing(Goal) :- subsumes_term((nonvar(_) -> \+ _ ; true), Goal).
hides_nothing(Goal) :- subsumes_term((nonvar(_) -> is_list(_) ; true), Goal).
hides_nothing(Goal) :- subsumes_term(clpfd:_, Goal).
hides_nothing(Goal) :-
    ( subsumes_term((integer(_) -> _ ; _), Goal) ; subsumes_term((var(_) -> _ ; _), Goal) ),
    Goal = (_ ; Otherwise),
    conjunct(Otherwise, Last),
    hides_nothing(Last).

depends_on_bindings(Home:Name/Arity) :-
    functor(Head, Name, Arity),
    '$get_predicate_attribute'(Home:Head, ssu, 1),
    \+ \+ rule_of(Home:Name/Arity, _, _, _).
depends_on_bindings(Home:Name/Arity) :-
    \+ is_relation(Name/Arity),
    functor(Head, Name, Arity),
    \+ is_own(Home:Head),
    is_defined(Home:Name/Arity).

% These give every answer however they are called, or else throw. Any other predicate of the system
% or of a library is suspect.
is_relation(Name/_) :- memberchk(Name, [maplist, foldl, include, exclude]), !.
is_relation(Indicator) :-
    memberchk(Indicator,
              [(',')/2, (;)/2, true/0, fail/0, false/0, (=)/2, dif/2, (is)/2, (<)/2, (>)/2, (=<)/2,
               (>=)/2, (=:=)/2, (=\=)/2, succ/2, plus/3, between/3, member/2, append/3, append/2,
               select/3, nth0/3, nth1/3, last/2, length/2, reverse/2, permutation/2, sum_list/2,
               sumlist/2, max_list/2, min_list/2, numlist/3, arg/3, atom_length/2, char_code/2]).

% Tabling. A recursive rule over a graph with a cycle never ends, unless it is tabled. That keeps
% its answers, and changes only their order and their repeats. So a predicate is tabled only if no
% rule that the task uses can tell those apart.

% The numbers are those of LoopCheck in callees.h.
table_loop(Module, behind(Goal, Inferences, Declared, Targets), Verdict) :-
    predicate_of(Module:Goal, Start),
    closure(calls_plainly, [Start], Reached),
    findall(Module:Helper,
            ( '$member'(Module:Helper, Reached), is_datalog_recursion(Module:Helper),
              is_safe_to_table(Module:Helper, Declared, Targets) ),
            Helpers),
    (   Helpers == []
    ->  Verdict = 0
    ;   repeating_helper(Module:Goal, Inferences, Helpers, Looping)
    ->  table(Looping),
        assertz(tabled_here(Looping)),
        Verdict = 2
    ;   Verdict = 1
    ).

% Runs the goal until a helper is called within a variant of its own call.
repeating_helper(Goal, Inferences, Helpers, Looping) :-
    setup_call_cleanup(
        forall('$member'(Helper, Helpers), watch(Helper)),
        catch(call_with_inference_limit(( b_setval(lakatos_ancestors, []), Goal, fail ),
                                        Inferences, _),
              Ball, true),
        forall('$member'(Helper, Helpers), unwrap_predicate(Helper, lakatos_loop))),
    nonvar(Ball),
    Ball = repeats(Looping).

watch(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    '$wrap_predicate'(Module:Head, lakatos_loop, _, Wrapped,
                      lakatos_callees:watched(Module:Name/Arity, Head, Wrapped)).

watched(Helper, Head, Wrapped) :-
    b_getval(lakatos_ancestors, Ancestors),
    variant_hash(Head, Key),
    ( memberchk(Key, Ancestors) -> throw(repeats(Helper)) ; true ),
    b_setval(lakatos_ancestors, [Key|Ancestors]),
    call(Wrapped),
    b_setval(lakatos_ancestors, Ancestors).

% helpers_needed(+Module, +Goals, -Indicators)
helpers_needed(Module, Goals, Helpers) :-
    findall(Called, ( '$member'(Goal, Goals), called_in(Module:Goal, Called) ), Start),
    closure(calls, Start, Reached),
    findall(Helper, ( '$member'(Module:Helper, Reached), tabled_here(Module:Helper) ), Helpers).

% The goals of a body that only conjunction, disjunction and negation enclose. Unlike called_in/2,
% this loads no library.
plain_goal(Body, Goal) :-
    (   nonvar(Body), ( Body = (Left, Right) ; Body = (Left ; Right) )
    ->  ( plain_goal(Left, Goal) ; plain_goal(Right, Goal) )
    ;   nonvar(Body), Body = (\+ Negated)
    ->  plain_goal(Negated, Goal)
    ;   Goal = Body
    ).

calls_plainly(Home:Indicator, Callee) :-
    rule_of(Home:Indicator, _, Body, _),
    plain_goal(Body, Goal),
    callable(Goal),
    predicate_of(Home:Goal, Callee).

% Its rules build no term and compute no number, so it has finitely many answers.
is_datalog_recursion(Home:Name/Arity) :-
    functor(Head, Name, Arity),
    \+ '$get_predicate_attribute'(Home:Head, tabled, 1),
    findall(Callee, calls_plainly(Home:Name/Arity, Callee), Callees),
    closure(calls_plainly, Callees, Reached),
    memberchk(Home:Name/Arity, Reached),
    forall(( rule_of(Home:Name/Arity, Own, Body, _), plain_goal((Own, Body), Goal) ),
           is_datalog_goal(Home, Goal)).

is_datalog_goal(Home, Goal) :-
    callable(Goal),
    Goal =.. [Name|Arguments],
    \+ ( '$member'(Argument, Arguments), compound(Argument) ),
    (   memberchk(Name, [!, true, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, dif])
    ->  true
    ;   length(Arguments, Arity),
        current_predicate(Home:Name/Arity),
        \+ '$get_predicate_attribute'(Home:Goal, system, 1)
    ).

is_safe_to_table(Module:Helper, Declared, Targets) :-
    closure(calls, [Module:Helper], Below),
    \+ ( '$member'(Target, Targets), memberchk(Module:Target, Below) ),
    predicates_of(Module, Declared, Roots),
    closure(calls, Roots, Callers),
    \+ ( '$member'(Home:Caller, Callers),
         rule_of(Home:Caller, _, Body, _),
         reaches(Home:Body, Module:Helper),
         (   sees_order(Home, Body, Module:Helper)
         ;   memberchk(Home:Caller, Below), negates(Home, Body, Module:Helper)
         ) ).

reaches(Goal, Predicate) :-
    findall(Called, called_in(Goal, Called), Start),
    closure(calls, Start, Reached),
    memberchk(Predicate, Reached).

% The body cuts, or hands the helper to something like once/1 or findall/3.
sees_order(Home, Body, Helper) :-
    plain_goal(Body, Goal),
    ( Goal == ! ; callable(Goal), inner_goal(Home:Goal, Inner), reaches(Home:Inner, Helper) ).

% Within the recursion itself, tabling would give a negation another meaning.
negates(Home, Body, Helper) :-
    nonvar(Body),
    (   Body = (\+ Negated)
    ->  reaches(Home:Negated, Helper)
    ;   ( Body = (Left, Right) ; Body = (Left ; Right) )
    ->  ( negates(Home, Left, Helper) ; negates(Home, Right, Helper) )
    ).
