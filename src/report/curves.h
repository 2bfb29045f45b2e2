/* The parts of a report that are about points, probabilities and numbers. Each writes nothing
 * where the report's data has no such thing. */
#ifndef LAKATOS_REPORT_CURVES_H
#define LAKATOS_REPORT_CURVES_H

#include "base/json.h"

/* A bar for each rule of a score. */
void write_points_section(Text *page, const json_t *data);
/* ROC and calibration curves, for any shape of model. */
void write_curves(Text *page, const json_t *data);
/* The errors of numeric targets. */
void write_number_errors(Text *page, const json_t *data);

#endif
