/* Choosing a readable number in the gap between two values that a threshold must separate. */
#ifndef LAKATOS_BASE_GAP_H
#define LAKATOS_BASE_GAP_H

#include <stdbool.h>

/* A number of few digits near the middle, above `low` and no higher than `high`. */
double round_between(double low, double high, bool whole);

#endif
