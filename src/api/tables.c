/* The commands that only tables and rule sets have. */
#include "api/handle.h"

#include "model/table_commands.h"
#include "rewrite/compress/compress.h"

static void predict(Run *run, const char *const *arguments) {
  table_predict(run, arguments[0], arguments[1]);
}

lakatos_result_t *lakatos_predict(lakatos_t *handle, const char *model, const char *table) {
  return handle_run(handle, predict, (const char *[]){model, table, NULL}, 0);
}

static void facts(Run *run, const char *const *arguments) {
  table_facts(run, arguments[0], arguments[1]);
}

lakatos_result_t *lakatos_facts(lakatos_t *handle, const char *model, const char *table) {
  return handle_run(handle, facts, (const char *[]){model, table, NULL}, 0);
}

static void structure(Run *run, const char *const *arguments) { rules_to_model(run, arguments[0]); }

lakatos_result_t *lakatos_structure(lakatos_t *handle, const char *rules) {
  return handle_run(handle, structure, (const char *[]){rules, NULL}, 0);
}

static void compress(Run *run, const char *const *arguments) { compress_file(run, arguments[0]); }

lakatos_result_t *lakatos_compress(lakatos_t *handle, const char *program) {
  return handle_run(handle, compress, (const char *[]){program, NULL}, 0);
}
