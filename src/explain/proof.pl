% Why a goal holds, or where each rule for it fails.
%
% SWI-Prolog decides every goal by running it, so cuts, negation and tabling keep their meaning.
% This file only retraces the steps. Its answers are trees of object(Key = Value list).
:- module(lakatos_proof, []).
:- add_import_module(lakatos_proof, lakatos_goals, start).

% justified(Key, Step): the rule instance that proves a goal from goals that were justified before.
% blocked(Key, Why): the goal is `active` further up, or has `failed` because an active one is.
:- thread_local justified/2, blocked/2, shown/1.

limit(depth, 200).
limit(nodes, 5000).
limit(failure_depth, 8).
limit(clauses_listed, 20).

answer(Module, question(Goal, Inferences), Tree) :-
    retractall(justified(_, _)),
    retractall(blocked(_, _)),
    retractall(shown(_)),
    nb_setval(lakatos_nodes, 0),
    nb_setval(lakatos_asked, Goal),
    nb_setval(lakatos_inferences, Inferences),
    reachable(Module:Goal, _),
    outcome(Module:Goal, Inferences, Outcome),
    Allowance is 20 * Inferences,
    outcome(lakatos_proof:tree(Outcome, Module:Goal, 0, Traced), Allowance, Finished),
    ( Finished == true -> object(Fields) = Traced ; bare(Outcome, Module:Goal, object(Fields)) ),
    findall(probability = P, probability(Module:Goal, P), More),
    append(Fields, More, All),
    Tree = object(All).

% A score or a tree defines probability/2.
probability(Module:Goal, P) :-
    ground(Goal),
    current_predicate(Module:probability/2),
    kind(Module:probability(Goal, P), rules, _),
    nb_getval(lakatos_inferences, Inferences),
    outcome(Module:probability(Goal, P), Inferences, true),
    float(P).

tree(true, Goal, Depth, Tree) :- !, proof(Goal, Depth, Tree).
tree(Outcome, Goal, Depth, Tree) :- failure(Outcome, Goal, Depth, Tree).

bare(true, Goal, Tree) :- node(Goal, true, omitted, [], Tree).
bare(false, Goal, Tree) :- node(Goal, false, fails, [], Tree).
bare(endless, Goal, Tree) :- node(Goal, null, endless, [], Tree).
bare(threw(Error), Goal, Tree) :- node(Goal, null, throws, [error = Error], Tree).

node(_:Goal, Holds, Reason, More, object([goal = Text, holds = Holds, reason = Reason|More])) :-
    text(Goal, Text),
    nb_getval(lakatos_nodes, Count),
    Next is Count + 1,
    nb_setval(lakatos_nodes, Next).

room_for_nodes :- nb_getval(lakatos_nodes, Count), limit(nodes, Most), Count < Most.

key(Goal, Key) :- copy_term(Goal, Plain, _), variant_sha1(Plain, Key).

% Proofs

proof(Goal, Depth, Tree) :-
    kind(Goal, rules, _), !,
    key(Goal, Key),
    (   room_for_nodes, limit(depth, Most), Depth < Most,
        justify(Goal, Depth),
        justified(Key, Step)
    ->  step_proof(Step, Key, Goal, Depth, Tree)
    ;   bare(true, Goal, Tree)
    ).
proof(Module:Sum, Depth, Tree) :-
    subsumes_term(aggregate_all(sum(_), _, _), Sum), !,
    arg(2, Sum, Terms),
    findall(Step, term_of_sum(Module:Terms, Depth, Step), Steps),
    node(Module:Sum, true, sum, [steps = Steps], Tree).
proof(Module:Goal, Depth, Tree) :-
    room_for_nodes, limit(depth, Most), Depth < Most,
    unrolled(Module:Goal, Body),
    catch(run_alone(Body, Module, Goals, []), error(_, _), fail), !,
    Deeper is Depth + 1,
    findall(Step, ( member(Call, Goals), Call \= _:(_ = _), proof(Call, Deeper, Step) ), Steps),
    node(Module:Goal, true, calls, [steps = Steps], Tree).
proof(Goal, _, Tree) :- leaf(Goal, Tree).

term_of_sum(Module:Terms, Depth, Step) :-
    run_alone(Terms, Module, Goals, []),
    member(Goal, Goals),
    \+ kind(Goal, builtin, _),
    room_for_nodes,
    proof(Goal, Depth, Step).

step_proof(step(Clause, _), _, Goal, _, Tree) :-
    clause_property(Clause, fact), !,
    node(Goal, true, fact, [], Tree).
step_proof(_, Key, Goal, _, Tree) :-
    shown(Key), !,
    node(Goal, true, above, [], Tree).
step_proof(step(Clause, Goals), Key, Goal, Depth, Tree) :-
    assertz(shown(Key)),
    Deeper is Depth + 1,
    findall(Step, ( member(Subgoal, Goals), proof(Subgoal, Deeper, Step) ), Steps),
    rule_fields(Clause, Steps, Fields),
    node(Goal, true, rule, Fields, Tree).

leaf(Module:Goal, Tree) :-
    kind(Module:Goal, Kind, _),
    (   negation(Goal, _)
    ->  Reason = negation
    ;   Goal = once(_)
    ->  Reason = holds
    ;   leaf_reason(Kind, Reason)
    ),
    node(Module:Goal, true, Reason, [], Tree).

leaf_reason(facts, fact).
leaf_reason(rules, holds).
leaf_reason(builtin, builtin).

% A tabled predicate can hold by a rule instance that leads back to itself, so the search avoids
% active goals. What failed for that reason gets a new chance whenever a goal is justified.
justify(Goal, Depth) :-
    (   kind(Goal, rules, _), limit(depth, Most), Depth < Most
    ->  key(Goal, Key),
        ( justified(Key, _) -> true ; \+ blocked(Key, _), find_step(Goal, Key, Depth) )
    ;   true
    ).

find_step(Goal, Key, Depth) :-
    assertz(blocked(Key, active)),
    Deeper is Depth + 1,
    (   step(Goal, Clause, Goals),
        forall(member(Subgoal, Goals), justify(Subgoal, Deeper))
    ->  retractall(blocked(Key, _)),
        retractall(blocked(_, failed)),
        copy_term(Goals, Plain, _),
        assertz(justified(Key, step(Clause, Plain)))
    ;   retractall(blocked(Key, _)),
        (   step(Goal, _, _)
        ->  assertz(blocked(Key, failed)),
            fail
        ;   true % it is not logical: it held as it was called, and not with its answer bound
        )
    ).

% step(+Goal, -Clause, -Goals): a clause proves the goal, as it stands, by these goals.
step(Module:Goal, Clause, Goals) :-
    kind(Module:Goal, _, Home),
    copy_term(Goal, Head),
    catch(clause_step(Home:Head, Clause, Goals), error(_, _), fail),
    Head =@= Goal.

clause_step(Home:Head, Clause, Goals) :-
    prolog_current_choice(Choice),
    clause(Home:Head, Body, Clause),
    run(Body, Home, Choice, Goals, []).

run(true, _, _, Goals, Goals) :- !.
run(!, _, Choice, Goals, Goals) :- !, prolog_cut_to(Choice).
run((First, Second), Module, Choice, Goals, Rest) :- !,
    run(First, Module, Choice, Goals, Middle),
    run(Second, Module, Choice, Middle, Rest).
run((If -> Then ; Else), Module, Choice, Goals, Rest) :- !,
    (   run_alone(If, Module, Goals, Middle)
    ->  run(Then, Module, Choice, Middle, Rest)
    ;   copy_term(Module:(\+ If), Denied),
        Goals = [Denied|Middle],
        run(Else, Module, Choice, Middle, Rest)
    ).
run((Either ; Or), Module, Choice, Goals, Rest) :- Either \= (_ *-> _), !,
    ( run(Either, Module, Choice, Goals, Rest) ; run(Or, Module, Choice, Goals, Rest) ).
run((If -> Then), Module, Choice, Goals, Rest) :- !,
    run((If -> Then ; fail), Module, Choice, Goals, Rest).
run(once(Goal), Module, _, Goals, Rest) :- nonvar(Goal), !,
    once(run_alone(Goal, Module, Goals, Rest)).
run(Goal, Module, _, Goals, Rest) :- functor(Goal, call, _), unrolled(Module:Goal, Called), !,
    run_alone(Called, Module, Goals, Rest).
run(Goal, Module, _, [Denied|Rest], Rest) :- negation(Goal, _), !,
    call(Module:Goal),
    copy_term(Module:Goal, Denied).
run(Goal, Module, _, [Home:Plain|Rest], Rest) :-
    strip_module(Module:Goal, Home, Plain),
    call(Home:Plain).

run_alone(Goal, Module, Goals, Rest) :-
    prolog_current_choice(Choice),
    run(Goal, Module, Choice, Goals, Rest).

% Failures

failure(false, Module:Goal, Depth, Tree) :-
    negation(Goal, Denied), !,
    findall(Goals, once(run_alone(Denied, Module, Goals, [])), [Goals]),
    findall(Step, ( member(Subgoal, Goals), proof(Subgoal, Depth, Step) ), Steps),
    node(Module:Goal, false, contradicted, [steps = Steps], Tree).
failure(Outcome, Module:once(Body), Depth, Tree) :- !,
    body_steps(Body, Module, Depth, Steps, _),
    with_steps(Outcome, Module:once(Body), Steps, Tree).
failure(Outcome, Module:Goal, Depth, Tree) :-
    functor(Goal, call, _), unrolled(Module:Goal, Called), !,
    strip_module(Module:Called, Home, Plain),
    failure(Outcome, Home:Plain, Depth, Tree).
failure(false, Module:Goal, Depth, Tree) :-
    Goal =.. [Name, Closure, Items, _],
    memberchk(Name, [include, exclude]),
    Actual =.. [Name, Closure, Items, _],
    \+ \+ unrolled(Module:Actual, _),
    catch(Module:Actual, error(_, _), fail), !,
    proof(Module:Actual, Depth, Step),
    node(Module:Goal, false, contradicted, [steps = [Step]], Tree).
failure(Outcome, Module:Goal, Depth, Tree) :-
    copy_term(Goal, Copy),
    unrolled(Module:Copy, Body), !,
    body_steps(Body, Module, Depth, Steps, _),
    with_steps(Outcome, Module:Goal, Steps, Tree).
failure(false, Goal, _, Tree) :-
    kind(Goal, facts, _), !,
    ( predicate_property(Goal, number_of_clauses(0)) -> Reason = undefined ; Reason = no_fact ),
    node(Goal, false, Reason, [], Tree).
failure(Outcome, Goal, Depth, Tree) :-
    kind(Goal, rules, Home),
    ( Outcome == endless -> Depth =:= 0 ; limit(failure_depth, Most), Depth < Most ),
    room_for_nodes,
    key(Goal, Key),
    \+ shown(Key), !,
    assertz(shown(Key)),
    Goal = _:Head,
    Deeper is Depth + 1,
    findall(Step, attempt(Home:Head, Deeper, Step), Steps),
    with_steps(Outcome, Goal, Steps, Tree).
failure(Outcome, Goal, _, Tree) :- bare(Outcome, Goal, Tree).

with_steps(Outcome, Goal, Steps, object(Fields)) :-
    bare(Outcome, Goal, object(Bare)),
    append(Bare, [steps = Steps], Fields).

attempt(Home:Goal, Depth, object([holds = false, reason = Reason|Fields])) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    predicate_property(Home:Head, number_of_clauses(Count)),
    limit(clauses_listed, Most),
    clause(Home:Head, Body, Clause),
    ( Body == true -> Count =< Most ; true ),
    (   Head = Goal
    ->  body_steps(Body, Home, Depth, Steps, Reason)
    ;   Steps = [],
        Reason = mismatch
    ),
    rule_fields(Clause, Steps, Fields).

% The longest start of a body that has an answer, with its first answer, then the goal after it.
body_steps(Body, Module, Depth, Steps, Reason) :-
    conjuncts(Body, Goals),
    longest_start(Goals, Module, true, Start, Rest, Outcome),
    once(Module:Start),
    conjuncts(Start, Held),
    findall(Step, ( member(Goal, Held), Goal \== !, held(Module:Goal, Depth, Step) ), Before),
    (   Rest = [Next|_]
    ->  Reason = stops,
        last_step(Outcome, Module:Next, Depth, Last),
        append(Before, [Last], Steps)
    ;   Reason = unreached,
        Steps = Before
    ).

% A goal about the atom in question, such as its total of points, is what the failure rests on.
held(Module:Goal, Depth, Tree) :-
    functor(Goal, call, _), unrolled(Module:Goal, Called), !,
    strip_module(Module:Called, Home, Plain),
    held(Home:Plain, Depth, Tree).
held(Module:Goal, Depth, Tree) :-
    nb_getval(lakatos_asked, Asked),
    (   compound(Goal), arg(1, Goal, About), About == Asked, kind(Module:Goal, rules, _)
    ->  proof(Module:Goal, Depth, Tree)
    ;   leaf(Module:Goal, Tree)
    ).

longest_start([], _, Start, Start, [], true).
longest_start([Goal|Goals], Module, Known, Start, Rest, Outcome) :-
    bounded_outcome(Module:(Known, Goal), Found),
    (   Found == true
    ->  longest_start(Goals, Module, (Known, Goal), Start, Rest, Outcome)
    ;   Start = Known,
        Rest = [Goal|Goals],
        Outcome = Found
    ).

% A throw or a loop may come only with a later answer of the goals before this one.
last_step(Outcome, Goal, Depth, Tree) :-
    (   ( Outcome == false ; bounded_outcome(Goal, Outcome) )
    ->  failure(Outcome, Goal, Depth, Tree)
    ;   bare(Outcome, Goal, Tree)
    ).

bounded_outcome(Goal, Outcome) :-
    nb_getval(lakatos_inferences, Inferences),
    findall(Found, outcome(Goal, Inferences, Found), [Outcome]).

% Rules

rule_fields(Clause, Steps, [rule = Text|Fields]) :-
    rule_text(Clause, Text),
    (   clause_property(Clause, file(Id)),
        clause_property(Clause, line_count(Line))
    ->  ( lakatos:loaded(_, Id, _, Path) -> true ; Path = Id ),
        atom_string(Path, File),
        Fields = [file = File, line = Line, steps = Steps]
    ;   Fields = [steps = Steps]
    ).

rule_text(Clause, Text) :-
    clause_property(Clause, module(Home)),
    clause(Home:Head, Body, Clause),
    conjuncts(Body, Goals),
    named([Head|Goals], Named),
    maplist(written, Named, [First|Rest]),
    atomic_list_concat(Rest, ', ', Joined),
    ( Rest == [] -> Neck = "" ; Neck = " :- " ),
    format(string(Text), '~w~w~w.', [First, Neck, Joined]).
