/* A search leaves a threshold at one edge of the gap between the examples. New examples fall on
 * either side of the true one, so the middle is the best guess. */
#ifndef LAKATOS_EVAL_CENTRE_H
#define LAKATOS_EVAL_CENTRE_H

#include "eval/threshold.h"

/* How to run the program that a rule is part of. */
typedef struct {
  void *data;
  size_t examples;
  void (*changed)(void *data);                /* a threshold has moved */
  bool (*agrees)(void *data, size_t example); /* it ends as it did at first */
} Rerun;

/* Moving one threshold can widen another's gap. */
enum { CENTRING_ROUNDS = 2 };

/* Puts each of the rule's thresholds midway between the values that it separates. */
void centre_rule(Database *database, Rule *rule, const Rerun *rerun);
/* The same for a program whose rules are in the order to print, and call no head. */
void centre_thresholds(Database *database, Rule *rules, size_t count);

#endif
