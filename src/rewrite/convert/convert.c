/* Builds the decision procedure of a rule set as a graph, and prints that as a model. */
#include "base/numbers.h"
#include "model/model_columns.h"
#include "model/points.h"
#include "model/simplify.h"
#include "model/table_commands.h"
#include "model/tree/table_tree.h"
#include "rewrite/convert/rule_set.h"
#include "runtime/file.h"

/* As --as lists them. */
typedef enum { AS_LIST, AS_MAX, AS_VOTE } Reading;

typedef struct {
  const char *value;
  Wire chosen; /* by the rules so far */
} Conclusion;

/* One target. Where no other outcome is chosen, it takes its fallback. */
typedef struct {
  const char *column;
  VEC(Conclusion) outcomes; /* in the order of the file */
  size_t fallback;
  bool is_label;
  /* The latest rules, which agree: their outcome, and where any of them fires. */
  size_t open;
  Wire pending;
} Decision;

typedef struct {
  RuleSet set;
  Reading reading;
  VEC(Decision) decisions;
  Meanings meanings;
  Graph graph;
} Converter;

#define FAIL(converter, line, ...)                                                                 \
  run_bad_input((converter)->set.run, (converter)->set.path, line, __VA_ARGS__)

static const char *column_of(const Converter *converter, const Condition *condition) {
  return converter->set.model.columns.items[condition->subject];
}

static Decision *decision_on(const Converter *converter, const Condition *condition) {
  VEC_EACH (decision, converter->decisions)
    if (decision->column == column_of(converter, condition))
      return decision;
  return NULL;
}

/* Adds a value that is new. */
static size_t outcome_of(Decision *decision, const char *value) {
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
         FAIL(converter, 0,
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

/* Adds a test that is new. */
static Wire input_for(Converter *converter, const Condition *test) {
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
           FAIL(converter, rule->line, "'%s' is a target: only a list may test it, and only with =",
                column_of(converter, test));
  ColumnType type = model_column_type(&converter->set.model, test->subject);
  if (!isfinite(typed_test(&converter->set.model, test).number))
    return FAIL(converter, rule->line, "'%s' is compared with '%s', which is not a %s",
                column_of(converter, test), test->text,
                type == TYPE_NUMBER ? "number, or a date such as 2024-03-31" : type_name(type));
  input_for(converter, test);
  return true;
}

static bool check_rule(Converter *converter, const ListedRule *rule) {
  if (rule->stops && converter->reading != AS_LIST)
    return FAIL(converter, rule->line, "`stop` has a meaning only with --as list");
  if (rule->body.count && !rule->weight && converter->reading == AS_MAX)
    return FAIL(converter, rule->line, "--as max needs a weight on this rule, as in `0.8: a -> x`");
  VEC_EACH (test, rule->body)
    if (!check_test(converter, rule, test))
      return false;
  return true;
}

static bool prepare(Converter *converter) {
  int as = converter->set.run->options.as;
  converter->reading = as < 0 ? AS_LIST : (Reading)as;
  list_decisions(converter);
  record_temporal_columns(&converter->set);
  VEC_PUSH(converter->meanings, (Meaning){0});
  VEC_EACH (rule, converter->set.rules) {
    if (as < 0 && rule->weight && !converter->set.from_jrip)
      return FAIL(converter, rule->line,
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

static Wire no_other_chosen(Graph *graph, const Decision *decision, size_t outcome) {
  size_t mark = graph->stack.count;
  for (size_t i = 0; i < decision->outcomes.count; i++)
    if (i != outcome)
      graph_push(graph, wire_not(decision->outcomes.items[i].chosen));
  return graph_pop_and(graph, mark);
}

/* The pending rules choose their outcome wherever no earlier rule chose another. */
static void apply_pending(Graph *graph, Decision *decision) {
  Wire *chosen = &decision->outcomes.items[decision->open].chosen;
  Wire free = no_other_chosen(graph, decision, decision->open);
  *chosen = decision->pending == WIRE_TRUE
                ? free
                : graph_or(graph, *chosen, graph_and(graph, decision->pending, free));
  decision->pending = WIRE_FALSE;
}

/* A test of a target asks what the earlier rules have set it to. */
static Wire test_wire(Converter *converter, const Condition *test) {
  Decision *decision = decision_on(converter, test);
  if (!decision)
    return input_for(converter, test);
  apply_pending(&converter->graph, decision);
  VEC_EACH (outcome, decision->outcomes)
    if (!strcmp(outcome->value, test->text))
      return outcome->chosen ^ test->negated;
  return WIRE_FALSE ^ test->negated;
}

static Wire body_wire(Converter *converter, const ListedRule *rule) {
  size_t mark = converter->graph.stack.count;
  VEC_EACH (test, rule->body)
    graph_push(&converter->graph, test_wire(converter, test));
  return graph_pop_and(&converter->graph, mark);
}

static void decide_in_order(Converter *converter) {
  Graph *graph = &converter->graph;
  Wire running = WIRE_TRUE;
  VEC_EACH (rule, converter->set.rules) {
    Wire body = body_wire(converter, rule), fires = graph_and(graph, body, running);
    VEC_EACH (head, rule->heads) {
      Decision *decision = decision_on(converter, head);
      size_t outcome = outcome_of(decision, head->text);
      if (outcome != decision->open)
        apply_pending(graph, decision);
      decision->open = outcome;
      decision->pending = graph_or(graph, decision->pending, fires);
    }
    running = rule->stops ? graph_and(graph, running, wire_not(body)) : running;
  }
  VEC_EACH (decision, converter->decisions)
    apply_pending(graph, decision);
}

static int heaviest_first(const void *a, const void *b) {
  const ListedRule *first = a, *second = b;
  return first->weight != second->weight ? COMPARE(second->weight, first->weight)
                                         : COMPARE(first->line, second->line);
}

typedef VEC(Vote) Votes;

/* Returns the outcome of the first default rule, which casts no vote; SIZE_MAX for none. */
static size_t gather_votes(Converter *converter, Decision *decision, Votes *votes) {
  size_t unopposed = SIZE_MAX;
  VEC_EACH (rule, converter->set.rules)
    VEC_EACH (head, rule->heads) {
      if (decision_on(converter, head) != decision)
        continue;
      size_t outcome = outcome_of(decision, head->text);
      if (rule->body.count || rule->weight)
        VEC_PUSH(votes[outcome],
                 (Vote){body_wire(converter, rule), rule->weight ? rule->weight : WEIGHT_UNIT});
      else if (unopposed == SIZE_MAX)
        unopposed = outcome;
    }
  return unopposed;
}

/* Whether `ours` outweigh `theirs` by the margin. A vote that they miss counts for us. */
static bool outweigh(Graph *graph, const Votes *ours, const Votes *theirs, int64_t margin,
                     Wire *result) {
  Votes both = {0};
  VEC_APPEND(both, ours->items, ours->count);
  VEC_EACH (vote, *theirs) {
    VEC_PUSH(both, (Vote){wire_not(vote->wire), vote->weight});
    margin += vote->weight;
  }
  bool built = graph_threshold(graph, both.items, both.count, margin, result);
  VEC_FREE(both);
  return built;
}

/* An outcome wins if it has a vote and beats each other. A tie goes to the earlier. */
static bool compare_votes(Graph *graph, Decision *decision, const Votes *votes) {
  Conclusion *outcomes = decision->outcomes.items;
  for (size_t i = 0; i < decision->outcomes.count; i++) {
    bool has_earlier = false;
    outcomes[i].chosen = votes[i].count ? WIRE_TRUE : WIRE_FALSE;
    for (size_t j = 0; votes[i].count && j < i; j++) {
      Wire wins;
      if (votes[j].count && !outweigh(graph, &votes[i], &votes[j], 1, &wins))
        return false;
      if (!votes[j].count)
        continue;
      outcomes[i].chosen = graph_and(graph, outcomes[i].chosen, wins);
      outcomes[j].chosen = graph_and(graph, outcomes[j].chosen, wire_not(wins));
      has_earlier = true;
    }
    /* Beating an earlier outcome takes a vote, so only the first must be asked for one. */
    if (!has_earlier && !outweigh(graph, &votes[i], &(Votes){0}, 1, &outcomes[i].chosen))
      return false;
  }
  return true;
}

static bool decide_by_vote(Converter *converter, Decision *decision) {
  Votes *votes = NEW(Votes, decision->outcomes.count);
  size_t unopposed = gather_votes(converter, decision, votes);
  bool built = compare_votes(&converter->graph, decision, votes);
  if (unopposed != SIZE_MAX)
    decision->outcomes.items[unopposed].chosen =
        no_other_chosen(&converter->graph, decision, unopposed);
  return built || FAIL(converter, 0,
                       "the vote on '%s' needs too many hidden features; round the "
                       "weights to fewer digits, or use --as max",
                       decision->column);
}

static bool decide(Converter *converter) {
  if (converter->reading == AS_MAX)
    VEC_SORT(converter->set.rules, heaviest_first);
  if (converter->reading != AS_VOTE) {
    decide_in_order(converter);
    return true;
  }
  VEC_EACH (decision, converter->decisions)
    if (!decide_by_vote(converter, decision))
      return false;
  return true;
}

/* Makes each class an output, and appends its concept. Among labels, a no needs none. */
static void add_outputs(Converter *converter, const Decision *decision, Numbers *classes) {
  Graph *graph = &converter->graph;
  for (size_t i = 0; i < decision->outcomes.count; i++) {
    const Conclusion *outcome = &decision->outcomes.items[i];
    if (i == decision->fallback && decision->is_label && converter->decisions.count > 1)
      continue;
    VEC_PUSH(*classes, model_class(&converter->set.model, decision->column, outcome->value));
    VEC_PUSH(graph->outputs,
             i == decision->fallback ? no_other_chosen(graph, decision, i) : outcome->chosen);
  }
}

static void build_model(Converter *converter) {
  Numbers classes = {0};
  VEC_EACH (decision, converter->decisions)
    add_outputs(converter, decision, &classes);
  Emitter emitter;
  emitter_open(&emitter, &converter->set.model, &converter->graph, &converter->meanings, false);
  for (size_t i = 0; i < classes.count; i++)
    emitter_offer(&emitter, i, classes.items[i]);
  for (size_t i = 0; i < classes.count; i++)
    emitter_define(&emitter, i, classes.items[i], &(Conditions){0});
  emitter_close(&emitter);
  model_simplify(&converter->set.model, NULL);
  model_number_concepts(&converter->set.model);
}

static void publish(Run *run, const char *path, Model *model, Text *about) {
  json_t *fields = json_object();
  bool exhaustive;
  if (run->options.tree && !derive_tree(run, path, model, &exhaustive))
    return;
  if (run->options.tree)
    text_add(about, exhaustive
                        ? "As a tree: the search for a smaller one was exhaustive.\n"
                        : "As a tree: the smallest found; --effort allows a longer search.\n");
  model_describe_size(model, about, fields);
  char *program = model_write(model, about->items, NULL);
  json_object_set_new(fields, "program", json_string(program));
  run_publish(run, (Result){program, fields, true});
}

/* A model is declarative already, so it can only become a tree. */
static void model_to_tree(Run *run, const char *path, const Text *text) {
  Model model = {0};
  Text about = {0};
  if (!model_read_text(run, path, text, &model))
    return;
  text_printf(&about, "Equivalent to a model of size %zu.\n", model_size(&model));
  if (!run->options.tree || run->options.as >= 0)
    run_bad_input(run, path, 0, "this is a model, which takes --tree and no --as");
  else if (model_has_points(&model))
    run_bad_input(run, path, 0, "--tree takes rules, and this model adds up points");
  else
    publish(run, path, &model, &about);
}

void rules_to_model(Run *run, const char *path) {
  static const char *const READINGS[] = {"the first that fires decides",
                                         "the heaviest that fires decides",
                                         "the greatest total weight decides"};
  Converter converter = {0};
  Text text = {0}, about = {0};
  if (!file_read(run, path, &text))
    return;
  if (model_recognise(text_string(&text)))
    model_to_tree(run, path, &text);
  else if (rule_set_read(run, path, &text, &converter.set) && prepare(&converter) &&
           decide(&converter)) {
    build_model(&converter);
    text_printf(&about, "Equivalent to %zu rules, of which %s.\n", converter.set.rules.count,
                READINGS[converter.reading]);
    publish(run, path, &converter.set.model, &about);
  }
}
