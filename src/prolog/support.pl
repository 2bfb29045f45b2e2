% The Prolog half of the bridge. It uses built-ins alone, as the first autoload takes 10 ms.
:- module(lakatos, []).

:- set_prolog_flag(debug_on_error, false).
:- set_prolog_flag(encoding, utf8).
:- set_prolog_flag(gc_thread, false).

:- thread_local loading_into/1, problem/4, loaded/3, stands_in/1, inspected/0.

% A background must not end its host. Its engine, and the threads that it starts, have this flag.
:- '$wrap_predicate'(system:halt(_), lakatos, _, Halt,
                     (   current_prolog_flag(lakatos_task, true)
                     ->  throw(error(permission_error(call, procedure, halt/1), _))
                     ;   Halt
                     )).

% A query within a query checks the C stack (movable.c).
use_c_stack :- with_mutex(lakatos, true).

open_module(Module) :-
    create_prolog_flag(lakatos_task, true, []),
    flag(lakatos_module, Number, Number + 1),
    atom_concat(background_, Number, Module),
    set_module(Module:class(temporary)),
    % Closed streams wait for the atom collector, which by itself comes after a thousand tasks.
    ( Number mod 32 =:= 31 -> garbage_collect_atoms ; true ),
    open_null_stream(Silence),
    open_string("", Nothing),
    current_input(Input),
    current_output(Output),
    use_streams(Nothing, Silence),
    nb_setval(lakatos_streams, streams(Silence, Nothing, Input, Output)).

use_streams(Input, Output) :-
    set_stream(Input, alias(user_input)),
    set_stream(Output, alias(user_output)),
    set_stream(Output, alias(user_error)),
    set_input(Input),
    set_output(Output).

% A module file may serve several of a command's engines, so shared.pl unloads it.
close_module(Module) :-
    abolish_private_tables,
    forall(( loaded(Id, File, _), Id \== File ), unload_file(Id)),
    retractall(system:'$load_context_module'(_, Module, _)),
    '$destroy_module'(Module),
    nb_getval(lakatos_streams, streams(Silence, Nothing, Input, Output)),
    use_streams(Input, Output),  % a stream that is closed while in use is never freed
    close(Silence, [force(true)]),
    close(Nothing, [force(true)]).

extend(Module, Source) :-
    with_mutex(lakatos_extend,
               (   module_property(Module, file(_))
               ->  true
               ;   setup_call_cleanup(open_string(Source, Stream),
                                      load_files(Module, [stream(Stream), silent(true)]),
                                      close(Stream))
               )).

% Loading

load_text(Module, Path, Text, Problems) :-
    absolute_file_name(Path, File),
    setup_call_cleanup(
        ( open_string(Text, Stream), asserta(loading_into(Module)) ),
        catch(load_stream(Module, Path, File, Stream), Error, note(true, Path, 0, Error)),
        ( close(Stream), retractall(loading_into(_)) )),
    findall(problem(F, P, L, T), retract(problem(F, P, L, T)), Problems).

% SWI-Prolog loads a plain file into one module only, so each module gives it a name of its own.
load_stream(Module, Path, File, Stream) :-
    (   starts_module(Stream)
    ->  Id = File
    ;   atomic_list_concat([File, Module], '#', Id)
    ),
    assertz(loaded(Id, File, Path)),
    set_stream(Stream, file_name(Id)),
    load_files(Module:Id, [stream(Stream), silent(true)]).

starts_module(Stream) :-
    peek_string(Stream, 4000, Start),
    catch(term_string(First, Start), _, fail),
    subsumes_term((:- module(_, _)), First).

:- multifile user:prolog_load_file/2, user:message_hook/3.

user:prolog_load_file(Module:Spec, Options) :-
    loading_into(Module),
    Spec \= library(_),
    \+ memberchk(stream(_), Options),
    \+ memberchk(must_be_module(true), Options),
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    (   loaded(_, File, _)
    ->  true
    ;   file_source(File, Text)
    ->  setup_call_cleanup(
            open_string(Text, Stream), load_stream(Module, File, File, Stream), close(Stream))
    ;   true  % the run has failed, and says why
    ).

% The place of the directive that is running.
here(Path, Line) :-
    source_location(Id, Line),
    ( loaded(Id, _, Path) -> true ; Path = Id ).

user:message_hook(Message, Kind, _) :-
    loading_into(_),
    memberchk(Kind, [error, warning]),
    (   harmless(Message)
    ->  true
    ;   place(Message, Id, Line),
        ( loaded(Id, _, Path) -> true ; Path = Id ),
        ( loses_clauses(Message) -> Fatal = true ; Fatal = false ),
        note(Fatal, Path, Line, Message)
    ).

harmless(discontiguous(_, _)).
harmless(singletons(_, _)).
harmless(multitons(_, _)).
harmless(compiler_warnings(_, _)).
harmless(goal_failed(directive, _)) :- here(Path, Line), problem(_, Path, Line, _).
harmless(ignored_weak_import(_, _)).
harmless(Message) :-
    loading_into(Module),
    current_predicate(Module:'$expected'/1),
    Module:'$expected'(Message).

loses_clauses(error(syntax_error(_), _)).
loses_clauses(error(existence_error(source_sink, _), _)).
loses_clauses(cannot_redefine_comma).
loses_clauses(error(type_error(callable, _), _)) :- \+ prolog_load_context(term, (:- _)).
loses_clauses(error(resource_error(_), _)).

place(error(syntax_error(_), Where), Id, Line) :-
    nonvar(Where), Where = file(Id, Line, _, _), !.
place(initialization_error(_, _, Id:Line), Id, Line) :- !.
place(_, Id, Line) :- source_location(Id, Line), !.
place(_, Id, 0) :- loaded(Id, _, _), !.

note(Fatal, Path, Line, Message) :-
    describe(Message, Text),
    assertz(problem(Fatal, Path, Line, Text)).

describe(cannot_redefine_comma, Text) :- !,
    Text = "syntax error: a comma stands where a full stop or :- should".
describe(initialization_error(_, Error, _), Text) :- !, describe(Error, Text).
describe(Message, Text) :-
    ( Message = error(Formal, _) -> Bare = error(Formal, _) ; Bare = Message ),
    '$messages':translate_message(Bare, Lines, []),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    without_module(Printed, Plain),
    normalize_space(string(Text), Plain).

without_module(Text, Plain) :-
    loading_into(Module), !,
    atom_concat(Module, :, Prefix),
    atomic_list_concat(Parts, Prefix, Text),
    atomic_list_concat(Parts, Plain).
without_module(Text, Text).

% Held facts (held.c). One clause stands in for a table, unless the difference could be seen.

place_facts(Number, Name, Arity) :-
    prolog_load_context(module, Module),
    functor(Fact, Name, Arity),
    (   loading_into(Module), \+ inspected, \+ expands_terms(Module)
    ->  assertz(stands_in(Module:Fact)),
        compile_aux_clauses([(Fact :- lakatos:held_fact(Number, Fact))])
    ;   forall(held_fact(Number, Fact), ( expand_term(Fact, Own), compile_aux_clauses(Own) ))
    ).

expands_terms(Module) :-
    '$member'(Home, [Module, user]),
    '$member'(Hook, [term_expansion(_, _), term_expansion(_, _, _, _)]),
    '$get_predicate_attribute'(Home:Hook, number_of_clauses, Count),
    Count > 0.

% From now on, every fact is a clause of its own.
release_facts :-
    assertz(inspected),
    forall(retract(stands_in(Head)), release(Head)).

promote(Name, Arity) :-
    functor(Head, Name, Arity),
    forall(retract(stands_in(Module:Head)), release(Module:Head)).

release(Module:Head) :-
    \+ \+ ( clause(Module:Head, Stored), stand_in(Stored, _) ), !,
    functor(Head, Name, Arity),
    findall((Head :- Body), own_clause(Module:Head, Body), Clauses),
    dynamic(Module:Name/Arity),
    retractall(Module:Head),
    forall('$member'(Clause, Clauses), assertz(Module:Clause)).
release(_).

own_clause(Head, Body) :-
    clause(Head, Stored),
    ( stand_in(Stored, _) -> call(Stored), Body = true ; Body = Stored ).

stand_in(Body, Number) :- subsumes_term(lakatos:held_fact(_, _), Body), Body = _:held_fact(Number, _).

only_held(Module, Head, Number) :-
    \+ \+ stands_in(Module:Head),
    predicate_property(Module:Head, number_of_clauses(1)),
    \+ predicate_property(Module:Head, tabled),
    clause(Module:Head, Body),
    stand_in(Body, Number).

only_facts(Head) :- predicate_property(Head, number_of_rules(0)), !.
only_facts(Head) :-
    \+ \+ stands_in(Head),
    forall(clause(Head, Body), ( Body == true ; stand_in(Body, _) )).

% Reading as data

read_text(Module, Path, Text, Problems, Clauses) :-
    setup_call_cleanup(
        open_string(Text, Stream),
        catch(( read_clauses(Module, Stream, Clauses), Problems = [] ), Error,
              ( error_line(Error, Stream, Line),
                describe(Error, Cause),
                Problems = [problem(true, Path, Line, Cause)] )),
        close(Stream)).

error_line(error(syntax_error(_), stream(_, Line, _, _)), _, Line) :- integer(Line), !.
error_line(_, Stream, Line) :- line_count(Stream, Line).

% Asking for the quasi quotations keeps their parsers from running.
read_clauses(Module, Stream, Clauses) :-
    read_term(Stream, Term, [module(Module), variable_names(Names), term_position(Position),
                             quasi_quotations(_)]),
    (   Term == end_of_file
    ->  Clauses = []
    ;   stream_position_data(line_count, Position, Line),
        stream_position_data(char_count, Position, Start),
        character_count(Stream, End),
        Clauses = [clause(Line, Term, Names, Start, End)|Rest],
        read_clauses(Module, Stream, Rest)
    ).

% Calling. The numbers are those of Definition and CallEnd in prolog.h.

may_define(Module, Head) :- functor(Head, Name, Arity), current_predicate(Module:Name/Arity), !.
may_define(Module, _) :- current_predicate(Module:'$autoload'/3).

definition(Module, Head, Definition) :-
    predicate_property(Module:Head, defined),
    (   predicate_property(Module:Head, implementation_module(Home)),
        module_property(Home, class(Class)),
        memberchk(Class, [system, library])
    ->  Definition = 3
    ;   only_facts(Module:Head)
    ->  Definition = 1
    ;   Definition = 2
    ).

own_predicates(Module, Heads) :-
    findall(Name/Arity,
            ( current_predicate(Module:Name/Arity),
              \+ sub_atom(Name, 0, _, _, $),
              \+ sub_atom(Name, _, _, 0, ' tabled') ),
            Found),
    sort(Found, Sorted),
    findall(Head, ( '$member'(Name/Arity, Sorted), functor(Head, Name, Arity) ), Heads).

% A catch-all in the background swallows the inference limit, so the count is checked as well.
within(Goal, Ended, Limit, End, Used, Error) :-
    statistics(inferences, Before),
    catch(call_with_inference_limit(Goal, Limit, _), Ball, true),
    statistics(inferences, After),
    Used is After - Before,
    (   nonvar(Ball)
    ->  End = 1,
        ( Ball = error(Error, _) -> true ; Error = Ball )
    ;   Ended == true, Used < Limit
    ->  End = 0
    ;   End = 2
    ).

enumerate(Module, Goal, Limit, End, Used, Error) :-
    within(answers(Module, Goal, Ended), Ended, Limit, End, Used, Error).

prove(Module, Goal, Limit, End, Used, Error, Proved) :-
    within(first_answer(Module, Goal, Proved, Ended), Ended, Limit, End, Used, Error).

first_answer(Module, Goal, Proved, true) :- ( call(Module:Goal) -> Proved = true ; true ).

answers(Module, Goal, false) :- call(Module:Goal), take_answer(Goal), !.
answers(_, _, true).
