/* The rules that Weka's JRip prints: (a = x) and (b >= 2.5) => class=y (10.0/1.0) */
#include "rewrite/convert/rule_set.h"

#include <stdio.h>

static const char ARROW[] = "=> ", JOINT[] = ") and (";

/* The rows that the rule covers, and its errors among them. */
static bool read_counts(const char *line, double *covered, double *errors) {
  const char *counts = strrchr(line, '(');
  int length = 0;
  return counts && sscanf(counts, "(%lf/%lf)%n", covered, errors, &length) == 2 && length &&
         !counts[length] && counts > line && counts[-1] == ' ';
}

bool is_jrip_rule(const char *line) {
  double covered, errors;
  return (*line == '(' || *line == '=') && strstr(line, ARROW) &&
         read_counts(line, &covered, &errors);
}

static bool read_condition(RuleSet *set, char *text, ListedRule *rule) {
  static const struct {
    const char *text;
    ConditionKind kind;
  } TESTS[] = {{" = ", IS_TEXT}, {" >= ", IS_AT_LEAST}, {" <= ", IS_AT_MOST}};
  for (size_t i = 0; i < COUNT_OF(TESTS); i++) {
    char *mark = strstr(text, TESTS[i].text);
    if (mark) {
      *mark = '\0';
      VEC_PUSH(rule->body, (Condition){.kind = TESTS[i].kind,
                                       .subject = model_column(&set->model, text),
                                       .text = mark + strlen(TESTS[i].text)});
      return true;
    }
  }
  return run_bad_input(set->run, set->path, rule->line, "(%s) has no =, >= or <=", text);
}

static bool read_body(RuleSet *set, char *text, ListedRule *rule) {
  for (char *joint; (joint = strstr(text, JOINT)); text = joint + strlen(JOINT)) {
    *joint = '\0';
    if (!read_condition(set, text, rule))
      return false;
  }
  return read_condition(set, text, rule);
}

bool read_jrip_rule(RuleSet *set, char *line, ListedRule *rule) {
  double covered = 0, errors = 0;
  read_counts(line, &covered, &errors);
  strrchr(line, '(')[-1] = '\0';
  bool conditional = *line == '(';
  char *arrow = strstr(line, conditional ? ") => " : ARROW);
  char *head = arrow ? strstr(arrow, ARROW) + strlen(ARROW) : NULL;
  char *equals = head ? strchr(head, '=') : NULL;
  if (!equals)
    return run_bad_input(set->run, set->path, rule->line, "expected (CONDITION) => COLUMN=VALUE");
  *arrow = *equals = '\0';
  VEC_PUSH(rule->heads,
           (Condition){.subject = model_column(&set->model, head), .text = equals + 1});
  if (conditional)
    rule->weight = MAX(1, llround(WEIGHT_UNIT * fmin(1, fmax(0, 1 - errors / covered))));
  return !conditional || read_body(set, line + 1, rule);
}
