#include "search/noisy/part_bindings.h"

enum { STEPS_PER_LOAD = 20, STEPS_PER_SOLVE = 6, STEPS_PER_GROUP = 2 };

PartBindings *part_bindings_new(Sample *sample, Solver *solver, long *steps) {
  PartBindings *bindings = NEW(PartBindings, 1);
  bindings->sample = sample;
  bindings->solver = solver;
  bindings->steps = steps;
  bindings->spans = NEW(GroupRows, sample->words * WORD_BITS);
  return bindings;
}

void part_bindings_free(PartBindings *bindings) {
  if (!bindings)
    return;
  free(bindings->spans);
  VEC_FREE(bindings->rows);
  free(bindings);
}

static bool plan_literals(const PartBindings *bindings, size_t first, size_t given, Plan *plan) {
  return plan_fastest(bindings->solver->database, &bindings->rule,
                      (uint32_t)(low_bits(bindings->length) & ~low_bits(first)),
                      (VarSet)low_bits(given), plan);
}

void part_bindings_load(PartBindings *bindings, size_t head, const Rule *rule, size_t length,
                        const Word *scope, PartBindings *prefix) {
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
  bindings->rule = *rule;
  bool extends = prefix && prefix->length &&
                 plan_literals(bindings, prefix->length, prefix->width, &bindings->rest);
  bindings->prefix = extends ? prefix : NULL;
  bindings->planning = UNPLANNED;
  bindings->load++;
  bindings->rows.count = 0;
  *bindings->steps += STEPS_PER_LOAD;
}

static bool can_run(PartBindings *bindings) {
  if (bindings->planning == UNPLANNED)
    bindings->planning =
        plan_literals(bindings, 0, bindings->arity, &bindings->plan) ? PLANNED : UNRUNNABLE;
  return bindings->planning == PLANNED;
}

Truth part_bindings_solve(PartBindings *bindings, const Plan *plan, Term *values, Visitor visit,
                          void *data) {
  long before = bindings->solver->steps;
  Truth truth = solve_each(bindings->solver, plan, values, visit, data);
  *bindings->steps += STEPS_PER_SOLVE + 2 * (bindings->solver->steps - before);
  return truth;
}

/* Rows are copied in whole blocks, which is quicker than a loop of the exact length. */
enum { BLOCK = 8 };
static inline void copy_row(Term *to, const Term *from, size_t width) {
  for (size_t i = 0; i < width; i += BLOCK)
    memcpy(to + i, from + i, BLOCK * sizeof *to);
}

typedef struct {
  PartBindings *bindings;
  GroupRows *span;
} RowListing;

/* A copy after the last row, which is not yet one of them. */
static inline Term *draft_row(PartBindings *bindings, const Term *values, size_t width) {
  VEC_RESERVE(bindings->rows, bindings->rows.count + MAX_VARS);
  Term *row = bindings->rows.items + bindings->rows.count;
  copy_row(row, values, width);
  return row;
}

/* Returns whether the span is full. */
static inline bool accept_row(RowListing listing) {
  listing.bindings->rows.count += listing.bindings->width;
  return ++listing.span->count == listing.bindings->most_rows;
}

static bool add_row(void *data, const Term *values) {
  const RowListing *listing = data;
  for (size_t v = 0; v < listing->bindings->width; v++)
    if (term_is_open(values[v]))
      return true;
  draft_row(listing->bindings, values, listing->bindings->width);
  return accept_row(*listing);
}

/* Returns whether it added every row. */
static inline bool join_facts(RowListing listing, const Step *step, const Term *values) {
  Answers answers = index_find(step->index, values, step->sources);
  for (size_t i = 0; i < answers.count; i++) {
    Term *row = draft_row(listing.bindings, values, listing.bindings->prefix->width);
    if (step_bind(step, answers.rows + i * step->literal.arity, row) && accept_row(listing))
      return false;
  }
  return true;
}

/* Returns whether that gave every row. */
static bool extend_prefix(RowListing listing, size_t example) {
  PartBindings *bindings = listing.bindings, *prefix = bindings->prefix;
  const GroupRows *span = part_bindings_of(prefix, example);
  if (span->partial)
    return false;
  const Term *args = bindings->sample->args[example], *row = part_bindings_rows(prefix, span);
  const Step *step = bindings->length == prefix->length + 1
                         ? &bindings->rest.steps[bindings->rest.length - 1]
                         : NULL;
  VarSet unlisted = bindings->mentioned & ~prefix->mentioned;
  Term values[MAX_VARS] = {0};
  bool whole = true, of_facts = step && step->index;
  for (size_t i = 0; whole && i < span->count; i++, row += prefix->width) {
    if (of_facts && !unlisted) {
      whole = join_facts(listing, step, row);
      continue;
    }
    copy_row(values, row, prefix->width);
    EACH_BIT (variable, unlisted)
      values[variable] = args[variable];
    whole = of_facts
                ? join_facts(listing, step, values)
                : part_bindings_solve(bindings, &bindings->rest, values, add_row, &listing) == NO;
  }
  *bindings->steps += STEPS_PER_GROUP + span->count + listing.span->count;
  return whole;
}

const GroupRows *part_bindings_list(PartBindings *bindings, size_t example) {
  assert(bitset_has(bindings->scope, example));
  GroupRows *span = &bindings->spans[bindings->grouping->key_of[example]];
  RowListing listing = {bindings, span};
  *span = (GroupRows){bindings->load, .start = (uint32_t)bindings->rows.count};
  if (bindings->prefix && extend_prefix(listing, example))
    return span;
  span->partial = true;
  if (span->count == bindings->most_rows)
    return span;
  span->count = 0;
  bindings->rows.count = span->start;
  Term values[MAX_VARS] = {0};
  memcpy(values, bindings->sample->args[example], bindings->arity * sizeof *values);
  span->partial = !can_run(bindings) ||
                  part_bindings_solve(bindings, &bindings->plan, values, add_row, &listing) != NO;
  return span;
}

bool part_bindings_visit(PartBindings *bindings, size_t example, bool exhaustive, Visitor visit,
                         void *data) {
  const GroupRows *span = part_bindings_of(bindings, example);
  Term values[MAX_VARS];
  memcpy(values, bindings->sample->args[example], bindings->arity * sizeof *values);
  if (span->partial && exhaustive && can_run(bindings))
    return part_bindings_solve(bindings, &bindings->plan, values, visit, data) == NO;
  for (size_t i = 0; i < span->count; i++) {
    for (size_t v = bindings->arity; v < bindings->width; v++)
      values[v] = part_bindings_rows(bindings, span)[i * bindings->width + v];
    visit(data, values);
  }
  return !span->partial;
}

bool part_bindings_agree(PartBindings *bindings, size_t first, size_t second) {
  for (size_t w = 0; w < bindings->sample->split; w++)
    EACH_BIT (bit, bindings->scope[w] & bindings->grouping->keys[w]) {
      const GroupRows *span = part_bindings_of(bindings, w * WORD_BITS + bit);
      const Term *row = part_bindings_rows(bindings, span);
      if (span->partial)
        return false;
      for (size_t i = 0; i < span->count; i++, row += bindings->width)
        if (row[first] != row[second])
          return false;
    }
  return true;
}
