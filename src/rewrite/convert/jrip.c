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

static char *last_place(char *text, const char *mark) {
  char *last = NULL;
  for (char *found = text; (found = strstr(found, mark)); found++)
    last = found;
  return last;
}

/* Weka quotes nothing, and a name such as `soil = clay` is common among one-hot columns. So a
 * comparison with a number is looked for first, unless it is a value, as in `age = >= 30`. */
static char *find_operator(char *text, ConditionKind *kind) {
  char *least = last_place(text, " >= "), *most = last_place(text, " <= ");
  char *mark = !most || (least && least > most) ? least : most;
  *kind = mark == least ? IS_AT_LEAST : IS_AT_MOST;
  char *first = strstr(text, " = "), *last = last_place(text, " = ");
  if (mark && (!last || (last + 2 < mark && !isnan(cell_number(mark + strlen(" >= "), false)))))
    return mark;
  *kind = IS_TEXT;
  return last && cell_is_answer(last + strlen(" = ")) ? last : first;
}

static bool read_condition(RuleSet *set, char *text, ListedRule *rule) {
  Condition test = {0};
  char *mark = find_operator(text, &test.kind);
  if (!mark)
    return run_bad_input(set->run, set->path, rule->line, "(%s) has no =, >= or <=", text);
  *mark = '\0';
  test.subject = model_column(&set->model, text);
  test.text = mark + strlen(test.kind == IS_TEXT ? " = " : " >= ");
  VEC_PUSH(rule->body, test);
  return true;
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
  if (!head || !strchr(head, '='))
    return run_bad_input(set->run, set->path, rule->line, "expected (CONDITION) => COLUMN=VALUE");
  *arrow = '\0';
  VEC_PUSH(rule->heads, (Condition){.text = head});
  if (conditional)
    rule->weight = MAX(1, llround(WEIGHT_UNIT * fmin(1, fmax(0, 1 - errors / covered))));
  return !conditional || read_body(set, line + 1, rule);
}

/* The target's name ends at the last = that all conclusions share, but not within a value such as
 * <=50K. If they are all the same, it ends at the first. */
static size_t shared_name_length(const RuleSet *set) {
  const char *first = set->rules.items->heads.items->text;
  size_t shared = strlen(first), length = strcspn(first, "=");
  VEC_EACH (rule, set->rules)
    while (strncmp(first, rule->heads.items->text, shared) != 0)
      shared--;
  for (size_t i = length + 1; first[shared] && i < shared; i++)
    length = first[i] == '=' && !strchr("<>!=", first[i - 1]) ? i : length;
  return length;
}

bool split_jrip_conclusions(RuleSet *set) {
  const char *target = set->run->options.target;
  if (!target)
    target = arena_string(&set->model.strings, set->rules.items->heads.items->text,
                          shared_name_length(set));
  size_t length = strlen(target);
  VEC_EACH (rule, set->rules) {
    Condition *head = rule->heads.items;
    if (strncmp(head->text, target, length) != 0 || head->text[length] != '=')
      return run_bad_input(set->run, set->path, rule->line,
                           "this rule concludes %s, which is not about the target '%s'", head->text,
                           target);
    *head =
        (Condition){.subject = model_column(&set->model, target), .text = head->text + length + 1};
  }
  return true;
}
