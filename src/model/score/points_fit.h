/* The points of given rules: a generalised linear model with a ridge, fitted by coordinate descent.
 *
 * Outputs are handled four at a time, in blocks. Those past the last have no weight. */
#ifndef LAKATOS_MODEL_SCORE_POINTS_FIT_H
#define LAKATOS_MODEL_SCORE_POINTS_FIT_H

#include "model/score/score.h"

enum { QUAD = 4 };
typedef float Quad __attribute__((vector_size(QUAD * sizeof(float))));
typedef int32_t QuadMask __attribute__((vector_size(sizeof(Quad))));

static inline Quad quad_positive(Quad x) { return (Quad)((QuadMask)x & (x > 0)); }
static inline float quad_sum(Quad x) { return (x[0] + x[2]) + (x[1] + x[3]); }

/* The loss's slope, negated, and its curvature; of one example, or summed over some. */
typedef struct {
  Quad residual, weight;
} Moments;

static inline void moments_add(Moments *restrict sums, const Moments *restrict more,
                               size_t blocks) {
  for (size_t b = 0; b < blocks; b++) {
    sums[b].residual += more[b].residual;
    sums[b].weight += more[b].weight;
  }
}

typedef enum { LOGISTIC_LOSS, SOFTMAX_LOSS, SQUARED_LOSS } LossKind;

/* Responses that share rules: some of two classes each, one of more classes, or one number. */
typedef struct {
  const TestSource *source;
  LossKind loss;
  size_t outputs, blocks;
  Word *known;            /* the examples that have any of the responses */
  Quad *wanted, *weights; /* by example and block */
  double centre, scale;   /* a number is `centre` plus `scale` times its output */
  double decade;          /* the greatest power of ten within the number's spread; else 1 */
  double least_ridge;
} ScoreProblem;

typedef struct {
  SignedTests body;
  Numbers examples; /* the known ones that it holds for */
  double *points;   /* by output, in log-odds */
} FittedRule;

typedef struct {
  const ScoreProblem *problem;
  Word *training;        /* the other known examples are held out */
  VEC(FittedRule) rules; /* the first has no body, and is the base */
  Quad *state;           /* by example and block: the odds, or for a number the total */
  Moments *moments;      /* by example and block; zero where it is held out */
  double *ridges;        /* by output */
  double *units;         /* by output: its points are multiples of this, unless it is 0 */
  /* The variance of the residuals, as a share of what the loss's curvature would have it. A gain
   * that chance gives is in proportion to it. */
  double dispersion;
  double work; /* in steps of about a nanosecond */
} PointsFit;

ScoreProblem score_problem_new(const TestSource *source, const Response *responses, size_t count);
void score_problem_free(ScoreProblem *problem);

/* With only the base. It copies the set. */
PointsFit points_fit_new(const ScoreProblem *problem, const Word *training);
void points_fit_free(PointsFit *fit);
/* Copies the body, and fits the new rule's points. */
void points_fit_add(PointsFit *fit, const SignedTest *body, size_t count);
/* Keeps so many rules, the base among them, and leaves the state out of date. */
void points_fit_drop(PointsFit *fit, size_t kept);
/* Keeps so many rules, the base among them, and from now on trains on every known example. */
void points_fit_keep(PointsFit *fit, size_t rules);
/* Takes a Newton step for each rule. Returns the longest. */
double points_fit_pass(PointsFit *fit);
/* Sets the dispersion and the ridges from the present points. */
void points_fit_adapt(PointsFit *fit);
/* Works out the state again, after a change to the points or the training examples. */
void points_fit_reset(PointsFit *fit);
/* Over the training examples or the others. Unless `by_output` is NULL, it receives each output's
 * part; the classes of one response all count under the first. */
double points_fit_loss(const PointsFit *fit, bool held_out, double *by_output);
/* The least gain, in units of the dispersion, for which a rule gives an output points. */
double least_output_gain(const ScoreProblem *problem);

/* whole_points.c: copies every rule's points to `saved`, or with `restore` back from it. */
void points_fit_copy(PointsFit *fit, double *saved, bool restore);
/* whole_points.c: sets the units, each as large as costs next to nothing, and rounds the points. */
void round_points(const Run *run, PointsFit *fit);

#endif
