/* Iterated local search. A perturbation drops a few rules or forces one in; greedy drops and
 * additions then repair the program. A few chains run side by side, from the best program. */
#include "search/noisy/heuristic.h"

#include "runtime/threads.h"
#include "space/definition.h"

/* Fixed, so that the result does not depend on the number of threads. */
enum { CHAINS = 4 };

typedef struct {
  const Sample *sample;
  const Bodies *pool;
  Random random;
  long steps, budget;
  Bodies rules, current, best; /* the program being changed, the last one accepted, and the best */
  Bodies shortlist,
      dropped; /* rules that may be worth adding, and that may not come straight back */
  Price price;
  size_t size, recursive_rules;
  Word *open, *single; /* the examples that no rule covers, and that exactly one does */
} LocalSearch;

static void copy_rules(Bodies *to, const Bodies *from) {
  to->count = 0;
  VEC_APPEND(*to, from->items, from->count);
}

VECTOR_KERNEL static void recount(LocalSearch *chain) {
  const Sample *sample = chain->sample;
  memcpy(chain->open, sample->all, sample->words * sizeof(Word));
  memset(chain->single, 0, sample->words * sizeof(Word));
  chain->size = chain->recursive_rules = 0;
  VEC_EACH (rule, chain->rules) {
    chain->size += (*rule)->traits.size + 1;
    chain->recursive_rules += (*rule)->traits.recursive_rules;
    for (size_t w = 0; w < sample->words; w++) {
      Word cover = (*rule)->cover[w];
      chain->single[w] = (chain->single[w] & ~cover) | (chain->open[w] & cover);
      chain->open[w] &= ~cover;
    }
  }
  CoverCounts left = sample_tally(sample, chain->open, chain->open);
  chain->price =
      cost_price(&sample->cost, chain->size, left.tp, (long)(sample->negatives - left.fp));
  chain->steps += 10 + (long)((chain->rules.count + 1) * sample->words / 2);
}

static void drop(LocalSearch *chain, size_t index) {
  VEC_PUSH(chain->dropped, chain->rules.items[index]);
  chain->rules.items[index] = VEC_LAST(chain->rules);
  chain->rules.count--;
  recount(chain);
}

static bool has_room(const LocalSearch *chain, size_t rules, size_t literals) {
  return space_within_bounds(&chain->sample->run->options,
                             chain->rules.count + chain->recursive_rules + rules,
                             chain->size + literals);
}

/* Drops the rule that is worth least, if it is worth nothing or the program is too big. */
static bool drop_worst(LocalSearch *chain, const Body *spared) {
  size_t worst = SIZE_MAX;
  Price least = has_room(chain, 0, 0) ? 1 : NO_PRICE;
  for (size_t i = 0; i < chain->rules.count; i++) {
    const Body *rule = chain->rules.items[i];
    Price worth = sample_gain(chain->sample, rule->traits.size,
                              sample_tally(chain->sample, rule->cover, chain->single));
    if (worth < least && rule != spared)
      least = worth, worst = i;
  }
  if (worst != SIZE_MAX)
    drop(chain, worst);
  return worst != SIZE_MAX;
}

static bool was_dropped(const LocalSearch *chain, const Body *rule) {
  VEC_EACH (other, chain->dropped)
    if (*other == rule)
      return true;
  return false;
}

/* Adds the best of `from`, and leaves in the shortlist those whose positives could still pay. */
VECTOR_KERNEL static bool add_best(LocalSearch *chain, const Bodies *from, Price fp) {
  const Sample *sample = chain->sample;
  Body *best = NULL;
  Price most = 0;
  size_t kept = 0, count = has_room(chain, 1, 0) ? from->count : 0;
  for (size_t i = 0; i < count; i++) {
    Body *rule = from->items[i];
    CoverCounts tally = {.tp = count_common(rule->cover, chain->open, 0, sample->split)};
    Price gain = sample_gain(sample, rule->traits.size, tally);
    if (gain <= 0)
      continue;
    chain->shortlist.items[kept++] = rule;
    if (gain <= most)
      continue;
    gain -= fp * count_common(rule->cover, chain->open, sample->split, sample->words);
    if (gain > most && has_room(chain, rule->traits.recursive_rules + 1U, rule->traits.size + 1) &&
        !was_dropped(chain, rule))
      most = gain, best = rule;
  }
  chain->steps += (long)(count * (1 + sample->split / 4) + kept * (sample->words / 8));
  chain->shortlist.count = kept;
  chain->dropped.count = 0;
  if (best) {
    VEC_PUSH(chain->rules, best);
    recount(chain);
  }
  return best;
}

/* One broad rule can shut out several precise ones that are better together. So the first
 * additions may count negatives at more than they cost. */
static void repair(LocalSearch *chain) {
  Price fp = chain->sample->cost.fp;
  long most = chain->sample->run->tuning.repair_weight;
  Price weight = fp + fp * MAX(0, (long)random_below(&chain->random, 2 * (size_t)most) - most + 1);
  for (bool changed = true; changed && !run_stopped(chain->sample->run); weight = fp) {
    for (const Bodies *from = chain->pool; add_best(chain, from, weight); from = &chain->shortlist)
      continue;
    while (add_best(chain, &chain->shortlist, fp))
      continue;
    for (changed = false; drop_worst(chain, NULL);)
      changed = true;
    chain->dropped.count = 0;
  }
}

/* Rules that share their false positives pay only together, so one has to be forced in first. */
static void force_rule(LocalSearch *chain) {
  Body *best = NULL;
  Price most = -NO_PRICE;
  for (size_t round =
           1 + random_below(&chain->random, (size_t)chain->sample->run->tuning.tournament);
       round--;) {
    Body *rule = chain->pool->items[random_below(&chain->random, chain->pool->count)];
    Price gain = sample_gain(chain->sample, rule->traits.size,
                             sample_tally(chain->sample, rule->cover, chain->open));
    if (gain > most)
      most = gain, best = rule;
  }
  VEC_PUSH(chain->rules, best);
  recount(chain);
  while (drop_worst(chain, best))
    continue;
}

static void perturb(LocalSearch *chain) {
  if (!chain->rules.count || random_below(&chain->random, 2)) {
    force_rule(chain);
    return;
  }
  size_t most = (size_t)chain->sample->run->tuning.rules_given_up;
  for (size_t left = 1 + random_below(&chain->random, most); left-- && chain->rules.count;)
    drop(chain, random_below(&chain->random, chain->rules.count));
}

/* A program a few literals worse is sometimes accepted, so a chain can leave a local optimum. */
static void run_chain(void *data, size_t index, size_t worker) {
  (void)worker;
  LocalSearch chain = ((LocalSearch *)data)[index];
  chain.open = sample_set(chain.sample);
  chain.single = sample_set(chain.sample);
  VEC_RESERVE(chain.shortlist, chain.pool->count);
  Price current = NO_PRICE, best = NO_PRICE;
  for (recount(&chain); !run_stopped(chain.sample->run); perturb(&chain)) {
    repair(&chain);
    if (chain.price < best)
      best = chain.price, copy_rules(&chain.best, &chain.rules);
    Price leeway = lowest_bit(random_next(&chain.random) | BIT(16)) / (CHAINS - index);
    if (chain.price <= current + leeway * chain.sample->cost.literal)
      current = chain.price, copy_rules(&chain.current, &chain.rules);
    else
      copy_rules(&chain.rules, &chain.current), recount(&chain);
    if (chain.steps >= chain.budget)
      break;
  }
  VEC_FREE(chain.rules);
  VEC_FREE(chain.shortlist);
  VEC_FREE(chain.dropped);
  free(chain.open);
  free(chain.single);
  ((LocalSearch *)data)[index] = chain;
}

long local_search(Incumbent *incumbent, Random *random, long budget, Bodies *last) {
  const Sample *sample = incumbent->sample;
  Bodies pool = {0};
  VEC_EACH (rule, incumbent->pool.bodies)
    if (!(*rule)->retired)
      VEC_PUSH(pool, *rule);
  if (!pool.count)
    return 1;
  LocalSearch chains[CHAINS];
  for (LocalSearch *chain = chains; chain < chains + CHAINS; chain++) {
    *chain = (LocalSearch){sample, &pool, {random_next(random)}, .budget = budget / CHAINS};
    copy_rules(&chain->rules, &incumbent->rules);
  }
  parallel_for(sample->run, CHAINS, run_chain, chains);
  copy_rules(last, &chains[random_below(random, CHAINS)].current);
  long steps = 0;
  for (LocalSearch *chain = chains; chain < chains + CHAINS; chain++) {
    if (!run_stopped(sample->run))
      incumbent_adopt(incumbent, &chain->best);
    steps += chain->steps;
    VEC_FREE(chain->current);
    VEC_FREE(chain->best);
  }
  VEC_FREE(pool);
  return steps;
}
