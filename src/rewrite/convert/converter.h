/* A rule set on its way to a model. decisions.c finds its targets and tests, and checks its rules;
 * procedure_graph.c builds its decision procedure as a graph; and convert.c prints that. */
#ifndef LAKATOS_REWRITE_CONVERT_CONVERTER_H
#define LAKATOS_REWRITE_CONVERT_CONVERTER_H

#include "rewrite/convert/rule_set.h"

/* As --as lists them. */
typedef enum { AS_LIST, AS_MAX, AS_VOTE } Reading;

typedef struct {
  const char *value;
  Wire chosen; /* by the rules so far */
} Conclusion;

/* One target. Where no other outcome is chosen, it takes its fallback. */
typedef struct {
  const char *column;
  VEC(Conclusion) outcomes; /* in the order of the file */
  size_t fallback;
  bool is_label;
  /* The latest rules, which agree: their outcome, and where any of them fires. */
  size_t open;
  Wire pending;
} Decision;

typedef struct {
  RuleSet set;
  Reading reading;
  VEC(Decision) decisions;
  Meanings meanings;
  Graph graph;
} Converter;

#define CONVERTER_FAIL(converter, line, ...)                                                       \
  run_bad_input((converter)->set.run, (converter)->set.path, line, __VA_ARGS__)

/* For a converter whose `set` is read. False, failing the run, if the rules have no meaning. */
bool converter_prepare(Converter *converter);
/* The decision on the column that a condition tests, or NULL if that is no target. */
Decision *decision_on(const Converter *converter, const Condition *condition);
/* The number of a value, and the graph's input for a test. Each adds one that is new. */
size_t outcome_of(Decision *decision, const char *value);
Wire input_for(Converter *converter, const Condition *test);

/* Sets where each outcome is chosen. False, failing the run, if a vote needs too many gates. */
bool converter_decide(Converter *converter);
Wire no_other_chosen(Graph *graph, const Decision *decision, size_t outcome);

#endif
