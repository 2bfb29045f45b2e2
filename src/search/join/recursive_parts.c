/* A part is useful if it covers many positives, whatever its negatives. So the recursive search
 * lists programs under a cost that ranks missed positives first. Those that miss few are listed
 * further than those that miss many, since they are far fewer. */
#include "search/join/recursive_parts.h"

#include "base/hash.h"
#include "search/noisy/big_clause.h"
#include "search/recursive/recursive.h"
#include "search/recursive/size_bound.h"
#include "space/definition.h"

enum { SMALLEST = 4 };
/* The share of the positives that a listed program may miss. */
static const double MISSES[] = {0, 0.6, 0.85};

typedef struct {
  unsigned size;
  long steps;
  bool exhausted;
} PartListing;

typedef struct {
  const Scheduler *scheduler;
  NoisySearch *noisy;
  const Sample *sample;
  Search search;              /* the sample's, with another cost */
  RecursiveSearch *recursive; /* NULL if the run has stopped */
  PartListing listings[COUNT_OF(MISSES)];
  VEC(RecursivePart *) made;
  unsigned smallest; /* of the programs listed */
  Price bound;
} PartLister;

static void mark_proved(const Sample *sample, const Word *proved, Word *cover) {
  const Target *target = sample->search->task->targets.items;
  size_t number = 0, bit = 0;
  for (int negative = 0; negative < 2; negative++, bit = sample->split * WORD_BITS)
    VEC_EACH (example, *(negative ? &target->negatives : &target->positives)) {
      for (size_t copy = 0; bitset_has(proved, number) && copy < example->weight; copy++)
        bitset_add(cover, bit + copy);
      bit += example->weight;
      number++;
    }
}

static void pool_finding(PartLister *lister, FoundProgram *finding, BodyPool *parts) {
  const Sample *sample = lister->sample;
  const HeadPattern *head = sample->heads.items;
  Word *cover = sample_set(sample);
  mark_proved(sample, finding->proved, cover);
  Traits traits = {.size = program_size(&finding->solution.program) + 1,
                   .mentions = head->required,
                   .supplies = head->outputs,
                   .recursive_rules = sample->run->options.max_rules
                                          ? finding->solution.program.clauses.count
                                          : 0};
  lister->smallest = MIN(lister->smallest, traits.size - 1U);
  Body part = {traits, sample_tally(sample, cover, cover), cover,
               .identity = hash_bytes(cover, sample->words * sizeof *cover) + traits.size};
  if (body_pool_wants(parts, &part)) {
    Terms *terms = sample->search->task->terms;
    char *name = format_string("$helper%zu", lister->made.count);
    RecursivePart definition = {term_atom(terms, name), .program = finding->solution.program};
    VEC_EACH (draft, finding->drafts)
      list_rule_literals(sample->space, &draft->rule, true, 0, &definition.literals);
    program_rename(&definition.program, terms, sample->search->task->signatures.items[0].name,
                   head->arity, definition.name);
    finding->solution.program = (Program){0};
    VEC_PUSH(lister->made, duplicate(&definition, 1, sizeof definition));
    part.definition = VEC_LAST(lister->made);
    body_pool_add(parts, &part);
    free(name);
  }
  free(cover);
}

/* A recursive part must leave room for a head, its call and another part. */
static PartListing *neediest_listing(PartLister *lister) {
  const Search *search = lister->scheduler->search;
  PartListing *neediest = NULL;
  for (PartListing *listing = lister->listings; listing < lister->listings + COUNT_OF(MISSES);
       listing++)
    if (!listing->exhausted && search->cost.literal * (listing->size + 3) < search->price &&
        (!neediest || listing->steps < neediest->steps))
      neediest = listing;
  return neediest;
}

/* A rule with a recursive part has a head, a call and another part besides. Once the exact search
 * has ruled out the parts listed so far, a better program has a larger one, or else shares a part
 * between two rules, which that search would have counted twice. A constraint that relates rules
 * may want a part that the listing has left out. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  PartLister *lister = strategy->state;
  const Search *search = lister->scheduler->search;
  const PartListing *widest = &lister->listings[COUNT_OF(MISSES) - 1];
  unsigned size = noisy_has_tried_all_parts(lister->noisy) &&
                          !constraints_relate_rules(search->task->constraints)
                      ? MIN(widest->exhausted ? BIGGEST_JOIN : widest->size, lister->smallest + 3)
                      : SMALLEST_RULE + smallest_rule(lister->scheduler->space);
  Price least = size >= BIGGEST_JOIN
                    ? NO_PRICE
                    : (3 + size) * search->cost.literal + sample_given_price(lister->sample);
  strategy->bound = lister->bound = MAX(lister->bound, least);
  strategy->weight = lister->recursive && neediest_listing(lister)
                         ? (double)search->run->tuning.recursive_parts_weight
                         : 0;
}

/* Pools the programs of one more size. */
static long take_turn(Strategy *strategy) {
  PartLister *lister = strategy->state;
  Run *run = lister->sample->run;
  PartListing *listing = neediest_listing(lister);
  double start = run_seconds(run);
  Price misses = (Price)(MISSES[listing - lister->listings] * (double)lister->sample->positives);
  FoundPrograms findings = {0};
  long steps = 1;
  listing->exhausted = !recursive_list(lister->recursive, listing->size++,
                                       lister->search.cost.fn * (misses + 1), &findings, &steps);
  listing->steps += steps;
  BodyPool *parts = &noisy_incumbent(lister->noisy)->parts;
  size_t known = parts->bodies.count;
  VEC_EACH (finding, findings)
    pool_finding(lister, finding, parts);
  if (parts->bodies.count > known)
    noisy_note_new_parts(lister->noisy, steps);
  found_programs_free(&findings);
  RUN_TIME(run, recurse, start);
  return steps;
}

static void release(void *state) {
  PartLister *lister = state;
  VEC_EACH (definition, lister->made) {
    program_free(&(*definition)->program);
    VEC_FREE((*definition)->literals);
    free(*definition);
  }
  VEC_FREE(lister->made);
  recursive_free(lister->recursive);
  free(lister);
}

void recursive_parts_add(Scheduler *scheduler, NoisySearch *noisy) {
  if (!(scheduler->subspaces & SUBSPACE_RECURSIVE_PARTS))
    return;
  PartLister *lister = NEW(PartLister, 1);
  *lister = (PartLister){scheduler, noisy, noisy_incumbent(noisy)->sample,
                         .search = *scheduler->search, .smallest = BIGGEST_JOIN};
  lister->search.cost =
      (Cost){COST_FN_FP_SIZE, 1, (Price)lister->sample->negatives + BIGGEST_JOIN, 1, 1, 1};
  for (size_t i = 0; i < COUNT_OF(MISSES); i++)
    lister->listings[i].size = SMALLEST;

  lister->recursive = recursive_new(&lister->search);
  /* The bound counts literals, which no feature changes. */
  scheduler_add(scheduler, (Strategy){"recursive parts", SUBSPACE_RECURSIVE_PARTS,
                                      SUBSPACE_RECURSIVE_PARTS, scheduler->features,
                                      .state = lister, review, take_turn, .release = release});
}
