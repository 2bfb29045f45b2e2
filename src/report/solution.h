/* A search's result, as a Prolog file and as JSON. */
#ifndef LAKATOS_REPORT_SOLUTION_H
#define LAKATOS_REPORT_SOLUTION_H

#include "search/search.h"

/* Publishes the best program so far as the run's result. */
void publish_solution(const Search *search);
/* What every shape of result has: the comments on its status and counts, and its usual fields. */
void write_verdict(Text *text, const Search *search, size_t size);
json_t *solution_fields(const Search *search, const char *program, size_t size, json_t *rules);
/* The reverse, for a search that has its cost and its program: sets the counts, price and bound. */
void restore_figures(Search *search, const json_t *fields);
/* Publishes what is true before anything is read: no program, and no score. */
void publish_nothing(Run *run);
/* Notes the run's counters and timers. */
void note_stats(Run *run);

#endif
