% Loaded before NAME.b. Aleph's directives only record themselves, as '$declared'(What, File, Line).
:- op(500, fy, #), op(500, fy, *).
:- dynamic '$declared'/3.

'$declare'(What) :-
    ( lakatos : here(File, Line) -> assertz('$declared'(What, File, Line)) ; true ).

modeh(Recall, Mode) :- '$declare'(modeh(Recall, Mode)).
modeb(Recall, Mode) :- '$declare'(modeb(Recall, Mode)).
mode(Recall, Mode) :- '$declare'(mode(Recall, Mode)).
determination(Head, Body) :- '$declare'(determination(Head, Body)).
set(Name, Value) :- '$declare'(set(Name, Value)).
aleph_set(Name, Value) :- '$declare'(set(Name, Value)).
noset(Name) :- '$declare'(noset(Name)).
lazy_evaluate(_) :- '$declare'(ignored('lazy_evaluate/1')).
commutative(_) :- '$declare'(ignored('commutative/1')).
symmetric(_) :- '$declare'(ignored('symmetric/1')).
positive_only(_) :- '$declare'(ignored('positive_only/1')).
abducible(_) :- '$declare'(ignored('abducible/1')).

% SWI-Prolog refuses the clauses for false/0 in which Aleph's constraints are written.
'$expected'(error(permission_error(_, _, Name), _)) :-
    ( Name == false/0 ; Name == system:false/0 ),
    '$declare'(ignored('false/0')).
% The background may use one of these names for a predicate of its own.
'$expected'(redefine_procedure(static, _:Name)) :-
    memberchk(Name, [mode/2, set/2, noset/1, commutative/1, symmetric/1, abducible/1]).
