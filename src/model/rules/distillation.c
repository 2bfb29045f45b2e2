#include "model/rules/distillation.h"

#include "runtime/threads.h"

#include <math.h>

/* A longer table needs no more rows, and a wide one has room for fewer copies, or too few. */
enum { MOST_WORDS = 64, FEWEST_COPIES = 6, MOST_BLENDED_WORDS = FEWEST_COPIES << 22 };
/* A model with fewer errors may have found an exact concept, which a forest would blur. */
enum { FEWEST_ERRORS = 5 };

/* These were chosen on rows held out of training tables. */
/* The model's errors are on rows that it has seen, so the forest may make this many times more.
 * It may make more still if its votes foretell the model's errors, by so many standard errors. They
 * do not where the model has found a crisp concept, and errs only on wrong labels. */
static const double TOLERANCE = 1.3, WIDE_TOLERANCE = 2, LEAST_FORESIGHT = 3;
/* A blend is likelier to have the class of its own rows than the forest knows. */
static const double OWN_CLASS_VOTE = 0.15;
/* A blend with a closer vote is kept only in proportion to its margin, which is what an error on it
 * would cost. So no literals go to tracing a boundary where either answer is as good. */
static const double CLEAR_MARGIN = 0.4;

typedef struct {
  Run *run;
  const Problem *real;
  const Word *predicted;
  BlendAmount amount;
  Problem *distilled;
} Distillation;

static size_t model_errors(const Distillation *distillation, size_t index) {
  const OutputGoal *goal = &distillation->real->goals.items[index];
  size_t words = distillation->real->words;
  const Word *predicted = distillation->predicted + index * words;
  return bitset_count(goal->wanted, words) + bitset_count_and(predicted, goal->judged, words) -
         2 * bitset_count_and(predicted, goal->wanted, words);
}

static size_t forest_errors(const OutputGoal *goal, const float *votes, size_t words) {
  size_t errors = 0;
  BITSET_EACH (row, goal->judged, words)
    errors += (votes[row] > 0) != bitset_has(goal->wanted, row);
  return errors;
}

typedef struct {
  double rows, votes, squares, positives, positive_votes;
} VoteSums;

/* A test of trend: whether, among rows to which the model gives one answer, the positives get the
 * higher votes. In standard errors. */
static double foresight(const OutputGoal *goal, const Word *predicted, const float *votes,
                        size_t words) {
  VoteSums sides[2] = {0};
  BITSET_EACH (row, goal->judged, words) {
    VoteSums *side = &sides[bitset_has(predicted, row)];
    double vote = votes[row], positive = bitset_has(goal->wanted, row);
    *side = (VoteSums){side->rows + 1, side->votes + vote, side->squares + vote * vote,
                       side->positives + positive, side->positive_votes + positive * vote};
  }
  double excess = 0, variance = 0;
  for (const VoteSums *side = sides; side < sides + 2; side++) {
    double rows = fmax(1, side->rows), share = side->positives / rows;
    excess += side->positive_votes - share * side->votes;
    variance += share * (1 - share) * (side->squares - side->votes * side->votes / rows);
  }
  return variance > 0 ? excess / sqrt(variance) : 0;
}

static void label_blends(const Distillation *distillation, size_t index, const float *votes,
                         Random *random) {
  const OutputGoal *real = &distillation->real->goals.items[index];
  OutputGoal *goal = &distillation->distilled->goals.items[index];
  size_t words = distillation->real->words, span = words * WORD_BITS;
  for (size_t start = span; start < distillation->amount.copies * span; start += span)
    BITSET_EACH (row, real->judged, words) {
      double vote = votes[start + row] + OWN_CLASS_VOTE * (bitset_has(real->wanted, row) ? 1 : -1);
      if (random_fraction(random) * CLEAR_MARGIN > fabs(vote))
        continue;
      bitset_add(goal->judged, start + row);
      goal->count++;
      if (vote > 0)
        bitset_add(goal->wanted, start + row);
    }
  goal->copies = (double)distillation->amount.copies / distillation->amount.weight;
}

static void distil_goal(void *data, size_t index, size_t worker) {
  (void)worker;
  const Distillation *distillation = data;
  const OutputGoal *goal = &distillation->real->goals.items[index];
  size_t words = distillation->real->words, errors = model_errors(distillation, index);
  if (errors < FEWEST_ERRORS)
    return;
  Random random = {hash_step((uint64_t)distillation->run->options.seed, ~index)};
  float *votes = forest_votes(distillation->run, distillation->distilled, goal, words, random);
  bool foretells =
      foresight(goal, distillation->predicted + index * words, votes, words) >= LEAST_FORESIGHT;
  if ((double)forest_errors(goal, votes, words) <=
      (foretells ? WIDE_TOLERANCE : TOLERANCE) * (double)errors)
    label_blends(distillation, index, votes, &random);
  free(votes);
}

bool distil(Run *run, const Problem *problem, const Word *predicted, BlendAmount amount,
            Arena *arena, Problem *distilled) {
  size_t room = MOST_BLENDED_WORDS / (problem->signals.count * problem->words);
  amount.copies = MIN(amount.copies, room);
  if (problem->words > MOST_WORDS || room < FEWEST_COPIES || !problem->groups.count ||
      problem->repeats_rows || run_stopped(run))
    return false;
  Distillation distillation = {run, problem, predicted, amount, distilled};
  bool noisy = false, any = false;
  for (size_t i = 0; i < problem->goals.count; i++)
    noisy |= model_errors(&distillation, i) >= FEWEST_ERRORS;
  if (!noisy)
    return false;
  *distilled = blend_rows(run, problem, amount.copies, arena);
  parallel_for(run, problem->goals.count, distil_goal, &distillation);
  VEC_EACH (goal, distilled->goals)
    any |= goal->copies > 1;
  return any && !run_stopped(run);
}
