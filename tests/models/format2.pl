:- encoding(utf8).
% Lakatos table model, format 2.
% Size 25: 8 rules, 1 invented concept.
% Its probabilities were fitted on 400 rows.
:- dynamic 'risk = high'/1, 'risk = low'/1, 'risk = médium'/1.
:- dynamic 'call = yes'/1.

%% Layer 1
% settled covers 236 of 400 rows (59.0%).
% Rule 1 fires on 142 rows.
settled(R) :-
    date(R, joined, A), A @=< '2023-06-30',
    text(R, branch, B), memberchk(B, ['007', '012']).
% Rule 2 fires on 140 rows.
settled(R) :- number(R, kids, A), memberchk(A, [1, 3]), \+ text(R, 'home, it\'s', rents).

%% Layer 2
% 'risk = high' covers 101 of 400 rows (25.2%).
% Rule 3 fires on 53 rows, and is right on 81.1%.
'risk = high'(R) :- \+ settled(R), number(R, balance, A), A > -100, A =< 1200.5.
% Rule 4 fires on 57 rows, and is right on 82.5%.
'risk = high'(R) :-
    number(R, kids, 2),
    ( \+ text(R, 'home, it\'s', _) ; time(R, seen, A), A @> '18:30:00' ).

%% Layer 3
% Rule 5 fires on 172 rows, and is right on 87.2%.
'risk = médium'(R) :- settled(R), \+ (number(R, balance, A), A > 2000), \+ 'risk = high'(R).
% 'call = yes' covers 125 of 400 rows (31.2%).
% Rule 6 fires on 89 rows, and is right on 91.0%.
'call = yes'(R) :- 'risk = high'(R), date(R, joined, A), A @> '2023-03-01 12:00:00'.
% Rule 7 fires on 41 rows, and is right on 92.7%.
'call = yes'(R) :- \+ number(R, balance, _).

%% Layer 4
% Rule 8 fires on 127 rows, and is right on 81.9%.
'risk = low'(R) :- \+ 'risk = high'(R), \+ 'risk = médium'(R).

%% The columns, as they were in training
column(joined, date, [rows(400), from('2023-01-01'), to('2023-12-28'), written(dmy)]).
column(seen, time, [rows(400), from('00:00:00'), to('23:59:00')]).
column(balance, number, [rows(400), missing(40), from(-900), to(3000), unit('€'), written(comma)]).
column(kids, number, [rows(400), from(0), to(3)]).
column(branch, text, [rows(400), values(['007', '012', '7']), other_values(1)]).
column('home, it\'s', text, [rows(400), missing(130), values([owns, rents])]).

%% Probabilities
calibration(xb4fe9339, free).
rule_support(1, 142, none).
rule_support(2, 140, none).
rule_support(3, 53, 43).
rule_support(4, 57, 47).
rule_support(5, 172, 150).
rule_support(6, 89, 81).
rule_support(7, 41, 38).
rule_support(8, 127, 104).
log_odds('risk = high', -0.387, 2.12).
log_odds('risk = low', 0.07, 1.649).
log_odds('risk = médium', -1.89, 1.797).
log_odds('call = yes', -1.858, 2.952).
log_odds('risk = high', 1, 0.187, [0.537, 0.745]).
log_odds('risk = high', 2, -0.079, [-0.439, -0.212]).
log_odds('risk = high', 3, 0.175, [-0.754, 0.808]).
log_odds('risk = high', 4, 0.98, [-0.581, -0.141]).
log_odds('risk = médium', 1, 0.541, [0.397, 0.46]).
log_odds('risk = médium', 2, -0.157, [0.802, -0.157]).
log_odds('risk = médium', 5, 0, [0.395, 1.283, 0]).
log_odds('call = yes', 6, 1.021, [0.167, -0.143]).
log_odds('call = yes', 7, 1.114, [0]).
