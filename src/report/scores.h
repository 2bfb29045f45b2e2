/* A confusion matrix and its figures, as text and as JSON. */
#ifndef LAKATOS_REPORT_SCORES_H
#define LAKATOS_REPORT_SCORES_H

#include "base/metrics.h"
#include "runtime/run.h"

/* Each line starts with `margin`. */
void write_scores(Text *text, const char *margin, Confusion counts);
json_t *scores_json(Confusion counts);

#endif
