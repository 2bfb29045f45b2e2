/* Popper's task folder. Its three files are read at once, and Prolog starts only if one needs it.
 */
#include "base/file.h"
#include "base/pool.h"
#include "prolog/plain.h"
#include "task/background.h"
#include "task/constraints.h"

enum { BIAS, BACKGROUND, EXAMPLES, FILES };

typedef struct {
  Task *task;
  Source sources[FILES];
  bool plain[FILES];
  Facts examples;
} Folder;

static void read_file(void *data, size_t index, size_t worker) {
  (void)worker;
  Folder *folder = data;
  Task *task = folder->task;
  Source *source = &folder->sources[index];
  if (index == BIAS)
    task->bias = bias_ground(task->run, task->terms, source->path);
  else if (file_read(task->run, source->path, &source->text))
    folder->plain[index] =
        read_plain_facts(task->run, task->terms, &source->text,
                         index == BACKGROUND ? &task->background : &folder->examples);
}

static bool holds_only_examples(const Folder *folder) {
  const Terms *terms = folder->task->terms;
  VEC_EACH (table, folder->examples.tables)
    if ((*table)->arity != 1 ||
        (!term_is(terms, (*table)->name, "pos", 0) && !term_is(terms, (*table)->name, "neg", 0)))
      return false;
  return folder->plain[EXAMPLES];
}

static bool consult_if_needed(Folder *folder) {
  Task *task = folder->task;
  folder->plain[EXAMPLES] = holds_only_examples(folder);
  if (folder->plain[BACKGROUND] && folder->plain[EXAMPLES] && !task_needs_library(task))
    return true;
  facts_free(&task->background);
  if (!folder->plain[EXAMPLES])
    facts_free(&folder->examples);
  return task_consult(task, &folder->sources[BACKGROUND]) &&
         (folder->plain[EXAMPLES] || task_consult(task, &folder->sources[EXAMPLES]));
}

static bool take_examples(Folder *folder, const char *label, bool positive) {
  Task *task = folder->task;
  const Source *source = &folder->sources[EXAMPLES];
  FactTable *atoms = facts_table(&folder->examples, term_atom(task->terms, label), 1);
  Text error = {0};
  bool taken = folder->plain[EXAMPLES] || !prolog_definition(task->prolog, atoms->name, 1) ||
               task_all_answers(task, atoms, &error) ||
               run_bad_input(task->run, source->path, 0, "%s/1 did not finish: %s", label,
                             error.count ? error.items : "an example is too large");
  VEC_FREE(error);
  if (taken && positive && !atoms->count)
    return run_bad_input(task->run, source->path, 0, "there is no example of the form pos(...)");
  return taken && task_add_examples(task, &atoms->cells, positive, source);
}

static bool assemble(Folder *folder) {
  Task *task = folder->task;
  if (run_stopped(task->run) || !task_declare(task) || !consult_if_needed(folder) ||
      !take_examples(folder, "pos", true) || !take_examples(folder, "neg", false))
    return false;
  task_find_definitions(task, task->bias->path);
  task->constraints = constraints_new(task);
  return !run_stopped(task->run);
}

Task *task_read_folder(Run *run, const char *path) {
  static const char *const NAMES[FILES] = {"bias.pl", "bk.pl", "exs.pl"};
  Folder folder = {.task = task_new(run)};
  const char *given[FILES] = {run->options.bias_file, run->options.bk_file, run->options.ex_file};
  for (size_t i = 0; i < FILES; i++)
    folder.sources[i].path = given[i] ? duplicate_string(given[i]) : path_join(path, NAMES[i]);
  parallel_for(run, FILES, read_file, &folder);
  if (!assemble(&folder)) {
    task_free(folder.task);
    folder.task = NULL;
  }
  for (size_t i = 0; i < FILES; i++) {
    free(folder.sources[i].path);
    VEC_FREE(folder.sources[i].text);
  }
  facts_free(&folder.examples);
  return folder.task;
}
