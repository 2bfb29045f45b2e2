#include "report/plain_text.h"

enum { NAME, SIZE, TYPES, INFERRED, MODES, COLUMNS };
enum { WIDEST_COLUMN = 32, MOST_EXCLUSIVE_SETS = 20 };

static void write_joined(Text *text, const json_t *list, const char *between) {
  JSON_EACH (item, list)
    text_printf(text, "%s%s", item_index ? between : "",
                json_is_string(item) ? json_string_value(item) : "_");
}

static void write_size(Text *text, const json_t *predicate) {
  const char *kind = field_text(predicate, "kind");
  long facts = field_integer(predicate, "facts");
  if (!strcmp(kind, "target"))
    text_printf(text, "%ld pos, %ld neg", field_integer(predicate, "positives"),
                field_integer(predicate, "negatives"));
  else if (facts)
    text_printf(text, "%ld fact%s", facts, facts == 1 ? "" : "s");
  else
    text_add(text, kind);
  if (json_is_number(json_object_get(predicate, "closed_world")))
    text_printf(text, ", %.0f implied", field_real(predicate, "closed_world"));
  if (field_true(predicate, "functional"))
    text_add(text, ", functional");
}

static void fill_row(Text *cells, const json_t *predicate) {
  text_add(&cells[NAME], field_text(predicate, "name"));
  write_size(&cells[SIZE], predicate);
  write_joined(&cells[TYPES], json_object_get(predicate, "types"), ",");
  write_joined(&cells[INFERRED], json_object_get(predicate, "inferred_types"), ",");
  write_joined(&cells[MODES], json_object_get(predicate, "modes"), " or ");
  text_add(&cells[MODES], cells[MODES].count ? "" : "any");
}

static void write_predicates(Text *text, const json_t *predicates) {
  static const char *const HEADINGS[COLUMNS] = {"predicate", "size", "declared types",
                                                "inferred types", "modes"};
  size_t count = COLUMNS * (json_array_size(predicates) + 1), widths[COLUMNS] = {0};
  Text *cells = NEW(Text, count);
  for (size_t column = 0; column < COLUMNS; column++)
    text_add(&cells[column], HEADINGS[column]);
  JSON_EACH (predicate, predicates)
    fill_row(cells + COLUMNS * (predicate_index + 1), predicate);
  for (size_t i = 0; i < count; i++)
    widths[i % COLUMNS] = MAX(widths[i % COLUMNS], MIN(cells[i].count, WIDEST_COLUMN));
  for (size_t i = 0; i < count; i++) {
    bool last = i % COLUMNS == MODES;
    text_printf(text, "%-*s%s", last ? 0 : (int)widths[i % COLUMNS], text_string(&cells[i]),
                last ? "\n" : "  ");
    VEC_FREE(cells[i]);
  }
  free(cells);
}

static void write_properties(Text *text, const json_t *survey) {
  text_add(text, "\nproperties of the facts:\n");
  size_t start = text->count;
  JSON_EACH (predicate, json_object_get(survey, "predicates")) {
    const json_t *properties = json_object_get(predicate, "properties");
    if (!json_array_size(properties))
      continue;
    text_printf(text, "  %s: ", field_text(predicate, "name"));
    write_joined(text, properties, ", ");
    text_add(text, "\n");
  }
  const json_t *sets = json_object_get(survey, "exclusive");
  for (size_t i = 0; i < MIN(json_array_size(sets), MOST_EXCLUSIVE_SETS); i++) {
    text_add(text, "  mutually exclusive: ");
    write_joined(text, json_array_get(sets, i), ", ");
    text_add(text, "\n");
  }
  if (json_array_size(sets) > MOST_EXCLUSIVE_SETS)
    text_printf(text, "  and %zu more such sets, which --json lists\n",
                json_array_size(sets) - MOST_EXCLUSIVE_SETS);
  text_add(text, text->count == start ? "  none\n" : "");
}

static void write_declaration(Text *text, const json_t *declared) {
  const json_t *types = json_object_get(declared, "types"),
               *modes = json_object_get(declared, "modes");
  bool typed = false;
  JSON_EACH (type, types)
    typed |= !json_is_null(type);
  if (!typed && !json_array_size(modes))
    return;
  text_add(text, " (");
  write_joined(text, typed ? types : NULL, ",");
  text_add(text, typed && json_array_size(modes) ? "; " : "");
  write_joined(text, modes, " or ");
  text_add(text, ")");
}

static void write_higher_order(Text *text, const json_t *forms) {
  JSON_EACH (form, forms) {
    text_printf(text, "%s  %s", form_index ? "" : "\nhigher-order literals:\n",
                field_text(form, "goal"));
    write_declaration(text, form);
    JSON_EACH (parameter, json_object_get(form, "parameters")) {
      text_printf(text, "%s %s", parameter_index ? " and" : " passes",
                  field_text(parameter, "name"));
      write_declaration(text, parameter);
    }
    text_add(text, json_is_true(json_object_get(form, "only_given"))
                       ? ", from the background only\n"
                       : "\n");
  }
}

static void write_count(Text *text, const char *label, long before, long after) {
  text_printf(text, "%6s %12ld %12ld %9.1f%%\n", label, before, after,
              before ? 100.0 * (double)(before - after) / (double)before : 0);
}

static void write_counts(Text *text, const json_t *survey) {
  const json_t *counts = json_object_get(survey, "rule_counts");
  if (!counts) {
    text_add(text,
             "\nthe rules are not counted: the background is slow; a --timeout allows longer\n");
    return;
  }
  long max_body = field_integer(survey, "max_body"), before = 0, after = 0;
  text_printf(text, "\nrules without recursion, within max_vars(%ld) and max_body(%ld):\n",
              field_integer(survey, "max_vars"), max_body);
  text_printf(text, "%6s %12s %12s %10s\n", "size", "in the bias", "once pruned", "reduction");
  JSON_EACH (count, counts) {
    char *size = format_string("%ld", field_integer(count, "size"));
    write_count(text, size, field_integer(count, "before"), field_integer(count, "after"));
    before += field_integer(count, "before");
    after += field_integer(count, "after");
    free(size);
  }
  write_count(text, "total", before, after);
  if (json_array_size(counts) < (size_t)max_body)
    text_printf(text, "  larger rules are not counted: the work limit is %ld steps\n",
                field_integer(survey, "work_limit"));
}

void write_survey(Text *text, const json_t *survey) {
  write_predicates(text, json_object_get(survey, "predicates"));
  write_higher_order(text, json_object_get(survey, "higher_order"));
  write_properties(text, survey);
  if (json_object_get(survey, "max_invented"))
    text_printf(text, "\ninvention, within max_invented(%ld) and max_invented_arity(%ld)\n",
                field_integer(survey, "max_invented"), field_integer(survey, "max_invented_arity"));
  write_counts(text, survey);
  JSON_EACH (rule, json_object_get(survey, "rules"))
    text_printf(text, "%s%s\n", rule_index ? "" : "\n", json_string_value(rule));
  const json_t *problems = json_object_get(survey, "problems");
  text_add(text, json_array_size(problems) ? "\nthe task loads, but:\n" : "\nthe task is valid\n");
  JSON_EACH (problem, problems)
    text_printf(text, "  - %s\n", field_text(problem, "message"));
}
