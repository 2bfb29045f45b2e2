/* Which modes of a Prolog predicate can be trusted, and what they cost.
 *
 * Failure with unbound arguments proves nothing: X \= Y fails, and is/2 throws. Declared directions
 * say which modes a rule may use. Without them, each mode is tried on values from the task, and is
 * left out if it never finishes or if a more bound one is. Either way, a mode whose answers
 * conflict with those of more bound calls is not usable as a relation (mode_conflicts.h). */
#include "base/numbers.h"
#include "eval/failed_calls.h"
#include "eval/mode_conflicts.h"
#include "eval/predicate_times.h"

enum {
  /* A directed predicate is tried no further once its calls have taken this many. */
  ENOUGH_INFERENCES = 100000,
  /* The same for one mode of any other. */
  SLOW_TRIALS = 2000000,
  SHORT_INFERENCES = 10000,
  /* A mode that sometimes loops gets this multiple of its longest finished call. */
  LOOP_MARGIN = 50,
  PROBES = 24,
  GIVE_UP_AFTER = 4,
  MOST_LOOPING_PROBES = 8,
  MOST_PROBE_ANSWERS = 2000,
  MOST_PROBE_SYMBOLS = 10000,
  MOST_KNOWN_ROWS = 48,
  SAMPLES_PER_COLUMN = 8,
  OPEN_ANSWER_PENALTY = 100,
  /* So many calls in each mode are compared with more bound ones, for so many nanoseconds each. */
  CHECKED_PROBES = 3,
  CHECK_WORK = 10000,
};

typedef struct {
  Database *database;
  TypedValues samples;
  Random random;
  Predicate *predicate; /* on trial */
  bool spares_slow;     /* a costly one will be left out, and tried again if it is ever used */
} Prober;

typedef struct {
  size_t finished, failed_to_finish, answers, exceeded, checked;
  long longest, steps; /* of the finished calls */
  bool looped, binds, ground, open, contradicted;
} ProbeCounts;

/* Prefers a value of the very type, then one of an agreeing type. */
static Term draw(Prober *prober, Term type) {
  enum { TRIES = 64 };
  for (int attempt = 0;; attempt++) {
    TypedValue drawn = prober->samples.items[random_below(&prober->random, prober->samples.count)];
    if (type == ANY_TYPE || drawn.type == type || attempt > 2 * TRIES ||
        (attempt > TRIES && drawn.type == ANY_TYPE))
      return drawn.value;
  }
}

static bool is_ground(const Term *row, size_t arity) {
  Term any = 0;
  for (size_t i = 0; i < arity; i++)
    any |= row[i];
  return !term_is_open(any);
}

/* A value that a call misses is most likely one that it was given, or a part of one. */
static void note_answers(Prober *prober, const Term *args, const Term *values,
                         const FactTable *found, bool finished, ProbeCounts *counts) {
  for (size_t row = 0; row < found->count; row++) {
    const Term *cells = fact_table_row(found, row);
    *(is_ground(cells, found->arity) ? &counts->ground : &counts->open) = true;
    counts->binds |= memcmp(cells, args, found->arity * sizeof *args) != 0;
  }
  if (!finished || !found->count || is_ground(args, found->arity) || counts->contradicted ||
      prober->predicate->signature.in_head || predicate_is_slow(prober->predicate) ||
      counts->checked++ >= CHECKED_PROBES)
    return;
  TypedValues likely = {0};
  add_row_values(&likely, prober->database->terms, &prober->predicate->signature, values);
  AnsweredCall call = {
      prober->predicate, args, {.rows = found->cells.items, (uint32_t)found->count}};
  counts->contradicted = call_conflicts(prober->database, call, &likely, &(long){CHECK_WORK});
  VEC_FREE(likely);
}

/* Calls with `values` in the bound places, and adds some ground answers to `known`. */
static void probe(Prober *prober, Mode mode, const Term *values, bool holds, FactTable *known,
                  ProbeCounts *counts) {
  Database *database = prober->database;
  Term args[MAX_ARITY];
  for (size_t i = 0, unbound = 0; i < known->arity; i++)
    args[i] = mode >> i & 1 ? values[i] : database->variables[unbound++];
  FactTable found = {.name = known->name, .arity = known->arity};
  CallLimits limits = {counts->looped ? SHORT_INFERENCES : call_inferences(database->task->run),
                       mode ? MOST_PROBE_ANSWERS : 100 * MOST_PROBE_ANSWERS, MOST_PROBE_SYMBOLS};
  CallReport report =
      background_call(database, prober->predicate, args, limits, &found, &(long){0});
  /* Other errors may be due to the values that were drawn. This one can cost every mode. */
  if (report.undefined)
    note_failed_call(database, prober->predicate, args, limits, report);
  bool finished = report.end == CALL_FINISHED;
  counts->finished += finished;
  counts->failed_to_finish += !finished;
  counts->answers += finished ? found.count : 0;
  counts->longest = MAX(counts->longest, finished ? report.inferences : 0);
  counts->steps += finished ? report.inferences : 0;
  counts->exceeded += report.end == CALL_EXCEEDED;
  counts->looped |= report.end == CALL_EXCEEDED;
  counts->contradicted |= holds && finished && !found.count;
  note_answers(prober, args, values, &found, finished, counts);
  for (size_t n = 0; n < MIN(found.count, 2); n++) {
    const Term *row = fact_table_row(&found, random_below(&prober->random, found.count));
    if (is_ground(row, found.arity) && !holds && known->count < MOST_KNOWN_ROWS)
      fact_table_add(known, row);
  }
  VEC_FREE(found.cells);
}

/* The trials of a slow predicate would use up the time limit. */
static bool has_tried_enough(const Prober *prober, const ProbeCounts *counts) {
  bool slow = counts->steps > SLOW_TRIALS || predicate_is_slow(prober->predicate);
  if (prober->spares_slow && predicate_is_slow(prober->predicate) &&
      predicate_is_costly(prober->database, prober->predicate))
    return true;
  return run_stopped(prober->database->task->run) || (slow && counts->finished >= CHECKED_PROBES) ||
         counts->exceeded >= MOST_LOOPING_PROBES ||
         (!counts->finished && counts->looped && counts->failed_to_finish >= GIVE_UP_AFTER);
}

static void probe_drawn(Prober *prober, const Signature *signature, Mode mode, size_t count,
                        FactTable *known, ProbeCounts *counts) {
  Term values[MAX_ARITY];
  for (size_t n = 0; n < (mode ? count : 1) && !has_tried_enough(prober, counts); n++) {
    for (size_t i = 0; i < signature->arity; i++)
      values[i] = draw(prober, signature->types[i]);
    probe(prober, mode, values, false, known, counts);
  }
}

static void probe_known(Prober *prober, Mode mode, FactTable *known, ProbeCounts *counts) {
  for (size_t row = 0;
       row < MIN(known->count, mode ? MOST_KNOWN_ROWS : 1) && !has_tried_enough(prober, counts);
       row++)
    probe(prober, mode, fact_table_row(known, row), true, known, counts);
}

static ModeProfile profile_of(const Prober *prober, const ProbeCounts *counts, bool usable) {
  long full = call_inferences(prober->database->task->run);
  float fanout = (float)(counts->answers + 1) / (float)(counts->finished + 1);
  long inferences = MAX(SHORT_INFERENCES, LOOP_MARGIN * counts->longest);
  return (ModeProfile){usable,
                       .binds = counts->binds,
                       counts->ground,
                       counts->open,
                       MAX(fanout, 0.5F) * (counts->open ? OPEN_ANSWER_PENALTY : 1),
                       counts->looped ? MIN(inferences, full) : full};
}

static float steps_per_call(const Prober *prober, const ProbeCounts *counts) {
  long steps = counts->steps + (long)counts->exceeded * profile_of(prober, counts, true).inferences;
  return (float)steps / (float)MAX(counts->finished + counts->failed_to_finish, 1);
}

static void profile_directed(Prober *prober, Predicate *predicate, FactTable *known) {
  const Signature *signature = &predicate->signature;
  ProbeCounts counts = {0};
  for (int n = 0;
       n < GIVE_UP_AFTER && counts.steps < ENOUGH_INFERENCES && !predicate_is_slow(predicate); n++)
    probe_drawn(prober, signature, signature->inputs, 1, known, &counts);
  predicate->steps_per_call = steps_per_call(prober, &counts);
  for (Mode mode = 0; mode < BIT(signature->arity); mode++)
    predicate->modes[mode] = profile_of(prober, &counts, !(signature->inputs & ~mode));
  if (counts.contradicted)
    mode_mark_conflict(predicate, signature->inputs);
}

static bool more_bound_usable(const Predicate *predicate, Mode mode) {
  EACH_BIT (i, low_bits(predicate->signature.arity) & ~mode)
    if (!predicate->modes[mode | BIT(i)].usable)
      return false;
  return true;
}

/* The first round gathers rows that hold, and the second checks each mode against all of them. */
static void profile_undirected(Prober *prober, Predicate *predicate, FactTable *known) {
  Mode all = (Mode)low_bits(predicate->signature.arity);
  ProbeCounts *by_mode = NEW(ProbeCounts, all + 1);
  for (int round = 0; round < 2; round++)
    for (Mode mode = all + 1; mode-- && !run_stopped(prober->database->task->run);) {
      ProbeCounts *counts = &by_mode[mode];
      bool open_to_trial = more_bound_usable(predicate, mode);
      /* A call that binds less takes in the loops of those that bind more. */
      EACH_BIT (i, all & ~mode)
        counts->looped |= by_mode[mode | BIT(i)].looped;
      if (open_to_trial && !round)
        probe_drawn(prober, &predicate->signature, mode, mode == all ? 4 * PROBES : PROBES, known,
                    counts);
      else if (open_to_trial)
        probe_known(prober, mode, known, counts);
      bool ends = counts->finished || (!round && !counts->looped);
      bool useless = counts->contradicted && !counts->binds;
      predicate->modes[mode] =
          profile_of(prober, counts, mode == all || (open_to_trial && ends && !useless));
    }
  for (Mode mode = 0; mode < all; mode++)
    if (by_mode[mode].contradicted)
      mode_mark_conflict(predicate, mode);
  predicate->steps_per_call = steps_per_call(prober, &by_mode[all]);
  free(by_mode);
}

/* Returns whether it gave an answer. The values in its answers become samples. */
static bool profile_predicate(Prober *prober, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  prober->predicate = predicate;
  FactTable known = {.name = signature->name, .arity = signature->arity};
  (signature->directed ? profile_directed : profile_undirected)(prober, predicate, &known);
  predicate->restricted = !predicate->modes[0].usable;
  for (size_t row = 0; row < MIN(known.count, SAMPLES_PER_COLUMN); row++)
    add_row_values(&prober->samples, prober->database->terms, signature,
                   fact_table_row(&known, row));
  VEC_FREE(known.cells);
  return known.count;
}

/* Makes the samples from `first` on as likely to be drawn as all the others. */
static void favour_samples(Prober *prober, size_t first) {
  for (size_t next = first; prober->samples.count < 2 * first; next++) {
    TypedValue copy = prober->samples.items[next];
    VEC_PUSH(prober->samples, copy);
  }
}

static bool is_atomic_type(const Prober *prober, Term type) {
  bool seen = false;
  VEC_EACH (sample, prober->samples) {
    if (sample->type == type && is_structure(prober->database->terms, sample->value))
      return false;
    seen |= sample->type == type;
  }
  return seen;
}

static void find_atomic_types(const Prober *prober) {
  Numbers judged = {0}, atomic = {0};
  VEC_EACH (each, prober->database->predicates) {
    const Signature *signature = &(*each)->signature;
    for (size_t i = 0; !signature->facts && i < signature->arity; i++) {
      Term type = signature->types[i];
      if (type != ANY_TYPE && numbers_include(&judged, type) && is_atomic_type(prober, type))
        VEC_PUSH(atomic, type);
      VEC_EACH (known, atomic)
        (*each)->atomic_types |= (Mode)(*known == type) << i;
    }
  }
  VEC_FREE(judged);
  VEC_FREE(atomic);
}

/* A predicate may only accept what another computes, such as a list. So one that has lost a mode
 * and has never answered is tried again, for as long as the others bring new values. */
void database_profile_modes(Database *database, bool spares_slow) {
  if (!database->task->prolog)
    return;
  Prober prober = {.database = database, .spares_slow = spares_slow};
  add_task_values(&prober.samples, database->task, SAMPLES_PER_COLUMN, &prober.random);
  Numbers waiting = {0};
  VEC_EACH (predicate, database->predicates)
    if (!(*predicate)->signature.facts && !(*predicate)->signature.numerical)
      VEC_PUSH(waiting, (*predicate)->id);
  while (waiting.count && !run_stopped(database->task->run)) {
    size_t samples = prober.samples.count, kept = 0;
    for (size_t i = 0; i < waiting.count && !run_stopped(database->task->run); i++) {
      Predicate *predicate = database->predicates.items[waiting.items[i]];
      if (spares_slow && passes_such(database, predicate, predicate_is_costly))
        continue;
      if (!profile_predicate(&prober, predicate) && !predicate->signature.directed &&
          predicate->restricted && predicate->signature.arity > 1)
        waiting.items[kept++] = predicate->id;
    }
    waiting.count = prober.samples.count > samples ? kept : 0;
    if (waiting.count)
      favour_samples(&prober, samples);
  }
  find_atomic_types(&prober);
  VEC_FREE(waiting);
  VEC_FREE(prober.samples);
}
