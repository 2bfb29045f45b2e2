#include "model/sentences.h"

#include "model/linked/schema.h"
#include "model/model_columns.h"
#include "model/points.h"

/* Beyond this, a deciding rule names a concept and does not spell it out. */
enum { MOST_CONCEPTS_SPELT_OUT = 64 };
enum { MOST_POINTS_SPELT_OUT = 5 };

static void write_in_quotes(Text *text, const char *value) {
  json_t *string = allocated(json_string(value));
  char *escaped = allocated(json_dumps(string, JSON_ENCODE_ANY));
  text_add(text, escaped);
  free(escaped);
  json_decref(string);
}

static bool is_one_line(const char *text) {
  while ((unsigned char)*text >= ' ' && *text != '\x7F')
    text++;
  return !*text;
}

void write_plain_name(Text *text, const char *name) {
  static const char *const CONNECTIVES[] = {" is ", " and ", " or "};
  bool plain = (is_letter(*name) || (unsigned char)*name >= 0x80) && is_one_line(name) &&
               !strpbrk(name, "\",=<>");
  for (size_t i = 0; i < COUNT_OF(CONNECTIVES); i++)
    plain &= !strcasestr(name, CONNECTIVES[i]);
  (plain ? text_add : write_in_quotes)(text, name);
}

void write_column_name(Text *text, const Model *model, uint32_t column) {
  const char *name = model->columns.items[column];
  (model_aggregate(model, column) && is_one_line(name) ? text_add : write_plain_name)(text, name);
}

static void write_class(Text *text, const char *column, const char *verb, const char *value) {
  write_plain_name(text, column);
  text_add(text, verb);
  write_in_quotes(text, value);
}

void write_class_phrase(Text *text, const char *column, const char *value) {
  write_class(text, column, " is ", value);
}

static void write_concept_phrase(Text *text, const Model *model, uint32_t index, bool negated) {
  const Concept *own = &model->concepts.items[index];
  if (own->target != NO_TARGET) {
    write_class(text, model->targets.items[own->target].column, negated ? " is not " : " is ",
                own->value);
    return;
  }
  write_plain_name(text, own->name);
  text_add(text, negated ? " does not hold" : " holds");
}

/* With the column's unit: $30, 30% or 30 kg. */
static void write_amount(Text *text, const Model *model, uint32_t column, double value) {
  const ColumnProfile *profile = model_profile(model, column);
  const char *unit = profile && profile->unit ? profile->unit : "";
  bool leads = strchr(unit, '$') || !strcmp(unit, "£") || !strcmp(unit, "€") || !strcmp(unit, "₹");
  text_printf(text, "%s%s", leads && value < 0 ? "-" : "", leads ? unit : "");
  cell_write(text, model_column_type(model, column), leads ? fabs(value) : value);
  if (*unit && !leads)
    text_printf(text, "%s%s", *unit == '%' ? "" : " ", unit);
}

static void write_values(Text *text, const Model *model, const Condition *condition) {
  size_t count = MAX(condition->count, 1);
  text_add(text, !condition->negated ? ""
                 : count == 1        ? "not "
                 : count == 2        ? "neither "
                                     : "none of ");
  const char *last = !condition->negated ? " or " : count == 2 ? " nor " : " and ";
  for (size_t i = 0; i < count; i++) {
    text_add(text, !i ? "" : i + 1 < count ? ", " : last);
    if (tests_text(condition))
      write_in_quotes(text, condition->count ? condition->texts[i] : condition->text);
    else
      write_amount(text, model, condition->subject,
                   condition->count ? condition->numbers[i] : condition->number);
  }
}

/* With `opposite`, the bound that the other numbers meet. */
static void write_bound(Text *text, const Model *model, Condition bound, bool opposite) {
  static const char *const WORDS[][4] = {
      [TYPE_NUMBER] = {"below", "at most", "above", "at least"},
      [TYPE_DATE] = {"before", "on or before", "after", "on or after"},
      [TYPE_TIME] = {"before", "at or before", "after", "at or after"}};
  assert(bound.kind >= IS_BELOW && bound.kind <= IS_AT_LEAST);
  size_t index = opposite ? IS_AT_LEAST - bound.kind : bound.kind - IS_BELOW;
  ColumnType type = model_column_type(model, bound.subject);
  const ColumnProfile *profile = model_profile(model, bound.subject);
  /* "On or before" a day would take in all its hours, and the test stops at its first moment. */
  bool has_hours = type == TYPE_DATE && profile &&
                   (has_time_of_day(bound.number) || has_time_of_day(profile->least) ||
                    has_time_of_day(profile->most));
  text_printf(text, "%s ", WORDS[has_hours ? TYPE_TIME : type][index]);
  write_amount(text, model, bound.subject, bound.number);
  text_add(text, has_hours && !has_time_of_day(bound.number) ? " 00:00:00" : "");
}

/* What a cell is that fails every comparison. */
static void write_no_value(Text *text, const Model *model, uint32_t column, bool negated) {
  const ColumnProfile *profile = model_profile(model, column);
  if (profile && !profile->values.count)
    text_add(text, negated ? "given" : "missing");
  else
    text_printf(text, "%sa %s", negated ? "" : "not ", type_name(model_column_type(model, column)));
}

static bool is_never_missing(const Aggregate *aggregate) {
  return aggregate && !aggregate->comparison &&
         (aggregate->function == AGGREGATE_COUNT || aggregate->function == AGGREGATE_SUM);
}

static void write_range(Text *text, const Model *model, const Condition *condition) {
  bool between = condition->kind == IS_BETWEEN, negated = condition->negated;
  write_bound(text, model, between ? lower_bound_of(condition) : *condition, negated);
  bool or_missing = negated && !is_never_missing(model_aggregate(model, condition->subject));
  if (between) {
    text_add(text, or_missing ? ", " : negated ? " or " : " and ");
    write_bound(text, model, upper_bound_of(condition), negated);
  }
  if (or_missing) {
    text_add(text, " or ");
    write_no_value(text, model, condition->subject, false);
  }
}

static void write_choice_phrase(Text *text, const Model *model, const Concept *choice,
                                bool negated) {
  text_add(text, negated ? "NOT (" : "(");
  VEC_EACH (rule, choice->rules) {
    text_add(text, rule == choice->rules.items ? "" : " OR ");
    write_condition_phrase(text, model, rule->body.items);
  }
  text_add(text, ")");
}

/* Whether the condition is on a count, and tells only 0 from the rest. */
static bool tests_existence(const Model *model, const Condition *condition) {
  const Aggregate *aggregate = model_aggregate(model, condition->subject);
  return aggregate && aggregate->function == AGGREGATE_COUNT && !aggregate->comparison &&
         condition->kind >= IS_EQUAL && condition->kind <= IS_AT_LEAST &&
         cell_passes(condition, NULL, 0) != cell_passes(condition, NULL, 1) &&
         cell_passes(condition, NULL, 1) == cell_passes(condition, NULL, 2);
}

void write_condition_phrase(Text *text, const Model *model, const Condition *condition) {
  if (choice_in(model, condition)) {
    write_choice_phrase(text, model, choice_in(model, condition), condition->negated);
    return;
  }
  if (condition->kind == IS_CONCEPT) {
    write_concept_phrase(text, model, condition->subject, condition->negated);
    return;
  }
  if (tests_existence(model, condition)) {
    write_existence_phrase(text, model, model_aggregate(model, condition->subject),
                           cell_passes(condition, NULL, 1));
    return;
  }
  write_column_name(text, model, condition->subject);
  text_add(text, " is ");
  if (condition->kind == IS_PRESENT)
    text_add(text, condition->negated ? "missing" : "given");
  else if (condition->kind == IS_NUMBER)
    write_no_value(text, model, condition->subject, !condition->negated);
  else if (condition->kind >= IS_BELOW && condition->kind <= IS_BETWEEN)
    write_range(text, model, condition);
  else
    write_values(text, model, condition);
}

static void write_output_phrase(Text *text, const Model *model, const ModelTarget *target,
                                uint32_t output) {
  if (target->kind == NUMERIC)
    write_plain_name(text, target->column);
  else
    write_class_phrase(text, target->column, target_value(model, target, (int)output));
}

void write_awards_phrase(Text *text, const Model *model, const Awards *awards) {
  VEC_EACH (award, *awards) {
    text_add(text, award == awards->items ? "" : ", ");
    write_points(text, award->points);
    text_add(text, " for ");
    write_output_phrase(text, model, &model->targets.items[award->target], award->output);
  }
}

bool is_default_rule(const Model *model, uint32_t predicate, const ModelRule *rule) {
  int target = model->concepts.items[predicate].target;
  if (target == NO_TARGET || !rule->body.count ||
      rule->body.count + 1 != model->targets.items[target].classes.count)
    return false;
  VEC_EACH (class, model->targets.items[target].classes) {
    bool excluded = *class == predicate;
    VEC_EACH (condition, rule->body)
      excluded |=
          condition->kind == IS_CONCEPT && condition->negated && condition->subject == *class;
    if (!excluded)
      return false;
  }
  return true;
}

void write_rule_sentence(Text *text, const Model *model, uint32_t predicate, const ModelRule *rule,
                         const char *space) {
  if (!rule->body.count || is_default_rule(model, predicate, rule))
    text_add(text, rule->body.count ? "OTHERWISE " : "ALWAYS ");
  else {
    VEC_EACH (condition, rule->body) {
      text_add(text, condition == rule->body.items ? "IF " : "AND ");
      write_condition_phrase(text, model, condition);
      text_add(text, space);
    }
    text_add(text, "THEN ");
  }
  if (model->concepts.items[predicate].awards.count)
    write_awards_phrase(text, model, &model->concepts.items[predicate].awards);
  else
    write_concept_phrase(text, model, predicate, false);
}

/* Laplace's estimate, so that a rule of two rows does not beat one of a thousand. Without counts
 * all rules tie, and the first wins. */
static double precision_of(const ModelRule *rule) {
  return rule->right < 0 ? 0 : (rule->right + 1) / (rule->support + 2);
}

static const ModelRule *best_firing_rule(const Coverage *coverage, const Concept *owner,
                                         size_t row) {
  const ModelRule *best = NULL;
  VEC_EACH (rule, owner->rules)
    if ((!best || precision_of(rule) > precision_of(best)) && rule_holds(coverage, rule, row))
      best = rule;
  assert(best);
  return best;
}

typedef struct {
  Text *text;
  const Coverage *coverage;
  const Model *model;
  size_t row, conditions, concepts; /* how many have been written, and spelt out */
} RuleSpeller;

/* A concept of one rule that fails only at its last test, as a node of a tree does, is told by that
 * test. */
static Condition plainest_form(const RuleSpeller *speller, Condition condition) {
  const Concept *used = condition.kind == IS_CONCEPT && condition.negated
                            ? &speller->model->concepts.items[condition.subject]
                            : NULL;
  if (!used || !is_invented(used) || used->rules.count != 1 || !used->rules.items->body.count)
    return condition;
  ModelRule others = *used->rules.items;
  Condition last = others.body.items[--others.body.count];
  last.negated ^= true;
  bool is_node =
      last.kind != IS_CONCEPT &&
      (!others.body.count || (others.body.count == 1 && others.body.items->kind == IS_CONCEPT));
  return is_node && rule_holds(speller->coverage, &others, speller->row) ? last : condition;
}

static void spell_out(RuleSpeller *speller, const ModelRule *rule) {
  VEC_EACH (condition, rule->body) {
    const Concept *used = condition->kind == IS_CONCEPT && !condition->negated
                              ? &speller->model->concepts.items[condition->subject]
                              : NULL;
    if (used && used->target == NO_TARGET && speller->concepts++ < MOST_CONCEPTS_SPELT_OUT)
      spell_out(speller, best_firing_rule(speller->coverage, used, speller->row));
    else {
      text_add(speller->text, speller->conditions++ ? " AND " : "");
      Condition plainest = plainest_form(speller, *condition);
      write_condition_phrase(speller->text, speller->model, &plainest);
    }
  }
}

size_t rule_number(const Model *model, uint32_t predicate, const ModelRule *rule) {
  size_t number = 1 + (size_t)(rule - model->concepts.items[predicate].rules.items);
  for (const uint32_t *index = model->printed.items; *index != predicate; index++)
    number += model->concepts.items[*index].rules.count;
  return number;
}

static void write_deciding_points(Text *text, const Coverage *coverage, const Model *model,
                                  const ModelTarget *target, size_t row) {
  uint32_t output =
      target_outputs(target) > 1 ? (uint32_t)coverage_class(coverage, model, target, row) : 0;
  RowPoints parts = row_points(coverage, model, target, output, row);
  text_add(text, "total ");
  write_points(text, coverage_totals(coverage, target, row)[output]);
  text_add(text, " for ");
  write_output_phrase(text, model, target, output);
  text_add(text, ": ");
  write_points(text, points_for(&model->base, (uint32_t)(target - model->targets.items), output));
  text_add(text, " to start");
  double rest = 0;
  for (size_t i = 0; i < parts.count; i++) {
    rest += i < MOST_POINTS_SPELT_OUT ? 0 : parts.items[i].points;
    if (i >= MOST_POINTS_SPELT_OUT)
      continue;
    text_add(text, "; ");
    write_points(text, parts.items[i].points);
    text_add(text, " as ");
    spell_out(&(RuleSpeller){text, coverage, model, .row = row},
              model->concepts.items[parts.items[i].rule].rules.items);
  }
  if (parts.count > MOST_POINTS_SPELT_OUT) {
    text_add(text, "; ");
    write_points(text, rest);
    text_printf(text, " from %zu more", parts.count - MOST_POINTS_SPELT_OUT);
  }
  VEC_FREE(parts);
}

void write_deciding_rule(Text *text, const Coverage *coverage, const Model *model,
                         const ModelTarget *target, size_t row) {
  if (target->kind != BY_RULES) {
    write_deciding_points(text, coverage, model, target, row);
    return;
  }
  int class = coverage_class(coverage, model, target, row);
  if (class < 0 || (size_t) class == target->classes.count) {
    text_add(text,
             class == SEVERAL_CLASSES ? "rules for several classes apply" : "no rule applies");
    return;
  }
  uint32_t predicate = target->classes.items[class];
  const ModelRule *rule = best_firing_rule(coverage, &model->concepts.items[predicate], row);
  text_printf(text, "rule %zu: ", rule_number(model, predicate, rule));
  RuleSpeller speller = {text, coverage, model, .row = row};
  if (is_default_rule(model, predicate, rule))
    text_add(text, "no rule for another class applies");
  else {
    spell_out(&speller, rule);
    text_add(text, speller.conditions ? "" : "always");
  }
}
