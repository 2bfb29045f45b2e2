/* Rules whose meaning depends on their weights or their order, as a file gives them. */
#ifndef LAKATOS_REWRITE_CONVERT_RULE_SET_H
#define LAKATOS_REWRITE_CONVERT_RULE_SET_H

#include "model/rules/emit.h"

/* Weights are whole billionths, so that votes tie exactly; within these limits no sum overflows. */
enum { WEIGHT_UNIT = 1000000000, HEAVIEST = 100000, MOST_LISTED_RULES = 10000 };

/* A test keeps its value as `text`, even a number. A head is a test that the rule makes true. */
typedef struct {
  size_t line;
  int64_t weight; /* 0 for none */
  bool stops;
  Conditions body, heads;
} ListedRule;

typedef struct {
  Run *run;
  const char *path;
  VEC(ListedRule) rules;
  bool from_jrip;
  Model model; /* which numbers the columns, and holds the strings */
} RuleSet;

bool rule_set_read(Run *run, const char *path, const Text *text, RuleSet *set);
void rule_set_free(RuleSet *set);

/* jrip.c */
bool is_jrip_rule(const char *line);
/* Overwrites the line, and keeps pointers into it. */
bool read_jrip_rule(RuleSet *set, char *line, ListedRule *rule);
/* Once all rules are read, parts each COLUMN=VALUE. Either side may hold an = of its own. */
bool split_jrip_conclusions(RuleSet *set);

typedef struct {
  Wire wire;
  int64_t weight;
} Vote;

/* weighted_sum.c: sets `reached` to whether the true wires weigh at least `needed` together.
 * Reorders the votes. False if that takes too many gates. */
bool graph_threshold(Graph *graph, Vote *votes, size_t count, int64_t needed, Wire *reached);

#endif
