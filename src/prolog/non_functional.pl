% Asks the background's non_functional/1 about a candidate program (functional.h).
%
% The candidate goes into a module of its own. While it is there, the background's calls of a
% target are diverted to it, and the answers that they get are the suspects.
:- module(lakatos_functional, []).

:- thread_local answered/1, thrown/1, diversion/1.

% The numbers are those of Blame in functional.h.
lakatos:find_offences(Module, Text, Positives, Forbidden, Offences, Complaint) :-
    findall(Name/Arity, ( '$member'(Atom, Positives), functor(Atom, Name, Arity) ), Found),
    sort(Found, Targets),
    setup_call_cleanup(
        install(Module, Text, Targets, Candidate),
        findall(Offence, offence(Module, Candidate, Positives, Forbidden, Offence), Offences),
        uninstall(Candidate)),
    ( thrown(Error) -> lakatos:describe(Error, Complaint) ; Complaint = "" ),
    retractall(thrown(_)).

offence(Module, Candidate, Positives, _, Blame-Atom) :-
    '$member'(Positive, Positives),
    retractall(answered(_)),
    holds(program(Candidate), Module:non_functional(Positive)),
    findall(Suspect, ( answered(Suspect), \+ memberchk(Suspect, Positives) ), Found),
    sort(Found, Suspects),
    blame(Module, Positive, Suspects, Blame, Atom).
offence(Module, Candidate, _, Forbidden, 0-Atom) :-
    '$member'(Atom, Forbidden),
    holds(program(Candidate), Module:Atom).

% Runs the test again as if the target were a few facts, to find one answer that is enough.
blame(Module, Positive, Suspects, Blame, Atom) :-
    (   '$member'(Blame-Facts, [0-[Atom], 1-[Positive, Atom]]),
        '$member'(Atom, Suspects),
        holds(facts(Facts), Module:non_functional(Positive))
    ->  true
    ;   Suspects == []
    ->  Blame = 3, Atom = Positive
    ;   Blame = 2, '$member'(Atom, Suspects)
    ).

holds(Source, Goal) :-
    \+ \+ ( b_setval(lakatos_source, Source),
            catch(call_with_inference_limit(Goal, 1000000, End), Error,
                  ( assertz(thrown(Error)), fail )),
            ( End == inference_limit_exceeded -> assertz(thrown(format("~w", [End]))), fail
            ; true
            ) ).

answer(facts(Facts), Head) :- '$member'(Head, Facts).
answer(program(Candidate), Head) :-
    b_setval(lakatos_source, background),
    call(Candidate:Head),
    b_setval(lakatos_source, program(Candidate)),
    copy_term(Head, Instance, _),
    numbervars(Instance, 0, _, [functor_name(anything)]),
    assertz(answered(Instance)).

install(Module, Text, Targets, Candidate) :-
    atom_concat(Module, '_candidate', Candidate),
    set_module(Candidate:class(temporary)),
    set_module(Candidate:base(Module)),
    with_output_to(string(Source), write_candidate(Text, Targets)),
    forall('$member'(Target, Targets), divert(Module, Target)),
    setup_call_cleanup(
        open_string(Source, Stream),
        load_files(Candidate:Candidate, [stream(Stream), silent(true)]),
        close(Stream)).

% The candidate adds to what the background says of each target.
write_candidate(Text, Targets) :-
    format(":- style_check(-discontiguous).~n~s~n", [Text]),
    forall(( '$member'(Name/Arity, Targets), functor(Head, Name, Arity) ),
           format("~k.~n", [(Head :- context_module(Here), import_module(Here, Base), Base:Head)])).

divert(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   '$get_predicate_attribute'(Module:Head, imported, Home),
        module_property(Home, class(library))
    ->  abolish(Module:Name/Arity)
    ;   true
    ),
    dynamic(Module:Name/Arity),
    asserta(Module:(Head :- b_getval(lakatos_source, Source), Source \== background, !,
                            lakatos_functional:answer(Source, Head)), Reference),
    assertz(diversion(Reference)).

uninstall(Candidate) :-
    forall(retract(diversion(Reference)), erase(Reference)),
    abolish_private_tables,
    unload_file(Candidate),
    retractall(system:'$load_context_module'(_, Candidate, _)),
    '$destroy_module'(Candidate).
