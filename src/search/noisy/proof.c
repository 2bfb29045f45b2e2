/* Parts are listed to ever greater lengths. Until none is cut short, a program with a longer part
 * costs at least that part and a head, so a cheap trial under that ceiling raises the lower bound.
 *
 * At first the bias's constraints are ignored, beyond what the space prunes, so that bodies can
 * stand in for each other. If that yields a program that is not allowed, the search starts again,
 * strictly. */
#include "search/noisy/proof.h"

#include "search/noisy/joining.h"
#include "search/noisy/selection.h"
#include "search/noisy/walk.h"

enum {
  MOST_POOLED = 20000,
  TRIAL_STEPS = 200000,
  CHEAP_LEVEL = 1000000,
  LONGEST_GUESS = 8 * CHEAP_LEVEL,
  MOST_RULE_MEGABYTES = 400
};

typedef enum { WALKING, SIFTING_PARTS, JOINING, SIFTING_RULES, SELECTING } Stage;

struct Proof {
  Theory *theory;
  Sample *sample;
  ProofState state;
  Stage stage;
  Quest quest;
  unsigned level;
  unsigned
      guessed_from; /* the level before a guess that the rest are cheap; MAX_BODY once it is over */
  double growth;
  bool has_all_parts, doubtful;
  Price bound;
  long walked, walked_before, tried; /* steps of this level's walk, the last's, and this trial */
  Stock own_parts, rules;
  Walk *walk;
  Sieve sieve;
  Joining *joining;
  Selection *selection;
};

static Stock *parts_of(Proof *proof) {
  return proof->quest.strict || proof->quest.ties ? &proof->own_parts : &proof->theory->parts;
}

static Price best_ceiling(const Proof *proof) {
  const Sample *sample = proof->sample;
  Price best = sample->search->price - sample_given_price(sample);
  return proof->quest.ties ? best + 1 : cost_to_beat(&sample->cost, best);
}

static void update_ceiling(Proof *proof) {
  proof->quest.ceiling = best_ceiling(proof);
  if (proof->stage != WALKING && !proof->has_all_parts)
    proof->quest.ceiling =
        MIN(proof->quest.ceiling, proof->sample->cost.literal * (proof->level + 2));
}

static void clear_stages(Proof *proof) {
  walk_free(proof->walk);
  joining_free(proof->joining);
  selection_free(proof->selection);
  sieve_free(&proof->sieve);
  stock_free(&proof->rules);
  proof->walk = NULL;
  proof->joining = NULL;
  proof->selection = NULL;
}

/* Once a level takes only a few times the last, the rest cost less together than apart. While
 * levels are cheap that is worth a guess, which is given up if it proves wrong. */
static void start_walk(Proof *proof) {
  clear_stages(proof);
  proof->growth = (double)proof->walked / (double)(proof->walked_before + 1);
  bool guesses = !proof->guessed_from && proof->walked < CHEAP_LEVEL && proof->growth < 5;
  if (proof->level > 2 && (guesses || proof->growth < 3.5)) {
    proof->guessed_from =
        proof->walked < CHEAP_LEVEL && !proof->guessed_from ? proof->level : MAX_BODY;
    proof->level = MAX_BODY;
  } else
    proof->level++;
  proof->walked_before = proof->walked;
  proof->walked = proof->tried = 0;
  proof->has_all_parts = false;
  proof->stage = WALKING;
  update_ceiling(proof);
  proof->walk = walk_new(proof->sample, &proof->quest, parts_of(proof), proof->level, 0);
}

static void start(Proof *proof, bool strict) {
  proof->quest.strict = strict;
  proof->own_parts.strict = strict;
  proof->level = proof->guessed_from = 0;
  start_walk(proof);
}

Proof *proof_new(Theory *theory, bool ties) {
  Sample *sample = theory->sample;
  Proof *proof = NEW(Proof, 1);
  *proof = (Proof){theory, sample, .quest.ties = ties};
  proof->own_parts = stock_new(sample, &proof->quest, false);
  start(proof, !pruning_on(sample->run, PRUNE_DOMINANCE) || sample->space->task->metarules.count ||
                   (ties && sample->space->task->constraints));
  return proof;
}

void proof_free(Proof *proof) {
  if (!proof)
    return;
  clear_stages(proof);
  stock_free(&proof->own_parts);
  free(proof);
}

static void enter(Proof *proof, Stage stage) {
  proof->stage = stage;
  update_ceiling(proof);
}

static long walk_on(Proof *proof) {
  long steps = walk_step(proof->walk);
  proof->walked += steps;
  if (walk_finished(proof->walk)) {
    WalkNotes notes = walk_notes(proof->walk);
    proof->doubtful |= notes.doubtful;
    proof->has_all_parts = !notes.cut;
    enter(proof, SIFTING_PARTS);
    proof->sieve = sieve_new(parts_of(proof), &proof->quest);
  } else if (proof->guessed_from % MAX_BODY && proof->walked > LONGEST_GUESS) {
    proof->level = proof->guessed_from;
    proof->guessed_from = MAX_BODY;
    proof->walked = proof->walked_before;
    proof->walked_before = 0;
    start_walk(proof);
  }
  return steps;
}

static long sift_parts(Proof *proof) {
  long steps = sieve_step(&proof->sieve);
  if (sieve_finished(&proof->sieve)) {
    enter(proof, JOINING);
    proof->rules = stock_new(proof->sample, &proof->quest, true);
    proof->joining = joining_new(proof->sample, &proof->quest, &proof->sieve.kept, &proof->rules);
  }
  return steps;
}

static long join_on(Proof *proof) {
  long steps = joining_step(proof->joining);
  if (proof->rules.arena.total >> 20 > MOST_RULE_MEGABYTES) {
    proof->state = PROOF_ABANDONED;
    clear_stages(proof);
  } else if (joining_finished(proof->joining)) {
    proof->doubtful |= joining_doubtful(proof->joining);
    enter(proof, SIFTING_RULES);
    sieve_free(&proof->sieve);
    proof->sieve = sieve_new(&proof->rules, &proof->quest);
  }
  return steps;
}

static long sift_rules(Proof *proof) {
  long steps = sieve_step(&proof->sieve);
  if (sieve_finished(&proof->sieve)) {
    const Bodies *kept = &proof->sieve.kept;
    for (size_t i = 0; !proof->quest.ties && i < MIN(kept->count, MOST_POOLED); i++)
      theory_pool(proof->theory, kept->items[i]);
    enter(proof, SELECTING);
    proof->selection = selection_new(proof->sample, &proof->quest, kept);
    proof->bound = MAX(proof->bound, selection_bound(proof->selection));
  }
  return steps;
}

static bool take_choice(Proof *proof, const Bodies *choice) {
  Solution solution;
  if (!proof->quest.ties)
    return theory_adopt(proof->theory, choice);
  if (!theory_solution(proof->theory, choice, &solution))
    return false;
  if (!search_offer_tie(proof->sample->search, solution))
    proof->state = PROOF_ABANDONED;
  return true;
}

static long select_on(Proof *proof) {
  Choices found = {0};
  long steps = selection_step(proof->selection, &found);
  bool allowed = true;
  VEC_EACH (choice, found) {
    allowed &= take_choice(proof, choice);
    VEC_FREE(*choice);
  }
  VEC_FREE(found);
  update_ceiling(proof);
  if (!allowed)
    start(proof, true);
  else if (selection_finished(proof->selection) && proof->state == PROOF_GOING) {
    proof->bound = MAX(proof->bound, proof->quest.ceiling);
    if (proof->quest.ceiling == best_ceiling(proof))
      proof->state = PROOF_DONE;
    else
      start_walk(proof);
  }
  return steps;
}

long proof_step(Proof *proof) {
  static long (*const STAGES[])(Proof *) = {walk_on, sift_parts, join_on, sift_rules, select_on};
  Run *run = proof->sample->run;
  double began = run_seconds(run);
  Stage stage = proof->stage;
  update_ceiling(proof);
  long steps = 1 + STAGES[stage](proof);
  RUN_COUNT(run, generate_microseconds, stage <= JOINING ? 1e6 * (run_seconds(run) - began) : 0);
  RUN_COUNT(run, combine_microseconds, stage > JOINING ? 1e6 * (run_seconds(run) - began) : 0);
  bool in_trial = stage != WALKING && proof->stage != WALKING && !proof->has_all_parts &&
                  proof->quest.ceiling < best_ceiling(proof);
  if (in_trial && proof->state == PROOF_GOING &&
      (proof->tried += steps) > TRIAL_STEPS + proof->walked / 2)
    start_walk(proof);
  if (run_stopped(run))
    proof->state = PROOF_ABANDONED;
  return steps;
}

ProofState proof_state(const Proof *proof) { return proof->state; }
Price proof_lower_bound(const Proof *proof) { return proof->bound; }
bool proof_is_promising(const Proof *proof) { return proof->has_all_parts || proof->growth < 5.5; }
bool proof_doubtful(const Proof *proof) { return proof->doubtful; }
