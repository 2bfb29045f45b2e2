% The answers that a cut, a condition or a test of var/1 may hide from a call with an unbound
% argument. Reading the rules without those suggests the values for which a more bound call holds.
:- module(lakatos_hidden_answers, []).

% possible_answers(+Module, +Goal, -Answers): if a short run does not find them all, the goal itself
% is among them.
possible_answers(Module, Goal, Answers) :-
    Found = found([]),
    catch(call_with_inference_limit(
              forall(relaxed(Goal, Module), remember(Goal, Found)), 5000, End),
          error(_, _), End = threw),
    ( memberchk(End, [!, true]) -> true ; remember(Goal, Found) ),
    arg(1, Found, All),
    sort(All, Answers).

remember(Goal, Found) :-
    (   acyclic_term(Goal)
    ->  copy_term_nat(Goal, Answer), arg(1, Found, Known), nb_setarg(1, Found, [Answer|Known])
    ;   true
    ).

% Code after a cut may never have been meant to run, so a goal that could have an effect is skipped.
relaxed(Goal, _) :- \+ callable(Goal), !.
relaxed(Goal, _) :- lakatos:stand_in(Goal, _), !, call(Goal).
relaxed(Module:Goal, _) :- !, ( atom(Module) -> relaxed(Goal, Module) ; true ).
relaxed((First, Second), Module) :- !, relaxed(First, Module), relaxed(Second, Module).
relaxed((Either ; Or), Module) :- !, ( relaxed(Either, Module) ; relaxed(Or, Module) ).
relaxed(findall(Item, Goal, Items), Module) :- !, findall(Item, relaxed(Goal, Module), Items).
relaxed(Goal, Module) :- weaker(Goal, Weaker), !, relaxed(Weaker, Module).
relaxed(Goal, Module) :-
    lakatos_callees:predicate_of(Module:Goal, Home:Indicator),
    (   lakatos_callees:is_own(Home:Goal)
    ->  clause(Home:Goal, Body), relaxed(Body, Home)
    ;   is_pure(Goal, Indicator)
    ->  catch(Goal, error(_, _), true)
    ;   true
    ).

weaker((If -> Then), (If, Then)).
weaker((If *-> Then), (If, Then)).
weaker(once(Goal), Goal).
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
