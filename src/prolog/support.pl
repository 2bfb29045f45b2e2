% The Prolog half of the bridge. It uses built-ins alone, as the first autoload takes 10 ms.
:- module(lakatos, []).

:- set_prolog_flag(debug_on_error, false).
:- set_prolog_flag(encoding, utf8).
:- set_prolog_flag(gc_thread, false).

:- dynamic loading_into/1, problem/4, loaded/4, stands_in/1, inspected/1, hook/2, autoloaded/1.
:- thread_local uncounted_inferences/2.

% A program that ends with halt/0 is a script, whose predicates are still wanted.
:- '$wrap_predicate'(system:halt(_), lakatos, _, _,
                     throw(error(permission_error(call, procedure, halt/1), _))).

% Whatever a background reads is an input, be it a module, an included file or data.
:- forall('$member'(Head, [open(File, Mode, _), open(File, Mode, _, _)]),
          '$wrap_predicate'(system:Head, lakatos, _, Open,
                            ( ( Mode == read -> lakatos:may_read(File) ; true ), Open ))).
:- '$wrap_predicate'(system:see(Source), lakatos, _, See,
                     ( ( atomic(Source) -> lakatos:may_read(Source) ; true ), See )).

% An inference limit that ended an autoload would leave the library half loaded for good.
:- '$wrap_predicate'('$autoload':'$autoload'(_), lakatos, _, Load, lakatos:uncounted(Load)).

% The first query within a query makes SWI-Prolog note where its C stack ends (engine.c).
:- with_mutex(lakatos, true).

preload :-
    '$member'(Library, [lists, apply]),
    use_module(library(Library), []),
    fail.
preload :-
    '$in_library'(last, 2, _),
    retractall(hook(_, _)),
    note_hooks.

data_module(lakatos).

user_module(user).

private_module(Module) :-
    flag(lakatos_module, Number, Number + 1),
    atom_concat(background_, Number, Module),
    set_module(Module:base(system)).

% Loading

% A user who loads the files one after another has called nothing in between. So what our calls have
% autoloaded must not keep a file from defining a predicate of that name.
load_text(Module, Path, Text, Problems) :-
    forall(retract(autoloaded(Module:Indicator)), abolish(Module:Indicator)),
    absolute_file_name(Path, File),
    setup_call_cleanup(
        ( open_string(Text, Stream), asserta(loading_into(Module)) ),
        catch(load_stream(Module, Path, File, Stream), Error, note(true, Path, 0, Error)),
        ( close(Stream), retractall(loading_into(_)) )),
    forall(to_autoload(Module, Later), may_read(Later)),
    findall(problem(F, P, L, T), retract(problem(F, P, L, T)), Problems).

% A file that autoload/2 names is an input, although it is read only if a call needs it.
to_autoload(Module, File) :-
    current_predicate(Module:'$autoload'/3),
    Module:'$autoload'(Spec, Source:_, _),
    Spec \= library(_),
    file_directory_name(Source, Folder),
    absolute_file_name(Spec, File, [relative_to(Folder), file_type(prolog), access(read),
                                    file_errors(fail)]).

% SWI-Prolog loads a file into one module only, so each private one gives it a name of its own.
load_stream(Module, Path, File, Stream) :-
    ( Module == user -> Id = File ; atomic_list_concat([File, Module], '#', Id) ),
    assertz(loaded(Module, Id, File, Path)),
    set_stream(Stream, file_name(Id)),
    load_files(Module:Id, [stream(Stream), silent(true)]).

user:prolog_load_file(Module:Spec, Options) :-
    loading_into(Module),
    Spec \= library(_),
    \+ memberchk(stream(_), Options),
    \+ memberchk(must_be_module(true), Options),
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    (   loaded(Module, _, File, _)
    ->  true
    ;   file_source(File, Text)
    ->  setup_call_cleanup(
            open_string(Text, Stream), load_stream(Module, File, File, Stream), close(Stream))
    ;   true  % the run has failed, and says why
    ).

% The place of the directive that is running.
here(Path, Line) :-
    source_location(Id, Line),
    ( loaded(_, Id, _, Path) -> true ; Path = Id ).

user:message_hook(autoload(Predicate, _), _, _) :-
    \+ loading_into(_),
    assertz(autoloaded(Predicate)),
    fail.
user:message_hook(Message, Kind, _) :-
    loading_into(_),
    memberchk(Kind, [error, warning]),
    (   harmless(Message)
    ->  true
    ;   place(Message, Id, Line),
        ( loaded(_, Id, _, Path) -> true ; Path = Id ),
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
place(_, Id, 0) :- loaded(_, Id, _, _), !.

note(Fatal, Path, Line, Message) :-
    describe(Message, Text),
    assertz(problem(Fatal, Path, Line, Text)).

describe(cannot_redefine_comma, Text) :- !,
    Text = "syntax error: a comma stands where a full stop or :- should".
describe(initialization_error(_, Error, _), Text) :- !, describe(Error, Text).
describe(goal_failed(Kind, user:Goal), Text) :- !, describe(goal_failed(Kind, Goal), Text).
describe(error(resource_error(_), Context), Text) :- is_dict(Context, stack_overflow), !,
    Text = "the stack overflowed, as it does when a recursion never ends".
describe(Message, Text) :-
    ( Message = error(Formal, _) -> Bare = error(Formal, _) ; Bare = Message ),
    '$messages':translate_message(Bare, Lines, []),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    normalize_space(string(Text), Printed).

% SWI-Prolog 9.0.4 aborts on calling a static predicate of two clauses, if the first argument of
% either is a rational.
guard_rationals :-
    forall(( module_property(Module, class(user)),
             defines(Module, Name/Arity, 2),
             Arity > 0,
             functor(Head, Name, Arity),
             \+ '$get_predicate_attribute'(Module:Head, imported, _),
             arg(1, Head, First),
             \+ \+ ( rule(Module:Head, Rule), ( Rule = (Head :- _) ; Rule = Head ),
                     rational(First), \+ integer(First) ) ),
           dynamic(Module:Name/Arity)).

% Held facts (held_facts.c). One clause stands in for a table, unless the difference could be seen.

place_facts(Number, Name, Arity) :-
    prolog_load_context(module, Module),
    functor(Fact, Name, Arity),
    (   loading_into(Module), \+ inspected(Module), \+ expands_terms(Module)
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
release_facts(Module) :-
    assertz(inspected(Module)),
    forall(retract(stands_in(Module:Head)), release(Module:Head)).

promote(Module, Name, Arity) :-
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

stand_in(Body, Number) :-
    subsumes_term(lakatos:held_fact(_, _), Body),
    Body = _:held_fact(Number, _).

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

defines(Module, Name/Arity, Clauses) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    ( '$get_predicate_attribute'(Module:Head, number_of_clauses, Clauses) -> true ; Clauses = 0 ).

% `user` starts with SWI-Prolog's hooks, such as resource/2, which count only if they have grown.
own_predicates(Module, Heads) :-
    findall(Name/Arity,
            ( defines(Module, Name/Arity, Clauses),
              \+ ( Module == user, hook(Name/Arity, Clauses) ),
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
    counted(Before, After, Used),
    (   nonvar(Ball)
    ->  End = 1,
        ( Ball = error(Error, _) -> true ; Error = Ball )
    ;   Ended == true, Used < Limit
    ->  End = 0
    ;   End = 2
    ).

% Runs a goal without the current inference limit, which then moves on by what the goal took.
uncounted(Goal) :-
    current_prolog_flag(max_tagged_integer, Never),
    '$inference_limit'(Never, Limit),
    statistics(inferences, Before),
    setup_call_cleanup(set_limit(Never), once(Goal), resume_limit(Limit, Never, Before)).

resume_limit(Limit, Never, _) :- Limit >= Never, !, set_limit(Limit).
resume_limit(Limit, _, Before) :-
    statistics(inferences, After),
    Taken is After - Before,
    assertz(uncounted_inferences(Before, Taken)),
    Later is Limit + Taken,
    set_limit(Later).

set_limit(Limit) :- \+ '$inference_limit_false'(Limit).

counted(Before, After, Used) :-
    (   retract(uncounted_inferences(Start, Taken))
    ->  ( Start >= Before -> Sooner is After - Taken ; Sooner = After ),
        counted(Before, Sooner, Used)
    ;   Used is After - Before
    ).

% One step, such as length/2 with a number, can fill any amount of stack.
enumerate_on_small_stack(Module, Goal, Limit, End, Used, Error) :-
    current_prolog_flag(stack_limit, Usual),
    Small is min(Usual, 4 << 20),
    setup_call_cleanup(set_prolog_flag(stack_limit, Small),
                       enumerate(Module, Goal, Limit, End, Used, Error),
                       set_prolog_flag(stack_limit, Usual)).

enumerate(Module, Goal, Limit, End, Used, Error) :-
    within(answers(Module, Goal, Ended), Ended, Limit, End, Used, Error).

prove(Module, Goal, Limit, End, Used, Error, Proved) :-
    within(first_answer(Module, Goal, Proved, Ended), Ended, Limit, End, Used, Error).

first_answer(Module, Goal, Proved, true) :- ( call(Module:Goal) -> Proved = true ; true ).

answers(Module, Goal, false) :- call(Module:Goal), take_answer(Goal), !.
answers(_, _, true).

note_hooks :- forall(defines(user, Predicate, Clauses), assertz(hook(Predicate, Clauses))).
:- note_hooks.
