#include "verify/support.h"

#include "verify/outline.h"

/* The positives that this clause proves, counted only as far as two. */
static long positives_served(const Judge *judge, const Outline *outline,
                             const OutlineClause *clause) {
  const Defined *target = clause->head.called;
  long served = 0;
  VEC_EACH (positive, outline->task->targets.items[target - outline->predicates.items].positives) {
    Labelled one = {.positives = {&positive->atom, 1, 1}};
    served += judge_clause(judge, clause->source->term, &one).tp * positive->weight;
    if (served >= 2)
      break;
  }
  return served;
}

/* A rule that is called may also serve a positive deeper in its proof, which is not looked for. */
static void check_constants(const Judge *judge, Outline *outline, const OutlineClause *clause) {
  size_t constants = counted_constants_of(outline, &clause->head);
  VEC_EACH (literal, clause->body)
    constants += counted_constants_of(outline, literal);
  bool is_called = outline->task->callers.count;
  VEC_EACH (caller, outline->predicates)
    is_called |= defined_reaches(outline, caller, clause->head.called);
  if (constants && !is_called && positives_served(judge, outline, clause) < 2)
    violate(outline, clause, "a rule with a constant must cover two positives");
}

static void check_quality(const Judge *judge, Outline *outline, const OutlineClause *clause,
                          const Labelled *examples) {
  RuleQuality wanted = outline->task->quality;
  if (!clause->head.variables.count ||
      !(wanted.caps_negatives || wanted.least_positives > 1 || wanted.least_precision > 0))
    return;
  Confusion own = judge_clause(judge, clause->source->term, examples);
  if (wanted.caps_negatives && own.fp > wanted.most_negatives)
    violate(outline, clause, "it covers %ld negatives, and noise is %ld", own.fp,
            wanted.most_negatives);
  if (own.tp < wanted.least_positives)
    violate(outline, clause, "it covers %ld positives, and minpos is %ld", own.tp,
            wanted.least_positives);
  if (own.tp && (double)own.tp / (double)(own.tp + own.fp) < wanted.least_precision)
    violate(outline, clause, "it covers %ld positives and %ld negatives, and minacc is %g", own.tp,
            own.fp, wanted.least_precision);
}

void find_unsupported(const Judge *judge, const Task *task, const Clauses *clauses,
                      const Labelled *examples, Violations *violations) {
  Outline outline = outline_new(task, clauses, violations);
  VEC_EACH (clause, outline.clauses)
    if (clause->head.called->kind == DEFINES_TARGET) {
      check_constants(judge, &outline, clause);
      check_quality(judge, &outline, clause, examples);
    }
  outline_free(&outline);
}
