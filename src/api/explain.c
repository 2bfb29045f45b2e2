/* lakatos explain, for a task's atom or a table's row, and lakatos abduce. */
#include "api/commands.h"

#include "explain/deduction.h"
#include "explain/rows.h"
#include "model/linked/row_names.h"
#include "model/sentences.h"
#include "model/table_commands.h"
#include "model/tree/tree_model.h"
#include "report/plain_text.h"

enum { TASK, ATOM, PROGRAM };

static void publish_proof(const Judge *judge, Term atom) {
  json_t *tree = explain_atom(judge, atom), *holds = json_object_get(tree, "holds");
  if (!tree)
    return;
  Text text = {0};
  text_printf(&text, "%s %s.\n\n", field_text(tree, "goal"),
              json_is_null(holds)   ? "is undecided"
              : json_is_true(holds) ? "follows"
                                    : "does not follow");
  write_explanation(&text, tree);
  json_t *fields = json_pack("{ss sO so}", "atom", field_text(tree, "goal"), "follows", holds,
                             "explanation", tree);
  run_publish(judge->run, (Result){text_take(&text), allocated(fields), json_is_true(holds)});
}

static void publish_abduction(const Judge *judge, Term atom) {
  json_t *answer = abduce_atom(judge, atom);
  if (!answer)
    return;
  Text text = {0};
  write_abduction(&text, answer);
  bool found = json_array_size(json_object_get(answer, "sets"));
  run_publish(judge->run, (Result){text_take(&text), answer, found});
}

static void reason(Run *run, const char *const *arguments, void (*publish)(const Judge *, Term)) {
  Judge judge;
  bool opened = deduction_open(&judge, run, arguments[TASK], arguments[PROGRAM]);
  Term atom = opened ? read_atom(&judge, arguments[ATOM]) : NO_TERM;
  if (atom)
    publish(&judge, atom);
}

static void write_cell(Text *text, const char *title, const json_t *cell) {
  const char *predicted = field_text(cell, "predicted"), *actual = field_text(cell, "actual");
  text_printf(text, "%s%s: %s %s%s", text->count ? "\n" : "", title, field_text(cell, "column"),
              *predicted ? "= " : "has no class, or several", predicted);
  text_printf(text, "%s%s.\n", *actual ? "; the table says " : "", actual);
  JSON_EACH (tree, json_object_get(cell, "explanations")) {
    text_add(text, "\n");
    write_explanation(text, tree);
  }
}

static void write_path_test(Text *text, const ModelStream *stream, size_t row,
                            const Condition *test, json_t *fields) {
  Text phrase = {0};
  write_condition_phrase(&phrase, &stream->model, test);
  field_append(fields, "path", json_string(phrase.items));
  json_t *node = allocated(
      json_pack("{so sb ss}", "goal", json_taking(&phrase), "holds", true, "reason", "holds"));
  explain_test(stream, test->subject, row, node);
  if (stream->linked) {
    write_explanation(text, node);
    field_append(fields, "tests", node);
  } else
    text_printf(text, "  %s\n", field_text(node, "goal"));
}

/* For a tree, the path says all that the traces of its classes would. */
static bool write_path(Text *text, const ModelStream *stream, size_t row, json_t *fields) {
  ModelTree tree;
  if (!model_as_tree(&stream->model, &tree))
    return false;
  Conditions path = tree_path(&stream->coverage, &tree, row);
  text_add(text, "\nIts path through the tree:\n");
  VEC_EACH (test, path)
    write_path_test(text, stream, row, test, fields);
  return true;
}

/* A file's row has a line, and a database's has a key. */
static json_t *row_fields(const ModelStream *stream, size_t row) {
  size_t number = stream->rows_before + row + 1;
  json_t *fields = allocated(json_pack("{sI}", "row", (json_int_t)number));
  if (stream->linked)
    json_object_set_new(fields, "key", row_key_json(stream->linked, 0, row));
  else
    field_add(fields, "line", stream->table->lines.items[row]);
  return fields;
}

static void publish_row(Run *run, const ModelStream *stream, size_t row) {
  json_t *fields = row_fields(stream, row);
  const char *title = stream->linked ? json_string_value(row_title(stream, row))
                                     : format_string("Row %zu", stream->rows_before + row + 1);
  Text text = {0}, path = {0};
  bool decided = true, is_tree = write_path(&path, stream, row, fields);
  VEC_EACH (target, stream->model.targets) {
    json_t *cell = explain_cell(stream, target, row);
    decided &= json_is_string(json_object_get(cell, "predicted"));
    if (is_tree) {
      json_array_clear(json_object_get(cell, "explanations"));
      json_object_del(cell, "points");
    }
    write_cell(&text, title, cell);
    field_append(fields, "targets", cell);
  }
  text_add(&text, text_string(&path));
  run_publish(run, (Result){text_take(&text), fields, decided});
}

static void explain_numbered_row(Run *run, ModelStream *stream, const char *path) {
  size_t number = (size_t)run->options.row;
  bool more = true;
  while (more && stream->rows_before + stream->table->rows < number)
    more = stream_next(stream);
  if (more)
    publish_row(run, stream, number - 1 - stream->rows_before);
  else if (!run_stopped(run))
    run_bad_input(run, path, 0, "there is no row %zu; the table has %zu", number,
                  stream->rows_before);
}

static void explain_keyed_row(Run *run, ModelStream *stream) {
  if (!stream->linked) {
    run_fail(run, LAKATOS_BAD_USAGE, "--key is for a database; choose a table's row with --row N");
    return;
  }
  stream_next(stream);
  uint32_t row = run_stopped(run) ? NO_ROW : example_with_key(stream->linked, run->options.key);
  if (row != NO_ROW)
    publish_row(run, stream, row);
}

static void explain_row(Run *run, const char *model_path, const char *path) {
  ModelStream stream;
  if (!stream_open(&stream, run, model_path, NULL, path) || !stream_keep_targets(&stream, false))
    return;
  if (stream.linked && !keep_row_names(stream.linked))
    return;
  if (run->options.key)
    explain_keyed_row(run, &stream);
  else
    explain_numbered_row(run, &stream, path);
}

/* With --row or --key, the task is a model and the atom is a table or a database. */
void command_explain(Run *run, const char *const *arguments) {
  bool of_row = run->options.row || run->options.key;
  if (run->options.row && run->options.key)
    run_fail(run, LAKATOS_BAD_USAGE, "--row and --key each choose the row; give one of them");
  else if (of_row && !arguments[PROGRAM])
    explain_row(run, arguments[TASK], arguments[ATOM]);
  else if (of_row || is_table_path(run, arguments[TASK]) ||
           (strchr(arguments[ATOM], '.') && is_table_path(run, arguments[ATOM])))
    run_fail(run, LAKATOS_BAD_USAGE,
             "a table's row is explained by `explain MODEL TABLE --row N`, and a database's by "
             "`explain MODEL DATABASE --key VALUE`");
  else
    reason(run, arguments, publish_proof);
}

void command_abduce(Run *run, const char *const *arguments) {
  reason(run, arguments, publish_abduction);
}
