/* SWI-Prolog as the reader of Prolog text and the runner of background rules.
 *
 * A process has one engine, which starts on first use. Threads take turns at it, so the background
 * sees one sequential world. A Prolog is a module in that engine. */
#ifndef LAKATOS_PROLOG_PROLOG_H
#define LAKATOS_PROLOG_PROLOG_H

#include "logic/facts.h"
#include "runtime/run.h"

typedef struct Prolog Prolog;

/* For the sake of later forks: starts SWI-Prolog, loads its commonest libraries, and calls a
 * function whose Prologs are all private modules. It does nothing if SWI-Prolog has started. */
void prolog_preload(void (*warm_up)(void));
bool prolog_is_started(void);

/* The first of a process is the module `user`, where a consulted file would be. Later ones, as in
 * tests, are private modules. NULL, with the run failed, if SWI-Prolog cannot start. */
Prolog *prolog_new(Run *run, Terms *terms);
void prolog_free(Prolog *prolog);

/* Loads a program's text as the file at `path`, and runs its directives. A syntax error fails the
 * run; other problems are warnings. A file that has been loaded with this text is not run again. */
bool prolog_consult(Prolog *prolog, const char *path, const Text *text);
/* The same for a text of Lakatos's own, which never inspects the background's facts. */
bool prolog_consult_own(Prolog *prolog, const char *name, const Text *text);

typedef enum { UNDEFINED, ONLY_FACTS, HAS_RULES, FROM_LIBRARY } Definition;
Definition prolog_definition(Prolog *prolog, Term name, size_t arity);
/* The predicate's facts if they are at hand, as large sets of plain facts are; otherwise NULL.
 * The table lives as long as the Prolog. */
const FactTable *prolog_facts(Prolog *prolog, Term name, size_t arity);
/* Adds an empty table for each predicate that the loaded files define. */
void prolog_list_predicates(Prolog *prolog, Facts *predicates);

typedef struct {
  long inferences;
  size_t answers, symbols; /* symbols: in any one answer */
} CallLimits;

typedef enum { CALL_FINISHED, CALL_THREW, CALL_EXCEEDED } CallEnd;

typedef struct {
  CallEnd end;
  long inferences;
  enum { LIMIT_INFERENCES, LIMIT_ANSWERS, LIMIT_TERM } limit; /* which was exceeded */
  Term thrown;         /* without its context; NO_TERM if it is too large */
  Term undefined;      /* Name/Arity, if what was thrown says that nothing defines this */
  bool bound_a_blank;  /* term.h; later calls will not see that binding, as they would in a rule */
  bool dropped_a_goal; /* a variable with a delayed goal, as dif/2 leaves, came back without it */
} CallReport;

/* Calls the predicate of `answers` on `args`, and appends the arguments of each answer in order.
 * Variables are numbered across a row. Answers before a throw or a limit are kept. If `error` is
 * not NULL, it receives what was thrown. */
CallReport prolog_call(Prolog *prolog, const Term *args, CallLimits limits, FactTable *answers,
                       Text *error);

/* The same with a few megabytes of stack, past which it throws a resource error. */
CallReport prolog_call_on_small_stack(Prolog *prolog, const Term *args, CallLimits limits,
                                      FactTable *answers);

/* The same for every answer, within the run's time limit alone. False if it does not finish. */
bool prolog_all_answers(Prolog *prolog, FactTable *answers, Text *error);
/* Whether a goal has a first answer. `end` is CALL_FINISHED where that is known either way. */
bool prolog_prove(Prolog *prolog, Term goal, long inferences, CallEnd *end, Text *error);

typedef struct {
  Term term;
  Term names; /* a list of Name = Variable */
  size_t line;
  size_t start, end; /* in characters; the end is past the full stop */
} Clause;
typedef VEC(Clause) Clauses;

/* Reads the clauses of a text as data; nothing in it runs. Errors name `path`. */
bool prolog_read_text(Run *run, Terms *terms, const char *path, const Text *text, Clauses *clauses);
/* The same, with the operators that this Prolog's files declared. */
bool prolog_read(Prolog *prolog, const char *path, const Text *text, Clauses *clauses);

#endif
