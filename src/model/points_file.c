/* A score in a model's file. docs/scores.md defines the clauses. */
#include "model/points.h"

#include "base/numbers.h"
#include "logic/write.h"
#include "model/score/probability_table.h"

enum { LINE_WIDTH = 100 };
/* Doubles add whole numbers below this exactly, as Prolog does. */
static const double MOST_POINTS = 1e9;

/* Part of the model format. A file has those that its targets need, as they stand here. */
enum { TOTAL, OF_TWO_CLASSES, OF_MORE_CLASSES, OF_NUMBER, FIXED_CLAUSES };
static const char *const FIXED[FIXED_CLAUSES] = {
    "total(R, Column, Class, Total) :-\n"
    "    aggregate(sum(P), L^(points(R, L), member(Column = Class: P, L)), Total).\n",
    "predicted(R, Column, Class) :-\n"
    "    score(Column, [First, Second]), total(R, Column, First, Total),\n"
    "    ( Total > 0 -> Class = First ; Class = Second ).\n",
    "predicted(R, Column, Class) :-\n"
    "    score(Column, [_, _, _|_]), findall(T-C, total(R, Column, C, T), Totals),\n"
    "    max_member(_-Class, Totals).\n",
    "predicted(R, Column, Value) :-\n"
    "    score(Column, number), aggregate_all(sum(P), (points(R, L), member(Column: P, L)), "
    "Value).\n"};
/* A comparison counts nothing, as in any rule of a model. */
static const size_t FIXED_SIZES[FIXED_CLAUSES] = {2, 5, 4, 4};

static bool needs_clause(const Model *model, int clause) {
  VEC_EACH (target, model->targets)
    if (target->kind == NUMERIC
            ? clause == OF_NUMBER
            : target->kind == BY_POINTS &&
                  (clause == TOTAL || clause == OF_TWO_CLASSES + (target->classes.count > 2)))
      return true;
  return false;
}

size_t points_fixed_size(const Model *model) {
  size_t size = model_has_points(model); /* the base */
  for (int clause = 0; clause < FIXED_CLAUSES; clause++)
    size += needs_clause(model, clause) ? FIXED_SIZES[clause] : 0;
  return size;
}

/* An atom that is an operator, or made of symbols, must not run into the operators around it. */
static void write_beside_operator(Text *text, const char *name) {
  bool bracket = atom_may_be_operator(name);
  text_add(text, bracket ? "(" : "");
  write_atom(text, name);
  text_add(text, bracket ? ")" : "");
}

/* Starts a new line for the item at `start` if it made this one too long. */
static void wrap_item(Text *text, size_t start) {
  const char *line = memrchr(text->items, '\n', start);
  if (text->count - (line ? (size_t)(line - text->items) : 0) <= LINE_WIDTH - strlen("]) :-"))
    return;
  char *item = duplicate_string(text->items + start);
  text->count = start - 1;
  text_printf(text, "\n           %s", item);
  free(item);
}

void points_write_head(Text *text, const Model *model, const Awards *awards, bool has_body) {
  text_add(text, has_body ? "points(R, [" : "points(_, [");
  VEC_EACH (award, *awards) {
    const ModelTarget *target = &model->targets.items[award->target];
    text_add(text, award == awards->items ? "" : ", ");
    size_t start = text->count;
    write_beside_operator(text, target->column);
    if (target->kind == BY_POINTS) {
      text_add(text, " = ");
      write_beside_operator(text, target_value(model, target, (int)award->output));
    }
    text_add(text, ": ");
    cell_write(text, TYPE_NUMBER, award->points);
    if (award != awards->items)
      wrap_item(text, start);
  }
  text_add(text, "])");
}

static void write_declaration(Text *text, const Model *model, const ModelTarget *target) {
  text_add(text, "score(");
  write_atom(text, target->column);
  for (size_t i = 0; i < target->classes.count; i++) {
    text_add(text, i ? ", " : ", [");
    size_t start = text->count;
    write_atom(text, target_value(model, target, (int)i));
    if (i)
      wrap_item(text, start);
  }
  text_add(text, target->kind == NUMERIC ? ", number).\n" : "]).\n");
}

void write_probability_table(Text *text, const char *margin, const ModelTarget *target) {
  write_totals_table(text, margin,
                     table_around_even_odds(target->unit, target->shifts[0] - target->shifts[1]));
}

static void write_odds_fact(Text *text, const char *name, const char *column, const char *class,
                            double amount) {
  text_printf(text, "%s(", name);
  write_atom(text, column);
  text_add(text, ", ");
  if (class) {
    write_atom(text, class);
    text_add(text, ", ");
  }
  cell_write(text, TYPE_NUMBER, amount);
  text_add(text, ").\n");
}

static void write_odds_facts(Text *text, const Model *model) {
  VEC_EACH (target, model->targets)
    if (target->kind == BY_POINTS) {
      if (target->classes.count == 2 && model->targets.count == 1)
        write_probability_table(text, "% ", target);
      write_odds_fact(text, "point_log_odds", target->column, NULL, target->unit);
    }
  VEC_EACH (target, model->targets)
    for (size_t i = 0; target->kind == BY_POINTS && i < target->classes.count; i++)
      if (target->shifts[i] != 0)
        write_odds_fact(text, "class_log_odds", target->column, target_value(model, target, (int)i),
                        target->shifts[i]);
}

void points_write(Text *text, const Model *model) {
  text_add(text, "\n%% From points to predictions\n");
  VEC_EACH (target, model->targets)
    if (target->kind != BY_RULES)
      write_declaration(text, model, target);
  write_odds_facts(text, model);
  for (int clause = 0; clause < FIXED_CLAUSES; clause++)
    text_add(text, needs_clause(model, clause) ? FIXED[clause] : "");
}

static Term head_of_clause(const Terms *terms, Term clause) {
  return term_is(terms, clause, ":-", 2) ? term_args(terms, clause)[0] : clause;
}

bool is_points_clause(const Terms *terms, Term clause) {
  return term_is(terms, head_of_clause(terms, clause), "points", 2);
}

static bool is_odds_fact(const Terms *terms, Term clause) {
  return term_is(terms, clause, "point_log_odds", 2) || term_is(terms, clause, "class_log_odds", 3);
}

static bool is_fixed_clause(const Terms *terms, Term clause) {
  Term head = head_of_clause(terms, clause);
  return term_is(terms, head, "total", 4) || term_is(terms, head, "predicted", 3);
}

bool is_score_clause(const Terms *terms, Term clause) {
  return term_is(terms, clause, "score", 2) || is_odds_fact(terms, clause) ||
         is_fixed_clause(terms, clause);
}

static bool is_list_cell(const Terms *terms, Term list) {
  return term_name(terms, list) == terms->cons && term_arity(terms, list) == 2;
}

static bool is_atom_named(const Terms *terms, Term term, const char *name) {
  return term_kind(terms, term) == TERM_ATOM && !strcmp(term_string(terms, term), name);
}

static ModelTarget *scored_target(const Model *model, const Terms *terms, Term column) {
  VEC_EACH (target, model->targets)
    if (target->kind != BY_RULES && is_atom_named(terms, column, target->column))
      return target;
  return NULL;
}

static int class_index(const Model *model, const ModelTarget *target, const Terms *terms,
                       Term class) {
  for (int i = 0; target && (size_t)i < target->classes.count; i++)
    if (is_atom_named(terms, class, target_value(model, target, i)))
      return i;
  return NO_CLASS;
}

static const char *read_declaration(Model *model, const Terms *terms, const Term *args) {
  if (term_kind(terms, args[0]) != TERM_ATOM || scored_target(model, terms, args[0]))
    return "score/2 takes a column's name as an atom, and only once";
  if (is_atom_named(terms, args[1], "number")) {
    model_add_number(model, term_string(terms, args[0]));
    return NULL;
  }
  VEC(const char *) classes = {0};
  Numbers seen = {0};
  Term list = args[1];
  for (; is_list_cell(terms, list) && term_kind(terms, term_args(terms, list)[0]) == TERM_ATOM &&
         !numbers_have(&seen, term_args(terms, list)[0]);
       list = term_args(terms, list)[1]) {
    VEC_PUSH(seen, term_args(terms, list)[0]);
    VEC_PUSH(classes, term_string(terms, VEC_LAST(seen)));
  }
  bool valid = list == terms->nil && classes.count >= 2;
  if (valid)
    model_add_scored(model, term_string(terms, args[0]), classes.items, classes.count);
  VEC_FREE(classes);
  VEC_FREE(seen);
  return valid ? NULL : "score/2 takes `number`, or a list of two or more different atoms";
}

static const char *read_odds_fact(Model *model, const Terms *terms, Term fact) {
  const Term *args = term_args(terms, fact);
  ModelTarget *target = scored_target(model, terms, args[0]);
  bool of_class = term_arity(terms, fact) == 3;
  int class = of_class ? class_index(model, target, terms, args[1]) : 0;
  if (!target || target->kind != BY_POINTS || class == NO_CLASS)
    return "no score/2 fact declares this column with such classes";
  double *amount = of_class ? &target->shifts[class] : &target->unit;
  return term_to_number(terms, args[1 + of_class], amount) && fabs(*amount) < MOST_POINTS &&
                 (of_class || *amount > 0)
             ? NULL
             : "the log-odds must be a number, and above 0 for a point";
}

/* Lakatos does not run the file, so it must know what these clauses compute. */
static bool check_fixed_clause(Run *run, const char *path, Terms *terms, const Clauses *clauses,
                               int which, bool needed, Word *known) {
  Text text = {0};
  Clauses fixed = {0};
  text_add(&text, FIXED[which]);
  size_t found = 0;
  bool read = prolog_read_text(run, terms, path, &text, &fixed);
  for (size_t i = 0; read && i < clauses->count; i++)
    if (clauses->items[i].term == fixed.items->term && !found++)
      bitset_add(known, i);
  VEC_FREE(text);
  VEC_FREE(fixed);
  return read && (found || !needed ||
                  run_bad_input(run, path, 0, "a score needs this clause, as it stands:\n%.*s",
                                (int)strlen(FIXED[which]) - 1, FIXED[which]));
}

static bool check_fixed_clauses(Run *run, const char *path, Terms *terms, const Clauses *clauses,
                                const Model *model) {
  Word *known = bitset_new(clauses->count + 1);
  bool valid = true;
  for (int which = 0; valid && which < FIXED_CLAUSES && model_has_points(model); which++)
    valid = check_fixed_clause(run, path, terms, clauses, which, needs_clause(model, which), known);
  for (size_t i = 0; valid && i < clauses->count; i++)
    if (is_fixed_clause(terms, clauses->items[i].term) && !bitset_has(known, i))
      valid = run_bad_input(run, path, clauses->items[i].line,
                            "total/4 and predicted/3 take only the clauses that Lakatos writes for "
                            "the score/2 facts, once each");
  free(known);
  return valid;
}

bool points_read_targets(Run *run, const char *path, Terms *terms, const Clauses *clauses,
                         Model *model) {
  for (int declaring = 1; declaring >= 0; declaring--)
    VEC_EACH (clause, *clauses) {
      const char *problem = declaring && term_is(terms, clause->term, "score", 2)
                                ? read_declaration(model, terms, term_args(terms, clause->term))
                            : !declaring && is_odds_fact(terms, clause->term)
                                ? read_odds_fact(model, terms, clause->term)
                                : NULL;
      if (problem)
        return run_bad_input(run, path, clause->line, "%s", problem);
    }
  return check_fixed_clauses(run, path, terms, clauses, model);
}

static const char *read_award(const Model *model, const Terms *terms, Term item, Award *award) {
  bool of_class = term_is(terms, item, "=", 2);
  Term pair = of_class ? term_args(terms, item)[1] : item;
  if (!term_is(terms, pair, ":", 2) ||
      !term_to_number(terms, term_args(terms, pair)[1], &award->points) || !isfinite(award->points))
    return "write points as `COLUMN = CLASS: 3`, or for a number as `COLUMN: 3`";
  const ModelTarget *target = scored_target(model, terms, term_args(terms, item)[0]);
  int output = of_class ? class_index(model, target, terms, term_args(terms, pair)[0]) : 0;
  if (!target || output == NO_CLASS || of_class != (target->kind == BY_POINTS))
    return "no score/2 fact declares what these points are for";
  if ((size_t)output >= target_outputs(target))
    return "of two classes, only the first gets points; subtract from it instead";
  if (of_class && (term_kind(terms, term_args(terms, pair)[1]) != TERM_INTEGER ||
                   fabs(award->points) > MOST_POINTS))
    return "a class's points are whole numbers of up to 9 digits, so that ties are exact";
  award->target = (uint32_t)(target - model->targets.items);
  award->output = (uint32_t)output;
  return NULL;
}

const char *points_read_awards(const Model *model, const Terms *terms, Term list, Awards *awards) {
  for (awards->count = 0; is_list_cell(terms, list); list = term_args(terms, list)[1]) {
    VEC_PUSH(*awards, (Award){0});
    const char *problem = read_award(model, terms, term_args(terms, list)[0], &VEC_LAST(*awards));
    if (problem)
      return problem;
  }
  return list == terms->nil && awards->count ? NULL : "points/2 takes a list of points";
}

/* Prolog adds a rule's points once for each proof of its body. */
static bool check_proved_once(Run *run, const char *path, const Model *model) {
  bool *repeats = NEW(bool, model->concepts.count + 1), valid = true;
  VEC_EACH (index, model->order) {
    const Concept *own = &model->concepts.items[*index];
    repeats[*index] = own->rules.count > 1;
    VEC_EACH (rule, own->rules)
      VEC_EACH (used, rule->body)
        repeats[*index] |= used->kind == IS_CONCEPT && !used->negated && repeats[used->subject];
    if (valid && own->awards.count && repeats[*index])
      valid = run_bad_input(run, path, own->rules.items->line,
                            "Prolog would add these points once for each way in which the body "
                            "holds; use no ; and no concept of several rules, except under \\+");
  }
  free(repeats);
  return valid;
}

/* Without a start, Prolog would find no total where no rule holds. */
static bool check_scored(Run *run, const char *path, const Model *model, uint32_t index) {
  const ModelTarget *target = &model->targets.items[index];
  for (uint32_t output = 0; output < target_outputs(target); output++) {
    bool started = false;
    VEC_EACH (award, model->base)
      started |= award->target == index && award->output == output;
    if (!started)
      return run_bad_input(run, path, 0, "no points(_, [...]) fact starts the total of '%s%s%s'",
                           target->column, target->classes.count ? " = " : "",
                           target->classes.count ? target_value(model, target, (int)output) : "");
  }
  return target->kind != BY_POINTS || target->unit > 0 ||
         run_bad_input(run, path, 0, "'%s' needs a point_log_odds/2 fact", target->column);
}

bool points_check(Run *run, const char *path, const Model *model) {
  for (uint32_t t = 0; t < model->targets.count; t++)
    if (!check_scored(run, path, model, t))
      return false;
  return !model_has_points(model) || check_proved_once(run, path, model);
}
