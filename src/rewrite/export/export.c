#include "rewrite/export/export.h"

#include "model/calibration.h"
#include "model/points.h"
#include "rewrite/export/translation.h"
#include "runtime/file.h"

/* As --to lists them. */
static const struct {
  const char *name;
  char *(*write)(Run *run, const Model *model);
  bool reads_cells, is_query;
} FORMS[] = {{"text", export_sentences, false, false},
             {"sqlite", export_sqlite, true, true},
             {"postgresql", export_postgresql, true, true},
             {"python", export_python, true, false}};

static bool check_options(Run *run) {
  const Options *options = &run->options;
  if (!FORMS[options->to].is_query && (options->table || options->keep || options->typed))
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--table, --keep and --typed are for --to sqlite and --to postgresql");
  if ((!FORMS[options->to].reads_cells || options->typed) &&
      (options->decimal >= 0 || options->dates >= 0))
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--decimal and --dates say how to read text, and this export reads none");
  return true;
}

static bool check_linked(Run *run, const Model *model) {
  if (!model->schema)
    return true;
  if (FORMS[run->options.to].reads_cells && !FORMS[run->options.to].is_query)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "this model reads linked rows, and the Python function sees only one row; "
                    "export it --to sqlite or --to postgresql");
  return !run->options.table ||
         run_fail(run, LAKATOS_BAD_USAGE,
                  "--table is for a table's model; this one was learned from a database, and its "
                  "query reads the tables under the names that they had there");
}

static bool check_scores(Run *run, const Model *model, const char *path) {
  if (!run->options.scores)
    return true;
  if (model_has(model, BY_RULES) && !has_tree_probabilities(model))
    return run_fail(
        run, LAKATOS_BAD_USAGE,
        "only the probabilities of scores and trees are exported; `predict --scores` gives "
        "those of rules");
  if (model_has(model, BY_RULES) && !FORMS[run->options.to].reads_cells)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "a tree's probabilities are exported only as SQL or Python");
  return require_calibration(run, model, path);
}

static char *export_table_model(Run *run, const char *path, const Text *file) {
  Model model = {0};
  return model_read_text(run, path, file, &model) && check_linked(run, &model) &&
                 check_scores(run, &model, path)
             ? FORMS[run->options.to].write(run, &model)
             : NULL;
}

/* Its sentences always give the probabilities, so --scores asks for nothing more. */
static char *export_task_model(Run *run, const char *path, const Text *file) {
  if (!FORMS[run->options.to].reads_cells)
    return export_task_sentences(run, path, file);
  run_fail(run, LAKATOS_BAD_USAGE,
           "%s was learned from a task, and its tests call the Prolog background, which --to %s "
           "cannot; run it in SWI-Prolog, or pass --to text",
           path, FORMS[run->options.to].name);
  return NULL;
}

void export_model(Run *run, const char *path) {
  Text file = {0};
  if (!check_options(run) || !file_read(run, path, &file))
    return;
  bool of_task = !model_recognise(text_string(&file)) && strstr(text_string(&file), "probability(");
  char *text = (of_task ? export_task_model : export_table_model)(run, path, &file);
  if (text)
    run_publish(run, (Result){text,
                              allocated(json_pack("{ss ss}", "to", FORMS[run->options.to].name,
                                                  "text", text)),
                              true});
}
