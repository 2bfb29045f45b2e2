/* Adding one more rule to each sketch of a batch. */
#include "search/invention/sketch_search.h"

/* The errors that a program may have, and no more. */
static Price allowance_of(const SketchSearch *search, const SketchJob *job) {
  return search->bound - search->literal * sketch_job_size(job);
}

static void keep_sketch(SketchSearch *search, SketchJob *job, Sketch sketch) {
  VEC_PUSH(job->result->sketches, sketch);
  search->listing.bytes += 2 * sizeof sketch;
}

static bool finish(SketchSearch *search, SketchJob *job, const Sketch *sketch,
                   const ListedTest *rule) {
  Price allowance = allowance_of(search, job);
  Price errors = specification_errors(&search->specification, rule->extension, allowance);
  if (errors >= allowance)
    return false;
  search->found = (Sketch){sketch, *rule, .kind = SKETCH_RULE};
  search->found_price = search->bound - allowance + errors;
  return search->has_found = true;
}

/* Of the sets of rules that leave the same to decide, the smallest is enough. */
static bool add_rule(SketchSearch *search, SketchJob *job, const Sketch *sketch,
                     const ListedTest *rule) {
  Specification *specification = &search->specification;
  Price allowance = allowance_of(search, job);
  search->listing.work += 3;
  if (!bitset_count_and(rule->extension, search->useful, specification->words) ||
      !specification_admits(specification, rule->extension, allowance))
    return false;
  Sketch next = {sketch, *rule, .origin = sketch->origin, SKETCH_RULE};
  if (specification_load(&search->trial, &next, allowance) &&
      listing_is_new(
          &search->listing,
          hash_step(specification_state(&search->trial, search->listing.calls), next.origin),
          job->result->size))
    keep_sketch(search, job, next);
  return listing_must_pause(&search->listing);
}

static bool try_rules(SketchSearch *search, SketchJob *job, const Sketch *sketch) {
  CallSet *open = search->specification.open;
  if (!call_set_list_rules(&search->listing, open, job->length))
    return false;
  if (job->result)
    specification_state(&search->specification, search->useful);
  job->item = MAX(job->item, first_of_length(open->ends, job->length));
  while (job->item < open->ends[job->length])
    if ((job->result ? add_rule : finish)(search, job, sketch, &open->rules.items[job->item++]))
      return false;
  job->item = 0;
  return true;
}

static bool is_allowed(SketchSearch *search, const Sketch *sketch) {
  const Space *space = search->listing.space;
  const Draft *draft = &sketch->rule.scope->draft;
  if (!space->task->constraints && !space->task->metarules.count &&
      !(draft->used & ~draft->attached))
    return true;
  Drafts drafts = {0};
  sketch_drafts(&search->listing, sketch, 0, &drafts);
  bool allowed = draft_complete(space, &VEC_LAST(drafts)) &&
                 !space_forbids(space, &search->listing.scratch, &VEC_LAST(drafts));
  search->listing.work += 500 * (long)drafts.count;
  VEC_FREE(drafts);
  return allowed;
}

static void try_sketch(SketchSearch *search, SketchJob *job, Sketch sketch) {
  if (!specification_load(&search->trial, &sketch, allowance_of(search, job)) ||
      (sketch.kind == SKETCH_RECURSION && !search->trial.edges.count) ||
      !is_allowed(search, &sketch))
    return;
  sketch.origin = ++search->origins;
  keep_sketch(search, job, sketch);
}

/* The caller is its predicate's last rule, so its other literals must leave enough calls. */
static bool may_suffice(SketchSearch *search, const SketchJob *job, const ListedTest *rule) {
  Listing *listing = &search->listing;
  conjunction_rows(listing, rule->scope, rule->conjunction, listing->rows);
  scope_project(listing, rule->scope, listing->rows, listing->calls);
  return specification_reachable(&search->specification, listing->calls, allowance_of(search, job));
}

static bool try_callers(SketchSearch *search, SketchJob *job, const Sketch *sketch, Scope *scope) {
  Listing *listing = &search->listing;
  size_t tests = job->length - scope->draft.rule.length;
  if (!scope_list_conjunctions(listing, scope, tests))
    return false;
  CallPatterns *patterns = scope_patterns(listing, scope, job->calls);
  job->item = MAX(job->item, first_of_length(scope->ends, tests));
  for (; job->item < scope->ends[tests]; job->item++, job->pattern = 0) {
    ListedTest rule = {scope, .conjunction = scope->conjunctions.items[job->item]};
    if (!may_suffice(search, job, &rule))
      continue;
    while (job->pattern < patterns->count) {
      CallPattern *pattern = &patterns->items[job->pattern++];
      listing->work += 3;
      if (scope_is_used(listing, scope, rule.conjunction.uses | pattern->uses) &&
          listing->invented[0][pattern->arity][job->negated] &&
          pattern_resolve(listing, scope, pattern))
        try_sketch(search, job, (Sketch){sketch, rule, pattern, 0, SKETCH_CALLER, job->negated});
      if (listing_must_pause(listing))
        return false;
    }
  }
  job->item = 0;
  return true;
}

static bool is_own_head(const CallPattern *pattern) {
  for (size_t i = 0; i < pattern->arity; i++)
    if (pattern->args[0][i] != i)
      return false;
  return true;
}

static bool try_recursion(SketchSearch *search, SketchJob *job, const Sketch *sketch,
                          const CallPattern *pattern) {
  Listing *listing = &search->listing;
  Scope *scope = pattern->closed;
  size_t tests = job->length - scope->draft.rule.length;
  if (!scope_list_conjunctions(listing, scope, tests))
    return false;
  job->item = MAX(job->item, first_of_length(scope->ends, tests));
  while (job->item < scope->ends[tests]) {
    ListedTest rule = {scope, .conjunction = scope->conjunctions.items[job->item++]};
    listing->work += 3;
    if (scope_is_used(listing, scope, rule.conjunction.uses | pattern->uses))
      try_sketch(search, job, (Sketch){sketch, rule, pattern, .kind = SKETCH_RECURSION});
    if (listing_must_pause(listing))
      return false;
  }
  job->item = 0;
  return true;
}

static bool try_recursions(SketchSearch *search, SketchJob *job, const Sketch *sketch,
                           Scope *scope) {
  Listing *listing = &search->listing;
  CallPatterns *patterns = scope_patterns(listing, scope, 0);
  bool has_tests = job->length > scope->draft.rule.length;
  for (; job->pattern < patterns->count; job->pattern++) {
    CallPattern *pattern = &patterns->items[job->pattern];
    listing->work += 3;
    if (is_own_head(pattern) || (!has_tests && !scope_is_used(listing, scope, pattern->uses)))
      continue;
    if (!pattern_close(listing, scope, pattern) ||
        (pattern->callee && !try_recursion(search, job, sketch, pattern)))
      return false;
  }
  job->pattern = 0;
  return true;
}

static bool try_scopes(SketchSearch *search, SketchJob *job, const Sketch *sketch) {
  CallSet *open = search->specification.open;
  if (!call_set_list_scopes(&search->listing, open, job->length))
    return false;
  for (; job->scope < open->scopes.count; job->scope++) {
    Scope *scope = open->scopes.items[job->scope];
    if (scope->draft.rule.length > job->length)
      break;
    if (!(job->kind == SKETCH_CALLER ? try_callers : try_recursions)(search, job, sketch, scope))
      return false;
  }
  job->scope = 0;
  return true;
}

bool sketch_job_run(SketchSearch *search, SketchJob *job) {
  while (job->sketch < job->batch->sketches.count) {
    const Sketch *sketch = &job->batch->sketches.items[job->sketch];
    if (specification_load(&search->specification, sketch, allowance_of(search, job)) &&
        !(job->kind == SKETCH_RULE ? try_rules : try_scopes)(search, job, sketch))
      return false;
    job->scope = job->pattern = job->item = 0;
    if (++job->sketch < job->batch->sketches.count && listing_must_pause(&search->listing))
      return false;
  }
  return true;
}
