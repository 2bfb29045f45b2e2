% Lakatos table model, format 3.
% Size 16: 2 rules over 2 computed columns, 0 invented concepts.
% On its 300 training rows: accuracy 1.0000, balanced accuracy 1.0000, macro F1 1.0000
:- dynamic 'status = bad'/1, 'status = good'/1.

%% Layer 1
% Rule 1 fires on 186 rows, and is right on 100.0%.
'status = good'(R) :-
    number(R, 'count of payment of account of customer (payment.timing is "late", last 365 days)', A), A =< 3,
    ( number(R, amount, B), B =< 22000 ; number(R, 'count of guarantor', 1) ).

%% Layer 2
% Rule 2 fires on 114 rows, and is right on 100.0%.
'status = bad'(R) :- \+ 'status = good'(R).

%% Columns computed from linked rows
computed(R, 'count of guarantor',
         count) :-
    linked(R, guarantor, _).
computed(R, 'count of payment of account of customer (payment.timing is "late", last 365 days)',
         count) :-
    linked(R, customer, A), linked(A, account, B), linked(B, payment, C),
    text(C, 'payment.timing', late), within(C, 365).

%% The tables
examples(loan, [loan_id]).
time(loan, date).
time(payment, paid_on).
link(loan, guarantor, many(guarantor), [loan_id = loan_id]).
link(loan, customer, one(customer), [customer_id = customer_id]).
link(customer, account, many(account), [customer_id = customer_id]).
link(account, payment, many(payment), [account_id = account_id]).

%% The columns, as they were in training
column('loan.date', date, [rows(320), from('2022-12-02'), to('2024-10-31')]).
column('payment.paid_on', date, [rows(4160), from('2021-05-04'), to('2024-12-06')]).
column('payment.timing', text, [rows(4160), values(['on time', late, collected])]).
column(amount, number, [rows(320), from(2000), to(30000)]).
column('count of payment of account of customer (payment.timing is "late", last 365 days)', number, [rows(320), from(0), to(10)]).
column('count of guarantor', number, [rows(320), from(0), to(1)]).

%% Probabilities
calibration(xb5089a1a, likeliest).
rule_support(1, 186, 186).
rule_support(2, 114, 114).
log_odds('status = bad', -2.41, 2.833).
log_odds('status = good', -4.266, 2.833).
log_odds('status = good', 1, 0, [1.773, 1.158]).
