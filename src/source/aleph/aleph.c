/* Aleph's three files. NAME.b runs as a Prolog program, so it may compute its declarations. */
#include "source/aleph/aleph.h"

#include "base/embed.h"
#include "logic/write.h"
#include "runtime/file.h"

EMBED_TEXT(aleph_directives, "source/aleph/aleph.pl");

/* The predicates through which a background steers Aleph's own search. */
static const struct {
  const char *name;
  unsigned arity;
} HOOKS[] = {{"prune", 1}, {"refine", 2}, {"cost", 3}, {"aleph_false", 0}, {"abandon", 0}};

bool consult_aleph(Prolog *prolog, const Source *background) {
  Text directives = {(char *)aleph_directives, strlen(aleph_directives), 0};
  return prolog_consult(prolog, "aleph-directives", &directives) &&
         prolog_consult(prolog, background->path, &background->text);
}

bool read_aleph_examples(Run *run, Terms *terms, Prolog *prolog, const char *stem, char letter,
                         Source *source, Numbers *atoms) {
  source->path = format_string("%s.%c", stem, letter);
  if (letter == 'n' && !file_exists(run, source->path))
    return true;
  return file_read(run, source->path, &source->text) &&
         read_example_atoms(run, terms, prolog, source, atoms);
}

void aleph_ignore(Aleph *aleph, const char *format, ...) {
  Text text = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  VEC_EACH (known, aleph->ignored)
    if (!strcmp(*known, text.items)) {
      VEC_FREE(text);
      return;
    }
  VEC_PUSH(aleph->ignored, text_take(&text));
}

bool aleph_reject(const Aleph *aleph, const Declaration *declaration, const char *cause) {
  Text text = {0};
  write_term(&text, aleph->task->terms, declaration->term);
  run_bad_input(aleph->task->run, declaration->path, declaration->line, "%.200s: %s", text.items,
                cause);
  VEC_FREE(text);
  return false;
}

static bool collect_declarations(Aleph *aleph) {
  Task *task = aleph->task;
  FactTable rows = {.name = term_atom(task->terms, "$declared"), .arity = 3};
  bool collected = prolog_all_answers(task->prolog, &rows, NULL);
  for (size_t i = 0; i < rows.count; i++) {
    const Term *row = fact_table_row(&rows, i);
    double line = 0;
    term_to_number(task->terms, row[2], &line);
    VEC_PUSH(aleph->declarations,
             (Declaration){row[0], term_string(task->terms, row[1]), (size_t)line});
  }
  VEC_FREE(rows.cells);
  return collected ||
         run_bad_input(task->run, task->background_path, 0, "a declaration is nested too deeply");
}

static void ignore_hooks(Aleph *aleph) {
  Task *task = aleph->task;
  for (size_t i = 0; i < COUNT_OF(HOOKS); i++) {
    Term name = term_atom(task->terms, HOOKS[i].name);
    if (!task_signature(task, name, HOOKS[i].arity) &&
        prolog_definition(task->prolog, name, HOOKS[i].arity) != UNDEFINED)
      aleph_ignore(aleph, "%s/%u", HOOKS[i].name, HOOKS[i].arity);
  }
  VEC_EACH (declaration, aleph->declarations)
    if (term_is(task->terms, declaration->term, "ignored", 1))
      aleph_ignore(aleph, "%s",
                   term_string(task->terms, *term_args(task->terms, declaration->term)));
}

static void warn_of_ignored(const Aleph *aleph) {
  Text text = {0};
  VEC_EACH (item, aleph->ignored)
    text_printf(&text, "%s%s", text.count ? ", " : "", *item);
  if (text.count)
    run_warn(aleph->task->run, "%s: ignored: %s", aleph->task->background_path, text.items);
  VEC_FREE(text);
}

static bool declare(Aleph *aleph, const Numbers *positives) {
  if (!collect_declarations(aleph) || !aleph_read_modes(aleph, positives) ||
      !aleph_read_settings(aleph))
    return false;
  ignore_hooks(aleph);
  warn_of_ignored(aleph);
  return true;
}

static bool read_task(Aleph *aleph, const char *stem) {
  Task *task = aleph->task;
  Run *run = task->run;
  Source background = {0}, positives = {0}, negatives = {0};
  Labelled examples = {0};
  if (!task->prolog)
    task->prolog = prolog_new(run, task->terms);
  bool read =
      task->prolog && source_read(run, duplicate_string(task->background_path), &background) &&
      consult_aleph(task->prolog, &background) &&
      read_aleph_examples(run, task->terms, task->prolog, stem, 'f', &positives,
                          &examples.positives) &&
      read_aleph_examples(run, task->terms, task->prolog, stem, 'n', &negatives,
                          &examples.negatives) &&
      (examples.positives.count || run_bad_input(run, positives.path, 0, "there is no example")) &&
      declare(aleph, &examples.positives) &&
      task_add_examples(task, &examples.positives, true, &positives) &&
      task_add_examples(task, &examples.negatives, false, &negatives);
  if (read && !examples.negatives.count && run->options.cost < 0)
    run_warn(run, "%s: there is no negative example; --cost positive learns without them",
             negatives.path);
  labelled_free(&examples);
  source_free(&background);
  source_free(&positives);
  source_free(&negatives);
  return read && !run_stopped(run);
}

void aleph_free(Aleph *aleph) {
  VEC_EACH (item, aleph->ignored)
    free(*item);
  VEC_FREE(aleph->ignored);
  VEC_FREE(aleph->declarations);
}

bool read_aleph_task(Task *task, const char *stem) {
  task->background_path = format_string("%s.b", stem);
  task->aleph = task->noisy = true;
  Aleph aleph = {.task = task};
  bool read = read_task(&aleph, stem);
  aleph_free(&aleph);
  return read;
}
