:- encoding(utf8).
% Lakatos table model, format 1.
% Every construct of format 1. Each later release must read this file as it is.
:- dynamic 'grade = high'/1, 'grade = it\'s low'/1, 'grade = never'/1.
:- dynamic 'a==b = 1'/1.
:- dynamic 'kept = yes'/1.

%% Layer 1
% concept1 covers 3 of 6 rows (50.0%).
concept1(R) :- number(R, size, A), A > 2.5, number(R, size, B), B =< 1.0e+03.
concept1(R) :- text(R, 'Größe', 'très grand'), \+ text(R, note, _).
concept2(R) :-
    \+ (number(R, size, A), A >= 1),
    number(R, size, _).
concept2(R) :- number(R, size, 7), \+ text(R, note, true).
'kept = yes'(_).

%% Layer 2
'grade = high'(R) :- concept1(R), \+ concept2(R).
'a==b = 1'(R) :- concept2(R).
'a==b = 1'(R) :- number(R, size, A), A < -1.5.

%% Layer 3
'grade = it\'s low'(R) :- \+ 'grade = high'(R).
