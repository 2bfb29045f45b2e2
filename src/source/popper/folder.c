/* Popper's task folder. Prolog starts only if one of its files needs it. */
#include "bias/constraints.h"
#include "prolog/fast/plain_facts.h"
#include "runtime/file.h"
#include "runtime/threads.h"
#include "source/popper/higher_order_forms.h"
#include "source/readers.h"
#include "source/suggest_bias.h"
#include "source/typed_values.h"

enum { BIAS, BACKGROUND, EXAMPLES, FILES };

typedef struct {
  Task *task;
  Source sources[FILES];
  bool plain[FILES], suggests_bias, is_large;
  Labelled examples;
} Folder;

static void scan_files(Folder *folder) {
  Task *task = folder->task;
  folder->plain[BACKGROUND] = read_plain_facts(
      task->run, task->terms, &folder->sources[BACKGROUND].text, &task->background);
  folder->plain[EXAMPLES] =
      scan_examples(task->run, task->terms, &folder->sources[EXAMPLES], &folder->examples);
}

/* Small files are scanned while the bias is grounded. Large ones wait, and have every thread. */
static void read_files(void *data, size_t job, size_t worker) {
  (void)worker;
  Folder *folder = data;
  Run *run = folder->task->run;
  Source *sources = folder->sources;
  if (job == BIAS) {
    if (!folder->suggests_bias)
      folder->task->bias = bias_ground(run, folder->task->terms, sources[BIAS].path);
  } else if (file_read(run, sources[BACKGROUND].path, &sources[BACKGROUND].text) &&
             file_read(run, sources[EXAMPLES].path, &sources[EXAMPLES].text)) {
    size_t bytes = MAX(sources[BACKGROUND].text.count, sources[EXAMPLES].text.count);
    folder->is_large = bytes > (size_t)run->tuning.serial_bytes;
    if (!folder->is_large)
      scan_files(folder);
  }
}

static bool consult_if_needed(Folder *folder) {
  Task *task = folder->task;
  if (folder->plain[BACKGROUND] && folder->plain[EXAMPLES] && !task_needs_library(task) &&
      !task_implies_negatives(task) && !task_mentions_higher_order(task))
    return true;
  facts_free(&task->background);
  return task_consult(task, &folder->sources[BACKGROUND]) &&
         (folder->plain[EXAMPLES] ||
          consult_examples(task->run, task->terms, task->prolog, &folder->sources[EXAMPLES],
                           &folder->examples));
}

static bool declare_suggested(Folder *folder) {
  Task *task = folder->task;
  const char *path = folder->sources[BIAS].path;
  if (!folder->examples.positives.count)
    return true; /* take_examples() says so */
  if (!task->run->options.suggest_bias)
    run_note(task->run,
             "there is no %s, so rules may use every predicate of the background; "
             "`lakatos check --suggest-bias` prints this bias",
             path);
  task->bias =
      bias_ground_text(task->run, task->terms, path, suggest_bias(task, &folder->examples));
  return task->bias && task_declare(task);
}

static bool load(Folder *folder) {
  return folder->suggests_bias ? consult_if_needed(folder) && declare_suggested(folder)
                               : task_declare(folder->task) && consult_if_needed(folder);
}

static bool take_examples(Folder *folder) {
  Task *task = folder->task;
  const Source *source = &folder->sources[EXAMPLES];
  if (!folder->examples.positives.count)
    return run_bad_input(task->run, source->path, 0, "there is no example of the form pos(...)");
  return task_add_examples(task, &folder->examples.positives, true, source) &&
         task_add_examples(task, &folder->examples.negatives, false, source);
}

static bool assemble(Folder *folder) {
  Task *task = folder->task;
  if (run_stopped(task->run) || !load(folder) || !declare_higher_order(task) ||
      !take_examples(folder))
    return false;
  task_find_definitions(task, task->bias->path);
  if (!find_typed_values(task, &folder->sources[EXAMPLES]) || !add_given_arguments(task))
    return false;
  task->constraints = constraints_new(task);
  return !run_stopped(task->run);
}

bool read_popper_task(Task *task, const char *path) {
  static const char *const NAMES[FILES] = {"bias.pl", "bk.pl", "exs.pl"};
  Run *run = task->run;
  Folder folder = {.task = task};
  const char *given[FILES] = {run->options.bias_file, run->options.bk_file, run->options.ex_file};
  for (size_t i = 0; i < FILES; i++)
    folder.sources[i].path = given[i] ? duplicate_string(given[i]) : path_join(path, NAMES[i]);
  task->background_path = duplicate_string(folder.sources[BACKGROUND].path);
  folder.suggests_bias =
      run->options.suggest_bias || (!given[BIAS] && !file_exists(run, folder.sources[BIAS].path));
  parallel_for(run, 2, read_files, &folder);
  if (folder.is_large)
    scan_files(&folder);
  bool read = assemble(&folder);
  for (size_t i = 0; i < FILES; i++)
    source_free(&folder.sources[i]);
  labelled_free(&folder.examples);
  return read;
}
