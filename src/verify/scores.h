/* How well predictions match the truth, on a task's examples or a table's rows.
 *
 * Scores are counts, held as JSON so that a trial can return them and batches and folds add up:
 *
 *   examples, mistaken   how many have a known class, and how many have a wrong one for any target
 *   weight, lost         the same two by the examples' weights, if they have any
 *   targets              [{column, classes, unscored, matrix: {actual: {predicted: count}},
 *                          ranks: {class: {probability: {own, other}}}}]
 *   implied              {tn, fp, endless}: the part of a task's matrix that the bias implies
 *
 * In a matrix, "" stands for no class of the target's. `unscored` names the no of a label, which
 * figures over several labels leave out. A task has one target, without a column. `ranks` is
 * there if the predictions had probabilities: for each that a class was given, it counts the
 * examples of that class, and the others. A numeric target is {column, errors} instead.
 * Within a target, a weighted example counts as its weight, so a count may be a fraction. */
#ifndef LAKATOS_VERIFY_SCORES_H
#define LAKATOS_VERIFY_SCORES_H

#include "base/json.h"
#include "base/metrics.h"

json_t *task_scores(Confusion counts);
void scores_count(json_t *target, const char *actual, const char *predicted, double count);
void scores_rank(json_t *target, const char *class, double probability, double own, double other);

/* `deviations` is the sum of the true values' squared distances from their mean. */
typedef struct {
  double count, mean, deviations, squared, absolute;
} NumberErrors;

void number_errors_add(NumberErrors *total, NumberErrors part);
json_t *number_scores(const char *column, NumberErrors errors);

/* Adds each number in `part` to the one in the same place in `total`, and copies what that lacks.
 */
void scores_pool(json_t *total, json_t *part);

typedef struct {
  double probability, own, other;
} ProbabilityRank;
typedef VEC(ProbabilityRank) ProbabilityRanks;

/* One class's `ranks`, by rising probability. */
ProbabilityRanks sorted_ranks(json_t *ranks);

/* Accuracy, F1, AUC, R² and the like, as results give them. A ratio whose denominator is zero is 0.
 */
json_t *score_figures(const json_t *scores);
/* The main figures, as a phrase. */
void write_figures(Text *text, const json_t *figures);
/* The same with a task's confusion matrix, or with a line for each class of a table. Each line of a
 * task's starts with `margin`. */
void write_scores(Text *text, const char *margin, const json_t *figures);

#endif
