/* The searches judge rules without calls one by one, so two rules of their optimum may conflict.
 * Then this branches: either no rule of the first target has the literals at fault, or none of the
 * second does. A branch is a search of its own, under a bias with that one more constraint.
 *
 * Soundness. Any two rules with those literals conflict, so no allowed program has both.
 * Constraints without a negation or body_size/2 only refuse more as a rule grows, and there the
 * literals are cut down to those that matter. Otherwise they are the whole body. */
#include "search/target_constraints.h"

#include "verify/target_conflicts.h"

typedef struct {
  Search *search;
  SearchOnce search_once;
  KeptSolution best; /* among those without a conflict */
  bool has_gap;      /* some branch ended without a proof */
} TargetBranching;

static void drop_blameless_literals(const Task *task, ListedLiterals pair[2]) {
  for (ListedLiterals *rule = pair; rule < pair + 2; rule++)
    for (size_t i = rule->count; --i;) {
      ListedLiteral dropped = rule->items[i];
      rule->items[i] = rule->items[--rule->count];
      if (!rules_conflict(task, pair))
        rule->items[rule->count++] = dropped;
    }
}

/* A constant is any of the numbers past max_vars, and the body's own variables are distinct. */
static void write_banned_literal(Text *text, const Task *task, const ListedLiteral *literal,
                                 size_t place, Word *own) {
  text_printf(text, "%s_literal(C,", literal->is_head ? "head" : ", body");
  write_bias_name(text, term_string(task->terms, literal->name));
  text_printf(text, ",%u,(", literal->arity);
  Text constants = {0};
  for (uint32_t i = 0; i < literal->arity; i++) {
    uint32_t argument = literal->args[i];
    text_add(text, i ? "," : "");
    if (argument == CONSTANT_ARGUMENT) {
      text_printf(text, "K%zu_%u", place, i);
      text_printf(&constants, ", K%zu_%u >= %u", place, i, task->limits.max_vars);
      continue;
    }
    text_printf(text, "V%u", argument);
    *own |= BIT(argument);
  }
  text_printf(text, "%s))%s", literal->arity == 1 ? "," : "", text_string(&constants));
  VEC_FREE(constants);
}

static void write_ban(Text *text, const Task *task, const ListedLiterals *rule, bool is_whole) {
  Word variables = 0;
  text_add(text, "\n#program base.\n:- ");
  VEC_EACH (literal, *rule)
    write_banned_literal(text, task, literal, (size_t)(literal - rule->items), &variables);
  EACH_BIT (i, variables) {
    text_printf(text, ", V%zu < %u", (size_t)i, task->limits.max_vars);
    EACH_BIT (j, variables & low_bits(i))
      text_printf(text, ", V%zu != V%zu", (size_t)i, (size_t)j);
  }
  if (is_whole)
    text_printf(text, ", body_size(C,%zu)", rule->count - 1);
  text_add(text, ".\n");
}

static bool explore(TargetBranching *branching, const ListedLiterals *banned);

static bool same_literals(const ListedLiterals *a, const ListedLiterals *b) {
  return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof *a->items);
}

static void search_without(TargetBranching *branching, const ListedLiterals *rule, bool is_whole) {
  Search *search = branching->search;
  Task *task = search->task;
  Bias *bias = task->bias;
  Constraints *constraints = task->constraints;
  Text text = {0};
  text_add(&text, text_string(&bias->text));
  write_ban(&text, task, rule, is_whole);
  Run *quiet = run_new(&search->run->options); /* the bias has had its warnings */
  Bias *narrower = bias_ground_text(quiet, task->terms, bias->path, text);
  branching->has_gap |= !narrower;
  if (narrower) {
    task->bias = narrower;
    task->constraints = constraints_new(task);
    restore_best(search, &branching->best);
    search->status = UNFINISHED;
    branching->search_once(search);
    explore(branching, rule);
    constraints_free(task->constraints);
  }
  task->bias = bias;
  task->constraints = constraints;
  bias_free(narrower);
  run_free(quiet);
}

/* The node itself has just been searched. Returns whether its program had a conflict. */
static bool explore(TargetBranching *branching, const ListedLiterals *banned) {
  Search *search = branching->search;
  Price least = search->price;
  branching->has_gap |= search->status == HEURISTIC;
  if (least >= branching->best.price)
    return false;
  ListedLiterals pair[2] = {0};
  Violations violations = program_target_conflicts(search->task, &search->best.program, pair);
  const Task *task = search->task;
  bool conflicts = violations.count;
  bool is_whole = constraints_ask(task->constraints) || bias_consults(task->bias, "body_size");
  violations_free(&violations);
  if (!conflicts)
    keep_best(search, &branching->best);
  else if (!is_whole)
    drop_blameless_literals(task, pair);
  for (ListedLiterals *rule = pair; conflicts && rule < pair + 2; rule++) {
    /* A ban does not reach a rule that --join lets past the limits. */
    bool is_stuck = banned && same_literals(rule, banned);
    branching->has_gap |= is_stuck;
    if (!is_stuck && !search_was_cut_short(search) &&
        least < cost_to_beat(&search->cost, branching->best.price))
      search_without(branching, rule, is_whole);
  }
  VEC_FREE(pair[0]);
  VEC_FREE(pair[1]);
  return conflicts;
}

void search_across_targets(Search *search, SearchOnce search_once) {
  search_once(search);
  if (search_was_cut_short(search))
    return;
  KeptSolution first = {0};
  keep_best(search, &first);
  TargetBranching branching = {search, search_once, .best.price = NO_PRICE};
  bool was_branch = search->is_branch;
  search->is_branch = true;
  bool branched = explore(&branching, NULL);
  search->is_branch = was_branch;
  if (branched) {
    search_forget_ties(search);
    settle_branches(search, &branching.best, &first, branching.has_gap);
  }
  program_free(&first.solution.program);
  program_free(&branching.best.solution.program);
}
