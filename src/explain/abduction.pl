% The minimal sets of facts that would make a goal follow.
%
% Unfolding the rules proposes sets, smallest first. It skips cuts and negations, so it
% may propose too much; a set counts only if SWI-Prolog proves the goal with it asserted, and with
% none of its proper subsets.
:- module(lakatos_abduction, []).
:- add_import_module(lakatos_abduction, lakatos_goals, start).

% abducible(Head, Home); varies(Head, Home): its answers depend on an abducible; rule_number(Number):
% a rule mentions it; found(Facts, Pattern); noted(size_limited, chose_numbers or
% unrolled).
:- thread_local abducible/2, varies/2, rule_number/1, found/2, noted/1.
:- table derivation/4.

% An empty list of named abducibles means the predicates without rules.
answer(Module, question(Goal, Named, MostFacts, MostSets, Inferences), object(Fields)) :-
    maplist(retractall, [abducible(_, _), varies(_, _), rule_number(_), found(_, _), noted(_)]),
    reachable(Module:Goal, Predicates),
    prepare(Predicates, Named),
    nb_setval(lakatos_size, -1),
    outcome(lakatos_abduction:deepen(Module:Goal, 0, MostFacts, MostSets, End), Inferences, Ended),
    abolish_private_tables,
    ( Ended == true -> Status = End ; Status = work_limit ),
    text(Goal, Atom),
    findall(Texts, ( found(Facts, _), maplist(text, Facts, Texts) ), Sets),
    findall(Text, ( member(One, Named), \+ memberchk(_:One, Predicates), text(One, Text) ), Unused),
    nb_getval(lakatos_size, Size),
    truth(noted(chose_numbers), Chose),
    truth(( found(_, Pattern), \+ ground(Pattern) ), New),
    Fields = [atom = Atom, sets = Sets, status = Status, complete_up_to = Size, unused = Unused,
              new_individuals = New, numbers_chosen = Chose].

truth(Goal, Truth) :- ( Goal -> Truth = true ; Truth = false ).

prepare(Predicates, Named) :-
    forall(( member(Home:Name/Arity, Predicates),
             functor(Head, Name, Arity),
             ( Named == [] -> kind(Home:Head, facts, _) ; memberchk(Name/Arity, Named) ) ),
           ( dynamic(Home:Name/Arity), asserta(abducible(Head, Home)) )),
    forall(( member(Home:Name/Arity, Predicates),
             functor(Head, Name, Arity),
             reachable(Home:Head, Called),
             once(( abducible(Other, Where), functor(Other, N, A), memberchk(Where:N/A, Called) )) ),
           assertz(varies(Head, Home))),
    findall(Number, ( member(Each, Predicates), rule_body(Each, Body), number_in(Body, Number) ),
            Numbers),
    forall(member(Number, Numbers), assertz(rule_number(Number))).

number_in(Term, Number) :- sub_term(Number, Term), number(Number).

note(What) :- ( noted(What) -> true ; assertz(noted(What)) ).

deepen(Goal, Size, MostFacts, MostSets, End) :-
    retractall(noted(size_limited)),
    (   sufficient_set(Goal, Goal, 0, Size, Facts),
        \+ extends_found(Facts),
        minimal(Goal, Facts),
        \+ keep(Facts, MostSets)
    ->  End = max_sets
    ;   nb_setval(lakatos_size, Size),
        (   ( found([], _) ; \+ noted(size_limited) )
        ->  End = complete
        ;   Size >= MostFacts
        ->  End = max_facts
        ;   Next is Size + 1,
            deepen(Goal, Next, MostFacts, MostSets, End)
        )
    ).

keep(Facts, MostSets) :-
    findall(x, found(_, _), Kept),
    length(Kept, Count),
    Count < MostSets,
    findall(Name-_, new_individual(Facts, Name), Pairs),
    sort(1, @<, Pairs, Renaming),
    mapsubterms(renamed(Renaming), Facts, Pattern),
    assertz(found(Facts, Pattern)).

renamed(Renaming, Name, Variable) :- atom(Name), memberchk(Name-Variable, Renaming).

new_individual(Term, Name) :- sub_term(Name, Term), atom(Name), sub_atom(Name, 0, _, _, some_).

% Whether the facts contain a found set, up to the names of new individuals.
extends_found(Facts) :-
    found(_, Pattern),
    term_variables(Pattern, Names),
    all_among(Pattern, Facts),
    is_set(Names),
    forall(member(Name, Names), ( atom(Name), new_individual(Name, _) )), !.

all_among([], _).
all_among([Item|Items], List) :- member(Item, List), all_among(Items, List).

% Checking

minimal(Goal, Facts) :-
    \+ ( sublist(Facts, Fewer), Fewer \== Facts, assuming(Fewer, entailed(Goal)) ).

sublist([], []).
sublist([Item|Items], Chosen) :- ( Chosen = [Item|Rest] ; Chosen = Rest ), sublist(Items, Rest).

follows(Goal) :- \+ \+ catch(Goal, error(_, _), fail).

% Before it fails on one item of a list, Prolog tries every proof of each item before it. Unfolding
% does not, and finds at least what Prolog does.
entailed(Module:Goal) :-
    ( noted(unrolled) -> \+ \+ derive(Goal, Module, inspecting, []-[], _) ; true ),
    follows(Module:Goal).

assuming(Facts, Goal) :-
    setup_call_cleanup(
        ( maplist(assume, Facts, Clauses), abolish_private_tables ),
        once(Goal),
        ( maplist(erase, Clauses), abolish_private_tables )).

assume(Fact, Clause) :- once(abducible(Fact, Home)), assertz(Home:Fact, Clause).

% sufficient_set(+Goal, +Wanted, +Named, +Room, -Facts): at most Room facts that derive Wanted, and
% after which Goal follows. Named counts the new individuals so far.
sufficient_set(Goal, Wanted, Named0, Room, Facts) :-
    findall(Proposal, proposal(Wanted, Named0, Room, Proposal), Proposals),
    sort(Proposals, Distinct),
    member(First-Named, Distinct),
    \+ extends_found(First),
    length(First, Used),
    Left is Room - Used,
    assuming(First, findall(More, completion(Goal, Wanted, Named, Left, More), Completions)),
    member(More, Completions),
    append(First, More, All),
    sort(All, Facts).

% Where a negated goal holds, more facts can defeat it only through a negation of its own.
completion(Goal, _, _, _, []) :- entailed(Goal), !.
completion(Goal, Wanted, Named, Room, Facts) :-
    ( entailed(Wanted) -> Blocked = Goal ; Blocked = Wanted ),
    findall(Defeater,
            ( negated_in(Blocked, Unwanted), follows(Unwanted),
              negated_in(Unwanted, Defeater), \+ follows(Defeater) ),
            Found),
    sort(Found, Defeaters),
    member(Next, Defeaters),
    sufficient_set(Goal, Next, Named, Room, Facts).

negated_in(Module:Goal, Negated) :-
    derive(Goal, Module, inspecting, []-[], _-Conditions),
    memberchk(negated(Negated), Conditions).

proposal(Module:Goal, Named0, Room, Facts-Named) :-
    derive(Goal, Module, Room, []-[], Assumed-Conditions),
    settle(Conditions),
    reverse(Assumed, Oldest),
    term_variables(Oldest, Unknown),
    foldl(name_individual, Unknown, Named0, Named),
    sort(Oldest, Facts).

name_individual(Name, Before, Number) :- Number is Before + 1, atom_concat(some_, Number, Name).

% Runs the tests that had to wait, choosing numbers for what is still unknown.
settle([]) :- !.
settle(Conditions) :-
    findall(Number, ( rule_number(Number) ; number_in(Conditions, Number) ), Numbers),
    reverse(Conditions, InOrder),
    once(satisfy_all(InOrder, Numbers)).

satisfy_all([], _).
satisfy_all([waiting(Test)|Tests], Numbers) :- satisfy(Test, Numbers), satisfy_all(Tests, Numbers).

satisfy(Test, _) :- catch(Test, error(_, _), fail).
satisfy(Test, Numbers) :-
    term_variables(Test, Unknown),
    last(Unknown, Value),
    near(Numbers, Value),
    satisfy(Test, Numbers),
    note(chose_numbers).

near(Numbers, Value) :-
    sort([0|Numbers], Sorted),
    (   member(Number, Sorted), member(Offset, [0, 1, -1]), Value is Number + Offset
    ;   nextto(Low, High, Sorted), Value is (Low + High) / 2
    ).

% Unfolding. The state is Assumed-Conditions; assumed facts may hold variables, for individuals
% that a later goal identifies or that are new. With `inspecting` as the room, nothing is assumed,
% and a derivation may keep one of its negations; keeping all would multiply the tables.

derive(Goal, _, _, _, _) :- var(Goal), !, fail.
derive(Module:Goal, _, Room, State0, State) :- !, derive(Goal, Module, Room, State0, State).
derive((First, Second), Module, Room, State0, State) :- !,
    derive(First, Module, Room, State0, State1),
    derive(Second, Module, Room, State1, State).
derive(Goal, Module, Room, State0, State) :- branches(Goal, Branches), !,
    member(Branch, Branches),
    derive(Branch, Module, Room, State0, State).
derive(Goal, Module, Room, State0, State) :- unrolled(Module:Goal, Body), !,
    note(unrolled),
    conjuncts(Body, Goals),
    list_to_set(Goals, Distinct),
    foldl(derive_in(Module, Room), Distinct, State0, State).
derive(Goal, Module, Room, Assumed-Conditions0, Assumed-Conditions) :- negation(Goal, Negated), !,
    (   Conditions = Conditions0
    ;   Room == inspecting,
        add_condition(negated(Module:Negated), Conditions0, Conditions)
    ).
derive(Goal, Module, Room, State0, State) :-
    kind(Module:Goal, Kind, Home),
    (   \+ \+ ( varies(Goal, Home)
              ; Kind == rules, passed_goal(Module:Goal, _:Passed), varies(Passed, _) )
    ->  derive_varying(Kind, Goal, Home, Room, State0, State)
    ;   derive_fixed(Kind, Home:Goal, State0, State)
    ).

derive_in(Module, Room, Goal, State0, State) :- derive(Goal, Module, Room, State0, State).

branches((If -> Then ; Else), [(If, Then), (\+ If, Else)]).
branches((If *-> Then ; Else), [(If, Then), (\+ If, Else)]).
branches((Either ; Or), [Either, Or]).
branches((If -> Then), [(If, Then)]).
branches(once(Goal), [Goal]).
branches(call(Goal), [Goal]).
branches(forall(If, Then), [\+ (If, \+ Then)]).

derive_varying(rules, Goal, Home, Room, State, State) :-
    integer(Room),
    holds_for_good(Home:Goal), !.
derive_varying(facts, Goal, Home, _, State, State) :- call(Home:Goal).
derive_varying(rules, Goal, Home, Room, Assumed0-Conditions0, Assumed-Conditions) :-
    derivation(Home:Goal, Room, Facts, Needed),
    foldl(add_fact(Room), Facts, Assumed0, Assumed),
    foldl(add_condition, Needed, Conditions0, Conditions).
derive_varying(_, Goal, Home, Room, Assumed0-Conditions, Assumed-Conditions) :-
    \+ \+ abducible(Goal, Home),
    add_fact(Room, Goal, Assumed0, Assumed).

% No further fact undoes a proof without negation, so no minimal set has a fact for this goal's sake.
% Its other derivations would multiply those of the goals beside it, as of a list's other items.
holds_for_good(Goal) :-
    ground(Goal),
    findall(Needed, derivation(Goal, inspecting, _, Needed), Proofs),
    sort(Proofs, [[]]),
    follows(Goal).

% Tabled, so that left recursion and cycles end.
derivation(Home:Goal, Room, Facts, Needed) :-
    clause(Home:Goal, Body),
    derive(Body, Home, Room, []-[], Assumed-Conditions),
    sort(Assumed, Facts),
    reverse(Conditions, Needed).

% A test on an unknown value may throw or fail where some value would pass, so it waits.
derive_fixed(_, Goal, State, State) :- ground(Goal), !, follows(Goal).
derive_fixed(facts, Goal, State, State) :- !, call(Goal).
derive_fixed(_, Goal, Assumed-Conditions0, Assumed-Conditions) :-
    (   catch(Goal, error(Error, _), true)
    *-> ( var(Error) -> Waits = false ; Error == instantiation_error, Waits = true )
    ;   term_variables(Goal, Unknown),
        Unknown \== [],
        (   \+ \+ ( foldl(name_individual, Unknown, 0, _), follows(Goal) )
        ->  Waits = false
        ;   \+ \+ ( member(Value, [0, 1000000, -1000000]),
                    maplist(=(Value), Unknown),
                    follows(Goal) ),
            Waits = true
        )
    ),
    (   Waits == true
    ->  add_condition(waiting(Goal), Conditions0, Conditions)
    ;   Conditions = Conditions0
    ).

add_fact(_, Fact, Facts, Facts) :- has_identical(Facts, Fact), !.
add_fact(_, Fact, Facts, Facts) :- member(Fact, Facts).
add_fact(Room, Fact, Facts, [Fact|Facts]) :-
    integer(Room),
    \+ ( ground(Fact), abducible(Fact, Home), clause(Home:Fact, true) ),
    length(Facts, Used),
    ( Used < Room -> true ; note(size_limited), fail ).

add_condition(Condition, Conditions0, Conditions) :-
    (   has_identical(Conditions0, Condition)
    ->  Conditions = Conditions0
    ;   \+ ( Condition = negated(_), memberchk(negated(_), Conditions0) ),
        Conditions = [Condition|Conditions0]
    ).

has_identical(List, Item) :- member(Other, List), Other == Item, !.
