/* The commands that only tables and rule sets have. */
#include "api/handle.h"

#include "structure/tables.h"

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
