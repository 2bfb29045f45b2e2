/* The searches ask each literal about `_` by itself, so under them p(A,B), q(B) proves f(a,_) even
 * if no one value satisfies both. For a negative that would reject good rules, so the search runs
 * on its instances (open_negatives.h). For a positive it may let a wrong rule pass. Then this
 * branches on the value of that `_`, and each branch is a search of its own.
 *
 * Soundness. Where every literal is a relation, one that holds for some value of `_` holds when
 * asked about `_`. So no program has more errors in a search than in Prolog, and a search's least
 * cost is a lower bound. A program that proves a positive does so for some value, and so has no
 * more errors in that value's branch. A program that proves a negative of several instances has no
 * more in the branch where that error is paid in advance. */
#include "search/open_examples.h"

#include "bias/implied_negatives.h"
#include "prolog/callees.h"
#include "search/open_negatives.h"
#include "search/positive_instances.h"
#include "verify/checker.h"
#include "verify/proved_instances.h"

enum { MOST_ROUNDS = 100 };
/* The nanoseconds that a search takes to start, which its own count leaves out. */
enum { STARTING_WORK = 5000000 };
/* A wrong value may leave no program that fits, which is slow to show. So the branches are first
 * searched for programs with fewer than 1, 2, 4 and so on more literals than the bound. */
enum { WIDEST_MARGIN = 16 };

typedef struct {
  Search *search;
  SearchOnce search_once;
  OpenNegatives negatives;
  KeptSolution best; /* with Prolog's counts */
  Price ceiling;     /* only a program below this is looked for */
  Price paid;        /* in advance, for the negatives that this branch leaves out */
  long branches;
  bool only_relations;
  bool may_overcount; /* some search has had several instances of a negative that has a price */
  bool complete;      /* every branch so far has ended in a proof */
} InstanceSearch;

typedef struct {
  const Target *target;
  Example *example;
} OpenPositive;

static bool has_only_relations(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (!signature->numerical && signature->definition >= HAS_RULES &&
        prolog_may_hide_answers(task->prolog, signature_indicator(task->terms, signature)))
      return false;
  return !task->limits.negation && !task->forms.count && !task->callers.count;
}

static bool positive_has_blank_argument(const Task *task) {
  VEC_EACH (target, task->targets)
    VEC_EACH (positive, target->positives)
      for (size_t i = 0; i < term_arity(task->terms, positive->atom); i++)
        if (term_kind(task->terms, positive->args[i]) == TERM_BLANK)
          return true;
  return false;
}

/* A threshold, and a head's constant or repeated variable, is compared with `_` as with a value.
 * A test may fail on it, and hold for what another literal binds it to. */
static bool may_miss_positives(const InstanceSearch *state) {
  const Search *search = state->search;
  const Task *task = search->task;
  bool compares = task->limits.free_heads || !state->only_relations;
  VEC_EACH (signature, task->signatures)
    compares |= signature->numerical ||
                (signature->in_head && (signature->may_be_constant || signature->must_be_constant));
  return compares && (search->database->bound_a_blank || positive_has_blank_argument(task));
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
static void start_afresh(Search *search, const KeptSolution *to_beat) {
  restore_best(search, to_beat);
  search->status = UNFINISHED;
  search->lower_bound = 0;
  search_renew_database(search);
}

static bool could_improve(const InstanceSearch *state, Price bound) {
  return bound < MIN(state->ceiling, cost_to_beat(&state->search->cost, state->best.price));
}

/* The strategies beat a program, so one clause of that size stands for the ceiling. */
static void start_branch(const InstanceSearch *state) {
  Search *search = state->search;
  if (state->paid) {
    start_afresh(search, &(KeptSolution){.price = NO_PRICE});
    return;
  }
  if (state->best.price <= state->ceiling) {
    start_afresh(search, &state->best);
    return;
  }
  Term nil = search->task->terms->nil;
  ProgramClause stand_in = {nil, nil, (unsigned)(state->ceiling / search->cost.literal)};
  start_afresh(search, &(KeptSolution){{.program.clauses = {&stand_in, 1, 1}}, state->ceiling});
}

/* Searches until the negatives have the instances that matter. Returns the least price found. */
static Price add_instances_until_true(InstanceSearch *state) {
  Search *search = state->search;
  for (int round = 1;; round++) {
    start_branch(state);
    Price to_beat = search->price;
    state->search_once(search);
    state->complete &= search->status != HEURISTIC;
    Price claimed = search->price + state->paid;
    if (search->price == to_beat || (state->paid && !could_improve(state, claimed)))
      return claimed;
    bool counted = recount(search);
    if (counted && search->price <= state->best.price)
      keep_best(search, &state->best);
    if ((counted && search->price <= claimed) || search_was_cut_short(search) ||
        round == MOST_ROUNDS || !open_negatives_add_proved(&state->negatives))
      return claimed;
  }
}

static Price price_of_one_rule(const Search *search) {
  return cost_price(&search->cost, search->task->limits.free_heads ? 1 : 2, 0, 0);
}

static bool has_used_its_work(const InstanceSearch *state) {
  const Search *search = state->search;
  return search->earlier_work + state->branches * STARTING_WORK >
         search->run->tuning.blind_branch_work;
}

/* The same, with a further search for each negative that a program could have paid for twice. */
static Price search_branch(InstanceSearch *state) {
  Search *search = state->search;
  OpenNegatives *negatives = &state->negatives;
  Price least = add_instances_until_true(state);
  VEC(OpenNegative *) twice = {0};
  VEC_EACH (open, negatives->open)
    if (open->decision == NEGATIVE_UNDECIDED && open_negative_counts_twice(negatives, open))
      VEC_PUSH(twice, open);
  state->may_overcount |= twice.count;
  VEC_EACH (open, twice) {
    Price error = cost_price(&search->cost, 0, 0, (*open)->unknown.weight);
    if (could_improve(state, state->paid + error + price_of_one_rule(search))) {
      state->complete &= !has_used_its_work(state);
      if (search_was_cut_short(search) || has_used_its_work(state))
        break;
      open_negatives_decide(negatives, *open, NEGATIVE_PAID);
      state->paid += error;
      state->branches++;
      Price paying = search_branch(state);
      least = MIN(least, paying);
      state->paid -= error;
    }
    open_negatives_decide(negatives, *open, NEGATIVE_AVOIDED);
  }
  VEC_EACH (open, twice)
    open_negatives_decide(negatives, *open, NEGATIVE_UNDECIDED);
  VEC_FREE(twice);
  return least;
}

/* The first that holds `_` and that the search's program misses in Prolog, or else the first that
 * holds `_`. No example if there is none. */
static OpenPositive choose_positive(const Search *search) {
  VEC(OpenPositive) open = {0};
  Numbers atoms = {0};
  VEC_EACH (target, search->task->targets)
    VEC_EACH (positive, target->positives)
      if (first_blank(search->task->terms, positive->atom)) {
        VEC_PUSH(open, (OpenPositive){target, positive});
        VEC_PUSH(atoms, positive->atom);
      }
  if (!open.count)
    return (OpenPositive){0};
  ProvedInstances proved = find_proved_instances(search->task, &search->best.program, &atoms, 1);
  size_t missed = 0;
  while (missed < proved.count && proved.items[missed].example == missed)
    missed++;
  OpenPositive chosen = open.items[missed % open.count];
  VEC_FREE(proved);
  VEC_FREE(atoms);
  VEC_FREE(open);
  return chosen;
}

/* From the search that has just ended. At worst, any other program has a rule. */
static Price sound_bound(const InstanceSearch *state, Price least) {
  return may_miss_positives(state) ? MIN(least, price_of_one_rule(state->search)) : least;
}

/* What to branch on after a search that found this least price. No example if nothing. */
static OpenPositive choose_branch(InstanceSearch *state, Price least) {
  Search *search = state->search;
  if (search_was_cut_short(search) || !could_improve(state, sound_bound(state, least)))
    return (OpenPositive){0};
  /* Where no wrong count calls for a branch, but only the lack of a bound, the work is limited. */
  bool gives_up = !could_improve(state, least) && has_used_its_work(state);
  OpenPositive open = gives_up ? (OpenPositive){0} : choose_positive(search);
  state->complete &= open.example != NULL;
  return open;
}

static void branch(InstanceSearch *state, OpenPositive open, Price bound) {
  Search *search = state->search;
  Example whole = *open.example;
  Numbers instances =
      list_positive_instances(search->database, open.target, open.example, &state->complete);
  for (size_t i = 0; i < instances.count && could_improve(state, bound); i++) {
    example_set_atom(search->task->terms, open.example, instances.items[i]);
    state->branches++;
    Price least = search_branch(state);
    OpenPositive next = choose_branch(state, least);
    if (next.example)
      branch(state, next, sound_bound(state, least));
    if (search_was_cut_short(search))
      break;
  }
  *open.example = whole;
  VEC_FREE(instances);
}

static void search_all_branches(InstanceSearch *state) {
  Search *search = state->search;
  Price least = search_branch(state);
  /* A program with fewer errors in Prolog shows that some literal is no relation. */
  state->complete &= state->best.price >= least || may_miss_positives(state);
  OpenPositive open = choose_branch(state, least);
  Price bound = sound_bound(state, least), proved = MIN(bound, search->lower_bound);
  bool fits =
      search->cost.kind == COST_FIT && least < search->cost.fn && state->best.price != NO_PRICE;
  search->is_branch = true;
  for (Price margin = 1; open.example; margin *= 2) {
    bool caps = fits && margin <= WIDEST_MARGIN;
    state->ceiling = caps ? least + margin * search->cost.literal : NO_PRICE;
    branch(state, open, bound);
    if (search_was_cut_short(search) || state->best.price <= state->ceiling)
      break;
  }
  search->is_branch = false;
  search->lower_bound = state->may_overcount ? 0 : proved;
}

static void doubt(Search *search) {
  search_withdraw_proof(search, "a rule could bind a variable of an example, and the search does "
                                "not follow every such binding from one literal to the next");
}

static void conclude(const InstanceSearch *state) {
  Search *search = state->search;
  restore_best(search, &state->best);
  if (!search_was_cut_short(search)) {
    bool unfit = search->cost.kind == COST_FIT && confusion_errors(search->best.score);
    search->status = search->status == HEURISTIC ? HEURISTIC : unfit ? NO_SOLUTION : OPTIMAL;
    search_bound(search, search->status == HEURISTIC ? 0 : search->price);
  }
  if (!state->complete || !state->only_relations)
    doubt(search);
}

/* False if no program came of it. */
static bool search_on_instances(Search *search, SearchOnce search_once, bool only_relations) {
  InstanceSearch state = {search,
                          search_once,
                          open_negatives_replace(search),
                          .best.price = NO_PRICE,
                          .ceiling = NO_PRICE,
                          .complete = true,
                          .only_relations = only_relations};
  /* Ties on the instances need not be ties on the examples. */
  Options *options = &search->run->options;
  bool all_opt = options->all_opt;
  options->all_opt = false;
  search_all_branches(&state);
  options->all_opt = all_opt;
  open_negatives_put_back(&state.negatives);
  bool found = state.best.price != NO_PRICE;
  if (found)
    conclude(&state);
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
      start_afresh(search, &(KeptSolution){.price = NO_PRICE});
    }
  }
  search_once(search);
  bool ignores_negatives = search->cost.kind == COST_POSITIVE;
  if ((task->has_blank_argument && (!ignores_negatives || positive_has_blank_argument(task))) ||
      search->database->bound_a_blank)
    doubt(search);
}
