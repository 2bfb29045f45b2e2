/* Dual ascent on the linear relaxation. Each positive in turn is given a
 * price that every choice of rules must pay: as that positive's error, or else through a rule that
 * covers it. The price is charged to the size of each such rule, unless the rule covers one of a
 * few negatives that are set aside for this positive, whose errors are then charged instead. No
 * error and no size is charged more than it costs, so the prices sum to a lower bound.
 *
 * Setting negatives aside is what makes the bound tight on noisy data, where the rules that cover a
 * positive tend to cover the same negatives. */
#include "search/noisy/dual_ascent.h"

#include "base/bit_square.h"

enum { MOST_GROUPS = 4, MOST_COMPARED = 512 };

/* How many negatives a positive may take, and how many rules it may charge. */
typedef struct {
  size_t negatives, rules;
  bool widest_first; /* the positives with most options */
} Allowance;

/* Sizes are spent before any negative. Then positives are matched with negatives that all their
 * rules cover, those that are hardest to match first. The rest take as few negatives as they can.
 */
static const Allowance PASSES[] = {{0, SIZE_MAX, false},
                                   {1, 0, true},
                                   {1, SIZE_MAX, false},
                                   {2, SIZE_MAX, false},
                                   {MOST_GROUPS, SIZE_MAX, false}};

void order_by_keys(const Numbers *keys, Numbers *order, Numbers *scratch) {
  uint32_t most = 0;
  VEC_EACH (key, *keys)
    most = MAX(most, *key);
  VEC_RESERVE(*scratch, most + 2);
  uint32_t *starts = memset(scratch->items, 0, (most + 2) * sizeof *starts);
  VEC_EACH (key, *keys)
    starts[*key + 1]++;
  for (size_t key = 1; key <= most; key++)
    starts[key] += starts[key - 1];
  VEC_RESERVE(*order, keys->count);
  order->count = keys->count;
  for (uint32_t i = 0; i < keys->count; i++)
    order->items[starts[keys->items[i]]++] = i;
}

VECTOR_KERNEL static void fill_options(DualAscent *ascent, const Word *open, size_t count) {
  const Sample *sample = ascent->sample;
  for (size_t block = 0; block < ascent->words; block++) {
    Word *options = ascent->options + block;
    size_t first = block * WORD_BITS, members = MIN(WORD_BITS, count - first);
    for (size_t w = 0; w < sample->words; w++) {
      if (!open[w])
        continue;
      Word square[WORD_BITS] = {0};
      for (size_t i = 0; i < members; i++)
        square[i] = ascent->rules[first + i]->cover[w];
      bit_square_transpose(square);
      EACH_BIT (bit, open[w])
        if (w < sample->split) {
          *options = square[bit];
          options += ascent->words;
        } else
          ascent->rule_counts[(w - sample->split) * WORD_BITS + bit] += count_bits(square[bit]);
    }
  }
}

static void load(DualAscent *ascent, const Sample *sample, const Word *open,
                 const Body *const *rules, size_t count) {
  ascent->sample = sample;
  ascent->rules = rules;
  ascent->count = count;
  ascent->open = open;
  ascent->words = bitset_words(count);
  size_t rows = bitset_count(open, sample->split);
  Arena *arena = &ascent->arena;
  arena_clear(arena);
  ascent->options = arena_allocate(arena, rows * ascent->words, sizeof(Word));
  ascent->tight = arena_allocate(arena, ascent->words, sizeof(Word));
  ascent->missed = arena_allocate(arena, ascent->words, sizeof(Word));
  ascent->unspent = arena_allocate(arena, sample->words, sizeof(Word));
  ascent->groups = arena_allocate(arena, MOST_GROUPS * sample->words, sizeof(Word));
  ascent->slack = arena_allocate(arena, count, sizeof(Price));
  ascent->unpaid = arena_allocate(arena, rows, sizeof(Price));
  ascent->budget = arena_allocate(arena, sample->negatives, sizeof(Price));
  VEC_RESERVE(ascent->counts, rows + 1);
  ascent->counts.count = rows;
  ascent->rule_counts =
      arena_zeroed(arena, (sample->words - sample->split) * WORD_BITS, sizeof(uint32_t));
  fill_options(ascent, open, count);
  ascent->steps += (long)(ascent->words * sample->words * 40);
}

/* The negatives for one positive. Each group holds those that some of its rules all cover. */
typedef struct {
  DualAscent *ascent;
  size_t words, groups;
  Allowance left;
} Pairing;

static inline bool narrow(Word *group, const Word *from, const Word *cover, size_t words) {
  Word any = 0;
  for (size_t w = 0; w < words; w++)
    any |= from[w] & cover[w];
  for (size_t w = 0; any && w < words; w++)
    group[w] = from[w] & cover[w];
  return any;
}

static inline bool join_a_group(Pairing *pairing, size_t rule) {
  DualAscent *ascent = pairing->ascent;
  if (!pairing->left.negatives)
    return false;
  const Word *cover = ascent->rules[rule]->cover + ascent->sample->split;
  Word *group = ascent->groups;
  ascent->steps += 1 + (long)pairing->words / 4;
  for (size_t i = 0; i < pairing->groups; i++, group += pairing->words)
    if (narrow(group, group, cover, pairing->words))
      return true;
  bool starts = pairing->groups < pairing->left.negatives &&
                narrow(group, ascent->unspent, cover, pairing->words);
  pairing->groups += starts;
  return starts;
}

/* A rule without slack cannot be charged, so it must find a group. Others may be `missed`. */
static inline bool group_rules(Pairing *pairing, const Word *options) {
  DualAscent *ascent = pairing->ascent;
  size_t words = ascent->words;
  for (size_t w = 0; w < words; w++)
    EACH_BIT (bit, options[w] & ascent->tight[w])
      if (!join_a_group(pairing, w * WORD_BITS + bit))
        return false;
  for (size_t w = 0; w < words; w++) {
    ascent->missed[w] = 0;
    EACH_BIT (bit, options[w] & ~ascent->tight[w])
      if (!join_a_group(pairing, w * WORD_BITS + bit)) {
        if (!pairing->left.rules--)
          return false;
        ascent->missed[w] |= BIT(bit);
      }
  }
  return true;
}

/* The negative of a group that other positives are least likely to need. */
static inline size_t least_covered(DualAscent *ascent, const Word *group, size_t words) {
  size_t least = SIZE_MAX, fewest = SIZE_MAX, seen = 0;
  for (size_t w = 0; w < words && seen < MOST_COMPARED; w++)
    EACH_BIT (bit, group[w]) {
      size_t negative = w * WORD_BITS + bit;
      seen++;
      if (ascent->rule_counts[negative] < fewest)
        fewest = ascent->rule_counts[least = negative];
    }
  ascent->steps += (long)seen / 4;
  return least;
}

/* The highest price up to `most` that the missed rules and a negative of each group can pay. */
static inline Price charge(const Pairing *pairing, Price most) {
  DualAscent *ascent = pairing->ascent;
  size_t words = ascent->words, negatives[MOST_GROUPS];
  Price *slack = ascent->slack, *budget = ascent->budget, price = most;
  for (size_t i = 0; i < pairing->groups; i++) {
    negatives[i] = least_covered(ascent, ascent->groups + i * pairing->words, pairing->words);
    price = MIN(price, budget[negatives[i]]);
  }
  for (size_t w = 0; price > 1 && w < words; w++)
    EACH_BIT (bit, ascent->missed[w])
      price = MIN(price, slack[w * WORD_BITS + bit]);
  for (size_t w = 0; w < words; w++)
    EACH_BIT (bit, ascent->missed[w])
      ascent->tight[w] |= (Word) !(slack[w * WORD_BITS + bit] -= price) << bit;
  /* The groups are disjoint: a rule starts one only if it covers no negative of the others. */
  for (size_t i = 0; i < pairing->groups; i++)
    if (!(budget[negatives[i]] -= price))
      bitset_remove(ascent->unspent, negatives[i]);
  return price;
}

static inline void start_bound(DualAscent *ascent) {
  const Sample *sample = ascent->sample;
  size_t count = ascent->count, words = ascent->words, rows = ascent->counts.count;
  for (size_t i = 0; i < count; i++)
    ascent->slack[i] = sample->cost.literal * (ascent->rules[i]->traits.size + 1);
  for (size_t i = 0; i < sample->negatives; i++)
    ascent->budget[i] = sample->cost.fp;
  memset(ascent->tight, 0, words * sizeof(Word));
  memcpy(ascent->unspent, ascent->open + sample->split,
         (sample->words - sample->split) * sizeof(Word));
  for (size_t row = 0; row < rows; row++) {
    const Word *options = ascent->options + row * ascent->words;
    ascent->unpaid[row] = sample->cost.fn;
    ascent->counts.items[row] = 0;
    for (size_t w = 0; w < words; w++)
      ascent->counts.items[row] += count_bits(options[w]);
  }
  order_by_keys(&ascent->counts, &ascent->order, &ascent->scratch);
  ascent->steps += (long)(rows * (8 + words) + count + sample->negatives / 8);
}

/* Returns the rise in the positive's price. */
static inline Price raise_price(DualAscent *ascent, size_t row, Allowance allowance) {
  Price *unpaid = &ascent->unpaid[row], before = *unpaid;
  while (*unpaid) {
    Pairing pairing = {ascent, ascent->sample->words - ascent->sample->split, 0, allowance};
    if (!group_rules(&pairing, ascent->options + row * ascent->words))
      break;
    Price price = charge(&pairing, *unpaid);
    assert(price > 0 && price <= *unpaid);
    *unpaid -= price;
  }
  return before - *unpaid;
}

VECTOR_KERNEL __attribute__((flatten)) Price
dual_ascent_bound(DualAscent *ascent, const Sample *sample, const Word *open,
                  const Body *const *rules, size_t count, Price enough) {
  load(ascent, sample, open, rules, count);
  start_bound(ascent);
  const Numbers *order = &ascent->order;
  Price bound = 0;
  for (const Allowance *pass = PASSES; pass < PASSES + COUNT_OF(PASSES); pass++)
    for (size_t i = 0; i < order->count && bound < enough; i++)
      bound +=
          raise_price(ascent, order->items[pass->widest_first ? order->count - 1 - i : i], *pass);
  return bound;
}

Price dual_ascent_surcharge(const DualAscent *ascent, size_t rule) {
  const Sample *sample = ascent->sample;
  Price surcharge = ascent->slack[rule];
  for (size_t w = 0; w < sample->words - sample->split; w++)
    EACH_BIT (bit, ascent->rules[rule]->cover[sample->split + w] & ascent->unspent[w])
      surcharge += ascent->budget[w * WORD_BITS + bit];
  return surcharge;
}

const Word *dual_ascent_scarcest(const DualAscent *ascent) {
  const uint32_t *row = ascent->order.items;
  while (!ascent->counts.items[*row])
    row++;
  return ascent->options + *row * ascent->words;
}

void dual_ascent_free(DualAscent *ascent) {
  VEC_FREE(ascent->counts);
  VEC_FREE(ascent->order);
  VEC_FREE(ascent->scratch);
  arena_free(&ascent->arena);
}
