/* A scope's rows, and what each literal says of them. */
#include "search/invention/listing.h"

#include "base/numbers.h"
#include "eval/procedure.h"
#include "eval/threshold.h"
#include "logic/number.h"

/* The nanoseconds to try a literal on a row, to copy a row, and to hand a move down. */
enum { ROW_WORK = 12, COPY_WORK = 15, MOVE_WORK = 30 };
/* A threshold gives a test for each of up to so many values. */
enum { MOST_CUTS = 64 };

static Scope *scope_new(Listing *listing, CallSet *call_set) {
  Scope *scope = arena_allocate(&listing->arena, 1, sizeof *scope);
  *scope = (Scope){call_set, .number = listing->scopes++};
  return scope;
}

Scope *scope_of_head(Listing *listing, CallSet *call_set, const Term *types) {
  Scope *scope = scope_new(listing, call_set);
  draft_start(listing->space, call_set->head, &scope->draft);
  memcpy(scope->draft.types, types, call_set->arity * sizeof *types);
  scope->rows = call_set->count;
  return scope;
}

void scope_free(Scope *scope) {
  VEC_FREE(scope->unread);
  VEC_FREE(scope->moves);
  VEC_FREE(scope->tests);
  VEC_FREE(scope->conjunctions);
  for (size_t count = 0; count <= MOST_CALLS; count++)
    VEC_FREE(scope->patterns[count]);
  VEC_EACH (child, scope->children)
    scope_free(*child);
  VEC_FREE(scope->children);
}

bool scope_is_used(const Listing *listing, const Scope *scope, VarSet uses) {
  VEC_EACH (bound, scope->unread)
    if (!(*bound & uses))
      return false;
  return !(draft_missing(listing->space, &scope->draft) & ~uses);
}

static void compile_move(const Listing *listing, const Scope *scope, const Move *move, Step *step) {
  Literal literal = move_literal(&scope->draft, move);
  step_compile(listing->space->database, &literal, (VarSet)low_bits(scope->draft.rule.variables),
               step);
}

/* A call that throws or leaves a value open counts as failing. */
static Answers row_answers(const Listing *listing, const Scope *scope, const Step *step, size_t row,
                           Term *values) {
  size_t width = scope->draft.rule.variables;
  memcpy(values, scope->values + row * width, width * sizeof *values);
  Answers answers = step_answers(listing->space->database, step, values);
  return answers.open || answers.threw || answers.unfinished ? (Answers){0} : answers;
}

/* The scope has room for as many rows as its parent counted. */
static void bind_rows(Listing *listing, Scope *scope, Term *cells, uint32_t *owners) {
  const Scope *parent = scope->parent;
  size_t width = scope->draft.rule.variables, rows = 0;
  Step step;
  compile_move(listing, parent, &scope->binder, &step);
  for (size_t row = 0; row < parent->rows; row++) {
    Term values[MAX_VARS];
    Answers answers = row_answers(listing, parent, &step, row, values);
    for (size_t i = 0; i < answers.count && rows < scope->rows; i++)
      if (step_bind(&step, answers.rows + i * step.literal.arity, values)) {
        memcpy(cells + rows * width, values, width * sizeof *values);
        owners[rows++] = parent->owners[row];
      }
  }
  listing->work += ROW_WORK * (long)parent->rows + COPY_WORK * (long)rows;
  scope->rows = rows;
}

static void find_rows(Listing *listing, Scope *scope) {
  const CallSet *call_set = scope->call_set;
  uint32_t *owners = arena_allocate(&listing->arena, scope->rows, sizeof *owners);
  uint32_t *starts = arena_allocate(&listing->arena, call_set->count + 1, sizeof *starts);
  scope->values = call_set->args;
  if (scope->parent) {
    Term *cells =
        arena_allocate(&listing->arena, scope->rows * scope->draft.rule.variables, sizeof *cells);
    bind_rows(listing, scope, cells, owners);
    scope->values = cells;
  }
  for (uint32_t row = 0; !scope->parent && row < scope->rows; row++)
    owners[row] = row;
  for (uint32_t call = 0, row = 0; call <= call_set->count; call++) {
    while (row < scope->rows && owners[row] < call)
      row++;
    starts[call] = row;
  }
  scope->owners = owners;
  scope->starts = starts;
}

/* The answers of a literal in a fixed mode depend on its place in the body. */
static void start_moves(Listing *listing, Scope *scope) {
  const Space *space = listing->space;
  const Moves *moves = &space_root(space, &scope->draft)->moves;
  VEC_EACH (move, *moves)
    if (!literal_is_call(space->database, &move->literal) &&
        !has_fixed_mode(database_predicate(space->database, &move->literal)) &&
        move_fits(space, &scope->draft, move))
      VEC_PUSH(scope->moves, *move);
  listing->work += MOVE_WORK / 3 * (long)moves->count;
}

static bool binds_in_earlier_scope(const Scope *scope, const Move *move) {
  for (Scope *const *sibling = scope->parent->children.items; *sibling != scope; sibling++)
    if (literal_equal(&(*sibling)->binder.literal, &move->literal))
      return true;
  return !move->cover;
}

/* An earlier scope has the bodies that read what its literal binds, so here that is only a test. */
static void inherit_moves(Listing *listing, Scope *scope) {
  const Scope *parent = scope->parent;
  Moves *moves = &scope->moves;
  VEC_EACH (move, parent->moves) {
    size_t first = moves->count;
    space_follow(listing->space, &listing->scratch, &parent->draft, &scope->draft, move, 1, moves);
    if (move->fresh && moves->count > first && binds_in_earlier_scope(scope, move)) {
      moves->items[first].cover = 0;
      moves->count = first + (moves->items[first].fresh == move->fresh);
    }
  }
  listing->work += MOVE_WORK * (long)(parent->moves.count + moves->count);
}

static void add_child(Listing *listing, Scope *scope, const Move *move, size_t rows) {
  Scope *child = scope_new(listing, scope->call_set);
  child->parent = scope;
  child->binder = *move;
  child->rows = rows;
  draft_extend(listing->space, &scope->draft, move, &child->draft);
  VEC_EACH (bound, scope->unread)
    if (!(*bound & move->uses))
      VEC_PUSH(child->unread, *bound);
  VEC_PUSH(child->unread, child->draft.safe & ~scope->draft.safe);
  VEC_PUSH(scope->children, child);
  listing->work += 10L * MOVE_WORK;
}

/* Returns how many rows its answers make. */
static size_t add_test(Listing *listing, Scope *scope, const Move *move) {
  size_t words = bitset_words(scope->rows), answered = 0;
  Word *rows = memset(listing->rows, 0, words * sizeof *rows);
  Step step;
  compile_move(listing, scope, move, &step);
  for (size_t row = 0; row < scope->rows; row++) {
    Term values[MAX_VARS];
    Answers answers = row_answers(listing, scope, &step, row, values);
    size_t count = step.repeating ? 0 : answers.count;
    for (size_t i = 0; step.repeating && i < answers.count; i++)
      count += step_bind(&step, answers.rows + i * step.literal.arity, values);
    if (count)
      bitset_add(rows, row);
    answered += move->fresh ? count : count > 0;
  }
  listing->work += MOVE_WORK + ROW_WORK * (long)scope->rows * (step.index ? 1 : 2);
  bool is_arithmetic = step.predicate->signature.numerical && !is_threshold(step.predicate);
  if (answered && (move->uses || !move->fresh) && !(is_arithmetic && move->fresh))
    VEC_PUSH(scope->tests,
             (ScopeTest){*move, arena_copy(&listing->arena, rows, words, sizeof *rows)});
  return answered;
}

static int by_level(const void *a, const void *b) {
  return COMPARE(((const ThresholdLevel *)a)->nearest, ((const ThresholdLevel *)b)->nearest);
}

static void add_thresholds(Listing *listing, Scope *scope, Move move) {
  const Database *database = listing->space->database;
  VEC(ThresholdLevel) levels = {0};
  for (size_t row = 0; row < scope->rows; row++) {
    Term value = scope->values[row * scope->draft.rule.variables + *move.literal.args];
    ThresholdLevel level = term_is_number(database->terms, value)
                               ? level_admitting(database, &move.literal, value)
                               : BELOW_ALL_LEVELS;
    if (level_is_finite(level))
      VEC_PUSH(levels, level);
  }
  VEC_SORT(levels, by_level);
  size_t count = 0;
  VEC_EACH (level, levels)
    if (!count || by_level(level, &levels.items[count - 1]))
      levels.items[count++] = *level;
  for (size_t cut = 1, cuts = MIN(count, MOST_CUTS); cut < cuts; cut++) {
    threshold_set_level(database, &move.literal, levels.items[cut * count / cuts]);
    add_test(listing, scope, &move);
  }
  listing->work += 10L * ROW_WORK * (long)scope->rows;
  VEC_FREE(levels);
}

/* Bindings multiply with each literal, and a few scopes would take most of the time. So only the
 * first literal of a body may multiply them past the usual limit. */
static bool has_few_rows(const Listing *listing, const Scope *parent, size_t rows) {
  size_t examples = (*listing->call_sets.items)->count;
  return rows <= listing_most_rows(listing) &&
         (!parent->parent || rows <= 2 * parent->rows ||
          rows <= examples * (size_t)listing->space->task->run->tuning.rows_for_an_example);
}

static void try_move(Listing *listing, Scope *scope, const Move *move) {
  const Space *space = listing->space;
  const Draft *draft = &scope->draft;
  if (!move_available(space, draft, move))
    return;
  if (space->roles.items[move->literal.predicate].loose) {
    add_thresholds(listing, scope, *move);
    return;
  }
  size_t rows = add_test(listing, scope, move);
  if (rows && has_few_rows(listing, scope, rows) && move->cover && move_binds(draft, move) &&
      draft->rule.length + 1U < MIN(space_root(space, draft)->max_body, LONGEST_LISTED))
    add_child(listing, scope, move, rows);
}

static int fewest_rows_first(const void *a, const void *b) {
  const Scope *x = *(Scope *const *)a, *y = *(Scope *const *)b;
  return x->rows != y->rows ? COMPARE(x->rows, y->rows) : COMPARE(x->number, y->number);
}

bool scope_open(Listing *listing, Scope *scope) {
  if (!scope->starts) {
    find_rows(listing, scope);
    (scope->parent ? inherit_moves : start_moves)(listing, scope);
    listing->bytes += scope->moves.capacity * (sizeof(Move) + sizeof(ScopeTest));
  }
  while (scope->tested < scope->moves.count) {
    try_move(listing, scope, &scope->moves.items[scope->tested++]);
    if (scope->tested == scope->moves.count)
      VEC_SORT(scope->children, fewest_rows_first);
    else if (listing_must_pause(listing))
      return false;
  }
  return true;
}

bool call_set_list_scopes(Listing *listing, CallSet *call_set, size_t length) {
  for (; call_set->expanded < call_set->scopes.count; call_set->expanded++) {
    Scope *scope = call_set->scopes.items[call_set->expanded];
    if (scope->draft.rule.length >= length)
      break;
    if (!scope_open(listing, scope))
      return false;
    VEC_APPEND(call_set->scopes, scope->children.items, scope->children.count);
  }
  return true;
}
