#include "search/noisy/sample.h"

#include "base/numbers.h"
#include "eval/coverage.h"

typedef VEC(const Term *) Arguments;

static Word *new_set(Sample *sample, size_t words) {
  return arena_zeroed(&sample->arena, words + 1, sizeof(Word));
}

/* Lists the examples that the background leaves open, and returns how many it proves. */
static long list_open(Sample *sample, size_t target, const Examples *examples, Arguments *list) {
  Word *proved = bitset_new(examples->count);
  background_coverage(sample->space->database, target, examples, proved);
  for (size_t i = 0; i < examples->count; i++)
    for (size_t copy = 0; !bitset_has(proved, i) && copy < examples->items[i].weight; copy++) {
      bitset_add(sample->targets.items[target].examples, list->count);
      VEC_PUSH(*list, examples->items[i].args);
    }
  long weight = covered_weight(examples, proved);
  free(proved);
  return weight;
}

static void list_examples(Sample *sample) {
  const Target *targets = sample->search->task->targets.items;
  Arguments list = {0};
  for (size_t t = 0; t < sample->targets.count; t++)
    sample->given.tp += list_open(sample, t, &targets[t].positives, &list);
  sample->given.fn = sample->positives = list.count;
  sample->split = bitset_words(list.count);
  while (list.count % WORD_BITS)
    VEC_PUSH(list, NULL);
  for (size_t t = 0; t < sample->targets.count; t++)
    sample->given.fp += list_open(sample, t, &targets[t].negatives, &list);
  sample->given.tn = sample->negatives = list.count - sample->split * WORD_BITS;
  sample->words = bitset_words(list.count);
  sample->args = list.items;
}

static void add_head(Sample *sample, size_t target, size_t start) {
  Database *database = sample->space->database;
  Draft empty;
  draft_start(sample->space, start, &empty);
  const RefinementRoot *root = space_root(sample->space, &empty);
  HeadPattern head = {start,
                      target,
                      empty.rule.head.arity,
                      new_set(sample, sample->words),
                      database->predicates.items[start]->fixed,
                      .required = root->required};
  head.outputs = rule_head_vars(&empty.rule) & ~empty.safe & ~head.fixed;
  head.max_body = root->max_body;
  head.max_variables = empty.max_vars - (unsigned)head.arity;
  head.constants = empty.constants;
  BITSET_EACH (bit, sample->targets.items[target].examples, sample->words)
    if (guard_admits(database, &empty.rule, sample->args[bit]) &&
        !background_cuts_off(database, database->predicates.items[target], sample->args[bit]))
      bitset_add(head.examples, bit);
  VEC_PUSH(sample->heads, head);
}

Sample *sample_new(Search *search, const Space *space) {
  const Task *task = search->task;
  Sample *sample = NEW(Sample, 1);
  *sample = (Sample){search->run, search, space, .cost = search->cost,
                     .inverted = inverted_index_new(space)};
  sample->whole_rules = search->run->options.join ? space_of_joins(space) : *space;
  sample->longest_join = task->metarules.count ? 0 : BIGGEST_JOIN - 1;
  VEC_EACH (metarule, task->metarules)
    sample->longest_join = MAX(sample->longest_join, metarule->shape.length);
  pthread_mutex_init(&sample->lock, NULL);
  size_t bits = WORD_BITS;
  VEC_EACH (target, task->targets)
    bits += (size_t)(examples_weight(&target->positives) + examples_weight(&target->negatives));
  VEC_EACH (target, task->targets) {
    size_t arity = task->signatures.items[target->signature].arity;
    VEC_PUSH(sample->targets,
             (TargetSample){new_set(sample, bitset_words(bits)),
                            arena_zeroed(&sample->arena, BIT(arity), sizeof(Grouping *))});
  }
  list_examples(sample);
  sample->all = new_set(sample, sample->words);
  sample->none = new_set(sample, sample->words);
  for (size_t t = 0; t < task->targets.count; t++) {
    bitset_or(sample->all, sample->all, sample->targets.items[t].examples, sample->words);
    VEC_EACH (start, *space_starts(space, t))
      add_head(sample, t, *start);
  }
  return sample;
}

void sample_free(Sample *sample) {
  VEC_FREE(sample->targets);
  VEC_FREE(sample->heads);
  pthread_mutex_destroy(&sample->lock);
  inverted_index_free(sample->inverted);
  free(sample->args);
  arena_free(&sample->arena);
  free(sample);
}

typedef struct {
  const Term **args;
  VarSet variables;
} GroupOrder;

static int compare_values(const GroupOrder *group_order, uint32_t a, uint32_t b) {
  EACH_BIT (i, group_order->variables)
    if (group_order->args[a][i] != group_order->args[b][i])
      return group_order->args[a][i] < group_order->args[b][i] ? -1 : 1;
  return 0;
}

static int compare_projected(const void *first, const void *second, void *group_order) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  int order = compare_values(group_order, a, b);
  return order ? order : COMPARE(a, b);
}

/* NULL if following the group's links is quicker than passing over a set. */
static Word *large_group(Sample *sample, const Grouping *grouping, size_t key) {
  size_t count = 0;
  for (size_t member = key; (member = grouping->next[member]);)
    count++;
  Word *members = 4 * count > sample->words ? new_set(sample, sample->words) : NULL;
  for (size_t member = key; members && (member = grouping->next[member]);)
    bitset_add(members, member);
  return members;
}

static Grouping *grouping_new(Sample *sample, const Word *examples, VarSet variables) {
  size_t bits = sample->words * WORD_BITS, count = 0;
  Arena *arena = &sample->arena;
  Grouping *grouping = arena_allocate(arena, 1, sizeof *grouping);
  *grouping = (Grouping){new_set(sample, sample->words),
                         new_set(sample, sample->words),
                         new_set(sample, sample->words),
                         arena_zeroed(arena, bits, sizeof(uint32_t)),
                         arena_zeroed(arena, bits, sizeof(uint32_t)),
                         arena_zeroed(arena, bits, sizeof(Word *))};
  uint32_t *order = NEW(uint32_t, bits + 1), key = 0;
  BITSET_EACH (bit, examples, sample->words)
    order[count++] = (uint32_t)bit;
  GroupOrder group_order = {sample->args, variables};
  qsort_r(order, count, sizeof *order, compare_projected, &group_order);
  for (size_t i = 0; i < count; i++) {
    if (i && !compare_values(&group_order, order[i - 1], order[i]))
      grouping->next[order[i - 1]] = order[i];
    else
      bitset_add(grouping->keys, key = order[i]);
    grouping->key_of[order[i]] = key;
    if (order[i] != key)
      bitset_add(grouping->shared, key);
    if (order[i] >= sample->split * WORD_BITS)
      bitset_add(grouping->with_negatives, key);
  }
  free(order);
  BITSET_EACH (shared, grouping->shared, sample->words)
    grouping->members[shared] = large_group(sample, grouping, shared);
  return grouping;
}

const Grouping *sample_grouping(Sample *sample, size_t head, VarSet variables) {
  const TargetSample *target = &sample->targets.items[sample->heads.items[head].target];
  const Database *database = sample->space->database;
  variables |=
      guard_positions(database->terms, database->predicates.items[sample->heads.items[head].start]);
  if (!target->groupings[variables]) {
    pthread_mutex_lock(&sample->lock);
    if (!target->groupings[variables])
      target->groupings[variables] = grouping_new(sample, target->examples, variables);
    pthread_mutex_unlock(&sample->lock);
  }
  return target->groupings[variables];
}

VECTOR_KERNEL long grouping_spread(const Sample *sample, const Grouping *grouping, Word *set,
                                   size_t word) {
  size_t work = 0, words = sample->words;
  EACH_BIT (bit, set[word] & grouping->shared[word]) {
    size_t member = word * WORD_BITS + bit;
    const Word *members = grouping->members[member];
    for (size_t w = word; members && w < words; w++)
      set[w] |= members[w];
    work += members ? 1 + words / 8 : 0;
    for (; !members && (member = grouping->next[member]); work++)
      bitset_add(set, member);
  }
  return (long)work / 3;
}

VECTOR_KERNEL CoverCounts sample_tally(const Sample *sample, const Word *a, const Word *b) {
  return (CoverCounts){count_common(a, b, 0, sample->split),
                       count_common(a, b, sample->split, sample->words)};
}
