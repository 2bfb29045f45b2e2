/* A report is a command of its own, run after the one that it describes, so a search that was
 * stopped has one too. */
#include "api/commands.h"

#include "explain/report_data.h"
#include "report/html.h"
#include "runtime/file.h"

enum { PATH, RESULT, PROGRAM };

void command_report(Run *run, const char *const *arguments) {
  const Options *options = &run->options;
  const char *path = arguments[PATH], *name = arguments[PROGRAM];
  json_t *result = json_loads(arguments[RESULT], 0, NULL);
  Source program = {duplicate_string(name ? name : "program"), {0}};
  text_add(&program.text, name ? "" : field_text(result, "program"));
  if (name && !file_read(run, name, &program.text))
    return;
  json_t *data =
      report_data_gather(run, path, &program, options->report ? WITH_MISTAKES : WITH_RULES);
  Text dot = {0}, page = {0};
  if (data && options->dot) {
    write_dot(&dot, data);
    file_write(run, options->dot, dot.items, dot.count);
  }
  if (data && options->report) {
    write_page(&page, path, data, result);
    file_write(run, options->report, page.items, page.count);
  }
  if (data)
    run_publish(run, (Result){duplicate_string(""), allocated(json_object()), true});
}
