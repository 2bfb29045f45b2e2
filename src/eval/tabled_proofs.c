/* Reading proofs out of the tables, in which each answer keeps one derivation. */
#include "eval/tabling_internal.h"

static void trace_answer(const Tabling *tabling, TabledAnswer *answer, Trace *trace) {
  for (; answer && answer->trace != tabling->traces &&
         (answer->rule != NO_RULE || answer->premise_count);
       answer = answer->premise_count ? answer->premises[0] : NULL) {
    answer->trace = tabling->traces;
    if (answer->rule != NO_RULE)
      VEC_PUSH(*trace, (RuleInstance){answer->rule, answer->key.args});
    for (size_t i = 1; i < answer->premise_count; i++)
      trace_answer(tabling, answer->premises[i], trace);
  }
}

void tabling_trace(Tabling *tabling, Trace *trace) {
  VEC_APPEND(*trace, tabling->stack.items, tabling->stack.count);
  tabling->traces += 1 + (tabling->traces == UINT32_MAX);
  trace_answer(tabling, (TabledAnswer *)tabling->last_answer, trace);
  VEC_EACH (cause, tabling->causes)
    trace_answer(tabling, *cause, trace);
}

void tabling_trace_refutation(Tabling *tabling, size_t index, Trace *trace) {
  tabling->traces += 1 + (tabling->traces == UINT32_MAX);
  trace_answer(tabling, tabling->refutations.items[index], trace);
}

void tabling_trace_negated(Tabling *tabling, Word rules, Trace *trace) {
  tabling->traces += 1 + (tabling->traces == UINT32_MAX);
  VEC_EACH (table, tabling->tables) {
    TabledAnswer *answer = (*table)->denied ? (*table)->first : NULL;
    if (answer && (answer->rule == NO_RULE || rules >> answer->rule & 1))
      trace_answer(tabling, answer, trace);
  }
}

Word tabling_rules_used(const Tabling *tabling) {
  return tabling->last_answer ? tabling->last_answer->rules : 0;
}

void tabling_count_negated(const Tabling *tabling, unsigned *counts) {
  VEC_EACH (table, tabling->tables)
    if ((*table)->denied && (*table)->first)
      EACH_BIT (rule, (*table)->first->rules)
        counts[rule]++;
}
