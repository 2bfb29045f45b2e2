/* Probabilities from a model's rules.
 *
 * Each class has log-odds: a base, plus an amount for each rule under it that fires, and for each
 * of such a rule's conditions that holds, so that a row that nearly meets a rule counts for more
 * than one that is far from it. The probabilities are the softmax of those sums. */
#ifndef LAKATOS_MODEL_CALIBRATION_H
#define LAKATOS_MODEL_CALIBRATION_H

#include "model/model.h"
#include "prolog/prolog.h"

typedef struct {
  const ModelRule *rule;
  double *amounts; /* for the rule, and then for each of its conditions */
} RuleOdds;

typedef struct {
  double base, when_predicted;
  VEC(RuleOdds) rules;
} ClassOdds;

/* It lives in the model's arena, and any change to the rules must drop it. */
typedef struct Calibration {
  ClassOdds *classes; /* by concept */
  /* The rules were learned to predict the likeliest class, so no other is given a higher figure. */
  bool likeliest;
} Calibration;

static inline bool model_is_calibrated(const Model *model) { return model->calibration; }
/* A score's points give its probabilities, and a number has none. */
static inline bool target_has_probabilities(const Model *model, const ModelTarget *target) {
  return target->kind == BY_RULES ? model_is_calibrated(model) : target->kind == BY_POINTS;
}
/* Gives the model a calibration that is all zeroes, with every rule that may bear on a class. */
Calibration *calibration_new(Model *model, bool likeliest);
/* Leaves out the rules that add nothing, once the amounts are set. */
void calibration_trim(Model *model);
/* To the places that the file keeps. Adding zero turns -0.0 into 0.0. */
static inline double rounded_odds(double amount) { return round(amount * 1e3) / 1e3 + 0; }
/* Fails the run, saying how to get one, unless the model has classes with probabilities. */
bool require_calibration(Run *run, const Model *model, const char *path);
/* Turns each value's log-odds into its probability. `predicted` is negative if no one class is. */
void odds_to_probabilities(const Model *model, const ModelTarget *target, int predicted,
                           double *probabilities);
/* Sets a probability for each value that target_value() numbers, for a row of an evaluated batch.
 */
void class_probabilities(const Coverage *coverage, const Model *model, const ModelTarget *target,
                         size_t row, double *probabilities);

/* calibration_fit.c: counts each rule's support and fits the log-odds, on these rows of an
 * evaluated table that keeps the text of the targets. `weights` may be NULL. With `learned`, the
 * rules were fitted to the same rows, and are trusted less for that. */
void model_calibrate(Run *run, Model *model, const Coverage *coverage, const Table *table,
                     const Word *rows, const double *weights, bool learned);

/* calibration_file.c */
void calibration_write(Text *text, const Model *model);
bool is_calibration_fact(const Terms *terms, Term clause);
/* Once the rules are read. Facts that were written for other rules are left out. */
bool calibration_read(Run *run, const char *path, const Terms *terms, const Clauses *facts,
                      Model *model);

#endif
