/* lakatos test: any program's score on examples, or any model's on a table. */
#include "api/commands.h"

#include "explain/report_data.h"
#include "runtime/file.h"
#include "verify/scores.h"

/* Only a rule for the examples' predicates has counts. */
static void write_rules(Text *text, const json_t *data) {
  text_printf(text, "\n%9s %9s  rule\n", "positives", "negatives");
  JSON_EACH (rule, json_object_get(data, "rules")) {
    if (json_object_get(rule, "tp"))
      text_printf(text, "%9ld %9ld", field_integer(rule, "tp"), field_integer(rule, "fp"));
    else
      text_printf(text, "%9s %9s", "-", "-");
    text_printf(text, "  %s\n", field_text(rule, "text"));
  }
  text_printf(text, "size %ld\n", field_integer(data, "size"));
}

static void write_bias_verdict(Text *text, const json_t *data) {
  if (json_is_boolean(json_object_get(data, "in_bias")))
    text_add(text, field_true(data, "in_bias") ? "inside the bias\n" : "outside the bias:\n");
  JSON_EACH (violation, json_object_get(data, "violations")) {
    if (field_integer(violation, "line"))
      text_printf(text, "  the rule at line %ld: ", field_integer(violation, "line"));
    else
      text_add(text, "  the program: ");
    text_printf(text, "%s\n", field_text(violation, "reason"));
  }
}

static void note_held_out(Run *run, const char *path) {
  char *held_out = path_join(path, "test");
  if (folder_exists(held_out))
    run_note(run, "these are the training examples; the held-out ones are in %s", held_out);
}

static void publish_scores(Run *run, const char *path, const json_t *data) {
  json_t *fields = score_figures(json_object_get(data, "scores"));
  Text text = {0};
  write_scores(&text, "", fields);
  field_copy(fields, data, "size");
  if (!json_object_get(fields, "rows")) {
    note_held_out(run, path);
    write_rules(&text, data);
    field_copy(fields, data, "unfinished");
    field_copy(fields, data, "rules");
    write_bias_verdict(&text, data);
    field_copy(fields, data, "in_bias");
    field_copy(fields, data, "violations");
  }
  run_publish(run, (Result){text_take(&text), fields, true});
}

void command_test(Run *run, const char *const *arguments) {
  Source program;
  json_t *data = source_read(run, duplicate_string(arguments[1]), &program)
                     ? report_data_gather(run, arguments[0], &program, WITH_SCORES)
                     : NULL;
  if (data)
    publish_scores(run, arguments[0], data);
}
