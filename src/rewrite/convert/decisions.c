/* What a rule set decides, and on which tests. */
#include "model/model_columns.h"
#include "rewrite/convert/converter.h"

static const char *column_of(const Converter *converter, const Condition *condition) {
  return converter->set.model.columns.items[condition->subject];
}

Decision *decision_on(const Converter *converter, const Condition *condition) {
  VEC_EACH (decision, converter->decisions)
    if (decision->column == column_of(converter, condition))
      return decision;
  return NULL;
}

size_t outcome_of(Decision *decision, const char *value) {
  for (size_t i = 0; i < decision->outcomes.count; i++)
    if (!strcmp(decision->outcomes.items[i].value, value))
      return i;
  VEC_PUSH(decision->outcomes, (Conclusion){value, WIRE_FALSE});
  return decision->outcomes.count - 1;
}

static void list_decisions(Converter *converter) {
  VEC_EACH (rule, converter->set.rules)
    VEC_EACH (head, rule->heads) {
      if (!decision_on(converter, head))
        VEC_PUSH(converter->decisions, (Decision){.column = column_of(converter, head),
                                                  .fallback = SIZE_MAX,
                                                  .pending = WIRE_FALSE});
      Decision *decision = decision_on(converter, head);
      size_t outcome = outcome_of(decision, head->text);
      if (!rule->body.count && decision->fallback == SIZE_MAX)
        decision->fallback = outcome;
    }
}

static bool choose_fallback(Converter *converter, Decision *decision) {
  const char *first = decision->outcomes.items->value,
             *yes = no_for(first) ? first : yes_for(first);
  decision->is_label = yes;
  VEC_EACH (outcome, decision->outcomes)
    decision->is_label &=
        yes && (!strcmp(outcome->value, yes) || !strcmp(outcome->value, no_for(yes)));
  if (decision->is_label) {
    outcome_of(decision, yes);
    decision->fallback = outcome_of(decision, no_for(yes));
  }
  return decision->fallback != SIZE_MAX ||
         CONVERTER_FAIL(converter, 0,
                        "nothing decides '%s' where no rule fires; add a default rule, such as "
                        "`-> %s = %s`",
                        decision->column, decision->column, first);
}

/* The type of a value that is compared, and the value; NaN if it has none, or several. */
static double ordered_value(const char *text, ColumnType *type) {
  Readings readings;
  *type = TYPE_NUMBER;
  if (!isnan(cell_number(text, false)))
    return cell_number(text, false);
  *type = read_time(text, &readings) ? TYPE_TIME : TYPE_DATE;
  if (*type == TYPE_DATE && !read_date(text, &readings))
    return NAN;
  double value = readings.value[lowest_bit(readings.valid)];
  EACH_BIT (order, readings.valid)
    value = readings.value[order] == value ? value : NAN;
  return value;
}

/* A column that a rule compares with a date or a time holds those, so its equalities do too. */
static void record_temporal_columns(RuleSet *set) {
  VEC_EACH (rule, set->rules)
    VEC_EACH (test, rule->body) {
      ColumnType type;
      if (test->kind > IS_EQUAL && !isnan(ordered_value(test->text, &type)) &&
          type_is_temporal(type) && !model_profile(&set->model, test->subject))
        VEC_PUSH(set->model.profiles, (ColumnProfile){set->model.columns.items[test->subject],
                                                      .type = type, .least = NAN, .most = NAN});
    }
}

/* The test as the model has it. Its number is NaN if the value is not of the column's type. */
static Condition typed_test(const Model *model, const Condition *test) {
  ColumnType type, wanted = model_column_type(model, test->subject);
  double value = ordered_value(test->text, &type);
  value = type == wanted ? value : NAN;
  if (test->kind == IS_TEXT && (wanted == TYPE_NUMBER || isnan(value)))
    return (Condition){IS_TEXT, .subject = test->subject, .text = cell_spelling(test->text)};
  return (Condition){MAX(test->kind, IS_EQUAL), .subject = test->subject, .number = value};
}

Wire input_for(Converter *converter, const Condition *test) {
  Condition condition = typed_test(&converter->set.model, test);
  size_t node = 1;
  while (node < converter->meanings.count &&
         !condition_equal(&converter->meanings.items[node].holds, &condition))
    node++;
  if (node == converter->meanings.count)
    VEC_PUSH(converter->meanings, meaning_of(condition));
  return wire_to(node) ^ test->negated;
}

static bool check_test(Converter *converter, const ListedRule *rule, const Condition *test) {
  if (decision_on(converter, test))
    return (converter->reading == AS_LIST && test->kind <= IS_EQUAL) ||
           CONVERTER_FAIL(converter, rule->line,
                          "'%s' is a target: only a list may test it, and only with =",
                          column_of(converter, test));
  ColumnType type = model_column_type(&converter->set.model, test->subject);
  if (!isfinite(typed_test(&converter->set.model, test).number))
    return CONVERTER_FAIL(converter, rule->line, "'%s' is compared with '%s', which is not a %s",
                          column_of(converter, test), test->text,
                          type == TYPE_NUMBER ? "number, or a date such as 2024-03-31"
                                              : type_name(type));
  input_for(converter, test);
  return true;
}

static bool check_rule(Converter *converter, const ListedRule *rule) {
  if (rule->stops && converter->reading != AS_LIST)
    return CONVERTER_FAIL(converter, rule->line, "`stop` has a meaning only with --as list");
  if (rule->body.count && !rule->weight && converter->reading == AS_MAX)
    return CONVERTER_FAIL(converter, rule->line,
                          "--as max needs a weight on this rule, as in `0.8: a -> x`");
  VEC_EACH (test, rule->body)
    if (!check_test(converter, rule, test))
      return false;
  return true;
}

bool converter_prepare(Converter *converter) {
  int as = converter->set.run->options.as;
  converter->reading = as < 0 ? AS_LIST : (Reading)as;
  list_decisions(converter);
  record_temporal_columns(&converter->set);
  VEC_PUSH(converter->meanings, (Meaning){0});
  VEC_EACH (rule, converter->set.rules) {
    if (as < 0 && rule->weight && !converter->set.from_jrip)
      return CONVERTER_FAIL(
          converter, rule->line,
          "this rule has a weight; say how weights decide, with --as vote or --as max");
    if (!check_rule(converter, rule))
      return false;
  }
  VEC_EACH (decision, converter->decisions)
    if (!choose_fallback(converter, decision))
      return false;
  graph_reset(&converter->graph, converter->meanings.count - 1);
  return true;
}
