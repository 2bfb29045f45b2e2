#include "explain/report_data.h"

#include "model/table_commands.h"

json_t *report_data_gather(Run *run, const char *path, const Source *program, ReportDetail detail) {
  json_t *data = allocated(json_pack("{s[] s{} si}", "rules", "predicates", "size", 0));
  (is_table_path(run, path) ? gather_from_table : gather_from_task)(run, path, program, detail,
                                                                    data);
  return run_stopped(run) ? NULL : data;
}

json_t *report_predicate(json_t *data, const char *key, const char *name, json_t *user,
                         bool negated) {
  json_t *predicate = field_object(json_object_get(data, "predicates"), key);
  json_object_update_missing_new(predicate, json_pack("{ss ss}", "name", name, "kind", "input"));
  if (user) {
    json_t *uses = field_object(user, "uses");
    long signs = field_integer(uses, key) | (negated ? USED_NEGATED : USED_PLAIN);
    json_object_set_new(uses, key, json_integer(signs));
  }
  return predicate;
}

json_t *report_rule(json_t *data, json_t *predicate, Text *text, size_t size, size_t line) {
  json_t *rule = allocated(json_pack("{so sI sI}", "text", json_taking(text), "size",
                                     (json_int_t)size, "line", (json_int_t)line));
  field_append(data, "rules", rule);
  field_append(predicate, "rules", json_incref(rule));
  field_add(data, "size", (long)size);
  return rule;
}
