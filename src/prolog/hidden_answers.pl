% The answers that a cut, a condition or a test of var/1 may hide from a call with an unbound
% argument. Reading the rules without those suggests the values for which a more bound call holds.
:- module(lakatos_hidden_answers, []).

% possible_answers(+Module, +Goal, -Answers): if a short run does not find them all, the goal itself
% is among them.
possible_answers(Module, Goal, Answers) :-
    Found = found([]),
    (   read_rules(Module, Goal, Goal, Found)
    ->  true
    ;   read_rules(Module, Goal, [], Found)  % suggested values may have used up the run
    ->  true
    ;   remember(Goal, Found)
    ),
    arg(1, Found, All),
    sort(All, Answers).

read_rules(Module, Goal, Asked, Found) :-
    catch(call_with_inference_limit(
              forall(relaxed(Goal, Module, Asked), remember(Goal, Found)), 5000, End),
          error(_, _), End = threw),
    memberchk(End, [!, true]).

% delayed_answers(+Module, +Goal, -Answers): runs the goal, and binds each variable with a delayed
% goal to the values of a small domain, or else to the constants that the delayed goal names.
delayed_answers(Module, Goal, Answers) :-
    Found = found([]),
    catch(call_with_inference_limit(
              forall(( call(Module:Goal), arg(_, Goal, Variable), attvar(Variable),
                       delayed_value(Variable, Value),
                       copy_term_nat(Variable-Goal, Value-Answer) ),
                     remember(Answer, Found)), 200000, _),
          error(_, _), true),
    arg(1, Found, All),
    sort(All, Answers).

delayed_value(Variable, Value) :-
    get_attr(Variable, clpfd, _), clpfd:fd_size(Variable, Size), integer(Size), Size =< 200, !,
    clpfd:fd_dom(Variable, Domain), clpfd:in(Value, Domain), clpfd:indomain(Value).
delayed_value(Variable, Value) :-
    copy_term(Variable, _, Goals), '$member'(Goal, Goals), constant_in(Goal, Named),
    (   integer(Named), get_attr(Variable, clpfd, _)
    ->  '$member'(Step, [0, -1, 1]), Value is Named + Step  % X #< 30 is kept as X in inf..29
    ;   Value = Named
    ).

constant_in(_:Term, Value) :- !, constant_in(Term, Value).
constant_in(Term, Value) :-
    arg(_, Term, Part),
    ( compound(Part), constant_in(Part, Value) ; ground(Part), Value = Part ),
    \+ memberchk(Value, [inf, sup, '..'(_, _), _ \/ _, _:_]).

remember(Goal, Found) :-
    (   acyclic_term(Goal)
    ->  copy_term_nat(Goal, Answer), arg(1, Found, Known), nb_setarg(1, Found, [Answer|Known])
    ;   true
    ).

% Code after a cut may never have been meant to run, so a goal that could have an effect is skipped.
% A test suggests values only if it speaks of a variable of Asked.
relaxed(Goal, _, _) :- \+ callable(Goal), !.
relaxed(Goal, _, _) :- lakatos:stand_in(Goal, _), !, call(Goal).
relaxed(Module:Goal, _, Asked) :- !, ( atom(Module) -> relaxed(Goal, Module, Asked) ; true ).
relaxed((First, Second), Module, Asked) :-
    !, relaxed(First, Module, Asked), relaxed(Second, Module, Asked).
relaxed((Either ; Or), Module, Asked) :-
    !, ( relaxed(Either, Module, Asked) ; relaxed(Or, Module, Asked) ).
relaxed(findall(Item, Goal, Items), Module, Asked) :-
    !, findall(Item, relaxed(Goal, Module, Asked), Items).
relaxed(Goal, Module, Asked) :- weaker(Goal, Weaker), !, relaxed(Weaker, Module, Asked).
relaxed(Goal, Module, Asked) :-
    suggests(Goal, Source), shares_variable(Source, Asked),
    !, ( true ; relaxed(Source, Module, Asked) ).
relaxed(Goal, _, Asked) :- memberchk(Goal, [fail, false]), Asked \== [], ground(Asked), !.
relaxed(Goal, Module, Asked) :-
    lakatos_callees:predicate_of(Module:Goal, Home:Indicator),
    (   lakatos_callees:is_own(Home:Goal)
    ->  clause(Home:Goal, Body), relaxed(Body, Home, Asked)
    ;   is_pure(Goal, Indicator)
    ->  catch(Goal, error(_, _), true)
    ;   true
    ).

% A test gives no value, but its outcome changes at one: \+ colour(a, Y) at the colour of a, and
% 4 >= Y at 4. So does a rule that finds a value and then fails.
suggests(\+ Goal, Goal).
suggests(not(Goal), Goal).
suggests(forall(Each, Test), (Each, Test)).
suggests(maplist(Test, List), (member(Item, List), call(Test, Item))).
suggests(Left \= Right, Left = Right).
suggests(Left \== Right, Left = Right).
suggests(dif(Left, Right), Left = Right).
suggests(Comparison, Left = Right) :-
    Comparison =.. [Name, Left, Right], memberchk(Name, [@<, @>, @=<, @>=]).
suggests(compare(_, Left, Right), Left = Right).
suggests(Comparison, Bound is Value) :-
    Comparison =.. [Name, Left, Right],
    memberchk(Name, [<, >, =<, >=, =:=, =\=, #<, #>, #=<, #>=, #=, #\=]),
    member(Bound-Value, [Left-Right, Right-Left]), var(Bound), ground(Value).

shares_variable(Term, Other) :-
    term_variables(Term, Variables), term_variables(Other, Others),
    member(Variable, Variables), member(Shared, Others), Variable == Shared, !.

weaker((If -> Then), (If, Then)).
weaker((If *-> Then), (If, Then)).
weaker(once(Goal), Goal).
weaker(freeze(_, Goal), Goal).
weaker(when(_, Goal), Goal).
weaker(catch(Goal, _, Recovery), (Goal ; Recovery)).
weaker(Call, Goal) :-
    Call =.. [call, Closure|More], callable(Closure), Closure \= _:_,
    Closure =.. Parts, append(Parts, More, All), Goal =.. All.
weaker(ignore(Goal), (Goal ; true)).
weaker(memberchk(Item, List), member(Item, List)).
weaker(Left == Right, Left = Right).

is_pure(_, Name/_) :-
    memberchk(Name, [=, is, <, >, =<, >=, =:=, =\=, fail, false, succ, plus, between, member,
                     append, select, nth0, nth1, last, length, reverse, sum_list, sumlist,
                     max_list, min_list, numlist, msort, sort, functor, arg, =.., atom_length,
                     atom_chars, atom_codes, char_code]).
is_pure(Goal, Name/_) :-
    ground(Goal),
    memberchk(Name, [\=, \==, @<, @>, @=<, @>=, atom, number, integer, is_list]).
