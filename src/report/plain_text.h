/* The JSON of `explain`, `abduce` and `check`, as text. */
#ifndef LAKATOS_REPORT_PLAIN_TEXT_H
#define LAKATOS_REPORT_PLAIN_TEXT_H

#include "base/json.h"

/* A tree, with a line for each node. */
void write_explanation(Text *text, const json_t *tree);
/* Prolog facts, with a line for each set. */
void write_abduction(Text *text, const json_t *answer);
void write_survey(Text *text, const json_t *survey);
void write_database_survey(Text *text, const json_t *survey);

#endif
