/* An Aleph task. Its background runs as a Prolog program, so it may compute its declarations. */
#include "source/aleph/aleph.h"

#include "base/embed.h"
#include "logic/write.h"
#include "runtime/file.h"

EMBED_TEXT(aleph_directives, "source/aleph/aleph.pl");

bool aleph_is_one_file(const char *stem) {
  const char *extension = strrchr(stem, '.');
  return extension && !strcmp(extension, ".pl");
}

char *aleph_background_path(const char *stem) {
  return format_string(aleph_is_one_file(stem) ? "%s" : "%s.b", stem);
}

AlephText aleph_source_split(const Run *run, const Source *background) {
  char *positives = format_string("%.*sf", (int)strlen(background->path) - 1, background->path);
  AlephText split = aleph_text_split(&background->text, !aleph_is_one_file(background->path) &&
                                                            file_exists(run, positives));
  free(positives);
  return split;
}

bool is_aleph_file(Run *run, const char *path) {
  Source source = {0};
  AlephText split = {0};
  if (aleph_is_one_file(path) && !folder_exists(path) && file_exists(run, path) &&
      source_read(run, duplicate_string(path), &source))
    split = aleph_source_split(run, &source);
  aleph_text_free(&split);
  source_free(&source);
  return split.has_modes;
}

bool consult_aleph(Run *run, Prolog *prolog, const Source *background) {
  Text directives = {(char *)aleph_directives, strlen(aleph_directives), 0};
  AlephText split = aleph_source_split(run, background);
  bool loaded = (!split.open_section || run_bad_input(run, background->path, split.open_section,
                                                      "this section of examples has no end")) &&
                prolog_consult_own(prolog, "aleph-directives", &directives) &&
                prolog_consult(prolog, background->path, &split.background);
  aleph_text_free(&split);
  return loaded;
}

void aleph_ignore(Aleph *aleph, const char *format, ...) {
  Text text = {0};
  TEXT_FORMAT(&text, format);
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

/* A predicate that has a mode is the task's own, whatever its name. */
static bool defines_hook(const Aleph *aleph, const char *name, unsigned arity) {
  Term atom = term_atom(aleph->task->terms, name);
  return !aleph_has_mode(aleph, "modeb", atom, arity) &&
         !aleph_has_mode(aleph, "modeh", atom, arity) &&
         prolog_definition(aleph->task->prolog, atom, arity) != UNDEFINED;
}

static void read_hooks(Aleph *aleph) {
  Task *task = aleph->task;
  task->hooks.prunes = defines_hook(aleph, "prune", 1);
  task->hooks.constrains = prolog_prove(task->prolog, term_atom(task->terms, "$constrained"),
                                        INT32_MAX, &(CallEnd){0}, NULL);
  /* These steer Aleph's own search. */
  static const struct {
    const char *name;
    unsigned arity;
  } STEERING[] = {{"refine", 2}, {"cost", 3}, {"abandon", 0}};
  for (size_t i = 0; i < COUNT_OF(STEERING); i++)
    if (defines_hook(aleph, STEERING[i].name, STEERING[i].arity))
      aleph_ignore(aleph, "%s/%u", STEERING[i].name, STEERING[i].arity);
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
  if (!collect_declarations(aleph))
    return false;
  read_hooks(aleph);
  if (!aleph_read_modes(aleph, positives) || !aleph_read_settings(aleph))
    return false;
  warn_of_ignored(aleph);
  return true;
}

/* Without negatives or constraints, the cheapest program under any other cost proves everything. */
static void choose_cost(Task *task, const Labelled *examples) {
  const Options *options = &task->run->options;
  if (examples->negatives.count || task->hooks.constrains || task->positives_only ||
      options->cost >= 0)
    return;
  task->positives_only = !options->noisy;
  run_warn(task->run, "%s: there is no negative example; %s", task->background_path,
           options->noisy ? "--cost positive learns without them"
                          : "learning from positives alone, as with --cost positive");
}

static bool read_task(Aleph *aleph, const char *stem) {
  Task *task = aleph->task;
  Run *run = task->run;
  Source background = {0};
  ExampleFiles files = {0};
  Labelled examples = {0};
  if (!task->prolog)
    task->prolog = prolog_new(run, task->terms);
  bool read = task->prolog &&
              source_read(run, duplicate_string(task->background_path), &background) &&
              consult_aleph(run, task->prolog, &background) &&
              read_aleph_examples(run, task->terms, task->prolog, stem, false, &files);
  example_files_list(&files, &examples);
  const char *first =
      files.count && files.items->positive ? files.items->source.path : background.path;
  read = read &&
         (examples.positives.count || run_bad_input(run, first, 0, "there is no example")) &&
         declare(aleph, &examples.positives);
  VEC_EACH (file, files)
    read = read && task_add_examples(task, &file->atoms, file->positive, &file->source);
  if (read)
    choose_cost(task, &examples);
  labelled_free(&examples);
  example_files_free(&files);
  source_free(&background);
  return read && !run_stopped(run);
}

void aleph_free(Aleph *aleph) {
  VEC_EACH (item, aleph->ignored)
    free(*item);
  VEC_FREE(aleph->ignored);
  VEC_FREE(aleph->declarations);
}

bool read_aleph_task(Task *task, const char *stem) {
  task->background_path = aleph_background_path(stem);
  task->aleph = task->noisy = true;
  Aleph aleph = {.task = task};
  bool read = read_task(&aleph, stem);
  aleph_free(&aleph);
  return read;
}
