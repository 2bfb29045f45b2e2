#include "search/flat/numbered_task.h"

#include "eval/coverage.h"

#include <limits.h>

/* Nanoseconds to number an argument of a fact or an example, and to put it in a few tables. */
enum { CELL_WORK = 15 };

static Numbers body_predicates(const Space *space, size_t head) {
  Numbers predicates = {0};
  Word *seen = bitset_new(space->database->predicates.count);
  VEC_EACH (move, space->roots.items[head].moves)
    if (!bitset_has(seen, move->literal.predicate)) {
      bitset_add(seen, move->literal.predicate);
      VEC_PUSH(predicates, move->literal.predicate);
    }
  free(seen);
  return predicates;
}

static const Signature *signature_numbered(const Space *space, size_t id) {
  return &space->database->predicates.items[id]->signature;
}

long numbering_work(const Space *space, size_t head, size_t examples) {
  size_t cells = examples * signature_numbered(space, head)->arity;
  bool suits =
      cells && space_starts(space, head)->count == 1 && space_starts(space, head)->items[0] == head;
  Numbers predicates = body_predicates(space, head);
  VEC_EACH (id, predicates) {
    const FactTable *facts = signature_numbered(space, *id)->facts;
    suits = suits && facts;
    cells += suits ? facts->cells.count : 0;
  }
  VEC_FREE(predicates);
  /* A domain has a place for every term, and so for the examples of the other targets too. */
  size_t other_terms = examples * (space->task->targets.count - 1);
  return suits ? CELL_WORK * (long)(cells + other_terms) : LONG_MAX;
}

static bool are_ground(const Examples *examples) {
  VEC_EACH (example, *examples)
    if (term_is_open(example->atom))
      return false;
  return true;
}

NumberedTask *numbered_task_new(const Space *space, size_t head, const Examples *positives,
                                const Examples *negatives) {
  if (!are_ground(positives) || !are_ground(negatives))
    return NULL;
  const Signature *signature = signature_numbered(space, head);
  Numbers predicates = body_predicates(space, head);
  DenseFacts *facts = dense_facts_new(space->database, &predicates, signature);
  VEC_FREE(predicates);
  if (!facts)
    return NULL;
  NumberedTask *task = NEW(NumberedTask, 1);
  task->facts = facts;
  task->positives = dense_examples(facts, signature, positives, &task->arena);
  task->negatives = dense_examples(facts, signature, negatives, &task->arena);
  task->is_negative =
      dense_add_examples(facts, space->database->predicates.items[head], &task->negatives);
  return task;
}

void numbered_task_free(NumberedTask *task) {
  if (!task)
    return;
  dense_facts_free(task->facts);
  VEC_FREE(task->positives);
  VEC_FREE(task->negatives);
  arena_free(&task->arena);
  free(task);
}

long numbered_coverage(const NumberedTask *task, const Rule *rule, const Examples *examples,
                       size_t most, Word *covered) {
  Solver solver = solver_new(task->facts->database);
  DensePlan plan;
  solver.work =
      dense_plan(task->facts, rule, (uint32_t)low_bits(rule->length), rule_head_vars(rule), &plan);
  memset(covered, 0, bitset_words(examples->count) * sizeof *covered);
  uint32_t values[MAX_VARS];
  Truth truth = NO;
  for (size_t i = 0; most && truth != UNKNOWN && i < examples->count; i++) {
    truth =
        dense_solve(&solver, &plan, bind_example(&examples->items[i], rule->head.arity, values));
    if (truth == YES) {
      bitset_add(covered, i);
      most--;
    }
  }
  return truth == UNKNOWN ? -1 : solver.work;
}
