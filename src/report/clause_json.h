/* A clause as JSON, taken apart for programs that do not read Prolog. */
#ifndef LAKATOS_REPORT_CLAUSE_JSON_H
#define LAKATOS_REPORT_CLAUSE_JSON_H

#include "logic/program.h"

#include <jansson.h>

/* {text, size, head, body}, where each literal is {text, predicate, arguments, negated}. */
json_t *clause_json(const Terms *terms, const ProgramClause *clause);

#endif
