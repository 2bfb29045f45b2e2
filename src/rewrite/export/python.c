/* One function of a row, which needs only Python's standard library. A missing number is NaN, so
 * that it fails comparisons. Dates and times are texts that sort as their values do. */
#include "base/embed.h"
#include "model/points.h"
#include "rewrite/export/export.h"
#include "rewrite/export/translation.h"

EMBED_TEXT(python_cells, "rewrite/export/python_cells.py");

enum { BODY_INDENT = 4 };

/* JSON's strings are Python's too, as long as no character is escaped as a surrogate pair. */
static char *python_text(const char *text) {
  return allocated(json_dumps(allocated(json_string(text)), JSON_ENCODE_ANY));
}

static char *python_ordered(ColumnType type, double value) {
  if (isinf(value))
    return value > 0 ? "1e999" : "-1e999";
  Text text = {0};
  cell_write(&text, type, value);
  return type == TYPE_NUMBER ? text.items : python_text(text.items);
}

/* A long chain of conditional expressions would be nested too deeply to compile. */
static char *python_choice(const Expressions *conditions, const Expressions *values,
                           const char *otherwise) {
  Text text = {0};
  text_add(&text, "next((value for holds, value in [");
  for (size_t i = 0; i < conditions->count; i++)
    text_printf(&text, "\n        (%s, %s),", conditions->items[i], values->items[i]);
  text_printf(&text, "\n    ] if holds), %s)", otherwise);
  return text_take(&text);
}

static const Language PYTHON = {.all = {"", " and ", "", "True"},
                                .any = {"(\n        ", "\n        or ", "\n    )", "False"},
                                .set = {"{", ", ", "}", NULL},
                                .count = {"sum([", ", ", "])", NULL},
                                .equals = "==",
                                .among = "in",
                                .none = "None",
                                .not_step = "not %s",
                                .not_test = "not (%s)",
                                .is_given = "%s is not None",
                                .is_number = "%s >= -1e999",
                                .exp = "2.718281828459045 ** (%s)",
                                .points_if = "%s * %s",
                                .guards_dates = true,
                                .text = python_text,
                                .ordered = python_ordered,
                                .choice = python_choice};

/* The reader of each type has the type's name. That of dates calls that of times. */
static void write_readers(Text *code, const Translation *translation) {
  const json_t *fields = allocated(json_pack("{ss}", "currencies", currency_words()));
  bool needed[TYPE_COUNT] = {0};
  VEC_EACH (input, translation->inputs)
    needed[input->type] = true;
  needed[TYPE_TIME] |= needed[TYPE_DATE];
  for (ColumnType type = TYPE_NUMBER; type < TYPE_COUNT; type++) {
    if (!needed[type])
      continue;
    const char *start = strstr(python_cells, format_string("def %s(", type_name(type)));
    const char *end = strstr(start, "\n\n\n");
    char *reader = allocated(strndup(start, end ? (size_t)(end - start) : strlen(start)));
    text_printf(code, "\n    %s\n", fill_template(reader, fields, BODY_INDENT));
  }
}

static void write_input(Text *code, const Translation *translation, const ExportInput *input) {
  CellReading reading = cell_reading(translation, input);
  text_printf(code, "    %s = %s(row[%s]", input->name, type_name(input->type),
              python_text(translation->model->columns.items[input->column]));
  if (input->type == TYPE_TEXT)
    text_printf(code, ", %s%s%s", list_expression(PYTHON.set, &reading.missing),
                reading.lowers_booleans ? "" : ", lower=False",
                reading.normalises ? "" : ", plain=False");
  else if (input->type == TYPE_NUMBER)
    text_printf(code, ", %s, \"%c\"", reading.unit, reading.mark);
  else if (input->type == TYPE_DATE)
    text_add(code, list_expression((ListSyntax){", [", ", ", "]", NULL}, &reading.date_forms));
  text_add(code, ")\n");
}

static void write_result(Text *code, const Translation *translation) {
  if (translation->outputs.count == 1) {
    text_printf(code, "    return %s\n", translation->outputs.items->expression);
    return;
  }
  text_add(code, "    classes = {}\n");
  VEC_EACH (output, translation->outputs)
    text_printf(code, "    classes[%s] = %s\n", python_text(output->name), output->expression);
  text_add(code, "    return classes\n");
}

char *export_python(Run *run, const Model *model) {
  Translation translation = translate(&PYTHON, model, &run->options);
  Text code = {0};
  text_printf(
      &code,
      "def predict(row):\n"
      "    \"\"\"%s for a row, which maps column names to cells. Exported by Lakatos.\"\"\"\n",
      translation.outputs.count == 1
          ? (model->targets.items->kind == NUMERIC ? "The number" : "The class")
      : model_has_points(model) ? "Each prediction"
                                : "Each target's class");
  write_readers(&code, &translation);
  text_add(&code, "\n");
  VEC_EACH (input, translation.inputs)
    write_input(&code, &translation, input);
  text_add(&code, translation.inputs.count ? "\n" : "");
  VEC_EACH (step, translation.steps)
    text_printf(&code, "    %s = %s\n", step->name, step->expression);
  write_result(&code, &translation);
  return text_take(&code);
}
