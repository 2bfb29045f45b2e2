/* The part of a model that is a score: rules that add points to totals, and targets that the totals
 * decide. A rule is a concept with `awards`, so it is evaluated and exported as any concept is. */
#ifndef LAKATOS_MODEL_POINTS_H
#define LAKATOS_MODEL_POINTS_H

#include "model/model.h"
#include "prolog/prolog.h"

/* Each adds a target, which must be new, and returns its index. Of two classes only the first gets
 * points, and is predicted if its total is above 0. Of more, the greatest total wins, and of equal
 * ones the class that strcmp() puts last. */
uint32_t model_add_number(Model *model, const char *column);
uint32_t model_add_scored(Model *model, const char *column, const char *const *classes,
                          size_t count);
/* Copies both lists. Without conditions, the awards join the model's base. A rule that uses a
 * concept must use one that Prolog proves only once: one rule, without a choice. */
void model_add_points(Model *model, const Condition *body, size_t conditions, const Award *awards,
                      size_t count);

bool model_has(const Model *model, TargetKind kind);
static inline bool model_has_points(const Model *model) {
  return model_has(model, BY_POINTS) || model_has(model, NUMERIC);
}
/* How many totals a target has that can get points. */
static inline size_t target_outputs(const ModelTarget *target) {
  return target->kind == BY_RULES ? 0 : target->classes.count > 2 ? target->classes.count : 1;
}
/* What the list gives to one output of a target. */
double points_for(const Awards *awards, uint32_t target, uint32_t output);

/* For coverage_evaluate(): sets the totals, and the rows of the classes that they decide. */
void coverage_add_points(Coverage *coverage, const Model *model);
/* For a row of an evaluated batch: a total for each class, or the one that is the number. */
static inline const double *coverage_totals(const Coverage *coverage, const ModelTarget *target,
                                            size_t row) {
  return coverage->totals.items + row * coverage->outputs + target->first_output;
}
/* A sum of decimal fractions, without the error of adding them in binary. */
double tidy_sum(double sum);
/* Tidied, and with its sign. */
void write_points(Text *text, double points);

typedef struct {
  uint32_t rule; /* a concept */
  double points;
} RulePoints;
typedef VEC(RulePoints) RowPoints;

/* The rules that change one total of a row, the greatest change first. */
RowPoints row_points(const Coverage *coverage, const Model *model, const ModelTarget *target,
                     uint32_t output, size_t row);

/* model_json.c: a list of {column, value, points}; a number has no `value`. */
json_t *awards_json(const Model *model, const Awards *awards);

/* points_file.c */
/* The literals of the base, and of the clauses that add the points up; 0 without points. */
size_t points_fixed_size(const Model *model);
void points_write(Text *text, const Model *model);
/* For two classes: the first one's probability at some totals, from about 5% to about 95%. */
void write_probability_table(Text *text, const char *margin, const ModelTarget *target);
void points_write_head(Text *text, const Model *model, const Awards *awards, bool has_body);
/* Whether the clause is a rule of points/2, or the base. */
bool is_points_clause(const Terms *terms, Term clause);
/* Whether it is one of the other clauses, which points_read_targets() reads. */
bool is_score_clause(const Terms *terms, Term clause);
bool points_read_targets(Run *run, const char *path, Terms *terms, const Clauses *clauses,
                         Model *model);
/* The list in the head of points/2. Returns NULL, or what is wrong with it. */
const char *points_read_awards(const Model *model, const Terms *terms, Term list, Awards *awards);
/* Once the model is arranged: that Prolog would find the same totals. */
bool points_check(Run *run, const char *path, const Model *model);

#endif
