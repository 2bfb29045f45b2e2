#include "search/invention/element_helpers.h"

#include "eval/passing.h"
#include "search/invention/descending_rules.h"
#include "search/invention/kept_rules.h"
#include "search/invention/list_schemes.h"
#include "search/recursive/program_spaces.h"

/* The nanoseconds to start the search of a level. */
enum { LEVEL_WORK = 10000 };

/* The shapes of a helper that descends, cheapest to search first: the literals of its recursive
 * rule besides the call and the one before it, and the size of its base rule. */
static const struct {
  unsigned literals, base;
} SHAPES[] = {{0, 3}, {1, 3}, {2, 3}, {0, 4}, {1, 4}, {3, 3}, {2, 4}};

/* A filter may keep the elements that pass or those that fail, so two literals may suit it. */
enum { MOST_PASSERS = 2 };

typedef struct {
  const Scheduler *scheduler;
  Search *search;
  ListScheme scheme;
  Predicate *invention, *negation; /* the second may be NULL */
  ProgramSpaces spaces;
  LazySpace *space; /* for the half that is being learned */
  GoalSet goals;
  Drafts callers; /* the target's rules, once they are known */
  unsigned added; /* the most literals that the search of a level adds to them */
  bool descends;  /* it tries each descending rule, and searches only for a base rule */
  /* 0 if the target recurses over the list. Otherwise its one rule passes the helper to a
   * higher-order predicate, and this counts which of the literals that suit the scheme it is. */
  unsigned passer;
  size_t shape;
  Drafts descending; /* those of this shape that are left; the last of `callers` is being tried */
  Level level;
  bool open, ended;
} ElementHelper;

static void ask_for_space(ElementHelper *helper) {
  Narrowing narrowing = helper->scheduler->space->narrowing;
  narrowing.invented = 1;
  narrowing.invented_arity = helper->scheme.arity;
  narrowing.sole_callee = helper->invention->id;
  helper->space = program_spaces_add(&helper->spaces, narrowing, false);
}

static void ask_for_passing_space(ElementHelper *helper) {
  Narrowing narrowing = helper->scheduler->space->narrowing;
  narrowing.passes_invented = narrowing.only_passes = true;
  narrowing.arguments = 1;
  helper->space = program_spaces_add(&helper->spaces, narrowing, false);
}

static void start_helper(ElementHelper *helper) {
  Database *database = helper->search->database;
  if (!program_spaces_start(&helper->spaces, helper->search, helper->scheduler->space->narrowing))
    return;
  helper->goals = goals_new(helper->search);
  if (helper->passer) {
    ask_for_passing_space(helper);
    return;
  }
  helper->invention = invention_add_on_request(
      database, (*helper->spaces.all.items)->programs.space->any_restricted, helper->scheme.arity,
      (Mode)low_bits(helper->scheme.inputs));
  if (helper->scheduler->space->narrowing.negation)
    helper->negation = derive_negation(database, helper->invention);
  ask_for_space(helper);
}

/* The helper's rules are far fewer once it has the types that its callers give it. */
static void take_types(ElementHelper *helper, const Draft *draft) {
  const Rule *rule = &draft->rule;
  Term *types = helper->invention->signature.types;
  for (const Literal *call = rule->body; call < rule->body + rule->length; call++)
    for (size_t i = 0; call->predicate == helper->invention->id && i < call->arity; i++)
      types[i] = draft->types[call->args[i]];
  if (helper->negation)
    memcpy(helper->negation->signature.types, types, MAX_ARITY * sizeof *types);
}

static long find_callers(ElementHelper *helper) {
  long steps = 0;
  for (size_t i = 0; !helper->ended && i < COUNT_OF(helper->scheme.rules); i++) {
    const RuleTrace *trace = &helper->scheme.rules[i];
    const Predicate *called = trace->negates_helper ? helper->negation : helper->invention;
    Draft draft;
    if (!trace->right.count)
      continue;
    helper->ended = !called || !find_traced_rule(helper->space->programs.space, trace, called->id,
                                                 &draft, &steps);
    if (!helper->ended)
      VEC_PUSH(helper->callers, draft);
  }
  VEC_EACH (draft, helper->callers)
    take_types(helper, draft);
  ask_for_space(helper);
  return steps;
}

/* It hands on the head's arguments: those for the helper in any place, and the lists in order. */
static bool passer_suits(const ElementHelper *helper, const Rule *rule, const Move *move) {
  const Predicate *literal = database_predicate(helper->search->database, &move->literal);
  const Passing *passing = literal->passing;
  if (!passing || is_derived(literal) || passing->form->parameter_count > 1 ||
      form_is_hoppers(passing->form) || move->uses != rule_head_vars(rule) ||
      move->literal.arity != rule->head.arity)
    return false;
  const PredicateParameter *parameter = passing->form->parameters;
  const Signature *passed = &passing->passed[0]->signature;
  int last = -1;
  for (size_t i = 0; i < move->literal.arity; i++) {
    if (parameter->context && i == parameter->first_context)
      continue;
    if (move->literal.args[i] < last)
      return false;
    last = move->literal.args[i];
  }
  return passed->arity == helper->scheme.arity && parameter->context + 1 == helper->scheme.inputs &&
         (!passed->directed || passed->inputs == low_bits(helper->scheme.inputs));
}

static long find_passer(ElementHelper *helper) {
  const Space *space = helper->space->programs.space;
  Draft empty, draft;
  draft_start(space, 0, &empty);
  const Moves *moves = &space_root(space, &empty)->moves;
  unsigned seen = 0;
  VEC_EACH (move, *moves)
    if (passer_suits(helper, &empty.rule, move) && move_available(space, &empty, move) &&
        ++seen == helper->passer) {
      helper->invention = database_predicate(space->database, &move->literal)->passing->passed[0];
      draft_extend(space, &empty, move, &draft);
      VEC_PUSH(helper->callers, draft);
    }
  helper->ended = !helper->callers.count;
  return (long)moves->count;
}

static void open_level(ElementHelper *helper) {
  Level *level = &helper->level;
  *level = level_beside(helper->search, helper->space->programs.space, &helper->goals,
                        &helper->callers, helper->added);
  level->most_size = NOT_ALLOWED - 1;
  level->programs.skipped = BIT(0);
  level->programs.smallest_base = SMALLEST_RULE;
  level->minimal_rules = minimal_rules_new(&level->programs, helper->added);
  helper->open = true;
}

static void close_level(ElementHelper *helper) {
  level_stop(&helper->level);
  minimal_rules_free(&helper->level.minimal_rules);
  helper->open = false;
}

static long run_level(ElementHelper *helper) {
  FoundPrograms findings = {0};
  long steps = level_run(&helper->level, helper->search->run->tuning.exact_turn,
                         search_to_beat(helper->search), &findings);
  offer_findings(helper->search, &findings);
  return steps;
}

static long search_by_size(ElementHelper *helper) {
  if (!helper->open)
    open_level(helper);
  long steps = run_level(helper);
  if (helper->level.finished) {
    helper->ended = !helper->level.cut || ++helper->added > MOST_RULES;
    close_level(helper);
  }
  return steps;
}

static long start_shape(ElementHelper *helper) {
  close_level(helper);
  helper->ended = helper->shape == COUNT_OF(SHAPES);
  if (helper->ended)
    return 0;
  const RuleTrace *trace = helper->scheme.rules;
  while (!trace->helper.arity)
    trace++;
  helper->added = SHAPES[helper->shape].base;
  return list_descending_rules(helper->space->programs.space, trace, helper->invention->id,
                               SHAPES[helper->shape++].literals, &helper->descending);
}

/* The rules of one shape share a level, with its minimal rules. */
static long search_by_descent(ElementHelper *helper) {
  Level *level = &helper->level;
  if (!helper->open || level->finished) {
    helper->callers.count -= helper->open;
    if (!helper->descending.count)
      return start_shape(helper);
    VEC_PUSH(helper->callers, helper->descending.items[--helper->descending.count]);
    if (!helper->open)
      open_level(helper);
    level->finished = false;
  }
  return LEVEL_WORK + run_level(helper);
}

static long take_turn(Strategy *strategy) {
  ElementHelper *helper = strategy->state;
  if (!helper->space) {
    start_helper(helper);
    return 0;
  }
  if (!helper->space->programs.space) {
    long steps = program_spaces_build(&helper->spaces, helper->space);
    helper->ended = helper->space->too_wide;
    return steps;
  }
  if (!helper->callers.count)
    return helper->passer ? find_passer(helper) : find_callers(helper);
  return helper->descends ? search_by_descent(helper) : search_by_size(helper);
}

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  enum { DIVISOR_ONCE_FIT = 8 };
  const ElementHelper *helper = strategy->state;
  const Search *search = helper->search;
  const Tuning *tuning = &search->run->tuning;
  unsigned least = MAX((helper->passer ? 1 : 3) * SMALLEST_RULE, drafts_size(&helper->callers)) +
                   (helper->descends ? 0 : helper->added);
  bool useful = !helper->ended && search->cost.literal * least < search_to_beat(search) &&
                helper->scheduler->work >= tuning->narrow_delay;
  strategy->weight = useful ? (double)tuning->element_helper_weight : 0;
  /* The search of every program that passes something is then nearly as quick, and proves. */
  if (helper->passer && !confusion_errors(search->best.score))
    strategy->weight /= DIVISOR_ONCE_FIT;
}

static void release(void *state) {
  ElementHelper *helper = state;
  close_level(helper);
  program_spaces_free(&helper->spaces);
  goals_free(&helper->goals);
  VEC_FREE(helper->callers);
  VEC_FREE(helper->descending);
  list_scheme_free(&helper->scheme);
  free(helper);
}

/* Takes the scheme. */
static void add_scheme(Scheduler *scheduler, ListScheme scheme, bool descends, unsigned passer) {
  static const char *const NAMES[][2] = {
      {"a helper for elements", "a descending helper for elements"},
      {"a helper to pass", "a descending helper to pass"}};
  if (!passer && scheme.arity > task_invented_arity(scheduler->search->task)) {
    list_scheme_free(&scheme);
    return;
  }
  ElementHelper helper = {scheduler, scheduler->search, scheme, .added = SMALLEST_RULE, descends,
                          passer};
  scheduler_add(scheduler,
                (Strategy){NAMES[passer > 0][descends],
                           passer ? SUBSPACE_ARGUMENTS_FITTING : SUBSPACE_INVENTION_FITTING,
                           .state = duplicate(&helper, 1, sizeof helper), review, take_turn,
                           .release = release, .stage = passer ? STAGE_USUAL : STAGE_INVENTION});
}

static void add_schemes(Scheduler *scheduler, unsigned passer) {
  for (int descends = 0; descends < 2; descends++) {
    ListSchemes schemes = find_list_schemes(scheduler->search->task);
    VEC_EACH (scheme, schemes)
      add_scheme(scheduler, *scheme, descends, passer);
    VEC_FREE(schemes);
  }
}

void element_helpers_add(Scheduler *scheduler) {
  const Task *task = scheduler->search->task;
  if (!space_has_recursion(scheduler->space) || task->targets.count > 1 || task->has_blanks ||
      task->signatures.items->must_be_constant)
    return;
  if (scheduler->subspaces & SUBSPACES_INVENTION)
    add_schemes(scheduler, 0);
  bool passes = scheduler->subspaces & SUBSPACES_ARGUMENTS && task->limits.max_invented &&
                !count_reserved(task);
  for (unsigned passer = 1; passes && passer <= MOST_PASSERS; passer++)
    add_schemes(scheduler, passer);
}
