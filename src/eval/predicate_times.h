/* Where the time goes. The calls of a predicate with rules are timed. The time spent on rows of
 * facts, and on remembered answers, is an estimate from a sample of the plans that are run. */
#ifndef LAKATOS_EVAL_PREDICATE_TIMES_H
#define LAKATOS_EVAL_PREDICATE_TIMES_H

#include "eval/plan.h"

/* After so much work, the plan in hand stands for all of it. */
enum { SAMPLE_WORK = 50000 };

/* Any thread may call these three. */
void charge_lookups(Predicate *predicate, long work);
void charge_call(Predicate *predicate, CallEnd end, long nanoseconds);
void charge_plan(const Plan *plan, long work);

/* By the clock, which is believed only if most calls were slow: a busy machine can hold up any one.
 */
bool predicate_is_slow(const Predicate *predicate);
/* Whether it is a higher-order literal that passes such a predicate of the background. */
bool passes_such(Database *database, const Predicate *predicate,
                 bool (*is_such)(Database *database, Predicate *passed));
/* With --stats, notes the time of each predicate. After a timeout, names the one that took most. */
void note_predicate_times(const Database *database, bool timed_out);

#endif
