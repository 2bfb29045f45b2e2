#include "explain/task_model_data.h"

#include "explain/findings.h"
#include "logic/write.h"
#include "model/points.h"

enum { NUMBER, ATOM, VALUE, ARITY };
enum { DEEPEST_DRAWN = 200 };

static bool is_numbered(const Terms *terms, Term goal) {
  return term_arity(terms, goal) == ARITY &&
         term_kind(terms, term_args(terms, goal)[NUMBER]) == TERM_INTEGER;
}

static Brief predicate_brief(const Terms *terms, Term atom) {
  return indicator_brief(terms, term_name(terms, atom), term_arity(terms, atom));
}

void add_points_data(const Terms *terms, Term head, bool has_body, json_t *rule, json_t *data) {
  const Term *args = term_args(terms, head);
  if (!is_numbered(terms, head) || term_kind(terms, args[VALUE]) != TERM_INTEGER)
    return;
  long points = (long)term_node(terms, args[VALUE])->integer;
  Brief target = predicate_brief(terms, args[ATOM]);
  if (has_body) {
    json_object_set_new(rule, "number", json_integer(term_node(terms, args[NUMBER])->integer));
    field_append(rule, "points",
                 json_pack("{ss sI}", "column", target.text, "points", (json_int_t)points));
  } else {
    const char *before = field_text(data, "start");
    json_object_set_new(
        data, "start",
        json_sprintf("%s%s%ld for %s", before, *before ? ", " : "", points, target.text));
  }
}

/* The U of `P is 1 / (1 + exp(-U * Total))`, found by following last arguments; or 0. */
static double point_log_odds(const Terms *terms, Term term) {
  while (term_arity(terms, term) && !term_is(terms, term, "*", 2))
    term = term_args(terms, term)[term_arity(terms, term) - 1];
  double factor;
  return term_arity(terms, term) && term_to_number(terms, *term_args(terms, term), &factor)
             ? -factor
             : 0;
}

void add_probability_tables(const Judge *judge, json_t *data) {
  const Terms *terms = judge->terms;
  Text tables = {0};
  VEC_EACH (clause, judge->clauses) {
    const Term *sides = term_args(terms, clause->term);
    if (!term_is(terms, clause->term, ":-", 2) || !term_is(terms, *sides, "probability", 2))
      continue;
    double unit = point_log_odds(terms, sides[1]);
    if (unit > 0) {
      text_printf(&tables, "%s\n", predicate_brief(terms, *term_args(terms, *sides)).text);
      write_totals_table(&tables, "", unit, 0);
    }
  }
  if (tables.count)
    json_object_set_new(data, "probabilities", json_taking(&tables));
}

typedef struct {
  const Judge *judge;
  bool *drawn; /* by clause; each is drawn once, whatever calls it */
} TreeDrawing;

/* The clause `Node :- (Test -> Yes ; No)` that the goal calls, or NO_TERM. */
static Term take_split(TreeDrawing *drawing, Term goal) {
  const Terms *terms = drawing->judge->terms;
  const Clauses *clauses = &drawing->judge->clauses;
  for (size_t i = 0; is_numbered(terms, goal) && i < clauses->count; i++) {
    Term clause = clauses->items[i].term;
    const Term *sides = term_args(terms, clause), *wanted = term_args(terms, goal);
    if (drawing->drawn[i] || !term_is(terms, clause, ":-", 2) || !is_numbered(terms, *sides) ||
        !term_is(terms, sides[1], ";", 2) || !term_is(terms, *term_args(terms, sides[1]), "->", 2))
      continue;
    const Term *own = term_args(terms, *sides);
    drawing->drawn[i] = term_name(terms, *sides) == term_name(terms, goal) &&
                        own[NUMBER] == wanted[NUMBER] && own[ATOM] == wanted[ATOM];
    if (drawing->drawn[i])
      return clause;
  }
  return NO_TERM;
}

/* Takes the label. */
static json_t *draw_branch(TreeDrawing *drawing, json_t *label, Term goal, int depth) {
  const Terms *terms = drawing->judge->terms;
  json_t *node = allocated(json_pack("{so}", "test", label));
  if (term_is(terms, goal, "=", 2))
    field_append(node, "sets",
                 json_sprintf("probability %s", term_brief(terms, term_args(terms, goal)[1]).text));
  Term split = depth < DEEPEST_DRAWN ? take_split(drawing, goal) : NO_TERM;
  if (!split)
    return node;
  const Term *sides = term_args(terms, split), *choice = term_args(terms, sides[1]);
  const Term *yes = term_args(terms, choice[0]);
  Text texts[2] = {0};
  write_clause_parts(texts, terms, sides[0], sides[1],
                     (Term[]){term_args(terms, sides[0])[ATOM], yes[0]}, COUNT_OF(texts));
  VEC_FREE(texts[0]);
  field_append(node, "children", draw_branch(drawing, json_taking(&texts[1]), yes[1], depth + 1));
  field_append(node, "children",
               draw_branch(drawing, json_string("otherwise"), choice[1], depth + 1));
  return node;
}

/* Several targets' trees get one root. */
void add_tree_data(const Judge *judge, json_t *data) {
  const Terms *terms = judge->terms;
  TreeDrawing drawing = {judge, NEW(bool, judge->clauses.count)};
  json_t *roots = allocated(json_array());
  VEC_EACH (clause, judge->clauses) {
    const Term *sides = term_args(terms, clause->term);
    if (term_is(terms, clause->term, ":-", 2) && term_is(terms, *sides, "probability", 2)) {
      json_t *label = json_string(term_brief(terms, *term_args(terms, *sides)).text);
      json_array_append_new(roots, draw_branch(&drawing, label, sides[1], 0));
    }
  }
  if (memchr(drawing.drawn, true, judge->clauses.count))
    json_object_set_new(data, "tree",
                        json_array_size(roots) == 1 ? json_incref(json_array_get(roots, 0))
                                                    : json_pack("{sO}", "children", roots));
  json_decref(roots);
  free(drawing.drawn);
}
