#include "search/noisy/literal_tables.h"

#include "base/bit_square.h"

#include <math.h>

enum { STEPS_PER_TABLE = 10, STEPS_PER_SQUARE = 30, RECENT_VALUES = 16 };

typedef struct {
  double least, most;
} ValueRange;

/* The entries that all of some lists have. */
typedef struct {
  Posting *items; /* NULL before the first list */
  size_t count;
} CommonEntries;

/* Some of `LiteralTables.values`. */
typedef struct {
  uint32_t start, count;
} ValueSpan;

/* What holds of the values of one or two variables, over all the rows. */
typedef struct VariableTable {
  size_t first, second;
  const Grouping *grouping;
  size_t words; /* of keys that it has seen */
  Word *partial;
  Word **holds;                       /* by entry of the inverted index; NULL for no key */
  CommonEntries positives, negatives; /* over the groups without a negative, and the others */
  ValueSpan *distinct;                /* by the part's own key, where its groups are coarser */
  ValueRange *ranges; /* by key, for thresholds; NULL if some value is not a plain number */
} VariableTable;

void literal_tables_start(LiteralTables *tables, PartBindings *part, const Word *scope) {
  const InvertedIndex *inverted = part->sample->inverted;
  if (!tables->squares) {
    size_t words = bitset_words(MAX(inverted->singles, inverted->pairs)) + 1;
    tables->squares = allocate_zeroed(words, sizeof *tables->squares);
    tables->keys = NEW(Word, words);
  }
  tables->part = part;
  tables->scope = scope;
  tables->tables.count = tables->values.count = 0;
  arena_clear(&tables->arena);
}

void literal_tables_free(LiteralTables *tables) {
  VEC_FREE(tables->tables);
  VEC_FREE(tables->touched);
  VEC_FREE(tables->values);
  free(tables->squares);
  free(tables->keys);
  arena_free(&tables->arena);
}

/* The values of one variable in the rows of one key. */
typedef struct {
  const Term *next;
  size_t stride;
} RowValues;

static inline RowValues values_of(const PartBindings *part, const GroupRows *span, size_t key,
                                  size_t variable) {
  static const Term NONE = NO_TERM;
  if (variable >= ALONE)
    return (RowValues){&NONE, 0};
  return variable < part->arity
             ? (RowValues){&part->sample->args[key][variable], 0}
             : (RowValues){part_bindings_rows(part, span) + variable, part->width};
}

/* Where many keys share the same rows, it pays to leave out most repeats of a value first. */
static size_t drop_repeats(LiteralTables *tables, ValueSpan *distinct, RowValues *read,
                           size_t count) {
  Numbers *values = &tables->values;
  if (!distinct->count) {
    distinct->start = (uint32_t)values->count;
    for (size_t i = 0; i < count; i++) {
      Term value = read->next[i * read->stride];
      size_t earlier = values->count - MIN(RECENT_VALUES, values->count - distinct->start);
      while (earlier < values->count && values->items[earlier] != value)
        earlier++;
      if (earlier == values->count)
        VEC_PUSH(*values, value);
    }
    distinct->count = (uint32_t)values->count - distinct->start;
    *tables->part->steps += (long)count;
  }
  *read = (RowValues){values->items + distinct->start, 1};
  return distinct->count;
}

static void keep_common(LiteralTables *tables, CommonEntries *common, uint32_t list) {
  const Posting *postings = tables->part->sample->inverted->postings.items;
  if (!common->items) {
    for (uint32_t at = list; at; at = postings[at].next)
      common->count++;
    common->items = arena_allocate(&tables->arena, common->count + 1, sizeof(Posting));
    for (size_t i = 0; list; list = postings[list].next)
      common->items[i++] = postings[list];
    return;
  }
  size_t kept = 0;
  VEC_EACH (each, *common) {
    while (list && postings[list].word > each->word)
      list = postings[list].next;
    if (list && postings[list].word == each->word && (each->entries &= postings[list].entries))
      common->items[kept++] = *each;
  }
  common->count = kept;
}

static bool is_common(const CommonEntries *common, size_t entry) {
  VEC_EACH (each, *common)
    if (each->word == entry / WORD_BITS)
      return each->entries >> entry % WORD_BITS & 1;
  return !common->items;
}

static inline void note_entries(LiteralTables *tables, VariableTable *table, size_t key,
                                RowValues first, RowValues second, size_t count) {
  const InvertedIndex *inverted = tables->part->sample->inverted;
  const Posting *postings = inverted->postings.items;
  CommonEntries *common =
      bitset_has(table->grouping->with_negatives, key) ? &table->negatives : &table->positives;
  uint32_t last = UINT32_MAX;
  for (; count--; first.next += first.stride, second.next += second.stride) {
    uint32_t list = table->second == ALONE ? entries_of_value(inverted, *first.next)
                                           : entries_of_pair(inverted, *first.next, *second.next);
    if (list == last)
      continue;
    if (common->count || !common->items)
      keep_common(tables, common, list);
    for (last = list; list; list = postings[list].next) {
      uint32_t word = postings[list].word;
      if (!tables->keys[word])
        VEC_PUSH(tables->touched, word);
      tables->keys[word] |= BIT(key % WORD_BITS);
      tables->squares[word][key % WORD_BITS] |= postings[list].entries;
    }
  }
}

static void note_numbers(const PartBindings *part, VariableTable *table, size_t key,
                         RowValues values, size_t count) {
  ValueRange range = {INFINITY, -INFINITY};
  for (; count--; values.next += values.stride) {
    const TermNode *node = term_node(part->solver->database->terms, *values.next);
    double value = node->kind == TERM_FLOAT     ? node->real
                   : node->kind == TERM_INTEGER ? (double)node->integer
                                                : NAN;
    if (!(fabs(value) < 0x1p53))
      table->ranges = NULL;
    range = (ValueRange){MIN(range.least, value), MAX(range.most, value)};
  }
  if (table->ranges)
    table->ranges[key] = range;
}

static inline void note_key(LiteralTables *tables, VariableTable *table, size_t key) {
  PartBindings *part = tables->part;
  const GroupRows *span = part_bindings_of(part, key);
  if (span->partial)
    bitset_add(table->partial, key);
  RowValues first = values_of(part, span, key, table->first),
            second = values_of(part, span, key, table->second);
  size_t count = first.stride || second.stride ? span->count : MIN(span->count, 1);
  if (table->distinct && count > 1)
    count = drop_repeats(tables, &table->distinct[span - part->spans],
                         first.stride ? &first : &second, count);
  if (table->holds)
    note_entries(tables, table, key, first, second, count);
  else
    note_numbers(part, table, key, first, count);
  *part->steps += 1 + (long)count;
}

static inline Word *keys_of_entry(LiteralTables *tables, VariableTable *table, size_t entry) {
  if (!table->holds[entry])
    table->holds[entry] = arena_zeroed(&tables->arena, tables->part->sample->words, sizeof(Word));
  return table->holds[entry];
}

/* Turns the entries of each key of word `w` into the keys of each entry. */
static inline void store_square(LiteralTables *tables, VariableTable *table, size_t w,
                                size_t word) {
  Word *square = tables->squares[word], entries = 0;
  size_t count = 0;
  EACH_BIT (key, tables->keys[word]) {
    entries |= square[key];
    count += count_bits(square[key]);
  }
  if (count > 2 * (size_t)WORD_BITS) {
    bit_square_transpose(square);
    EACH_BIT (entry, entries)
      keys_of_entry(tables, table, word * WORD_BITS + entry)[w] = square[entry];
    memset(square, 0, sizeof *tables->squares);
  } else
    EACH_BIT (key, tables->keys[word]) {
      EACH_BIT (entry, square[key])
        keys_of_entry(tables, table, word * WORD_BITS + entry)[w] |= BIT(key);
      square[key] = 0;
    }
  tables->keys[word] = 0;
  *tables->part->steps += MIN(STEPS_PER_SQUARE, (long)count / 4);
}

VECTOR_KERNEL static void fill(LiteralTables *tables, VariableTable *table, size_t words) {
  const PartBindings *part = tables->part;
  for (; table->words < words && !run_stopped(part->sample->run); table->words++) {
    size_t w = table->words;
    EACH_BIT (bit, tables->scope[w] & table->grouping->keys[w])
      note_key(tables, table, w * WORD_BITS + bit);
    VEC_EACH (word, tables->touched)
      store_square(tables, table, w, *word);
    tables->touched.count = 0;
  }
}

static VariableTable *table_new(LiteralTables *tables, size_t first, size_t second) {
  const PartBindings *part = tables->part;
  Sample *sample = part->sample;
  Arena *arena = &tables->arena;
  size_t bits = sample->words * WORD_BITS;
  VarSet read = (VarSet)((BIT(first) | BIT(second)) & low_bits(part->arity));
  VariableTable table = {first, second, sample_grouping(sample, part->head, part->mentioned | read),
                         .partial = arena_zeroed(arena, sample->words, sizeof(Word))};
  size_t entries = second == ALONE ? sample->inverted->singles : sample->inverted->pairs;
  if (second == AS_NUMBER)
    table.ranges = arena_allocate(arena, bits, sizeof(ValueRange));
  else
    table.holds = arena_zeroed(arena, entries + 1, sizeof(Word *));
  if (table.grouping != part->grouping && part->width > part->arity)
    table.distinct = arena_zeroed(arena, bits, sizeof(ValueSpan));
  *part->steps += STEPS_PER_TABLE + (long)(entries / 32 + (table.distinct ? sample->words : 0));
  VEC_PUSH(tables->tables, arena_copy(arena, &table, 1, sizeof table));
  return VEC_LAST(tables->tables);
}

static const VariableTable *table_for(LiteralTables *tables, size_t first, size_t second,
                                      size_t words) {
  VariableTable *table = NULL;
  for (size_t i = 0; !table && i < tables->tables.count; i++)
    if (tables->tables.items[i]->first == first && tables->tables.items[i]->second == second)
      table = tables->tables.items[i];
  table = table ? table : table_new(tables, first, second);
  if (table->words < words)
    fill(tables, table, words);
  return table;
}

/* Any example may show a value that is no plain number, so this table is made whole at once. */
static bool look_up_threshold(LiteralTables *tables, const Literal *literal, size_t words,
                              Word *holds, LiteralCoverage *coverage) {
  const PartBindings *part = tables->part;
  const VariableTable *table = table_for(tables, literal->args[0], AS_NUMBER, part->sample->words);
  double threshold = literal_threshold(literal);
  if (!table->ranges || isnan(threshold) || run_stopped(part->sample->run))
    return false;
  bool rises =
      database_predicate(part->solver->database, literal)->signature.numerical == NUMERICAL_GEQ;
  *coverage = (LiteralCoverage){table->grouping, holds, table->partial, true, true};
  for (size_t w = 0; w < words; w++) {
    Word keys = tables->scope[w] & table->grouping->keys[w], fails = holds[w] = 0;
    EACH_BIT (bit, keys) {
      ValueRange range = table->ranges[w * WORD_BITS + bit];
      holds[w] |= (Word)(rises ? range.most >= threshold : range.least <= threshold) << bit;
      fails |= (Word)(rises ? range.least < threshold : range.most > threshold) << bit;
    }
    coverage->always &= !fails;
    coverage->spares_negatives &= !(fails & table->grouping->with_negatives[w]);
    *part->steps += count_bits(keys) / 4;
  }
  return true;
}

static LiteralCoverage look_up_positions(LiteralTables *tables, const Literal *literal,
                                         size_t first, size_t second, size_t words) {
  const Sample *sample = tables->part->sample;
  const VariableTable *table = table_for(tables, literal->args[first],
                                         first == second ? ALONE : literal->args[second], words);
  size_t entry = inverted_index_entry(sample->inverted, literal->predicate, first, second);
  bool spares_negatives = is_common(&table->negatives, entry);
  return (LiteralCoverage){
      table->grouping, table->holds[entry] ? table->holds[entry] : sample->none, table->partial,
      spares_negatives && is_common(&table->positives, entry), spares_negatives};
}

/* A literal holds only where each pair of its bound arguments does. */
static void look_up_pairs(LiteralTables *tables, const Literal *literal, Mode mode, size_t words,
                          Word *holds, LiteralCoverage *coverage) {
  const PartBindings *part = tables->part;
  Sample *sample = part->sample;
  VarSet read = literal_vars(literal) & (VarSet)low_bits(part->arity);
  const Grouping *grouping = sample_grouping(sample, part->head, part->mentioned | read);
  *coverage = (LiteralCoverage){grouping, holds, .partial = sample->none};
  bitset_and(holds, tables->scope, grouping->keys, words);
  EACH_BIT (second, mode)
    EACH_BIT (first, count_bits(mode) == 1 ? mode : mode & low_bits(second)) {
      LiteralCoverage pair = look_up_positions(tables, literal, first, second, words);
      bool refutes = bitset_next(pair.holds, words, 0) == SIZE_MAX &&
                     bitset_next(pair.partial, words, 0) == SIZE_MAX;
      if (pair.grouping == grouping || refutes) {
        bitset_and(holds, holds, pair.holds, words);
        coverage->partial = pair.partial;
      }
    }
}

LookupResult literal_tables_look_up(LiteralTables *tables, const Literal *literal, size_t words,
                                    Word *spare, LiteralCoverage *coverage) {
  const PartBindings *part = tables->part;
  VarSet given = (VarSet)low_bits(part->width);
  Mode mode = literal_mode(literal, given);
  if (mode && is_threshold(database_predicate(part->solver->database, literal)))
    return look_up_threshold(tables, literal, words, spare, coverage) ? EXACT : NOT_INDEXED;
  if (!mode || !inverted_index_has(part->sample->inverted, literal->predicate))
    return NOT_INDEXED;
  if (!inverted_index_decides(literal, given)) {
    look_up_pairs(tables, literal, mode, words, spare, coverage);
    return UPPER_BOUND;
  }
  *coverage = look_up_positions(tables, literal, lowest_bit(mode), last_of_two(mode), words);
  return EXACT;
}
