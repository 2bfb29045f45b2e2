#include "search/recursive/program_spaces.h"

#include "search/recursive/minimal_rules.h"

/* The nanoseconds to list one move, and to measure the rule that it makes. */
enum { LISTING_WORK = 100, MEASURING_WORK = 300 };
/* This many take 128 MB. */
enum { MOST_MOVES_IN_ALL = 1 << 22 };

LazySpace *program_spaces_add(ProgramSpaces *spaces, Narrowing narrowing, bool joins) {
  size_t most_moves =
      narrowing_invents(&narrowing) ? (size_t)spaces->search->run->tuning.first_moves : 0;
  LazySpace lazy = {{narrowing, true, joins, most_moves}, .too_wide = false};
  VEC_PUSH(spaces->all, duplicate(&lazy, 1, sizeof lazy));
  return VEC_LAST(spaces->all);
}

/* Without invention, a target that has no positive and that nothing calls needs no rule. */
static Word idle_targets(const Task *task) {
  Word idle = 0;
  VEC_EACH (target, task->targets)
    if (!target->positives.count && !task->signatures.items[target->signature].in_body &&
        !task->callers.count)
      idle |= BIT(target->signature);
  return idle;
}

static void allow_more_moves(const Search *search, LazySpace *lazy) {
  SpaceRequest *request = &lazy->request;
  const Task *task = search->task;
  lazy->too_wide = request->most_moves >= MOST_MOVES_IN_ALL;
  request->most_moves = MIN(4 * request->most_moves, MOST_MOVES_IN_ALL);
  if (lazy->too_wide && request->narrowing.invented_arity == task_invented_arity(task) &&
      request->narrowing.negation == task->limits.negation && !request->joins &&
      !request->narrowing.only_tests)
    run_note(search->run,
             "invented predicates with %u arguments allow too many kinds of literal, so only "
             "narrower ones are tried; a proof needs a lower max_invented_arity or max_vars",
             request->narrowing.invented_arity);
}

long program_spaces_build(const ProgramSpaces *spaces, LazySpace *lazy) {
  const Search *search = spaces->search;
  const Narrowing *narrowing = &lazy->request.narrowing;
  bool invents = narrowing_invents(narrowing);
  passed_heads_add(search->database, narrowing->passes_invented);
  if (narrowing->invented)
    inventions_add(search->database, (*spaces->all.items)->programs.space->any_restricted);
  Space *space = space_build(search->database, lazy->request);
  if (!space) {
    long steps = LISTING_WORK * (long)lazy->request.most_moves;
    if (!run_stopped(search->run))
      allow_more_moves(search, lazy);
    return steps;
  }
  lazy->programs =
      (ProgramSpace){space, invents, .skipped = invents ? 0 : idle_targets(search->task)};
  minimal_rules_measure(&lazy->programs);
  return (LISTING_WORK + MEASURING_WORK) * (long)space->moves;
}

bool program_spaces_start(ProgramSpaces *spaces, const Search *search, Narrowing narrowing) {
  *spaces = (ProgramSpaces){.search = search};
  LazySpace *first = program_spaces_add(spaces, narrowing, false);
  program_spaces_build(spaces, first);
  if (first->programs.space)
    return true;
  program_spaces_free(spaces);
  return false;
}

void program_spaces_free(ProgramSpaces *spaces) {
  VEC_EACH (lazy, spaces->all) {
    space_free((Space *)(*lazy)->programs.space);
    free(*lazy);
  }
  VEC_FREE(spaces->all);
}

static bool same_limits(Narrowing a, Narrowing b) {
  return a.max_vars == b.max_vars && a.invented == b.invented &&
         a.invented_arity == b.invented_arity && a.arguments == b.arguments &&
         a.no_closures == b.no_closures && a.max_body == b.max_body;
}

static bool is_listed(const Narrowing *parts, size_t count, Narrowing part) {
  for (size_t i = 0; i < count; i++)
    if (same_limits(parts[i], part))
      return true;
  return false;
}

/* A higher-order predicate does the work of a long rule, so the rules around it tend to be short.
 */
static size_t list_higher_order_narrowings(const Task *task, Narrowing whole, Narrowing *parts) {
  static const struct {
    unsigned body, arguments;
    bool closures;
  } LIMITS[] = {{3, 1, false}, {2, 2, true}, {3, 2, true}, {4, 1, false}};
  unsigned head = task_head_arity(task);
  bool has_closures = false;
  VEC_EACH (form, task->forms)
    has_closures |= form->literal.is_closure;
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
    Narrowing part = whole;
    part.max_vars = MIN(whole.max_vars, head + LIMITS[i].body);
    part.max_body = LIMITS[i].body < task->limits.max_body ? LIMITS[i].body : 0;
    part.arguments = MIN(whole.arguments, LIMITS[i].arguments);
    part.no_closures = has_closures && !LIMITS[i].closures;
    if (!same_limits(part, whole) && !is_listed(parts, count, part))
      parts[count++] = part;
  }
  return count;
}

/* Each variable, each argument and each predicate that a program may invent multiplies the work.
 * The last part has every variable, since a wide relation of the background needs them. */
static size_t list_smaller_limits(const Task *task, Narrowing whole, Narrowing *parts) {
  static const struct {
    unsigned beyond_head, invented, arity;
  } LIMITS[] = {{1, 1, 2}, {2, 1, 2}, {1, 2, 2}, {MAX_VARS, 1, 3}};
  if (task->forms.count && !whole.invented && !whole.first_order)
    return list_higher_order_narrowings(task, whole, parts);
  unsigned head = task_head_arity(task);
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
    Narrowing part = whole;
    part.max_vars = MIN(whole.max_vars, head + LIMITS[i].beyond_head);
    part.invented = MIN(whole.invented, LIMITS[i].invented);
    part.arguments = MIN(whole.arguments, LIMITS[i].invented);
    part.invented_arity = MIN(whole.invented_arity, LIMITS[i].arity);
    if (!same_limits(part, whole) && !is_listed(parts, count, part))
      parts[count++] = part;
  }
  return count;
}

static size_t count_constant_literals(const Database *database) {
  size_t count = 0;
  VEC_EACH (predicate, database->predicates)
    count += !is_guard(*predicate) &&
             ((*predicate)->fixed & ~(*predicate)->base->signature.must_be_constant);
  return count;
}

/* Where types do not keep the constants few, they swamp every other literal. */
size_t list_narrowings(const Database *database, Narrowing whole, Narrowing *parts) {
  bool swamped =
      count_constant_literals(database) >= (size_t)database->task->run->tuning.many_constants;
  size_t count = list_smaller_limits(database->task, whole, parts + swamped);
  if (swamped) {
    parts[0] = count ? parts[1] : whole;
    parts[0].plain_constants = true;
  }
  return count + swamped;
}
