#include "search/noisy/bindings.h"

#include <math.h>

enum { ROW_BUDGET = 1 << 18, FEWEST_ROWS = 8, MOST_ROWS = 1024 };
enum { STEPS_PER_SOLVE = 6, STEPS_PER_LOOK_UP = 3 };
/* In the place of a table's second variable. */
enum { ALONE = MAX_VARS, AS_NUMBER };

typedef struct {
  size_t rows; /* that it holds for */
  Word keys[];
} Hits;

typedef struct {
  double least, most;
} Range;

/* The rows, seen through one or two variables. */
typedef struct Table {
  size_t first, second;
  const Grouping *grouping;
  Word *partial;
  size_t rows;
  Hits **hits;   /* by entry of the catalogue */
  Range *ranges; /* or by key, for thresholds; NULL if some value is not a plain number */
} Table;

Bindings bindings_new(Sample *sample) {
  return (Bindings){sample, solver_new(sample->space->database),
                    .spans = NEW(Span, sample->words * WORD_BITS)};
}

void bindings_free(Bindings *bindings) {
  solver_free(&bindings->solver);
  free(bindings->spans);
  VEC_FREE(bindings->rows);
  VEC_FREE(bindings->tables);
  arena_free(&bindings->arena);
}

void bindings_load(Bindings *bindings, size_t subject, const Rule *rule, size_t length,
                   const Word *scope) {
  VarSet head = rule_head_vars(rule), vars = 0;
  for (size_t i = 0; i < length; i++)
    vars |= literal_vars(&rule->body[i]);
  bindings->subject = subject;
  bindings->arity = rule->head.arity;
  bindings->length = length;
  bindings->width = count_bits(vars | head);
  bindings->mentioned = vars & head;
  bindings->scope = scope;
  bindings->grouping = sample_grouping(bindings->sample, subject, vars & head);
  size_t keys = bitset_count_and(scope, bindings->grouping->keys, bindings->sample->words);
  bindings->most_rows = MAX(FEWEST_ROWS, MIN(MOST_ROWS, ROW_BUDGET / (keys + 1)));
  if (!plan_fastest(bindings->solver.database, rule, (uint32_t)low_bits(length), head,
                    &bindings->plan))
    bindings->most_rows = 0;
  bindings->load++;
  bindings->rows.count = bindings->tables.count = 0;
  arena_clear(&bindings->arena);
}

Truth bindings_solve(Bindings *bindings, const Plan *plan, Term *values, Visitor visit,
                     void *data) {
  long before = bindings->solver.steps;
  Truth truth = solve_each(&bindings->solver, plan, values, visit, data);
  bindings->steps += STEPS_PER_SOLVE + 2 * (bindings->solver.steps - before);
  return truth;
}

typedef struct {
  Bindings *bindings;
  Span *span;
} Listing;

static bool add_row(void *data, const Term *values) {
  Listing *listing = data;
  Bindings *bindings = listing->bindings;
  VEC_RESERVE(bindings->rows, bindings->rows.count + MAX_VARS);
  Term *row = bindings->rows.items + bindings->rows.count;
  for (size_t v = 0; v < bindings->width; v++)
    if (term_is_open(row[v] = values[v]))
      return true;
  bindings->rows.count += bindings->width;
  return ++listing->span->count == bindings->most_rows;
}

const Span *bindings_list(Bindings *bindings, size_t example) {
  Span *span = &bindings->spans[bindings->grouping->key_of[example]];
  Term values[MAX_VARS];
  memcpy(values, bindings->sample->args[example], bindings->arity * sizeof *values);
  *span = (Span){bindings->load, .start = (uint32_t)bindings->rows.count};
  span->partial = !bindings->most_rows || bindings_solve(bindings, &bindings->plan, values, add_row,
                                                         &(Listing){bindings, span}) != NO;
  return span;
}

static void *cleared(Bindings *bindings, size_t bytes) {
  return memset(arena_allocate(&bindings->arena, bytes, 1), 0, bytes);
}

/* A row's head variables are those of the example it was listed for, not of its whole group. */
static inline Term value_at(const Bindings *bindings, size_t key, const Term *row,
                            size_t variable) {
  if (variable >= ALONE)
    return NO_TERM;
  return variable < bindings->arity ? bindings->sample->args[key][variable] : row[variable];
}

static inline void note_entries(Bindings *bindings, Table *table, size_t key, Term first,
                                Term second) {
  const Sample *sample = bindings->sample;
  const uint32_t *entry = catalogue_find(sample->catalogue, first, second);
  for (; *entry != NO_ENTRY; entry++) {
    Hits **hits = &table->hits[*entry];
    *hits = *hits ? *hits : cleared(bindings, sizeof **hits + sample->words * sizeof(Word));
    (*hits)->rows++;
    bitset_add((*hits)->keys, key);
  }
}

static void note_number(Bindings *bindings, Table *table, size_t key, Term number) {
  const TermNode *node = term_node(bindings->solver.database->terms, number);
  double value = node->kind == TERM_FLOAT     ? node->real
                 : node->kind == TERM_INTEGER ? (double)node->integer
                                              : NAN;
  if (!(fabs(value) < 0x1p53))
    table->ranges = NULL;
  else if (table->ranges)
    table->ranges[key] = (Range){MIN(table->ranges[key].least, value), //
                                 MAX(table->ranges[key].most, value)};
}

static void note_key(Bindings *bindings, Table *table, size_t key) {
  const Span *span = bindings_of(bindings, key);
  if (span->partial)
    bitset_add(table->partial, key);
  if (table->ranges)
    table->ranges[key] = (Range){INFINITY, -INFINITY};
  Term first = NO_TERM, second = NO_TERM;
  for (size_t i = 0; i < span->count; i++) {
    const Term *row = bindings->rows.items + span->start + i * bindings->width;
    Term one = value_at(bindings, key, row, table->first),
         other = value_at(bindings, key, row, table->second);
    if (one == first && other == second)
      continue;
    table->rows++;
    bindings->steps += STEPS_PER_LOOK_UP;
    if (table->hits)
      note_entries(bindings, table, key, first = one, second = other);
    else
      note_number(bindings, table, key, first = one);
  }
  bindings->steps += 1 + (long)span->count / 2;
}

static const Table *table_for(Bindings *bindings, size_t first, size_t second) {
  VEC_EACH (known, bindings->tables)
    if (known->first == first && known->second == second)
      return known;
  Sample *sample = bindings->sample;
  VarSet read = (VarSet)((BIT(first) | BIT(second)) & low_bits(bindings->arity));
  Table table = {first, second,
                 sample_grouping(sample, bindings->subject, bindings->mentioned | read),
                 .partial = cleared(bindings, sample->words * sizeof(Word))};
  if (second == AS_NUMBER)
    table.ranges = arena_allocate(&bindings->arena, sample->words * WORD_BITS, sizeof(Range));
  else
    table.hits = cleared(bindings, catalogue_size(sample->catalogue) * sizeof(Hits *));
  for (size_t w = 0; w < sample->words && !run_stopped(sample->run); w++)
    EACH_BIT (bit, bindings->scope[w] & table.grouping->keys[w])
      note_key(bindings, &table, w * WORD_BITS + bit);
  VEC_PUSH(bindings->tables, table);
  return &VEC_LAST(bindings->tables);
}

static bool judge_threshold(Bindings *bindings, const Literal *literal, Word *holds,
                            Verdict *verdict) {
  const Table *table = table_for(bindings, literal->args[0], AS_NUMBER);
  if (!table->ranges || run_stopped(bindings->sample->run))
    return false;
  *verdict = (Verdict){table->grouping, holds, table->partial, true};
  double threshold = literal_threshold(literal);
  bool rises =
      database_predicate(bindings->solver.database, literal)->signature.numerical == NUMERICAL_GEQ;
  for (size_t w = 0; w < bindings->sample->words; w++) {
    holds[w] = 0;
    EACH_BIT (bit, bindings->scope[w] & table->grouping->keys[w]) {
      Range range = table->ranges[w * WORD_BITS + bit];
      holds[w] |= (Word)(rises ? range.most >= threshold : range.least <= threshold) << bit;
      verdict->always &= rises ? range.least >= threshold : range.most <= threshold;
    }
    bindings->steps += count_bits(bindings->scope[w] & table->grouping->keys[w]) / 4;
  }
  return true;
}

static Verdict judge_positions(Bindings *bindings, const Literal *literal, size_t first,
                               size_t second) {
  const Sample *sample = bindings->sample;
  const Table *table =
      table_for(bindings, literal->args[first], first == second ? ALONE : literal->args[second]);
  const Hits *hits =
      table->hits[catalogue_entry(sample->catalogue, literal->predicate, first, second)];
  return (Verdict){table->grouping, hits ? hits->keys : sample->none, table->partial,
                   hits && hits->rows == table->rows};
}

/* A literal holds only where each pair of its bound arguments does. */
static VerdictKind judge_by_pairs(Bindings *bindings, const Literal *literal, Mode mode,
                                  Word *holds, Verdict *verdict) {
  Sample *sample = bindings->sample;
  VarSet read = literal_vars(literal) & (VarSet)low_bits(bindings->arity);
  const Grouping *grouping = sample_grouping(sample, bindings->subject, bindings->mentioned | read);
  VerdictKind kind = NO_VERDICT;
  memcpy(holds, bindings->scope, sample->words * sizeof *holds);
  EACH_BIT (second, mode)
    EACH_BIT (first, count_bits(mode) == 1 ? mode : mode & low_bits(second)) {
      Verdict pair = judge_positions(bindings, literal, first, second);
      bool refutes =
          pair.holds == sample->none && bitset_next(pair.partial, sample->words, 0) == SIZE_MAX;
      if (pair.grouping == grouping || refutes) {
        bitset_and(holds, holds, pair.holds, sample->words);
        *verdict = (Verdict){grouping, holds, pair.partial, false};
        kind = UPPER_BOUND;
      }
    }
  return kind;
}

VerdictKind bindings_judge(Bindings *bindings, const Literal *literal, Word *spare,
                           Verdict *verdict) {
  VarSet given = (VarSet)low_bits(bindings->width);
  Mode mode = literal_mode(literal, given);
  if (mode && is_threshold(database_predicate(bindings->solver.database, literal)))
    return judge_threshold(bindings, literal, spare, verdict) ? EXACT : NO_VERDICT;
  if (!mode || catalogue_entry(bindings->sample->catalogue, literal->predicate, 0, 0) == NO_ENTRY)
    return NO_VERDICT;
  size_t bound = count_bits(mode);
  if (bound > 2 || count_bits(literal_vars(literal) & ~given) < literal->arity - bound)
    return judge_by_pairs(bindings, literal, mode, spare, verdict);
  *verdict = judge_positions(bindings, literal, lowest_bit(mode),
                             lowest_bit(bound == 2 ? mode & (mode - 1) : mode));
  return EXACT;
}
