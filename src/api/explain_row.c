/* lakatos explain, for a table's row. */
#include "api/explain_row.h"

#include "explain/rows.h"
#include "report/explanation.h"
#include "runtime/file.h"

static void write_cell(Text *text, size_t number, const json_t *cell) {
  const char *predicted = field_text(cell, "predicted"), *actual = field_text(cell, "actual");
  text_printf(text, "%sRow %zu: %s %s%s", text->count ? "\n" : "", number,
              field_text(cell, "column"), *predicted ? "= " : "has no class, or several",
              predicted);
  text_printf(text, "%s%s.\n", *actual ? "; the table says " : "", actual);
  JSON_EACH (tree, json_object_get(cell, "explanations")) {
    text_add(text, "\n");
    write_explanation(text, tree);
  }
}

static void publish_row(Run *run, const Applied *applied, size_t number) {
  size_t row = number - 1 - applied->rows_before;
  json_t *fields = allocated(json_pack("{sI sI}", "row", (json_int_t)number, "line",
                                       (json_int_t)applied->table->lines.items[row]));
  Text text = {0};
  bool decided = true;
  VEC_EACH (target, applied->model.targets) {
    json_t *cell = explain_cell(applied, target, row);
    decided &= json_is_string(json_object_get(cell, "predicted"));
    write_cell(&text, number, cell);
    field_append(fields, "targets", cell);
  }
  run_publish(run, (Result){text_take(&text), fields, decided});
}

static void find_row(Run *run, Applied *applied, size_t number) {
  while (applied_next(applied))
    if (number <= applied->rows_before + applied->table->rows) {
      publish_row(run, applied, number);
      return;
    }
  if (!run_stopped(run))
    run_bad_input(run, applied->table->path, 0, "there is no row %zu; the table has %zu", number,
                  applied->rows_before);
}

void explain_row(Run *run, const char *model, const char *table) {
  Text text = {0};
  Applied applied = {0};
  if (file_read(run, model, &text) && applied_open(&applied, run, model, &text, table))
    find_row(run, &applied, (size_t)run->options.row);
  applied_close(&applied);
  VEC_FREE(text);
}
