/* The rules found so far, and the best program made of them. */
#ifndef LAKATOS_SEARCH_NOISY_RULE_SET_SEARCH_H
#define LAKATOS_SEARCH_NOISY_RULE_SET_SEARCH_H

#include "search/noisy/body_pool.h"

typedef struct {
  Sample *sample;
  Stock parts, pool;
  Bodies rules; /* the best program */
  Price price;
  SpaceScratch scratch;
} Theory;

/* Offers the empty program. */
Theory theory_new(Sample *sample);
void theory_free(Theory *theory);
/* Pools a complete join if it is new and the bias allows it, and returns the pooled copy. */
Body *theory_pool(Theory *theory, const Body *join);
/* Makes these rules the best program, and offers it, if it costs less. False if one of them is not
 * a rule of the space that Prolog can run; that one is retired. */
bool theory_adopt(Theory *theory, const Bodies *rules);
/* The same check, and then the rules as a program. */
bool theory_solution(Theory *theory, const Bodies *rules, Solution *solution);

/* Sets `open` to the examples that none of the rules covers, and returns their price. */
Price rules_price(const Sample *sample, const Bodies *rules, Word *open);

#endif
