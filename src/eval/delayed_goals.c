#include "eval/delayed_goals.h"

/* Nanoseconds, roughly. */
enum { PROLOG_CALL_WORK = 10000 };

/* The arguments of these steps, one after another. Returns their number. */
static size_t resolve_steps(const DelayedGoals *delayed, Word steps, Term *args) {
  Instance instances[(MAX_BODY + 1) * MAX_ARITY];
  size_t count = 0;
  EACH_BIT (place, steps) {
    const Literal *literal = &delayed->steps[place].literal;
    for (size_t i = 0; i < literal->arity; i++)
      instances[count++] = (Instance){delayed->solver->database->variables[literal->args[i]], 0};
  }
  unifier_resolve(&delayed->solver->unifier, instances, count, args);
  return count;
}

static Term argument_list(const DelayedGoals *delayed, size_t place) {
  Terms *terms = delayed->solver->database->terms;
  Term args[MAX_ARITY];
  size_t count = resolve_steps(delayed, BIT(place), args);
  return term_list(terms, args, count, terms->nil);
}

Word delayed_after_answer(DelayedGoals *delayed, size_t place) {
  Word woken = 0;
  EACH_BIT (other, delayed->waiting)
    if (argument_list(delayed, other) != delayed->arguments[other])
      woken |= BIT(other);
  delayed->waiting &= ~woken;
  if (delayed->steps[place].predicate->base->delays &&
      term_is_open(delayed->arguments[place] = argument_list(delayed, place)))
    delayed->waiting |= BIT(place);
  return woken;
}

Truth delayed_goals_agree(const DelayedGoals *delayed) {
  if (count_bits(delayed->waiting) < 2)
    return YES;
  Database *database = delayed->solver->database;
  Term args[(MAX_BODY + 1) * MAX_ARITY], goals[MAX_BODY + 1], *own = args;
  resolve_steps(delayed, delayed->waiting, args);
  size_t count = 0;
  EACH_BIT (place, delayed->waiting) {
    const Step *step = &delayed->steps[place];
    goals[count++] =
        step->predicate->relation->goal(&(Call){database, step->predicate, &step->literal, own});
    own += step->literal.arity;
  }
  CallEnd end;
  bool agree = prolog_prove(database->task->prolog, join_commas(database->terms, goals, count),
                            call_inferences(database->task->run), &end, NULL);
  delayed->solver->work += PROLOG_CALL_WORK;
  return agree ? YES : end == CALL_FINISHED ? NO : UNKNOWN;
}
