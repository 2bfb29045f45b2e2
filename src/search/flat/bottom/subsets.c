/* A body is a set of a table's literals. Its node has the literals that are still open, and the
 * bottom clauses that contain the body, cut down to those literals.
 *
 * A consistent rule is in no negative's clause. So the branches are the open literals that one such
 * clause lacks, and each branch closes those before it. */
#include "search/flat/bottom/subsets.h"

#include "base/numbers.h"
#include "logic/matching.h"
#include "search/flat/pricer.h"
#include "space/definition.h"

/* Nanoseconds to make a node, to weigh a literal, to read a word of a clause, to cut a clause down
 * and keep it, and to check a consistent rule. */
enum { NODE_WORK = 100, LITERAL_WORK = 8, WORD_WORK = 2, CLAUSE_WORK = 30, RULE_WORK = 2000 };

typedef struct {
  uint16_t literal;
  Word cover;
} SubsetBranch;

typedef struct SubsetNode {
  SearchNode tree;
  const struct SubsetNode *parent;
  const BottomTable *table;
  size_t branch; /* the parent's that leads here */
  unsigned length;
  uint16_t body[MAX_BODY];         /* numbered as in the table */
  VarSet missing;                  /* the head variables that the body must still mention */
  uint8_t matched[MOST_RENAMINGS]; /* see close_renamings() */
  /* The rest numbers the literals that were open when the clauses were cut down. */
  const uint16_t *literals; /* their numbers in the table */
  const Word *open;
  ClauseSet negatives, positives;
  const uint32_t *owners;
  const SubsetBranch *branches;
} SubsetNode;

typedef struct {
  const Word *words;
  size_t count;
} ClauseList;

/* A node in the making. It starts with its parent's numbering of the literals. */
typedef struct {
  Pricer *pricer;
  SubsetScratch *scratch;
  SubsetNode node;
  Word cover;
  size_t width, literal_count;
  ClauseList negatives, positives;
  const uint32_t *owners;
  Word open[LITERAL_WORDS];
  Word in_some[LITERAL_WORDS], in_all[LITERAL_WORDS]; /* of the negatives' clauses */
  Word covers[MOST_LITERALS];                         /* with each open literal */
} Subset;

#define INLINE static inline __attribute__((always_inline))

void subset_scratch_free(SubsetScratch *scratch) {
  VEC_FREE(scratch->negatives);
  VEC_FREE(scratch->positives);
  VEC_FREE(scratch->renumbered);
  VEC_FREE(scratch->owners);
  VEC_FREE(scratch->kept_owners);
  VEC_FREE(scratch->order);
  VEC_FREE(scratch->covered);
  clause_set_free(&scratch->kept_negatives);
  clause_set_free(&scratch->kept_positives);
}

INLINE VarSet literal_uses(const SubsetNode *node, size_t literal) {
  return node->table->uses.items[node->literals[literal]];
}

INLINE bool body_has(const SubsetNode *node, size_t literal) {
  for (size_t i = 0; i < node->length; i++)
    if (node->body[i] == literal)
      return true;
  return false;
}

/* Take a rule that contains a renaming of an ancestor's body, and of a branch that comes before the
 * path. Renamed back, it is searched earlier. So of a rule's renamings, the first is never lost.
 * `matched` counts the ancestors that each renaming has been applied to. */
INLINE bool close_renamings(Subset *subset) {
  SubsetNode *node = &subset->node;
  const BottomTable *table = node->table;
  Word closed[LITERAL_WORDS];
  bool any = false;
  for (size_t n = 1; n < table->renamings.count; n++) {
    const uint16_t *renaming = table->renamings.items[n];
    for (uint8_t *depth = &node->matched[n];
         *depth < node->length && (!*depth || body_has(node, renaming[node->body[*depth - 1]]));
         ++*depth) {
      const SubsetNode *step = node;
      while (step->length > *depth + 1U)
        step = step->parent;
      if (!any)
        memset(closed, 0, table->negatives.width * sizeof *closed);
      any = true;
      for (size_t i = 0; i < step->branch; i++)
        bitset_add(closed, renaming[step->parent->literals[step->parent->branches[i].literal]]);
    }
  }
  for (size_t i = 0; any && i < node->length; i++)
    if (bitset_has(closed, node->body[i]))
      return false;
  EACH_LITERAL (literal, subset->open, any ? subset->width : 0)
    if (bitset_has(closed, node->literals[literal]))
      bitset_remove(subset->open, literal);
  return true;
}

/* Returns whether it is worth going on. With `ends`, the next literal must defeat them all. */
INLINE bool gather_negatives(Subset *subset, size_t literal, bool ends, size_t width) {
  const ClauseSet *all = &subset->node.parent->negatives;
  VEC_RESERVE(subset->scratch->negatives, all->count * width);
  Word *restrict next = subset->scratch->negatives.items, *restrict in_some = subset->in_some;
  size_t count = 0;
  for (size_t w = 0; w < width; w++)
    in_some[w] = 0;
  for (size_t word = 0; word < bitset_words(all->count); word++) {
    EACH_BIT (bit, clauses_with(all, literal, word)) {
      const Word *clause = all->clauses.items + (word * WORD_BITS + bit) * width;
      for (size_t w = 0; w < width; w++)
        in_some[w] |= *next++ = clause[w];
      count++;
    }
    Word defeating = !ends || !count;
    for (size_t w = 0; ends && w < width; w++)
      defeating |= subset->open[w] & ~in_some[w];
    if (!defeating) {
      subset->pricer->turn->work += WORD_WORK * (long)(count * width + word);
      return false;
    }
  }
  subset->pricer->turn->work += WORD_WORK * (long)(count * width + bitset_words(all->count));
  subset->negatives = (ClauseList){subset->scratch->negatives.items, count};
  return true;
}

/* Outside the last stage, a positive without a price is of no interest. */
INLINE void gather_positives(Subset *subset, size_t literal, size_t width) {
  const SubsetNode *parent = subset->node.parent;
  const ClauseSet *all = &parent->positives;
  const Pricing *pricing = subset->pricer->pricing;
  SubsetScratch *scratch = subset->scratch;
  VEC_RESERVE(scratch->positives, all->count * width);
  VEC_RESERVE(scratch->owners, all->count);
  size_t count = 0;
  for (size_t word = 0; word < bitset_words(all->count); word++)
    EACH_BIT (bit, clauses_with(all, literal, word)) {
      size_t number = word * WORD_BITS + bit;
      for (size_t w = 0; w < width; w++)
        scratch->positives.items[count * width + w] = all->clauses.items[number * width + w];
      scratch->owners.items[count] = parent->owners[number];
      count += pricing->exhaustive || pricing->priced_as[parent->owners[number]];
    }
  subset->pricer->turn->work += WORD_WORK * (long)(count * (width + 1) + bitset_words(all->count));
  subset->positives = (ClauseList){scratch->positives.items, count};
  subset->owners = scratch->owners.items;
}

INLINE void summarise_negatives(Subset *subset, size_t width) {
  for (size_t w = 0; w < width; w++) {
    Word in_some = 0, in_all = ~(Word)0;
    for (size_t i = 0; i < subset->negatives.count; i++) {
      in_some |= subset->negatives.words[i * width + w];
      in_all &= subset->negatives.words[i * width + w];
    }
    subset->in_some[w] = in_some;
    subset->in_all[w] = in_all;
  }
}

/* Finds what the body covers, alone and with each open literal. Closes those that cover nothing. */
INLINE void summarise_positives(Subset *subset, size_t width) {
  const Word *priced_as = subset->pricer->pricing->priced_as;
  Numbers *covered = &subset->scratch->covered;
  Word useful[LITERAL_WORDS], own[LITERAL_WORDS];
  for (size_t w = 0; w < width; w++)
    useful[w] = 0;
  EACH_LITERAL (literal, subset->open, width)
    subset->covers[literal] = ~(Word)0;
  subset->cover = covered->count = 0;
  long work = 0;
  for (size_t i = 0; i < subset->positives.count;) {
    uint32_t owner = subset->owners[i];
    for (size_t w = 0; w < width; w++)
      own[w] = 0;
    for (; i < subset->positives.count && subset->owners[i] == owner; i++)
      for (size_t w = 0; w < width; w++)
        own[w] |= subset->positives.words[i * width + w];
    VEC_PUSH(*covered, owner);
    subset->cover |= priced_as[owner];
    for (size_t w = 0; w < width; w++) {
      useful[w] |= own[w];
      own[w] = priced_as[owner] ? subset->open[w] & ~own[w] : 0;
      work += 10 + count_bits(own[w]);
    }
    EACH_LITERAL (literal, own, width)
      subset->covers[literal] &= ~priced_as[owner];
  }
  for (size_t w = 0; w < width; w++)
    subset->open[w] &= useful[w];
  subset->pricer->turn->work += work + (long)(subset->positives.count * width);
}

/* If every negative's clause that contains the body has the literal too, a consistent rule with
 * both stays consistent without the literal, and without what that alone connects to the head. It
 * is then smaller, covers no less, and is in the space unless it has lost a head variable. */
INLINE bool is_implied(const Subset *subset, size_t literal, VarSet uses) {
  Run *run = subset->pricer->run;
  return pruned_if(run, PRUNE_IMPLIED,
                   bitset_has(subset->in_all, literal) && !(uses & subset->node.missing) &&
                       pruning_on(run, PRUNE_IMPLIED));
}

/* Closes the literals that no wanted rule has. Returns whether any are left. */
INLINE bool narrow(Subset *subset, size_t width) {
  const SubsetNode *node = &subset->node;
  summarise_negatives(subset, width);
  summarise_positives(subset, width);
  bool any = false;
  EACH_LITERAL (literal, subset->open, width) {
    VarSet uses = literal_uses(node, literal);
    bool may_end = !bitset_has(subset->in_some, literal) && !(node->missing & ~uses);
    subset->pricer->turn->work += LITERAL_WORK;
    subset->covers[literal] &= subset->cover;
    if (is_implied(subset, literal, uses) ||
        !pass_wants(subset->pricer, subset->covers[literal], node->length + 2U - may_end))
      bitset_remove(subset->open, literal);
    else
      any = true;
  }
  return any;
}

/* The open literals that the lightest negative's clause lacks, or that supply a head variable.
 * Returns how many they are. */
INLINE size_t choose_literals(const Subset *subset, Word *chosen, size_t width) {
  size_t fewest = 0;
  for (size_t w = 0; w < width; w++)
    fewest += count_bits(chosen[w] = subset->open[w]);
  const Word *lightest = NULL;
  for (size_t i = 0; fewest && i < subset->negatives.count; i++) {
    const Word *clause = subset->negatives.words + i * width;
    size_t count = 0;
    for (size_t w = 0; w < width; w++)
      count += count_bits(subset->open[w] & ~clause[w]);
    if (count < fewest)
      fewest = count, lightest = clause;
  }
  subset->pricer->turn->work += (long)(subset->negatives.count * width);
  for (size_t w = 0; lightest && w < width; w++)
    chosen[w] &= ~lightest[w];
  EACH_BIT (variable, subset->node.missing) {
    Word supplying[LITERAL_WORDS];
    memset(supplying, 0, width * sizeof *supplying);
    EACH_LITERAL (literal, subset->open, width)
      if (literal_uses(&subset->node, literal) >> variable & 1)
        bitset_add(supplying, literal);
    size_t count = bitset_count(supplying, width);
    if (count < fewest)
      fewest = count, memcpy(chosen, supplying, width * sizeof *chosen);
  }
  return fewest;
}

/* Returns the clauses with only the open literals, under their new numbers. */
INLINE const Word *renumber(const Subset *subset, ClauseList clauses, const uint16_t *numbers,
                            size_t new_width, size_t width) {
  Words *renumbered = &subset->scratch->renumbered;
  VEC_RESERVE(*renumbered, clauses.count * new_width + 1);
  Word *restrict next = renumbered->items;
  if (new_width > 1)
    memset(next, 0, clauses.count * new_width * sizeof(Word));
  for (size_t i = 0; i < clauses.count; i++, next += new_width) {
    Word only = 0;
    for (size_t w = 0; w < width; w++)
      EACH_BIT (bit, clauses.words[i * width + w] & subset->open[w])
        if (new_width == 1)
          only |= BIT(numbers[w * WORD_BITS + bit]);
        else
          bitset_add(next, numbers[w * WORD_BITS + bit]);
    if (new_width == 1)
      *next = only;
  }
  subset->pricer->turn->work += CLAUSE_WORK * (long)clauses.count;
  return renumbered->items;
}

static void keep_negatives(Subset *subset, const Word *clauses, bool maximal) {
  SubsetScratch *scratch = subset->scratch;
  ClauseSet *kept = &scratch->kept_negatives;
  order_by_length(clauses, subset->negatives.count, kept->width, &scratch->order);
  VEC_EACH (number, scratch->order) {
    const Word *clause = clauses + *number * kept->width;
    if (!maximal || !clause_set_contains(kept, 0, clause, &subset->pricer->turn->work))
      clause_set_add(kept, clause);
  }
}

/* No consistent rule is in a clause that a negative's contains. */
static void keep_positives(Subset *subset, const Word *clauses, bool maximal) {
  SubsetScratch *scratch = subset->scratch;
  ClauseSet *kept = &scratch->kept_positives;
  long *work = &subset->pricer->turn->work;
  scratch->kept_owners.count = 0;
  for (size_t first = 0, end = 0; first < subset->positives.count; first = end) {
    while (end < subset->positives.count && subset->owners[end] == subset->owners[first])
      end++;
    order_by_length(clauses + first * kept->width, end - first, kept->width, &scratch->order);
    size_t own = kept->count;
    VEC_EACH (number, scratch->order) {
      const Word *clause = clauses + (first + *number) * kept->width;
      if (maximal && (clause_set_contains(kept, own, clause, work) ||
                      pruned_if(subset->pricer->run, PRUNE_BOTTOM,
                                clause_set_contains(&scratch->kept_negatives, 0, clause, work))))
        continue;
      clause_set_add(kept, clause);
      VEC_PUSH(scratch->kept_owners, subset->owners[first]);
    }
  }
}

static void use_clauses(Subset *subset, const ClauseSet *negatives, const ClauseSet *positives,
                        const uint32_t *owners) {
  subset->width = negatives->width;
  subset->negatives = (ClauseList){negatives->clauses.items, negatives->count};
  subset->positives = (ClauseList){positives->clauses.items, positives->count};
  subset->owners = owners;
  bitset_fill(subset->open, negatives->literals);
}

/* Cuts the clauses down to the open literals, and numbers those anew. */
INLINE void cut_down(Subset *subset, bool maximal, size_t width) {
  SubsetScratch *scratch = subset->scratch;
  uint16_t numbers[MOST_LITERALS], count = 0;
  uint16_t *literals = arena_allocate(subset->pricer->turn->arena,
                                      bitset_count(subset->open, width), sizeof *literals);
  EACH_LITERAL (literal, subset->open, width) {
    literals[count] = subset->node.literals[literal];
    numbers[literal] = count++;
  }
  clause_set_clear(&scratch->kept_negatives, count);
  clause_set_clear(&scratch->kept_positives, count);
  size_t new_width = bitset_words(count);
  keep_negatives(subset, renumber(subset, subset->negatives, numbers, new_width, width), maximal);
  keep_positives(subset, renumber(subset, subset->positives, numbers, new_width, width), maximal);
  subset->node.literals = literals;
  use_clauses(subset, &scratch->kept_negatives, &scratch->kept_positives,
              scratch->kept_owners.items);
}

/* The first branch has the most literals open, so it should have the fewest clauses. */
INLINE SubsetNode *finish_node(Subset *subset, const ClauseSet *positives) {
  Word chosen[LITERAL_WORDS];
  size_t count = choose_literals(subset, chosen, subset->width), listed = 0;
  if (!count)
    return NULL;
  uint64_t keys[MOST_LITERALS];
  EACH_LITERAL (literal, chosen, subset->width) {
    uint64_t clauses = 0;
    for (size_t word = 0; word < bitset_words(positives->count); word++)
      clauses += count_bits(clauses_with(positives, literal, word));
    uint64_t price = (uint64_t)cover_price(subset->pricer, subset->covers[literal]),
             key = price / (UNIT / 4) << 40 | clauses << 16 | literal;
    size_t place = listed++;
    for (; place && keys[place - 1] > key; place--)
      keys[place] = keys[place - 1];
    keys[place] = key;
  }
  Arena *arena = subset->pricer->turn->arena;
  SubsetBranch *branches = arena_allocate(arena, count, sizeof *branches);
  for (size_t i = 0; i < count; i++)
    branches[i] = (SubsetBranch){(uint16_t)keys[i], subset->covers[(uint16_t)keys[i]]};
  subset->node.tree.branches = count;
  subset->node.branches = branches;
  subset->node.open = arena_copy(arena, subset->open, subset->width, sizeof(Word));
  return arena_copy(arena, &subset->node, 1, sizeof subset->node);
}

static bool is_dominated(const Subset *subset, unsigned size) {
  return pool_stands_in(subset->pricer, subset->cover, &subset->scratch->covered, size);
}

/* Returns whether its specialisations are worth searching. */
static bool judge_body(const Subset *subset) {
  const SubsetNode *node = &subset->node;
  Pricer *pricer = subset->pricer;
  if (is_dominated(subset, node->length + 1))
    return false;
  pricer->turn->work += RULE_WORK;
  Rule rule = pricer->pricing->bottom->empty.rule;
  for (; rule.length < node->length; rule.length++)
    rule.body[rule.length] = node->table->literals.items[node->body[rule.length]];
  literals_renumber(rule.body, rule.length, rule.head.arity);
  Draft draft;
  /* A part that is not connected to the head can go, and more literals would not lift a ban. */
  return draft_of_rule(pricer->space, &rule, &draft) &&
         space_contains(pricer->space, &pricer->scratch, &draft, 1) &&
         !propose_consistent(pricer, &draft, subset->cover);
}

INLINE SubsetNode *make_child(Subset *subset, const SubsetNode *parent, size_t branch,
                              size_t width) {
  Pricer *pricer = subset->pricer;
  SubsetNode *node = &subset->node;
  size_t literal = parent->branches[branch].literal;
  Word cover = parent->branches[branch].cover;
  if (!pass_wants(pricer, cover, parent->length + 1))
    return NULL;
  pricer->turn->tally.nodes++;
  pricer->turn->work += NODE_WORK;
  *node = *parent;
  node->parent = parent;
  node->branch = branch;
  node->body[node->length++] = parent->literals[literal];
  node->missing &= ~literal_uses(parent, literal);
  subset->width = width;
  for (size_t w = 0; w < width; w++)
    subset->open[w] = parent->open[w];
  for (size_t i = 0; i <= branch; i++)
    bitset_remove(subset->open, parent->branches[i].literal);
  if (pruning_on(pricer->run, PRUNE_RENAMING) &&
      pruned_if(pricer->run, PRUNE_RENAMING, !close_renamings(subset)))
    return NULL;
  bool ends = !pass_wants(pricer, cover, node->length + 2);
  if (!gather_negatives(subset, literal, ends, width))
    return NULL;
  gather_positives(subset, literal, width);
  if (!subset->negatives.count && !node->missing) {
    summarise_positives(subset, width);
    if (!judge_body(subset))
      return NULL;
  }
  Word chosen[LITERAL_WORDS];
  if (!narrow(subset, width) || !choose_literals(subset, chosen, width) ||
      is_dominated(subset, node->length + 2))
    return NULL;
  unsigned far = node->length + 3;
  bool maximal = far <= pricer->pricing->longest && worth_its_price(pricer, subset->cover, far);
  cut_down(subset, maximal, width);
  if (!narrow(subset, subset->width) || is_dominated(subset, node->length + 2))
    return NULL;
  SubsetScratch *scratch = subset->scratch;
  SubsetNode *made = finish_node(subset, &scratch->kept_positives);
  if (made) {
    made->negatives = clause_set_copy(&scratch->kept_negatives, pricer->turn->arena);
    made->positives = clause_set_copy(&scratch->kept_positives, pricer->turn->arena);
    made->owners = arena_copy(pricer->turn->arena, subset->owners, made->positives.count,
                              sizeof *made->owners);
  }
  return made;
}

INLINE SubsetNode *make_root(Subset *subset, const BottomTable *table) {
  const Bottom *bottom = subset->pricer->pricing->bottom;
  if (!table->positives.count)
    return NULL;
  uint16_t *literals =
      arena_allocate(subset->pricer->turn->arena, table->literals.count, sizeof *literals);
  for (size_t i = 0; i < table->literals.count; i++)
    literals[i] = (uint16_t)i;
  subset->node = (SubsetNode){.table = table,
                              .missing = draft_missing(bottom->space, &bottom->empty),
                              .literals = literals,
                              .negatives = table->negatives,
                              .positives = table->positives,
                              .owners = table->owners.items};
  use_clauses(subset, &table->negatives, &table->positives, table->owners.items);
  return narrow(subset, subset->width) ? finish_node(subset, &table->positives) : NULL;
}

VECTOR_KERNEL SearchNode *subset_node(Pricer *pricer, const SearchNode *parent, size_t branch) {
  Subset subset;
  subset.pricer = pricer;
  subset.scratch = &pricer->subsets;
  const SubsetNode *above = (const SubsetNode *)parent;
  if (!above)
    return (SearchNode *)make_root(&subset, &pricer->pricing->bottom->tables.items[branch]);
  /* Most nodes have few literals left, and get code without loops over words. */
  size_t width = above->negatives.width;
  return (SearchNode *)(width == 1 ? make_child(&subset, above, branch, 1)
                                   : make_child(&subset, above, branch, width));
}
