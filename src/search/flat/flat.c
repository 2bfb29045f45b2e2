/* Without recursion, targets are independent. They take turns, so that each has an answer early. */
#include "search/flat/flat.h"

#include "eval/centre.h"
#include "eval/coverage.h"
#include "search/flat/master.h"

struct FlatSearch {
  Search *search;
  VEC(Master) masters;
  unsigned cutoff;
  Confusion given; /* the score of the background alone */
};

/* Returns the examples that the background does not prove by itself, in a fixed random order, so
 * that any stretch of them is a fair sample. */
static Examples undecided(Database *database, size_t head, const Examples *examples, long *proved,
                          long *unproved) {
  Word *given = bitset_new(examples->count);
  background_coverage(database, head, examples, given);
  long weight = covered_weight(examples, given);
  *proved += weight;
  *unproved += examples_weight(examples) - weight;
  Examples left = {0};
  VEC_RESERVE(left, examples->count);
  Random random = {0};
  for (size_t i = 0; i < examples->count; i++)
    if (!bitset_has(given, i)) {
      size_t place = random_below(&random, left.count + 1);
      left.items[left.count] = left.items[place];
      left.items[place] = examples->items[i];
      left.count++;
    }
  free(given);
  return left;
}

static void offer(const FlatSearch *flat) {
  Solution solution = {.score = flat->given};
  VEC(Rule) rules = {0};
  VEC_EACH (master, flat->masters) {
    VEC_EACH (index, master->chosen)
      VEC_PUSH(rules, master->pool.rules.items[*index].rule);
    for (size_t i = 0; i < master->positives->count; i++)
      if (!bitset_has(master->pool.covered, i))
        solution_note_missed(&solution, master->positives->items[i].atom);
    solution.score.tp += master->chosen_weight;
    solution.score.fn -= master->chosen_weight;
  }
  centre_thresholds(flat->search->database, rules.items, rules.count);
  VEC_EACH (rule, rules)
    VEC_PUSH(solution.program.clauses, rule_clause(flat->search->database, rule));
  VEC_FREE(rules);
  search_offer(flat->search, solution);
}

FlatSearch *flat_new(Search *search, const Space *space) {
  FlatSearch *flat = NEW(FlatSearch, 1);
  flat->search = search;
  Confusion *given = &flat->given;
  VEC_EACH (target, search->task->targets) {
    size_t head = target->signature;
    Examples positives =
        undecided(search->database, head, &target->positives, &given->tp, &given->fn);
    Examples negatives =
        undecided(search->database, head, &target->negatives, &given->fp, &given->tn);
    VEC_PUSH(flat->masters, master_new(space, head, positives, negatives));
  }
  offer(flat);
  return flat;
}

void flat_free(FlatSearch *flat) {
  VEC_EACH (master, flat->masters)
    master_free(master);
  VEC_FREE(flat->masters);
  free(flat);
}

void flat_step(FlatSearch *flat) {
  VEC_EACH (master, flat->masters)
    if (!master->finished && master_step(master))
      offer(flat);
}

void flat_cut_off(FlatSearch *flat, unsigned size) {
  flat->cutoff = size;
  VEC_EACH (master, flat->masters)
    master_cut_off(master, size);
}

bool flat_finished(const FlatSearch *flat) {
  if (flat->cutoff && flat_lower_bound(flat) >= flat->cutoff)
    return true;
  VEC_EACH (master, flat->masters)
    if (!master->finished)
      return false;
  return true;
}

bool flat_falls_short(const FlatSearch *flat) {
  VEC_EACH (master, flat->masters)
    if (master->falls_short)
      return true;
  return false;
}

long flat_lower_bound(const FlatSearch *flat) {
  long bound = 0;
  VEC_EACH (master, flat->masters)
    bound += master->falls_short && flat->cutoff ? flat->cutoff : master->lower_bound;
  return bound;
}
