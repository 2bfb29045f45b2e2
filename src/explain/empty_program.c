#include "explain/empty_program.h"

#include "model/parts/part_learn.h"
#include "runtime/trials.h"

/* Fewer say too little about probabilities. */
enum { FEWEST_FOR_A_SCORE = 50 };

typedef enum { TRY_BALANCED, TRY_SCORE, TRY_FEWEST_ERRORS } OtherOptions;
static const char *const SPELLINGS[] = {"--balanced", "--model score --balanced",
                                        "--cost error,size"};

typedef struct {
  Task *task;
  OtherOptions options;
} OptionTrial;

static void publish_counts(const Search *search) {
  Confusion counts = search->best.score;
  json_t *fields = json_pack("{sI sI}", "tp", (json_int_t)counts.tp, "fp", (json_int_t)counts.fp);
  run_publish(search->run, (Result){NULL, allocated(fields), true});
}

static void publish_model_counts(const PartResult *result) { publish_counts(&result->search); }

static void learn_otherwise(Run *run, void *data) {
  const OptionTrial *trial = data;
  run->options.all_opt = false;
  run->options.balanced |= trial->options != TRY_FEWEST_ERRORS;
  if (trial->options == TRY_FEWEST_ERRORS)
    run->options.cost = COST_ERROR_SIZE - COST_MDL;
  if (trial->options == TRY_SCORE) {
    run->options.model = SHAPE_SCORE;
    part_learn(trial->task, publish_model_counts);
  } else
    search_run(&(Search){0}, trial->task, publish_counts);
}

/* Useful is a higher balanced accuracy than the empty program has. */
static bool try_options(const Search *search, OtherOptions options, double seconds,
                        json_t *findings) {
  Trial trial = {learn_otherwise, &(OptionTrial){search->task, options}, .seconds = seconds};
  if (seconds > 0 && !run_stopped(search->run))
    trial_run(search->run, &trial);
  Confusion empty = search->best.score;
  long tp = field_integer(trial.outcome.result.fields, "tp"), positives = empty.tp + empty.fn;
  long fp = field_integer(trial.outcome.result.fields, "fp"), negatives = empty.tn + empty.fp;
  bool useful = tp > empty.tp && (tp - empty.tp) * MAX(negatives, 1) > (fp - empty.fp) * positives;
  if (useful)
    add_finding(findings, "option",
                "with %s, %s proves %ld of %ld positives and %ld of %ld negatives",
                SPELLINGS[options], options == TRY_SCORE ? "a score" : "a program", tp, positives,
                fp, negatives);
  outcome_free(&trial.outcome);
  return useful;
}

/* The search for rules takes all the time that it is given, and a score's ends by itself. */
void find_useful_options(const Search *search, double seconds, json_t *findings) {
  const Run *run = search->run;
  double end = run_seconds(run) + seconds;
  Confusion counts = search->best.score;
  bool found = counts.fn + counts.tn >= FEWEST_FOR_A_SCORE &&
               try_options(search, TRY_SCORE, seconds * 2 / 3, findings);
  if (!run->options.balanced)
    found |= try_options(search, TRY_BALANCED, MIN(end - run_seconds(run), seconds / 3), findings);
  if (!found)
    try_options(search, TRY_FEWEST_ERRORS, end - run_seconds(run), findings);
}
