#include "explain/trial.h"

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

static void ignore_progress(const Search *search) { (void)search; }

static TrialResult summarise(const Search *search) {
  TrialResult result = {.size = program_size(&search->best.program),
                        .errors = confusion_errors(search->best.score)};
  result.fits = search->price != NO_PRICE && !result.errors;
  result.decided = result.fits || search->status == NO_SOLUTION || search->status == OPTIMAL;
  VEC_EACH (clause, search->best.program.clauses)
    result.longest_body = MAX(result.longest_body, clause->size - 1);
  return result;
}

TrialResult variant_try(Variant *variant, const Task *task, const char *path, double seconds) {
  Run *trial = run_new_trial(task->run, &variant->options, seconds);
  ProvidedFiles files = {0};
  if (task->bias)
    VEC_PUSH(files, (ProvidedFile){task->bias->path, variant->bias.items, variant->bias.count});
  VEC_APPEND(files, task->run->files.items, task->run->files.count);
  trial->files = files;
  TrialResult result = {0};
  Task *changed = task_read(trial, path);
  if (changed) {
    Search search;
    search_run(&search, changed, ignore_progress);
    result = summarise(&search);
    search_free(&search);
  }
  /* A change that the task refuses is no way out. */
  result.decided |= trial->error != LAKATOS_OK;
  task_free(changed);
  run_free(trial);
  VEC_FREE(files);
  VEC_FREE(variant->bias);
  return result;
}
