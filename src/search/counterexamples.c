#include "search/counterexamples.h"

#include "base/hash.h"
#include "runtime/trials.h"
#include "source/typed_values.h"
#include "verify/implied_errors.h"

/* The first new start adds so many, and each later one half as many again, up to the second. */
enum { FIRST_BATCH = 64, LARGEST_BATCH = 4096 };
/* A batch comes from at least so many groups, if the first errors, this many batches of them, do.
 */
enum { GROUPS_PER_BATCH = 8, BATCHES_SCANNED = 16 };

typedef struct Counterexamples {
  RowSet *known; /* by target: those that the strategies see, or will */
  Numbers pending;
  size_t batch;
  bool complete; /* they see all */
} Counterexamples;

static void add_negative(Search *search, Term atom) {
  Task *task = search->task;
  const Signature *signature =
      task_signature(task, term_name(task->terms, atom), term_arity(task->terms, atom));
  size_t index = (size_t)(signature - task->signatures.items);
  const Term *args = term_args(task->terms, atom);
  if (row_set_add(&search->counterexamples->known[index], args))
    VEC_PUSH(task->targets.items[index].negatives, (Example){atom, 1, args});
}

/* A near miss is a positive with one argument changed. Every value has a turn in each argument, so
 * that the space has every constant that a negative could lead to. */
static void draw_near_misses(const Search *search, const Target *target, Numbers *atoms) {
  const ImpliedNegatives *implied = target->implied;
  Random random = {0};
  Mode varied = varied_positions(implied);
  size_t least = (size_t)search->run->tuning.first_implied / MAX(count_bits(varied), 1);
  EACH_BIT (position, varied)
    for (size_t n = 0; n < MAX(implied->values[position].count, least); n++) {
      Term args[MAX_ARITY];
      const Example *positive =
          &target->positives.items[random_below(&random, target->positives.count)];
      memcpy(args, positive->args, implied->arity * sizeof *args);
      args[position] = implied->values[position].items[n % implied->values[position].count];
      if (is_implied_negative(implied, args))
        VEC_PUSH(*atoms, term_compound(search->task->terms, implied->name, args, implied->arity));
    }
}

static const char *contradicting_option(const Task *task) {
  const Options *options = &task->run->options;
  return cost_kind(task) == COST_POSITIVE ? "--cost positive takes no atom for a negative"
         : options->functional_test       ? "--functional-test has its own test of outputs"
                                          : NULL;
}

bool counterexamples_start(Search *search) {
  Task *task = search->task;
  if (contradicting_option(task))
    return run_fail(search->run, LAKATOS_BAD_USAGE,
                    "%s, so it cannot be used with functional or closed_world in the bias",
                    contradicting_option(task));
  Counterexamples *state = search->counterexamples = NEW(Counterexamples, 1);
  *state = (Counterexamples){NEW(RowSet, task->targets.count), .batch = FIRST_BATCH, true};
  Numbers atoms = {0};
  VEC_EACH (target, task->targets) {
    const ImpliedNegatives *implied = target->implied;
    if (!implied)
      continue;
    state->known[target - task->targets.items].positions = implied->listed.positions;
    bool few = count_typed_atoms(implied) <= (double)search->run->tuning.listed_implied;
    state->complete &= few && !implied->functional;
    if (few)
      list_implied_negatives(task->terms, implied, &atoms);
    else if (target->positives.count)
      draw_near_misses(search, target, &atoms);
  }
  VEC_EACH (atom, atoms)
    add_negative(search, *atom);
  VEC_FREE(atoms);
  return true;
}

typedef struct {
  const Search *search;
  const Solution *solution;
  Price to_beat;
  long unseen, unfinished; /* errors among the negatives that the strategies do not see */
  size_t taken, taken_in_group;
  Text atoms;
} ErrorHunt;

static bool take_error(void *data, ImpliedError error) {
  ErrorHunt *hunt = data;
  const Search *search = hunt->search;
  const Counterexamples *state = search->counterexamples;
  const ImpliedNegatives *implied = error.target->implied;
  Terms *terms = search->task->terms;
  hunt->taken_in_group *= !error.starts_group;
  if (row_set_has(&state->known[error.target - search->task->targets.items], error.args))
    return true;
  ++*(error.unfinished ? &hunt->unfinished : &hunt->unseen);
  if (hunt->taken < state->batch && hunt->taken_in_group++ < state->batch / GROUPS_PER_BATCH) {
    hunt->taken++;
    write_clause(&hunt->atoms, terms,
                 term_compound(terms, implied->name, error.args, implied->arity), NULL, 0, "");
    text_add(&hunt->atoms, "\n");
  }
  Confusion score = hunt->solution->score;
  bool lost = hunt->unfinished || cost_price(&search->cost, program_size(&hunt->solution->program),
                                             score.fn, score.fp + hunt->unseen) >= hunt->to_beat;
  return !lost || (hunt->taken < state->batch &&
                   (size_t)(hunt->unseen + hunt->unfinished) < BATCHES_SCANNED * state->batch);
}

/* The terms that a trial makes are its own, so the atoms go back as text. */
static void hunt_errors(Run *run, void *data) {
  ErrorHunt *hunt = data;
  const Search *search = hunt->search;
  Source printed = {.path = "the learned program"};
  write_program(&printed.text, search->task->terms, &hunt->solution->program);
  Judge judge;
  Verdicts listed = {0};
  if (!judge_take_over(&judge, search->task, &printed) ||
      (hunt->solution->score.fp &&
       !judge_examples(&judge, &(Labelled){.negatives = search->examples.negatives}, &listed)))
    return;
  if (!search->counterexamples->complete)
    each_implied_error(&judge, search->task, take_error, hunt);
  if (!run_stopped(run))
    run_publish(run,
                (Result){duplicate_string(text_string(&hunt->atoms)),
                         json_pack("{sI sI sb}", "listed", (json_int_t)listed.counts.fp, "unseen",
                                   (json_int_t)hunt->unseen, "runs", !hunt->unfinished),
                         true});
}

static void note_pending(Search *search, const char *atoms) {
  Clauses clauses = {0};
  prolog_read_text(search->run, search->task->terms, "the counterexamples",
                   &(Text){(char *)atoms, strlen(atoms), 0}, &clauses);
  VEC_EACH (clause, clauses)
    VEC_PUSH(search->counterexamples->pending, clause->term);
  search->must_restart |= clauses.count > 0;
  VEC_FREE(clauses);
}

/* Returns false if the program is not in the space, or could not be run. */
static bool count_in_trial(Search *search, Solution *solution, Price to_beat, long *listed_fp) {
  Solution loadable = {0};
  solution_add(&loadable, solution);
  search_add_declarations(search, &loadable.program);
  Trial trial = {hunt_errors, &(ErrorHunt){search, &loadable, .to_beat = to_beat}, .threads = 1};
  trial_run(search->run, &trial);
  trial_pass_error(search->run, &trial);
  const Result *result = &trial.outcome.result;
  bool runs = result->fields && field_true(result->fields, "runs");
  if (result->fields) {
    note_pending(search, result->text);
    *listed_fp = MIN(field_integer(result->fields, "listed"), solution->score.fp);
    solution->score.fp += field_integer(result->fields, "unseen");
  }
  outcome_free(&trial.outcome);
  program_free(&loadable.program);
  return runs;
}

static bool proves_nothing(const Task *task, const Program *program) {
  VEC_EACH (target, task->targets)
    if (task->signatures.items[target->signature].definition != UNDEFINED)
      return false;
  return !program->clauses.count;
}

bool counterexamples_judge(Search *search, Solution *solution, Price to_beat) {
  double start = run_seconds(search->run);
  Confusion *score = &solution->score;
  long listed_fp = 0;
  bool is_known =
      proves_nothing(search->task, &solution->program) ||
      (search->counterexamples->complete && !(score->fp && search->examples.negatives.count));
  bool runs = is_known || count_in_trial(search, solution, to_beat, &listed_fp);
  solution->implied_fp = score->fp - listed_fp;
  score->tn = (long)search->examples.negatives.count - listed_fp;
  RUN_TIME(search->run, check, start);
  return runs && cost_price(&search->cost, program_size(&solution->program), score->fn, score->fp) <
                     to_beat;
}

bool counterexamples_add(Search *search) {
  Counterexamples *state = search->counterexamples;
  /* The ties of a proved optimum may bring some, which change nothing. */
  if (!state || !state->pending.count || search->status == OPTIMAL)
    return false;
  VEC_EACH (atom, state->pending)
    add_negative(search, *atom);
  state->pending.count = 0;
  state->batch = MIN(state->batch + state->batch / 2, LARGEST_BATCH);
  search->must_restart = false;
  database_forget_derived(search->database);
  RUN_COUNT(search->run, restarts, 1);
  return true;
}

void counterexamples_end(Search *search) {
  Counterexamples *state = search->counterexamples;
  if (!state)
    return;
  for (size_t i = 0; i < search->task->targets.count; i++)
    row_set_free(&state->known[i]);
  free(state->known);
  VEC_FREE(state->pending);
  free(state);
  search->counterexamples = NULL;
}
