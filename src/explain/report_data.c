#include "explain/report_data.h"

json_t *dossier_new(const char *counted, const char *first_count, const char *second_count) {
  return allocated(json_pack("{s{} s{} ss s[ss] s[] s[]}", "figures", "predicates", "counted",
                             counted, "counts", first_count, second_count, "matrices", "mistakes"));
}

json_t *dossier_predicate(json_t *dossier, const char *key, const char *name) {
  json_t *predicates = json_object_get(dossier, "predicates");
  if (!json_object_get(predicates, key))
    json_object_set_new(
        predicates, key,
        json_pack("{ss ss s{} s[]}", "name", name, "kind", "input", "uses", "rules"));
  return json_object_get(predicates, key);
}

void dossier_use(json_t *predicate, const char *key, bool negated) {
  json_t *uses = json_object_get(predicate, "uses");
  long signs = field_integer(uses, key) | (negated ? USED_NEGATED : USED_PLAIN);
  json_object_set_new(uses, key, json_integer(signs));
}

static json_t *count_json(long count) { return count < 0 ? json_null() : json_integer(count); }

void dossier_rule(json_t *predicate, const char *text, long first, long second) {
  field_append(
      predicate, "rules",
      json_pack("{ss s[oo]}", "text", text, "counts", count_json(first), count_json(second)));
}

void dossier_figure(json_t *dossier, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_object_set_new(json_object_get(dossier, "figures"), label, json_vsprintf(format, arguments));
  va_end(arguments);
}
