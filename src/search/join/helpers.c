/* A part is useful if it covers many positives, whatever its negatives. So the recursive search
 * lists programs under a cost that ranks missed positives first. Those that miss few are listed
 * further than those that miss many, since they are far fewer. */
#include "search/join/helpers.h"

#include "base/hash.h"
#include "search/noisy/big_clause.h"
#include "search/recursive/recursive.h"
#include "search/recursive/size_bound.h"

enum { SMALLEST = 4 };
/* The share of the positives that a listed program may miss. */
static const double MISSES[] = {0, 0.6, 0.85};

typedef struct {
  unsigned size;
  long steps;
  bool exhausted;
} HelperListing;

typedef struct {
  const Scheduler *scheduler;
  NoisySearch *noisy;
  const Sample *sample;
  Search search;              /* the sample's, with another cost */
  RecursiveSearch *recursive; /* NULL if the run has stopped */
  HelperListing listings[COUNT_OF(MISSES)];
  VEC(Helper *) made;
  unsigned smallest; /* of the programs listed */
  Price bound;
} Helpers;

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

static void pool_finding(Helpers *helpers, FoundProgram *finding, BodyPool *parts) {
  const Sample *sample = helpers->sample;
  const HeadPattern *head = sample->heads.items;
  Word *cover = sample_set(sample);
  mark_proved(sample, finding->proved, cover);
  Traits traits = {
      .size = program_size(&finding->solution.program) + 1,
      .mentions = head->required,
      .supplies = head->outputs,
      .helper_rules = sample->run->options.max_rules ? finding->solution.program.clauses.count : 0};
  helpers->smallest = MIN(helpers->smallest, traits.size - 1U);
  Body part = {traits, sample_tally(sample, cover, cover), cover,
               .identity = hash_bytes(cover, sample->words * sizeof *cover) + traits.size};
  if (body_pool_wants(parts, &part)) {
    Terms *terms = sample->search->task->terms;
    char *name = format_string("$helper%zu", helpers->made.count);
    Helper helper = {term_atom(terms, name), finding->solution.program};
    program_rename(&helper.program, terms, sample->search->task->signatures.items[0].name,
                   head->arity, helper.name);
    finding->solution.program = (Program){0};
    VEC_PUSH(helpers->made, duplicate(&helper, 1, sizeof helper));
    part.helper = VEC_LAST(helpers->made);
    body_pool_add(parts, &part);
    free(name);
  }
  free(cover);
}

/* A helper must leave room for a head, its call and another part. */
static HelperListing *neediest_listing(Helpers *helpers) {
  const Search *search = helpers->scheduler->search;
  HelperListing *neediest = NULL;
  for (HelperListing *listing = helpers->listings; listing < helpers->listings + COUNT_OF(MISSES);
       listing++)
    if (!listing->exhausted && search->cost.literal * (listing->size + 3) < search->price &&
        (!neediest || listing->steps < neediest->steps))
      neediest = listing;
  return neediest;
}

/* A rule with a recursive part has a head, a call and another part besides. Once the exact search
 * has ruled out the parts listed so far, a better program has a larger one, or else shares a part
 * between two rules, which that search would have counted twice. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  Helpers *helpers = strategy->state;
  const Search *search = helpers->scheduler->search;
  const HelperListing *widest = &helpers->listings[COUNT_OF(MISSES) - 1];
  unsigned size = noisy_has_tried_all_parts(helpers->noisy)
                      ? MIN(widest->exhausted ? BIGGEST_JOIN : widest->size, helpers->smallest + 3)
                      : SMALLEST_RULE + smallest_rule(helpers->scheduler->space);
  Price least = size >= BIGGEST_JOIN
                    ? NO_PRICE
                    : (3 + size) * search->cost.literal + sample_given_price(helpers->sample);
  strategy->bound = helpers->bound = MAX(helpers->bound, least);
  strategy->weight = helpers->recursive && neediest_listing(helpers)
                         ? (double)search->run->tuning.helpers_weight
                         : 0;
}

/* Pools the programs of one more size. */
static long take_turn(Strategy *strategy) {
  Helpers *helpers = strategy->state;
  Run *run = helpers->sample->run;
  HelperListing *listing = neediest_listing(helpers);
  double start = run_seconds(run);
  Price misses = (Price)(MISSES[listing - helpers->listings] * (double)helpers->sample->positives);
  FoundPrograms findings = {0};
  long steps = 1;
  listing->exhausted = !recursive_list(helpers->recursive, listing->size++,
                                       helpers->search.cost.fn * (misses + 1), &findings, &steps);
  listing->steps += steps;
  BodyPool *parts = &noisy_incumbent(helpers->noisy)->parts;
  size_t known = parts->bodies.count;
  VEC_EACH (finding, findings)
    pool_finding(helpers, finding, parts);
  if (parts->bodies.count > known)
    noisy_note_new_parts(helpers->noisy, steps);
  found_programs_free(&findings);
  RUN_TIME(run, recurse, start);
  return steps;
}

static void release(void *state) {
  Helpers *helpers = state;
  VEC_EACH (helper, helpers->made) {
    program_free(&(*helper)->program);
    free(*helper);
  }
  VEC_FREE(helpers->made);
  recursive_free(helpers->recursive);
  free(helpers);
}

void helpers_add(Scheduler *scheduler, NoisySearch *noisy) {
  if (!(scheduler->parts & PART_RECURSIVE_PARTS))
    return;
  Helpers *helpers = NEW(Helpers, 1);
  *helpers = (Helpers){scheduler, noisy, noisy_incumbent(noisy)->sample,
                       .search = *scheduler->search, .smallest = BIGGEST_JOIN};
  helpers->search.cost =
      (Cost){COST_FN_FP_SIZE, 1, (Price)helpers->sample->negatives + BIGGEST_JOIN, 1, 1, 1};
  for (size_t i = 0; i < COUNT_OF(MISSES); i++)
    helpers->listings[i].size = SMALLEST;

  helpers->recursive = recursive_new(&helpers->search);
  /* The bound counts literals, which no feature changes. */
  scheduler_add(scheduler, (Strategy){"recursive parts", PART_RECURSIVE_PARTS, PART_RECURSIVE_PARTS,
                                      scheduler->features, .state = helpers, review, take_turn,
                                      .release = release});
}
