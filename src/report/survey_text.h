/* What `check` found, as text. */
#ifndef LAKATOS_REPORT_SURVEY_TEXT_H
#define LAKATOS_REPORT_SURVEY_TEXT_H

#include "base/json.h"
#include "base/text.h"

void write_survey(Text *text, const json_t *survey);

#endif
