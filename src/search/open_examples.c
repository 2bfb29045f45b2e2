/* The searches ask each literal about `_` by itself, so under them p(A,B), q(B) proves f(a,_) even
 * if no one value satisfies both. For a negative that would reject good rules. So each such
 * negative is replaced by instances: at first one with an unknown value, and then those that a
 * program is seen to prove, after which the search starts again.
 *
 * Soundness. Where every literal is a relation, a program that proves an instance proves its
 * negative, and a literal that holds for some value of `_` holds when asked about `_`. So no
 * program has more errors in the search than in Prolog, and the search's least cost is a lower
 * bound. A program that has this cost in Prolog is optimal. */
#include "search/open_examples.h"

#include "base/numbers.h"
#include "bias/implied_negatives.h"
#include "prolog/callees.h"
#include "verify/checker.h"
#include "verify/proved_instances.h"

enum { INSTANCES_PER_ROUND = 50, MOST_ROUNDS = 100 };

typedef struct {
  Examples *negatives; /* its target's */
  size_t place;        /* there, of its first instance */
  Numbers instances;   /* that programs have proved */
} OpenNegative;

typedef struct {
  Search *search;
  VEC(OpenNegative) open;
  Numbers atoms;     /* of the same negatives, as they were read */
  bool counts_twice; /* some negative has several instances, under a cost that allows errors */
  KeptSolution best; /* with Prolog's counts */
} InstanceSearch;

/* Otherwise the best programs prove no instance, so it does no harm that each one counts. */
static bool may_prove_negatives(const Search *search) {
  CostKind kind = search->cost.kind;
  return kind != COST_FIT && kind != COST_FP_FN && kind != COST_FP_FN_SIZE;
}

static bool has_only_relations(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (!signature->numerical && signature->definition >= HAS_RULES &&
        prolog_may_hide_answers(task->prolog, signature_indicator(task->terms, signature)))
      return false;
  return !task->limits.negation && !task->forms.count;
}

static bool positive_has_blank_argument(const Task *task) {
  VEC_EACH (target, task->targets)
    VEC_EACH (positive, target->positives)
      for (size_t i = 0; i < term_arity(task->terms, positive->atom); i++)
        if (term_kind(task->terms, positive->args[i]) == TERM_BLANK)
          return true;
  return false;
}

/* A constant, a threshold or a head's repeated variable is compared with `_` as with a value. */
static bool may_miss_positives(const Search *search) {
  const Task *task = search->task;
  bool compares = task->limits.free_heads;
  VEC_EACH (signature, task->signatures)
    compares |= signature->numerical || signature->may_be_constant || signature->must_be_constant;
  return compares && (search->database->bound_a_blank || positive_has_blank_argument(task));
}

static void set_atom(const Terms *terms, Example *example, Term atom) {
  example->atom = atom;
  example->args = term_args(terms, atom);
}

static void replace_negatives(InstanceSearch *state) {
  Task *task = state->search->task;
  VEC_EACH (target, task->targets)
    VEC_EACH (negative, target->negatives) {
      if (!holds_unknown_value(task->terms, negative->atom))
        continue;
      VEC_PUSH(state->open, (OpenNegative){&target->negatives,
                                           .place = (size_t)(negative - target->negatives.items)});
      VEC_PUSH(state->atoms, negative->atom);
      set_atom(task->terms, negative, with_unknown_values(task->terms, negative->atom));
    }
}

static void put_negatives_back(InstanceSearch *state) {
  bool first_replaces = may_prove_negatives(state->search);
  for (size_t i = 0; i < state->open.count; i++) {
    OpenNegative *open = &state->open.items[i];
    set_atom(state->search->task->terms, &open->negatives->items[open->place],
             state->atoms.items[i]);
    open->negatives->count -= open->instances.count - (first_replaces && open->instances.count);
    VEC_FREE(open->instances);
  }
  VEC_FREE(state->open);
  VEC_FREE(state->atoms);
}

/* Where errors are paid for, the first instance takes the place of the one with an unknown value,
 * so that the negative still counts once. */
static void add_instance(InstanceSearch *state, OpenNegative *open, Term atom) {
  const Search *search = state->search;
  Example instance = open->negatives->items[open->place];
  set_atom(search->task->terms, &instance, atom);
  bool is_paid = may_prove_negatives(search);
  state->counts_twice |= is_paid && open->instances.count;
  if (is_paid && !open->instances.count)
    open->negatives->items[open->place] = instance;
  else
    VEC_PUSH(*open->negatives, instance);
  VEC_PUSH(open->instances, atom);
}

/* Returns whether there were any, of negatives that the search did not know to be proved. */
static bool add_proved_instances(InstanceSearch *state) {
  const Search *search = state->search;
  ProvedInstances found = find_proved_instances(search->task, &search->best.program, &state->atoms,
                                                INSTANCES_PER_ROUND);
  Word *settled = bitset_new(state->open.count);
  VEC_EACH (instance, found) {
    const OpenNegative *open = &state->open.items[instance->example];
    if (numbers_have(&open->instances, instance->atom) ||
        instance->atom == open->negatives->items[open->place].atom)
      bitset_add(settled, instance->example);
  }
  bool added = false;
  VEC_EACH (instance, found) {
    OpenNegative *open = &state->open.items[instance->example];
    if (bitset_has(settled, instance->example) || numbers_have(&open->instances, instance->atom))
      continue;
    add_instance(state, open, instance->atom);
    added = true;
    if (may_prove_negatives(search))
      bitset_add(settled, instance->example);
  }
  free(settled);
  VEC_FREE(found);
  return added;
}

/* Gives the best program Prolog's counts. False if it has none, or does not finish an example. */
static bool recount(Search *search) {
  Solution *best = &search->best;
  ProgramCheck check =
      check_program(search->task, &best->program, &search->examples, CHECK_AND_COUNT);
  bool known = check.counting == COUNTS_KNOWN && !check.verdicts.unfinished;
  if (known) {
    best->score = check.verdicts.counts;
    memcpy(best->missed, check.verdicts.missed, sizeof best->missed);
    search->price =
        cost_price(&search->cost, program_size(&best->program), best->score.fn, best->score.fp);
  }
  program_check_free(&check);
  return known;
}

/* The database sizes its tables by the terms that exist. */
static void start_afresh(Search *search) {
  restore_best(search, &(KeptSolution){.price = NO_PRICE});
  search->status = UNFINISHED;
  search->lower_bound = 0;
  search_renew_database(search);
}

/* Returns whether the last search's cost was Prolog's too. */
static bool search_in_rounds(InstanceSearch *state, SearchOnce search_once) {
  Search *search = state->search;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    start_afresh(search);
    search_once(search);
    Price claimed = search->price;
    if (claimed == NO_PRICE)
      return false;
    bool counted = recount(search);
    if (counted && search->price <= state->best.price)
      keep_best(search, &state->best);
    if (counted && search->price <= claimed)
      return search->price == claimed;
    if (search_was_cut_short(search) || !add_proved_instances(state))
      return false;
  }
  return false;
}

static void doubt(Search *search) {
  search_withdraw_proof(search, "a rule could bind a variable of an example, and the search does "
                                "not follow every such binding from one literal to the next");
}

/* False if no program came of it. */
static bool search_on_instances(Search *search, SearchOnce search_once, bool only_relations) {
  InstanceSearch state = {search, .best.price = NO_PRICE};
  replace_negatives(&state);
  /* Ties on the instances need not be ties on the examples. */
  Options *options = &search->run->options;
  bool all_opt = options->all_opt;
  options->all_opt = false;
  bool agrees = search_in_rounds(&state, search_once);
  options->all_opt = all_opt;
  put_negatives_back(&state);
  bool found = state.best.price != NO_PRICE;
  if (found)
    restore_best(search, &state.best);
  if (found && (!agrees || !only_relations || state.counts_twice || may_miss_positives(search)))
    doubt(search);
  program_free(&state.best.solution.program);
  return found;
}

static bool others_make_negatives(const Search *search) {
  return search->cost.kind == COST_POSITIVE || search->run->options.functional_test ||
         task_implies_negatives(search->task);
}

void search_with_open_examples(Search *search, SearchOnce search_once) {
  const Task *task = search->task;
  if (task->has_blanks && !others_make_negatives(search)) {
    bool only_relations = has_only_relations(task);
    if (task->has_blank_argument || (only_relations && !search->run->options.all_opt)) {
      if (search_on_instances(search, search_once, only_relations) || run_stopped(search->run))
        return;
      start_afresh(search);
    }
  }
  search_once(search);
  bool ignores_negatives = search->cost.kind == COST_POSITIVE;
  if ((task->has_blank_argument && (!ignores_negatives || positive_has_blank_argument(task))) ||
      search->database->bound_a_blank)
    doubt(search);
}
