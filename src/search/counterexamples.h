/* Searching under functional/1 and closed_world/1.
 *
 * The strategies see only some of the implied negatives, as if they were listed. Each program that
 * they offer is then checked on all. If it proves any that they did not see, a few of those are
 * added, and they start again.
 *
 * Soundness. No program costs more on some of the negatives than on all. So a lower bound that the
 * strategies prove holds for the whole task, and the best program's price is always its true one.
 * Each new start adds a negative that refutes the program last offered. */
#ifndef LAKATOS_SEARCH_COUNTEREXAMPLES_H
#define LAKATOS_SEARCH_COUNTEREXAMPLES_H

#include "search/search.h"

/* Adds the first negatives to the task, after those that it lists. Fails the run if an option
 * contradicts the declarations. */
bool counterexamples_start(Search *search);
/* Makes the solution's counts the true ones, unless it is clear sooner that it costs `to_beat` or
 * more. Returns whether it costs less. */
bool counterexamples_judge(Search *search, Solution *solution, Price to_beat);
/* Adds those that were found, and returns whether there are any. Not while a scheduler runs. */
bool counterexamples_add(Search *search);
/* The caller restores the task's negatives. */
void counterexamples_end(Search *search);

#endif
