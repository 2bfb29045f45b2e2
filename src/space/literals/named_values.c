#include "space/literals/named_values.h"

#include "base/hash.h"
#include "prolog/hidden_answers.h"

KHASH_SET_INIT_INT(named_values)

/* Reading a call's rules takes about as long as so many calls. */
enum { CALLS_PER_READING = 10 };

static void add_from_answers(const Terms *terms, Term answers, size_t position,
                             khash_t(named_values) * known, Numbers *values) {
  LIST_EACH (answer, terms, answers) {
    Term value = term_args(terms, *answer)[position];
    int unseen = 0;
    if (!term_is_open(value))
      kh_put(named_values, known, value, &unseen);
    if (unseen)
      VEC_PUSH(*values, value);
  }
}

/* One other argument takes each of its values in turn, so that each reading is short. */
bool add_named_values(const Reachable *reachable, const Predicate *predicate, Mode fixed,
                      size_t position, Numbers *values) {
  const Database *database = reachable->database;
  const Task *task = database->task;
  const Signature *signature = &predicate->signature;
  size_t given = lowest_bit(signature->inputs & ~fixed ? signature->inputs & ~fixed : ~fixed);
  Numbers inputs = reachable_values(reachable, signature->types[given]);
  size_t most = (size_t)task->run->tuning.reach_work / CALLS_PER_READING;
  khash_t(named_values) *known = kh_init(named_values);
  VEC_EACH (value, *values)
    kh_put(named_values, known, *value, &(int){0});
  for (size_t n = 0; n < MIN(inputs.count, most) && !run_stopped(task->run); n++) {
    Term args[MAX_ARITY];
    for (size_t i = 0, unbound = 0; i < signature->arity; i++)
      args[i] = i == given ? inputs.items[n] : database->variables[unbound++];
    Term goal = term_compound(task->terms, signature->name, args, signature->arity);
    add_from_answers(task->terms, prolog_possible_answers(task->prolog, goal), position, known,
                     values);
    if (predicate->delays)
      add_from_answers(task->terms, prolog_delayed_answers(task->prolog, goal), position, known,
                       values);
  }
  bool all = inputs.count <= most;
  kh_destroy(named_values, known);
  VEC_FREE(inputs);
  return all;
}
