/* A calibration as the ground facts at the end of a model's file. They name a rule by its place in
 * the file, and hold a fingerprint of all the rules, so that an edit cannot give a rule the figures
 * of another. docs/models.md defines them. */
#include "model/calibration.h"

#include "base/hash.h"
#include "logic/write.h"

typedef VEC(ModelRule *) NumberedRules;

static NumberedRules number_rules(const Model *model) {
  NumberedRules rules = {0};
  VEC_EACH (index, model->printed)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_PUSH(rules, rule);
  return rules;
}

static void describe_condition(Text *text, const Model *model, const Condition *condition,
                               const uint32_t *places) {
  const Concept *choice = choice_in(model, condition);
  for (size_t i = 0; choice && i < choice->rules.count; i++) {
    text_add(text, condition->negated ? "&" : "|");
    describe_condition(text, model, choice->rules.items[i].body.items, places);
  }
  if (choice)
    return;
  if (condition->kind == IS_CONCEPT)
    text_printf(text, "%s%u", condition->negated ? "-" : "+", places[condition->subject]);
  else
    model_write_condition(text, model, condition, 0);
}

/* Part of the model format. It ignores the names of concepts, which users are free to change. */
static char *fingerprint(const Model *model) {
  Text text = {0};
  uint32_t *places = NEW(uint32_t, model->concepts.count), place = 0;
  VEC_EACH (index, model->printed) {
    const Concept *owner = &model->concepts.items[*index];
    places[*index] = place++;
    text_printf(&text, "\n%s", owner->target == NO_TARGET ? "" : owner->name);
    VEC_EACH (rule, owner->rules) {
      text_add(&text, ";");
      VEC_EACH (condition, rule->body)
        describe_condition(&text, model, condition, places);
    }
  }
  char *digits = format_string("x%08x", (unsigned)(hash_bytes(text.items, text.count) >> 32));
  VEC_FREE(text);
  free(places);
  return digits;
}

static void write_figure(Text *text, const char *before, double number) {
  text_add(text, before);
  cell_write(text, TYPE_NUMBER, number);
}

static void write_rule_odds(Text *text, const char *class, size_t number, const RuleOdds *listed) {
  text_add(text, "log_odds(");
  write_atom(text, class);
  text_printf(text, ", %zu", number);
  write_figure(text, ", ", listed->amounts[0]);
  text_add(text, ", [");
  for (size_t i = 1; i <= listed->rule->body.count; i++)
    write_figure(text, i > 1 ? ", " : "", listed->amounts[i]);
  text_add(text, "]).\n");
}

static void write_odds(Text *text, const Model *model, const NumberedRules *rules) {
  Text by_rule = {0};
  VEC_EACH (target, model->targets)
    VEC_EACH (class, target->classes) {
      const ClassOdds *odds = &model->calibration->classes[*class];
      const char *name = model->concepts.items[*class].name;
      text_add(text, "log_odds(");
      write_atom(text, name);
      write_figure(text, ", ", odds->base);
      write_figure(text, ", ", odds->when_predicted);
      text_add(text, ").\n");
      for (size_t i = 0; i < rules->count; i++)
        VEC_EACH (listed, odds->rules)
          if (listed->rule == rules->items[i])
            write_rule_odds(&by_rule, name, i + 1, listed);
    }
  text_add(text, text_string(&by_rule));
  VEC_FREE(by_rule);
}

void calibration_write(Text *text, const Model *model) {
  if (!model_is_calibrated(model))
    return;
  NumberedRules rules = number_rules(model);
  char *digits = fingerprint(model);
  text_printf(text, "\n%%%% Probabilities\ncalibration(%s, %s).\n", digits,
              model->calibration->likeliest ? "likeliest" : "free");
  for (size_t i = 0; i < rules.count; i++) {
    text_printf(text, "rule_support(%zu", i + 1);
    write_figure(text, ", ", rules.items[i]->support);
    if (rules.items[i]->right >= 0)
      write_figure(text, ", ", rules.items[i]->right);
    text_add(text, rules.items[i]->right >= 0 ? ").\n" : ", none).\n");
  }
  write_odds(text, model, &rules);
  free(digits);
  VEC_FREE(rules);
}

bool is_calibration_fact(const Terms *terms, Term clause) {
  return term_is(terms, clause, "calibration", 2) || term_is(terms, clause, "rule_support", 3) ||
         term_is(terms, clause, "log_odds", 3) || term_is(terms, clause, "log_odds", 4);
}

static bool read_figure(const Terms *terms, Term term, double *figure) {
  return term_to_number(terms, term, figure) && fabs(*figure) < 1e100;
}

static ModelRule *rule_numbered(const Terms *terms, Term number, const NumberedRules *rules) {
  uint64_t index = (uint64_t)term_node(terms, number)->integer - 1;
  return term_kind(terms, number) == TERM_INTEGER && index < rules->count ? rules->items[index]
                                                                          : NULL;
}

static ClassOdds *odds_named(const Terms *terms, Term name, const Model *model) {
  VEC_EACH (target, model->targets)
    VEC_EACH (class, target->classes)
      if (!strcmp(model->concepts.items[*class].name, term_string(terms, name)))
        return &model->calibration->classes[*class];
  return NULL;
}

static bool read_amounts(const Terms *terms, Term first, Term list, RuleOdds *listed) {
  bool read = read_figure(terms, first, listed->amounts);
  for (size_t i = 1; read && i <= listed->rule->body.count; i++) {
    read = term_name(terms, list) == terms->cons && term_arity(terms, list) == 2 &&
           read_figure(terms, term_args(terms, list)[0], &listed->amounts[i]);
    list = read ? term_args(terms, list)[1] : list;
  }
  return read && list == terms->nil;
}

static bool read_fact(const Terms *terms, Term fact, const NumberedRules *rules, Model *model) {
  const Term *args = term_args(terms, fact);
  if (term_is(terms, fact, "rule_support", 3)) {
    ModelRule *rule = rule_numbered(terms, args[0], rules);
    return rule && read_figure(terms, args[1], &rule->support) &&
           (term_is(terms, args[2], "none", 0) || read_figure(terms, args[2], &rule->right));
  }
  ClassOdds *odds = odds_named(terms, args[0], model);
  if (odds && term_arity(terms, fact) == 3)
    return read_figure(terms, args[1], &odds->base) &&
           read_figure(terms, args[2], &odds->when_predicted);
  for (size_t i = 0; odds && i < odds->rules.count; i++)
    if (odds->rules.items[i].rule == rule_numbered(terms, args[1], rules))
      return read_amounts(terms, args[2], args[3], &odds->rules.items[i]);
  return false;
}

bool calibration_read(Run *run, const char *path, const Terms *terms, const Clauses *facts,
                      Model *model) {
  char *digits = fingerprint(model);
  VEC_EACH (fact, *facts)
    if (term_is(terms, fact->term, "calibration", 2) &&
        term_is(terms, term_args(terms, fact->term)[0], digits, 0))
      calibration_new(model, term_is(terms, term_args(terms, fact->term)[1], "likeliest", 0));
  free(digits);
  NumberedRules rules = number_rules(model);
  bool read = true;
  VEC_EACH (fact, *facts)
    if (read && model_is_calibrated(model) && !term_is(terms, fact->term, "calibration", 2))
      read = read_fact(terms, fact->term, &rules, model) ||
             run_bad_input(run, path, fact->line,
                           "this %s fact does not fit the rules; delete the calibration fact, or "
                           "undo the edit",
                           term_string(terms, term_name(terms, fact->term)));
  VEC_FREE(rules);
  calibration_trim(model);
  return read;
}
