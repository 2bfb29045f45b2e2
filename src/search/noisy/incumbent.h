/* The rules found so far, and the best program made of them. */
#ifndef LAKATOS_SEARCH_NOISY_INCUMBENT_H
#define LAKATOS_SEARCH_NOISY_INCUMBENT_H

#include "search/noisy/body_pool.h"

typedef struct {
  Sample *sample;
  BodyPool parts, pool; /* the parts, and the rules */
  Bodies rules;         /* the best program */
  Price price;
  Bodies bodiless; /* the rules of the space that are a head alone */
  SpaceScratch scratch;
} Incumbent;

/* Offers the empty program. */
Incumbent incumbent_new(Sample *sample);
void incumbent_free(Incumbent *incumbent);
/* Pools a complete join if it is new and the bias allows it, and returns whether it did. */
bool incumbent_pool(Incumbent *incumbent, const Body *join);
/* Makes these rules the best program, and offers it, if it costs less. False if one of them is not
 * a rule of the space that Prolog can run; that one is retired. */
bool incumbent_adopt(Incumbent *incumbent, const Bodies *rules);
/* The same check, and then the rules as a program. */
bool incumbent_solution(Incumbent *incumbent, const Bodies *rules, Solution *solution);

/* Sets `open` to the examples that none of the rules covers, and returns their price. */
Price rules_price(const Sample *sample, const Bodies *rules, Word *open);

#endif
