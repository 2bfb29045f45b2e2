/* The commands that only tables and rule sets have. */
#include "api/commands.h"

#include "model/table_commands.h"
#include "rewrite/compress/compress.h"
#include "rewrite/export/export.h"

void command_predict(Run *run, const char *const *arguments) {
  table_predict(run, arguments[0], arguments[1]);
}

void command_facts(Run *run, const char *const *arguments) {
  table_facts(run, arguments[0], arguments[1]);
}

void command_structure(Run *run, const char *const *arguments) {
  rules_to_model(run, arguments[0]);
}

void command_compress(Run *run, const char *const *arguments) { compress_file(run, arguments[0]); }

void command_export(Run *run, const char *const *arguments) { export_model(run, arguments[0]); }
