/* Proofs and abduced sets as text. */
#ifndef LAKATOS_REPORT_EXPLANATION_H
#define LAKATOS_REPORT_EXPLANATION_H

#include "base/json.h"
#include "base/text.h"

/* Draws a proof or a failure as a tree, one goal or rule a line. */
void write_explanation(Text *text, const json_t *tree);
void write_abduction(Text *text, const json_t *answer);

#endif
