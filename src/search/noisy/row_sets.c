#include "search/noisy/row_sets.h"

enum { STEPS_PER_TEST = 6 };

/* For one or two variables, the rows on which each entry of the inverted index holds. */
typedef struct RowTable {
  size_t first, second; /* `second` is ALONE for one */
  Word **rows;          /* NULL if they would be too large; by entry, and NULL for no row */
  struct RowTable *next;
} RowTable;

/* A literal that the index cannot decide, and that has been tried on each row. */
typedef struct ProbedLiteral {
  Literal literal;
  const Word *rows;
  struct ProbedLiteral *next;
} ProbedLiteral;

/* The rows of a base, key after key. Those of the negatives start at word `split`. */
typedef struct RowList {
  RowSets *base;
  size_t split, words;
  uint32_t *keys, *starts;          /* by row: its key, and the place of its values */
  Word *all, *lasts, *of_negatives; /* `lasts` has the last row of each key */
  Word *none;
  RowTable *tables;
  ProbedLiteral *probed;
} RowList;

typedef struct RowWord {
  Word rows;
  size_t place;
} RowWord;

static const Literal *last_literal(const PartBindings *part) {
  return &part->rule.body[part->length - 1];
}

/* Whether the literal is of indexed facts, and reads the part's variables and no other of the head.
 */
static bool reads_rows(const PartBindings *part, const Literal *literal) {
  VarSet read = literal_vars(literal) & (VarSet)low_bits(part->width);
  return read && !(read & low_bits(part->arity) & ~part->mentioned) &&
         inverted_index_has(part->sample->inverted, literal->predicate);
}

void row_sets_start(RowSets *sets, PartBindings *part, RowSets *prefix) {
  bool adds_test = prefix && part->length == prefix->part->length + 1 &&
                   part->width == prefix->part->width &&
                   reads_rows(prefix->part, last_literal(part));
  arena_clear(&sets->arena);
  *sets = (RowSets){part, adds_test ? prefix : NULL, .arena = sets->arena};
}

void row_sets_free(RowSets *sets) { arena_free(&sets->arena); }

/* Returns the words of rows for some words of keys, and notes the keys that are left out. */
static size_t count_rows(PartBindings *part, size_t from, size_t to, Word *unlisted) {
  size_t count = 0;
  for (size_t w = from; w < to; w++) {
    EACH_BIT (bit, part->scope[w] & part->grouping->keys[w]) {
      const GroupRows *span = part_bindings_of(part, w * WORD_BITS + bit);
      count += span->partial ? 0 : span->count;
      unlisted[w] |= (Word)span->partial << bit;
    }
    if (unlisted[w])
      grouping_spread(part->sample, part->grouping, unlisted, w);
  }
  return bitset_words(count);
}

static void add_rows(RowList *list, size_t from, size_t to, size_t first_word) {
  PartBindings *part = list->base->part;
  size_t row = first_word * WORD_BITS;
  for (size_t w = from; w < to; w++)
    EACH_BIT (bit, part->scope[w] & part->grouping->keys[w]) {
      const GroupRows *span = part_bindings_of(part, w * WORD_BITS + bit);
      if (span->partial || !span->count)
        continue;
      Word negative = part->grouping->with_negatives[w] >> bit & 1;
      for (size_t i = 0; i < span->count; i++, row++) {
        list->keys[row] = (uint32_t)(w * WORD_BITS + bit);
        list->starts[row] = (uint32_t)(span->start + i * part->width);
        list->of_negatives[row / WORD_BITS] |= negative << row % WORD_BITS;
      }
      bitset_add(list->lasts, row - 1);
    }
  for (size_t w = first_word; w * WORD_BITS < row; w++)
    list->all[w] = low_bits(row - w * WORD_BITS);
}

static Word *empty_rows(const RowList *list) {
  return arena_zeroed(&list->base->arena, list->words + 1, sizeof(Word));
}

static RowList *list_new(RowSets *base, Word *unlisted) {
  const Sample *sample = base->part->sample;
  RowList list = {base, .split = count_rows(base->part, 0, sample->split, unlisted)};
  list.words = list.split + count_rows(base->part, sample->split, sample->words, unlisted);
  if (list.words * WORD_BITS > (size_t)sample->run->tuning.most_rows_in_sets)
    return NULL;
  list.keys = arena_allocate(&base->arena, list.words * WORD_BITS + 1, sizeof *list.keys);
  list.starts = arena_allocate(&base->arena, list.words * WORD_BITS + 1, sizeof *list.starts);
  list.all = empty_rows(&list);
  list.lasts = empty_rows(&list);
  list.of_negatives = empty_rows(&list);
  list.none = empty_rows(&list);
  add_rows(&list, 0, sample->split, 0);
  add_rows(&list, sample->split, sample->words, list.split);
  return arena_copy(&base->arena, &list, 1, sizeof list);
}

static inline Term value_in_row(const RowList *list, size_t row, size_t variable) {
  return list->base->part->rows.items[list->starts[row] + variable];
}

/* Puts some rows of word `w` in the set of each entry of a list. Returns the sets that it made. */
static inline size_t post_rows(const RowList *list, Word **rows, uint32_t entries, size_t w,
                               Word run) {
  const Posting *postings = list->base->part->sample->inverted->postings.items;
  size_t made = 0;
  for (; entries; entries = postings[entries].next)
    EACH_BIT (bit, postings[entries].entries) {
      Word **set = &rows[(size_t)postings[entries].word * WORD_BITS + bit];
      if (!*set)
        *set = empty_rows(list), made++;
      (*set)[w] |= run;
    }
  return made;
}

/* Neighbouring rows often agree on the variables, and are then posted together. */
VECTOR_KERNEL static Word **rows_by_entry(const RowList *list, size_t first, size_t second) {
  const Sample *sample = list->base->part->sample;
  const InvertedIndex *inverted = sample->inverted;
  size_t entries = second == ALONE ? inverted->singles : inverted->pairs, made = 0;
  Word **rows = arena_zeroed(&list->base->arena, entries + 1, sizeof *rows);
  for (size_t w = 0; w < list->words; w++) {
    uint32_t last = 0;
    Word run = 0;
    EACH_BIT (bit, list->all[w]) {
      size_t row = w * WORD_BITS + bit;
      Term value = value_in_row(list, row, first);
      uint32_t next = second == ALONE
                          ? entries_of_value(inverted, value)
                          : entries_of_pair(inverted, value, value_in_row(list, row, second));
      if (next != last) {
        made += post_rows(list, rows, last, w, run);
        last = next, run = 0;
      }
      run |= BIT(bit);
    }
    made += post_rows(list, rows, last, w, run);
    if (made * list->words > (size_t)sample->run->tuning.row_table_words)
      return NULL;
  }
  return rows;
}

/* The rows in which two arguments of the literal, or one given twice, are those of some fact. */
static const Word *rows_of_positions(RowList *list, const Literal *literal, size_t first,
                                     size_t second) {
  size_t one = literal->args[first], other = first == second ? ALONE : literal->args[second];
  RowTable *table = list->tables;
  while (table && (table->first != one || table->second != other))
    table = table->next;
  if (!table) {
    RowTable made = {one, other, rows_by_entry(list, one, other), list->tables};
    table = list->tables = arena_copy(&list->base->arena, &made, 1, sizeof made);
  }
  if (!table->rows)
    return NULL;
  const InvertedIndex *inverted = list->base->part->sample->inverted;
  const Word *rows = table->rows[inverted_index_entry(inverted, literal->predicate, first, second)];
  return rows ? rows : list->none;
}

static bool plan_literal(const PartBindings *part, const Literal *literal, Plan *plan) {
  Rule rule = part->rule;
  rule.body[part->length] = *literal;
  rule.length = (uint8_t)(part->length + 1);
  rule.variables = (uint8_t)count_bits(low_bits(part->width) | literal_vars(literal));
  return plan_fastest(part->solver->database, &rule, (uint32_t)BIT(part->length),
                      (VarSet)low_bits(part->width), plan) &&
         plan->steps[plan->length - 1].index;
}

/* Tries the literal on the rows that have each pair of its bound arguments. */
static const Word *probe_rows(RowList *list, const Literal *literal, Mode mode) {
  const PartBindings *part = list->base->part;
  Word *rows = arena_copy(&list->base->arena, list->all, list->words + 1, sizeof(Word));
  EACH_BIT (second, mode)
    EACH_BIT (first, count_bits(mode) == 1 ? mode : mode & low_bits(second)) {
      const Word *pair = rows_of_positions(list, literal, first, second);
      if (!pair || pair == list->none)
        return pair;
      bitset_and(rows, rows, pair, list->words);
    }
  Plan plan;
  if (!plan_literal(part, literal, &plan))
    return NULL;
  Term values[MAX_VARS];
  VarSet read = literal_vars(literal) & (VarSet)low_bits(part->width);
  for (size_t w = 0; w < list->words; w++)
    EACH_BIT (bit, rows[w]) {
      EACH_BIT (variable, read)
        values[variable] = value_in_row(list, w * WORD_BITS + bit, variable);
      Truth truth = step_extend(part->solver->database, &plan.steps[plan.length - 1], values);
      if (truth == UNKNOWN)
        return NULL;
      rows[w] ^= (Word)(truth == NO) << bit;
    }
  return rows;
}

/* NULL if they cannot be had. */
static const Word *rows_of_literal(RowList *list, const Literal *literal) {
  VarSet given = (VarSet)low_bits(list->base->part->width);
  Mode mode = literal_mode(literal, given);
  if (inverted_index_decides(literal, given))
    return rows_of_positions(list, literal, lowest_bit(mode), last_of_two(mode));
  for (const ProbedLiteral *probed = list->probed; probed; probed = probed->next)
    if (literal_equal(&probed->literal, literal))
      return probed->rows;
  ProbedLiteral probed = {*literal, probe_rows(list, literal, mode), list->probed};
  list->probed = arena_copy(&list->base->arena, &probed, 1, sizeof probed);
  return probed.rows;
}

static void add_word(RowSets *sets, RowWord word) {
  sets->words[sets->count] = word;
  sets->count += word.rows != 0;
  sets->split += word.rows && word.place < sets->list->split;
}

static void take_all_rows(RowSets *sets, Word *unlisted) {
  const RowList *list = sets->list = list_new(sets, unlisted);
  if (!list)
    return;
  sets->words = arena_allocate(&sets->arena, list->words + 1, sizeof(RowWord));
  for (size_t w = 0; w < list->words; w++)
    add_word(sets, (RowWord){list->all[w], w});
}

static void apply_test(RowSets *sets, Word *unlisted) {
  const RowSets *parent = sets->parent;
  const Word *rows = parent->list ? rows_of_literal(parent->list, last_literal(sets->part)) : NULL;
  if (!rows)
    return;
  sets->list = parent->list;
  sets->words = arena_allocate(&sets->arena, parent->count + 1, sizeof(RowWord));
  for (const RowWord *word = parent->words; word < parent->words + parent->count; word++)
    add_word(sets, (RowWord){word->rows & rows[word->place], word->place});
  if (parent->unlisted)
    bitset_and(unlisted, parent->unlisted, sets->part->scope, sets->part->sample->words);
  *sets->part->steps += STEPS_PER_TEST + (long)parent->count / 4;
}

static void make(RowSets *sets) {
  if (sets->made)
    return;
  size_t words = sets->part->sample->words;
  Word *unlisted = arena_zeroed(&sets->arena, words, sizeof(Word));
  if (sets->parent) {
    make(sets->parent);
    apply_test(sets, unlisted);
  } else
    take_all_rows(sets, unlisted);
  sets->unlisted = bitset_next(unlisted, words, 0) == SIZE_MAX ? NULL : unlisted;
  sets->made = true;
}

/* Of the `lasts` of a word, those of the keys that have one of the rows: adding ones to the other
 * rows of a key carries into its last. */
static inline Word lasts_with_a_row(Word rows, Word lasts) {
  return (((rows & ~lasts) + ~lasts) | rows) & lasts;
}

VECTOR_KERNEL static long intersect(const RowList *list, const RowWord *word, const RowWord *end,
                                    const Word *rows, Word *holds, LiteralCoverage *coverage) {
  Word fails = 0, fails_negatives = 0;
  long work = end - word;
  for (; word < end; word++) {
    size_t w = word->place;
    Word both = word->rows & rows[w];
    fails |= word->rows ^ both;
    fails_negatives |= (word->rows ^ both) & list->of_negatives[w];
    if (!both)
      continue;
    Word lasts = lasts_with_a_row(both, list->lasts[w] | BIT(WORD_BITS - 1));
    work += count_bits(lasts);
    EACH_BIT (bit, lasts)
      bitset_add(holds, list->keys[w * WORD_BITS + bit]);
  }
  coverage->always = !fails;
  coverage->spares_negatives = !fails_negatives;
  return work / 3;
}

bool row_sets_look_up(RowSets *sets, const Literal *literal, bool negatives, Word *holds,
                      LiteralCoverage *coverage) {
  PartBindings *part = sets->part;
  if (!sets->parent || !reads_rows(part, literal))
    return false;
  make(sets);
  const Word *rows = sets->list ? rows_of_literal(sets->list, literal) : NULL;
  if (!rows)
    return false;
  const RowWord *split = sets->words + sets->split;
  *coverage = (LiteralCoverage){part->grouping, holds, .partial = part->sample->none};
  *part->steps += intersect(sets->list, negatives ? split : sets->words,
                            negatives ? sets->words + sets->count : split, rows, holds, coverage);
  return true;
}
