% How a model reads a database. Each stored row has a name such as 'trans#17', and these facts:
%
%   example(Row, Key)                      for a row of the examples' table
%   row_key(Row, Table, Columns, Values)   for the columns that a link matches, unless one is missing
%   row_time(Row, Time)                    date(Milliseconds) or number(N), if its table has a time
%   cell(Row, Column, Type, Value)         unless the cell is missing
%
% computed_type/2 gives the type of a computed column, and decimals/2 the places that it keeps.
% A rule takes an example's key, or what linked/3 gives: seen(Example, Table, Row). The model's
% file has examples/2, time/2, link/4 and computed/3.
:- dynamic example/2, row_key/4, row_time/2, cell/4, computed_type/2, decimals/2, hashed/3.
:- discontiguous example/2, row_key/4, row_time/2, cell/4, computed_type/2, decimals/2.
:- multifile time/2, link/4, computed/3.
:- table computed_cell/4.
:- initialization(index_keys).

% Prolog's own indexes do not reach into lists.
index_keys :-
    retractall(hashed(_, _, _)),
    forall(( example(Row, Key), Entry = example(Key)
           ; row_key(Row, Table, Columns, Values), Entry = key(Table, Columns, Values) ),
           ( term_hash(Entry, Hash), assertz(hashed(Hash, Entry, Row)) )).

indexed(Entry, Row) :- term_hash(Entry, Hash), hashed(Hash, Entry, Row).

row(Key) :- indexed(example(Key), _).

as_seen(Given, Seen) :- subsumes_term(seen(_, _, _), Given), !, Seen = Given.
as_seen(Key, seen(Row, Table, Row)) :- examples(Table, _), indexed(example(Key), Row).

%% Links

linked(From, Name, seen(Example, Table, Row)) :-
    as_seen(From, seen(Example, FromTable, FromRow)),
    link(FromTable, Name, To, Matches),
    arg(1, To, Table),
    maplist(matched_columns, Matches, FromColumns, ToColumns),
    row_key(FromRow, FromTable, FromColumns, Values),
    indexed(key(Table, ToColumns, Values), Row),
    Row \== Example,
    ( time(Table, _) -> row_time(Row, Then), row_time(Example, Now), earlier(Then, Now) ; true ).

% A date without a time of day may stand for any moment of that day.
earlier(date(Then), date(Now)) :- Then mod 86400000 =:= 0, !, Now - Then >= 86400000.
earlier(Then, Now) :- Then @< Now.

matched_columns(From = To, From, To).

row_age(seen(Example, _, Row), Age) :-
    row_time(Example, Now), row_time(Row, Then), elapsed(Then, Now, Age).

elapsed(date(Then), date(Now), Days) :- Days is (Now - Then) / 86400000.0.
elapsed(number(Then), number(Now), Age) :- Age is float(Now) - Then.

within(Given, Window) :- as_seen(Given, Seen), row_age(Seen, Age), Age =< Window.

%% Cells

number(Given, Column, Value) :- as_seen(Given, Seen), typed_cell(Seen, Column, number, Value).
date(Given, Column, Value) :- as_seen(Given, Seen), typed_cell(Seen, Column, date, Value).
time(Given, Column, Value) :- as_seen(Given, Seen), typed_cell(Seen, Column, time, Value).

% A cell without a text, such as a computed number, is still given: text(R, Column, _) holds.
text(Given, Column, Value) :-
    as_seen(Given, Seen),
    (   typed_cell(Seen, Column, text, Text)
    *-> Value = Text
    ;   typed_cell(Seen, Column, Type, Other), Value =.. [Type, Other]
    ).

typed_cell(seen(_, _, Row), Column, Type, Value) :- cell(Row, Column, Type, Value).
typed_cell(seen(Row, Table, Row), Column, Type, Value) :-
    computed_type(Column, Type), computed_cell(Table, Row, Column, Found), Value = Found.

%% Aggregates

computed_cell(Table, Row, Column, Value) :-
    Example = seen(Row, Table, Row),
    clause(computed(_, Column, Declared), _),
    function_parts(Declared, Function, Comparison),
    findall(Term, ( computed(Example, Column, Instance),
                    function_parts(Instance, Call, _),
                    once(tuple_term(Call, Term)) ), Terms),
    functor(Function, Name, _),
    summarised(Name, Terms, Summary),
    compared(Comparison, Example, Summary, Result),
    rounded(Column, Result, Value).

function_parts(Function - Own, Function, minus(Own)) :- !.
function_parts(Function / Own, Function, over(Own)) :- !.
function_parts(Function, Function, none).

% What one answer of the body gives to the function. It fails where the cell is missing.
tuple_term(count, 1).
tuple_term(share(Goal), Term) :-
    tested_cell(Goal, Given, Column), linked_value(Given, Column, _),
    ( Goal -> Term = 1 ; Term = 0 ).
tuple_term(Call, Term) :-
    Call =.. [Name, Given, Column], linked_value(Given, Column, Value),
    ( Name == latest -> Given = seen(_, _, Row), row_time(Row, Time), Term = Time-Value
    ; Term = Value ).

tested_cell(\+ Goal, Given, Column) :- !, tested_cell(Goal, Given, Column).
tested_cell((Goal, _), Given, Column) :- !, tested_cell(Goal, Given, Column).
tested_cell(Goal, Given, Column) :- Goal =.. [_, Given, Column, _].

linked_value(Seen, age, Age) :- !, row_age(Seen, Age).
linked_value(seen(_, _, Row), Column, Value) :- cell(Row, Column, _, Value).

summarised(count, Terms, Count) :- length(Terms, Count).
summarised(sum, Terms, Sum) :- sum_list([0.0|Terms], Sum).
summarised(share, Terms, Share) :- summarised(mean, Terms, Share).
summarised(mean, Terms, Mean) :-
    length(Terms, Count), Count > 0, summarised(sum, Terms, Sum), Mean is Sum / Count.
summarised(least, Terms, Least) :- min_member(Least, Terms).
summarised(greatest, Terms, Greatest) :- max_member(Greatest, Terms).
summarised(latest, Terms, Latest) :- max_member(_-Latest, Terms).
summarised(commonest, Terms, Commonest) :-
    msort(Terms, Sorted), clumped(Sorted, Counts), transpose_pairs(Counts, Ranked),
    last(Ranked, _-Commonest).
summarised(value, [Value], Value).

compared(none, _, Value, Value).
compared(minus(Own), Example, Value, Result) :-
    finite_number(Example, Own, Number), Result is float(Value) - Number.
compared(over(Own), Example, Value, Result) :-
    finite_number(Example, Own, Number), Number =\= 0, Result is float(Value) / Number.

finite_number(Seen, Column, Number) :- number(Seen, Column, Number), abs(Number) < inf.

% A sum depends on the order of its terms, so its last digits are dropped. A whole number becomes an
% integer, as it is in the model.
rounded(Column, Result, Value) :-
    decimals(Column, Decimals), !,
    Scale is 10.0 ** Decimals, Near is round(Result * Scale) / Scale,
    ( Near =:= round(Near), abs(Near) < 2 ** 53 -> Value is round(Near) ; Value = Near ).
rounded(_, Value, Value).

%% The rows

