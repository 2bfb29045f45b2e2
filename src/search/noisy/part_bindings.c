#include "search/noisy/part_bindings.h"

#include <math.h>

enum { STEPS_PER_SOLVE = 6, STEPS_PER_LOOK_UP = 3 };
/* In the place of a table's second variable. */
enum { ALONE = MAX_VARS, AS_NUMBER };

/* Where one entry of the inverted index holds. */
typedef struct {
  size_t rows; /* that it holds for */
  Word keys[];
} Hits;

typedef struct {
  double least, most;
} ValueRange;

/* What holds of the values of one or two variables, over all the rows. */
typedef struct VariableTable {
  size_t first, second;
  const Grouping *grouping;
  Word *partial;
  size_t rows;
  Hits **hits;        /* by entry of the inverted index */
  ValueRange *ranges; /* or by key, for thresholds; NULL if some value is not a plain number */
} VariableTable;

PartBindings part_bindings_new(Sample *sample) {
  Solver solver = solver_new(sample->space->database);
  /* Another part may guard the call. Whether Prolog can run a rule is settled in join_clause(). */
  solver.errors_fail = true;
  return (PartBindings){sample, solver, .spans = NEW(GroupRows, sample->words * WORD_BITS)};
}

void part_bindings_free(PartBindings *bindings) {
  solver_free(&bindings->solver);
  free(bindings->spans);
  VEC_FREE(bindings->rows);
  VEC_FREE(bindings->tables);
  arena_free(&bindings->arena);
}

void part_bindings_load(PartBindings *bindings, size_t head, const Rule *rule, size_t length,
                        const Word *scope) {
  const Tuning *tuning = &bindings->sample->run->tuning;
  VarSet in_head = rule_head_vars(rule), vars = 0;
  for (size_t i = 0; i < length; i++)
    vars |= literal_vars(&rule->body[i]);
  bindings->head = head;
  bindings->arity = rule->head.arity;
  bindings->length = length;
  bindings->width = count_bits(vars | in_head);
  bindings->mentioned = vars & in_head;
  bindings->scope = scope;
  bindings->grouping = sample_grouping(bindings->sample, head, vars & in_head);
  size_t keys = bitset_count_and(scope, bindings->grouping->keys, bindings->sample->words);
  bindings->most_rows =
      (size_t)MAX(tuning->fewest_bindings,
                  MIN(tuning->most_bindings, tuning->part_bindings / (long)(keys + 1)));
  if (!plan_fastest(bindings->solver.database, rule, (uint32_t)low_bits(length), in_head,
                    &bindings->plan))
    bindings->most_rows = 0;
  bindings->load++;
  bindings->rows.count = bindings->tables.count = 0;
  arena_clear(&bindings->arena);
}

Truth part_bindings_solve(PartBindings *bindings, const Plan *plan, Term *values, Visitor visit,
                          void *data) {
  long before = bindings->solver.steps;
  Truth truth = solve_each(&bindings->solver, plan, values, visit, data);
  bindings->steps += STEPS_PER_SOLVE + 2 * (bindings->solver.steps - before);
  return truth;
}

typedef struct {
  PartBindings *bindings;
  GroupRows *span;
} RowListing;

static bool add_row(void *data, const Term *values) {
  RowListing *listing = data;
  PartBindings *bindings = listing->bindings;
  VEC_RESERVE(bindings->rows, bindings->rows.count + MAX_VARS);
  Term *row = bindings->rows.items + bindings->rows.count;
  for (size_t v = 0; v < bindings->width; v++)
    if (term_is_open(row[v] = values[v]))
      return true;
  bindings->rows.count += bindings->width;
  return ++listing->span->count == bindings->most_rows;
}

const GroupRows *part_bindings_list(PartBindings *bindings, size_t example) {
  assert(bitset_has(bindings->scope, example));
  GroupRows *span = &bindings->spans[bindings->grouping->key_of[example]];
  Term values[MAX_VARS];
  memcpy(values, bindings->sample->args[example], bindings->arity * sizeof *values);
  *span = (GroupRows){bindings->load, .start = (uint32_t)bindings->rows.count};
  span->partial =
      !bindings->most_rows || part_bindings_solve(bindings, &bindings->plan, values, add_row,
                                                  &(RowListing){bindings, span}) != NO;
  return span;
}

bool part_bindings_visit(PartBindings *bindings, size_t example, bool exhaustive, Visitor visit,
                         void *data) {
  const GroupRows *span = part_bindings_of(bindings, example);
  Term values[MAX_VARS];
  memcpy(values, bindings->sample->args[example], bindings->arity * sizeof *values);
  if (span->partial && exhaustive && bindings->most_rows)
    return part_bindings_solve(bindings, &bindings->plan, values, visit, data) == NO;
  for (size_t i = 0; i < span->count; i++) {
    for (size_t v = bindings->arity; v < bindings->width; v++)
      values[v] = bindings->rows.items[span->start + i * bindings->width + v];
    visit(data, values);
  }
  return !span->partial;
}

/* A row's head variables are those of the example it was listed for, not of its whole group. */
static inline Term value_at(const PartBindings *bindings, size_t key, const Term *row,
                            size_t variable) {
  if (variable >= ALONE)
    return NO_TERM;
  return variable < bindings->arity ? bindings->sample->args[key][variable] : row[variable];
}

static inline void note_entries(PartBindings *bindings, VariableTable *table, size_t key,
                                Term first, Term second) {
  const Sample *sample = bindings->sample;
  const uint32_t *entry = inverted_index_find(sample->inverted, first, second);
  for (; *entry != NO_ENTRY; entry++) {
    Hits **hits = &table->hits[*entry];
    *hits = *hits ? *hits
                  : arena_zeroed(&bindings->arena, 1, sizeof **hits + sample->words * sizeof(Word));
    (*hits)->rows++;
    bitset_add((*hits)->keys, key);
  }
}

static void note_number(PartBindings *bindings, VariableTable *table, size_t key, Term number) {
  const TermNode *node = term_node(bindings->solver.database->terms, number);
  double value = node->kind == TERM_FLOAT     ? node->real
                 : node->kind == TERM_INTEGER ? (double)node->integer
                                              : NAN;
  if (!(fabs(value) < 0x1p53))
    table->ranges = NULL;
  else if (table->ranges)
    table->ranges[key] = (ValueRange){MIN(table->ranges[key].least, value), //
                                      MAX(table->ranges[key].most, value)};
}

static void note_key(PartBindings *bindings, VariableTable *table, size_t key) {
  const GroupRows *span = part_bindings_of(bindings, key);
  if (span->partial)
    bitset_add(table->partial, key);
  if (table->ranges)
    table->ranges[key] = (ValueRange){INFINITY, -INFINITY};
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

static const VariableTable *table_for(PartBindings *bindings, size_t first, size_t second) {
  VEC_EACH (known, bindings->tables)
    if (known->first == first && known->second == second)
      return known;
  Sample *sample = bindings->sample;
  VarSet read = (VarSet)((BIT(first) | BIT(second)) & low_bits(bindings->arity));
  VariableTable table = {first, second,
                         sample_grouping(sample, bindings->head, bindings->mentioned | read),
                         .partial = arena_zeroed(&bindings->arena, sample->words, sizeof(Word))};
  if (second == AS_NUMBER)
    table.ranges = arena_allocate(&bindings->arena, sample->words * WORD_BITS, sizeof(ValueRange));
  else
    table.hits =
        arena_zeroed(&bindings->arena, inverted_index_size(sample->inverted), sizeof(Hits *));
  for (size_t w = 0; w < sample->words && !run_stopped(sample->run); w++)
    EACH_BIT (bit, bindings->scope[w] & table.grouping->keys[w])
      note_key(bindings, &table, w * WORD_BITS + bit);
  VEC_PUSH(bindings->tables, table);
  return &VEC_LAST(bindings->tables);
}

static bool look_up_threshold(PartBindings *bindings, const Literal *literal, Word *holds,
                              LiteralCoverage *coverage) {
  const VariableTable *table = table_for(bindings, literal->args[0], AS_NUMBER);
  if (!table->ranges || isnan(literal_threshold(literal)) || run_stopped(bindings->sample->run))
    return false;
  *coverage = (LiteralCoverage){table->grouping, holds, table->partial, true};
  double threshold = literal_threshold(literal);
  bool rises =
      database_predicate(bindings->solver.database, literal)->signature.numerical == NUMERICAL_GEQ;
  for (size_t w = 0; w < bindings->sample->words; w++) {
    holds[w] = 0;
    EACH_BIT (bit, bindings->scope[w] & table->grouping->keys[w]) {
      ValueRange range = table->ranges[w * WORD_BITS + bit];
      holds[w] |= (Word)(rises ? range.most >= threshold : range.least <= threshold) << bit;
      coverage->always &= rises ? range.least >= threshold : range.most <= threshold;
    }
    bindings->steps += count_bits(bindings->scope[w] & table->grouping->keys[w]) / 4;
  }
  return true;
}

static LiteralCoverage look_up_positions(PartBindings *bindings, const Literal *literal,
                                         size_t first, size_t second) {
  const Sample *sample = bindings->sample;
  const VariableTable *table =
      table_for(bindings, literal->args[first], first == second ? ALONE : literal->args[second]);
  const Hits *hits =
      table->hits[inverted_index_entry(sample->inverted, literal->predicate, first, second)];
  return (LiteralCoverage){table->grouping, hits ? hits->keys : sample->none, table->partial,
                           hits && hits->rows == table->rows};
}

/* A literal holds only where each pair of its bound arguments does. */
static LookupResult look_up_pairs(PartBindings *bindings, const Literal *literal, Mode mode,
                                  Word *holds, LiteralCoverage *coverage) {
  Sample *sample = bindings->sample;
  VarSet read = literal_vars(literal) & (VarSet)low_bits(bindings->arity);
  const Grouping *grouping = sample_grouping(sample, bindings->head, bindings->mentioned | read);
  LookupResult kind = NOT_INDEXED;
  memcpy(holds, bindings->scope, sample->words * sizeof *holds);
  EACH_BIT (second, mode)
    EACH_BIT (first, count_bits(mode) == 1 ? mode : mode & low_bits(second)) {
      LiteralCoverage pair = look_up_positions(bindings, literal, first, second);
      bool refutes =
          pair.holds == sample->none && bitset_next(pair.partial, sample->words, 0) == SIZE_MAX;
      if (pair.grouping == grouping || refutes) {
        bitset_and(holds, holds, pair.holds, sample->words);
        *coverage = (LiteralCoverage){grouping, holds, pair.partial, false};
        kind = UPPER_BOUND;
      }
    }
  return kind;
}

LookupResult part_bindings_look_up(PartBindings *bindings, const Literal *literal, Word *spare,
                                   LiteralCoverage *coverage) {
  VarSet given = (VarSet)low_bits(bindings->width);
  Mode mode = literal_mode(literal, given);
  if (mode && is_threshold(database_predicate(bindings->solver.database, literal)))
    return look_up_threshold(bindings, literal, spare, coverage) ? EXACT : NOT_INDEXED;
  if (!mode ||
      inverted_index_entry(bindings->sample->inverted, literal->predicate, 0, 0) == NO_ENTRY)
    return NOT_INDEXED;
  size_t bound = count_bits(mode);
  if (bound > 2 || count_bits(literal_vars(literal) & ~given) < literal->arity - bound)
    return look_up_pairs(bindings, literal, mode, spare, coverage);
  *coverage = look_up_positions(bindings, literal, lowest_bit(mode),
                                lowest_bit(bound == 2 ? mode & (mode - 1) : mode));
  return EXACT;
}
