#include "explain/task_model_data.h"

#include "explain/findings.h"
#include "model/parts/part_clauses.h"
#include "model/score/probability_table.h"

enum { DEEPEST_DRAWN = 200 };

static Brief predicate_brief(const Terms *terms, Term atom) {
  return indicator_brief(terms, term_name(terms, atom), term_arity(terms, atom));
}

void add_points_data(const Terms *terms, Term head, bool has_body, json_t *rule, json_t *data) {
  PointsHead read;
  if (!read_points_head(terms, head, &read))
    return;
  Brief target = predicate_brief(terms, read.atom);
  if (has_body) {
    json_object_set_new(rule, "number", json_integer(read.number));
    field_append(rule, "points",
                 json_pack("{ss sI}", "column", target.text, "points", (json_int_t)read.points));
  } else {
    const char *before = field_text(data, "start");
    json_object_set_new(
        data, "start",
        json_sprintf("%s%s%ld for %s", before, *before ? ", " : "", read.points, target.text));
  }
}

void add_probability_tables(const Judge *judge, json_t *data) {
  Text tables = {0};
  ProbabilityClause read;
  VEC_EACH (clause, judge->clauses)
    if (read_probability_clause(judge->terms, clause->term, &read) && read.unit > 0) {
      text_printf(&tables, "%s\n", predicate_brief(judge->terms, read.atom).text);
      write_totals_table(&tables, "", table_around_even_odds(read.unit, 0));
    }
  if (tables.count)
    json_object_set_new(data, "probabilities", json_taking(&tables));
}

/* Takes the label. `drawn` has a flag for each clause. */
static json_t *draw_branch(const Judge *judge, bool *drawn, json_t *label, Term goal, int depth) {
  Terms *terms = judge->terms;
  json_t *node = allocated(json_pack("{so}", "test", label));
  if (term_is(terms, goal, "=", 2))
    field_append(node, "sets",
                 json_sprintf("probability %s", term_brief(terms, term_args(terms, goal)[1]).text));
  SplitClause split;
  if (depth >= DEEPEST_DRAWN || !take_split_clause(terms, &judge->clauses, goal, drawn, &split))
    return node;
  Text test;
  write_test_parts(&test, terms, split.atom, split.test, &split.test, 1);
  field_append(node, "children",
               draw_branch(judge, drawn, json_taking(&test), split.yes, depth + 1));
  field_append(node, "children",
               draw_branch(judge, drawn, json_string("otherwise"), split.no, depth + 1));
  return node;
}

/* Several targets' trees get one root. */
void add_tree_data(const Judge *judge, json_t *data) {
  bool *drawn = NEW(bool, judge->clauses.count);
  json_t *roots = allocated(json_array());
  ProbabilityClause read;
  VEC_EACH (clause, judge->clauses)
    if (read_probability_clause(judge->terms, clause->term, &read)) {
      json_t *label = json_string(term_brief(judge->terms, read.atom).text);
      json_array_append_new(roots, draw_branch(judge, drawn, label, read.body, 0));
    }
  if (memchr(drawn, true, judge->clauses.count))
    json_object_set_new(data, "tree",
                        json_array_size(roots) == 1 ? json_incref(json_array_get(roots, 0))
                                                    : json_pack("{sO}", "children", roots));
  json_decref(roots);
  free(drawn);
}
