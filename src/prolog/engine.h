/* What the files of this folder share: the engine, and terms in both directions. */
#ifndef LAKATOS_PROLOG_ENGINE_H
#define LAKATOS_PROLOG_ENGINE_H

#include "prolog/prolog.h"

#include <SWI-Prolog.h>

typedef struct {
  Term blank;
  term_t variable;
} SentBlank;

struct Prolog {
  Run *run;
  Terms *terms;
  Term dict_name; /* DICT_FUNCTOR */
  fid_t frame;
  atom_t module;
  VEC(uint64_t) sources; /* a hash of each file consulted */
  VEC(atom_t) atoms;     /* by term; 0 until needed */
  Term recent[256];      /* the atoms last sent, by a hash of their handle */

  VEC(struct Held *) held; /* the facts that stay in our tables */
  VEC(Facts) held_facts;
  bool changes_quotes;  /* some file may have set the flag double_quotes */
  bool changes_escapes; /* or character_escapes */
  VEC(const FactTable *) busy;

  atomic_bool has_tabled;

  /* The state of one conversion. */
  VEC(term_t) variables;
  Numbers stack;
  size_t symbols_left;

  /* The call in progress. */
  FactTable *answers;
  CallLimits limits;
  size_t call_symbols_left;
  int limit_met;
  VEC(SentBlank) blanks;
  bool bound_a_blank, dropped_a_goal;
  bool takes_answer;
};

/* prolog_new(), in the module that a predicate of support.pl chooses. */
Prolog *engine_open(Run *run, Terms *terms, const char *chooser);

/* Takes the engine for this thread. Returns `count` term references, the first being the module;
 * they live until engine_leave(). */
term_t engine_enter(Prolog *prolog, int count);
void engine_leave(Prolog *prolog);
/* Calls a predicate of support.pl once. */
bool engine_call(const char *name, int arity, term_t args);
/* prolog_extend(), for a thread that holds the engine. */
bool engine_extend(const char *module, const char *source);
/* The Prolog for which this thread holds the engine. */
Prolog *engine_current(void);

/* The foreign predicate that receives each answer of a call. */
foreign_t engine_take_answer(term_t goal);

/* The foreign predicate file_source(+File, -Source), for a file that another loads. */
foreign_t engine_file_source(term_t file, term_t source);
/* The foreign predicate may_read(+File), which fails the run if the file is also an output. */
foreign_t engine_may_read(term_t file);
/* Appends the text with directives in place of the facts that are now held. */
void hold_facts(Prolog *prolog, const Text *text, Text *rest);
/* The foreign predicate held_fact(+Number, ?Fact). */
foreign_t engine_held_fact(term_t number, term_t fact, control_t control);
/* Between calls: turns the tables that rules read most into clauses. */
void promote_busy_facts(Prolog *prolog);
const FactTable *held_table(const Prolog *prolog, size_t number);
void held_free(Prolog *prolog);

/* Variables are shared between conversions until `variables` is emptied. */
bool term_to_prolog(Prolog *prolog, Term term, term_t result);
/* NO_TERM for a term past `symbols_left` or MAX_TERM_DEPTH, a blob, or a variable with a delayed
 * goal outside an answer. */
Term term_from_prolog(Prolog *prolog, term_t source);
const char *prolog_text(term_t source);

#endif
