/* The values that a rule could give to a `_` of a positive. */
#ifndef LAKATOS_SEARCH_POSITIVE_INSTANCES_H
#define LAKATOS_SEARCH_POSITIVE_INSTANCES_H

#include "eval/database.h"

/* NO_TERM if the term holds none. */
Term first_blank(const Terms *terms, Term term);
/* The positive with each such value for its first blank, the likeliest first. Clears `complete` if
 * there may be others. */
Numbers list_positive_instances(Database *database, const Target *target, const Example *positive,
                                bool *complete);

#endif
