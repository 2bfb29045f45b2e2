% Undoes what a background did to the state that all modules share (shared.c).
:- module(lakatos_shared, []).

:- dynamic before/1.

lakatos:remember_shared :- forall(shared(State), assertz(before(State))).

lakatos:restore_shared :-
    findall(State, ( shared(State), \+ before(State) ), Added),
    forall('$member'(State, Added), attempt(remove(State))),
    forall(retract(before(State)), attempt(reinstate(State))).

attempt(Goal) :- ignore(catch(Goal, _, true)).

shared(file(File)) :- source_file(File), \+ outlives_tasks(File).
shared(file(File)) :- open_to_all(Module), module_property(Module, file(File)).
shared(clause(Reference)) :-
    asserted_into(Head),
    nth_clause(Head, _, Reference),
    \+ clause_property(Reference, file(_)).
shared(predicate(Module:Name/Arity)) :-
    asserted_into(Module:Head),
    \+ predicate_property(Module:Head, multifile),
    functor(Head, Name, Arity).
shared(operator(Priority, Type, Name)) :- current_op(Priority, Type, user:Name).
shared(record(Reference)) :- current_key(Key), \+ reserved(Key), recorded(Key, _, Reference).
shared(flag(Key, Value)) :- current_flag(Key), \+ reserved(Key), get_flag(Key, Value).
shared(folder(Path)) :- working_directory(Path, Path).

% Libraries stay loaded, and a file named after its task's module goes with that module.
outlives_tasks(File) :- sub_atom(File, _, _, _, '#background_'), !.
outlives_tasks(File) :- current_prolog_flag(home, Home), sub_atom(File, 0, _, _, Home), !.
outlives_tasks(File) :- module_property(Module, file(File)), \+ open_to_all(Module), !.

open_to_all(Module) :-
    module_property(Module, class(user)),
    \+ sub_atom(Module, 0, _, _, lakatos).

asserted_into(Module:Head) :-
    open_to_all(Module),
    '$c_current_predicate'(_, Module:Head),
    '$get_predicate_attribute'(Module:Head, dynamic, 1),
    \+ '$get_predicate_attribute'(Module:Head, imported, _).

% Libraries mark their keys with $. The counters of gensym/2 belong to its caller.
reserved(lakatos_module).
reserved(Key) :- atom(Key), sub_atom(Key, 0, _, _, $), \+ sub_atom(Key, 0, _, _, '$gs_').

% A predicate that has been called goes on answering after its file is unloaded.
remove(file(File)) :-
    forall(( source_file(Module:Head, File), \+ predicate_property(Module:Head, multifile) ),
           ( functor(Head, Name, Arity), attempt(abolish(Module:Name/Arity)) )),
    unload_file(File).
remove(clause(Reference)) :- erase(Reference).
remove(predicate(Module:Name/Arity)) :-
    functor(Head, Name, Arity),
    '$set_predicate_attribute'(Module:Head, dynamic, false),
    abolish(Module:Name/Arity).
remove(operator(_, Type, Name)) :- op(0, Type, user:Name).
remove(record(Reference)) :- erase(Reference).
remove(flag(Key, _)) :- set_flag(Key, 0).

reinstate(operator(Priority, Type, Name)) :-
    \+ current_op(Priority, Type, user:Name),
    op(Priority, Type, user:Name).
reinstate(flag(Key, Value)) :- set_flag(Key, Value).
reinstate(folder(Path)) :- working_directory(_, Path).
