/* A report is a command of its own, run after the one that it describes, so a search that was
 * stopped has one too. */
#include "api/commands.h"

#include "explain/report_data.h"
#include "report/html.h"
#include "runtime/file.h"

enum { PATH, RESULT, PROGRAM };

static void save(Run *run, const char *path, Text *text) {
  file_write(run, path, text->items, text->count);
  VEC_FREE(*text);
}

static void write_files(Run *run, const char *path, const json_t *data, const json_t *result) {
  Text text = {0};
  if (run->options.dot) {
    write_dot(&text, data);
    save(run, run->options.dot, &text);
  }
  if (run->options.report) {
    write_page(&text, path, data, result);
    save(run, run->options.report, &text);
  }
  run_publish(run, (Result){duplicate_string(""), allocated(json_object()), true});
}

void command_report(Run *run, const char *const *arguments) {
  json_t *result = json_loads(arguments[RESULT], 0, NULL), *data = NULL;
  const char *path = arguments[PATH], *name = arguments[PROGRAM];
  Source program = {duplicate_string(name ? name : "program"), {0}};
  text_add(&program.text, name ? "" : field_text(result, "program"));
  if (!name || file_read(run, name, &program.text))
    data =
        report_data_gather(run, path, &program, run->options.report ? WITH_MISTAKES : WITH_RULES);
  if (data)
    write_files(run, path, data, result);
  json_decref(data);
  json_decref(result);
  source_free(&program);
}
