#include "explain/variant.h"

#include "base/json.h"
#include "runtime/trials.h"

Variant variant_of(const Task *task) {
  Variant variant = {.options = task->run->options};
  variant.options.all_opt = false;
  if (task->bias)
    text_printf(&variant.bias, "%s\n", text_string(&task->bias->text));
  return variant;
}

void variant_drop(Variant *variant, const Bias *bias, const BiasStatement *statement) {
  memset(variant->bias.items + (statement->start - bias->text.items), ' ', statement->length);
}

double trial_setup_seconds(const Run *run) {
  return 1e-6 * (double)(run->stats.load_microseconds + run->stats.prepare_microseconds);
}

static void publish_summary(const Search *search) {
  long errors = confusion_errors(search->best.score);
  bool fits = search->price != NO_PRICE && !errors;
  unsigned longest_body = 0;
  VEC_EACH (clause, search->best.program.clauses)
    longest_body = MAX(longest_body, clause->size - 1);
  json_t *fields =
      json_pack("{sb si si sI}", "fits", fits, "size", program_size(&search->best.program),
                "longest_body", longest_body, "errors", (json_int_t)errors);
  bool decided = fits || search->status == NO_SOLUTION || search->status == OPTIMAL;
  run_publish(search->run, (Result){NULL, allocated(fields), decided});
}

typedef struct {
  const Variant *variant;
  const Task *task;
  const char *path;
} VariantTrial;

static void search_variant(Run *run, void *data) {
  const VariantTrial *trial = data;
  const Variant *variant = trial->variant;
  double timeout = run->options.timeout;
  run->options = variant->options;
  run->options.timeout = timeout;
  ProvidedFiles files = {0};
  if (trial->task->bias)
    VEC_PUSH(files,
             (ProvidedFile){trial->task->bias->path, variant->bias.items, variant->bias.count});
  VEC_APPEND(files, run->files.items, run->files.count);
  run->files = files;
  Task *changed = task_read_again(run, trial->path, trial->task);
  if (changed) {
    Search search;
    search_run(&search, changed, publish_summary);
    publish_summary(&search);
  }
}

VariantResult variant_try(Variant *variant, const Task *task, const char *path, double seconds) {
  Trial trial = {
      .work = search_variant, .data = &(VariantTrial){variant, task, path}, .seconds = seconds};
  trial_run(task->run, &trial);
  const Result *summary = &trial.outcome.result;
  /* A change that the task refuses is no way out. */
  bool refused =
      trial.outcome.error == LAKATOS_BAD_INPUT || trial.outcome.error == LAKATOS_BAD_USAGE;
  VariantResult result = {field_true(summary->fields, "fits"), summary->succeeded || refused,
                          field_integer(summary->fields, "size"),
                          field_integer(summary->fields, "longest_body"),
                          field_integer(summary->fields, "errors")};
  outcome_free(&trial.outcome);
  VEC_FREE(variant->bias);
  return result;
}
