/* lakatos explain, for a table's row. */
#include "api/explain_row.h"

#include "explain/rows.h"
#include "report/explanation.h"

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

static void publish_row(Run *run, const ModelStream *stream, size_t number) {
  size_t row = number - 1 - stream->rows_before;
  json_t *fields = allocated(json_pack("{sI sI}", "row", (json_int_t)number, "line",
                                       (json_int_t)stream->table->lines.items[row]));
  Text text = {0};
  bool decided = true;
  VEC_EACH (target, stream->model.targets) {
    json_t *cell = explain_cell(stream, target, row);
    decided &= json_is_string(json_object_get(cell, "predicted"));
    write_cell(&text, number, cell);
    field_append(fields, "targets", cell);
  }
  run_publish(run, (Result){text_take(&text), fields, decided});
}

void explain_row(Run *run, const char *model, const char *table) {
  size_t number = (size_t)run->options.row;
  ModelStream stream;
  bool more = stream_open(&stream, run, model, NULL, table) && stream_keep_targets(&stream, false);
  while (more && stream.rows_before + stream.table->rows < number)
    more = stream_next(&stream);
  if (more)
    publish_row(run, &stream, number);
  else if (!run_stopped(run))
    run_bad_input(run, table, 0, "there is no row %zu; the table has %zu", number,
                  stream.rows_before);
  stream_close(&stream);
}
