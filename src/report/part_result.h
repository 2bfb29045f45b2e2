/* A task's scores or trees, as a Prolog file and as JSON. */
#ifndef LAKATOS_REPORT_PART_RESULT_H
#define LAKATOS_REPORT_PART_RESULT_H

#include "model/parts/part_learn.h"

void publish_part_result(const PartResult *result);

#endif
