/* The rule format, a rule to a line:   0.8: age > 30, not owner -> risk = high, call stop */
#include "rewrite/convert/rule_set.h"

#include "runtime/file.h"

#include <strings.h>

typedef enum { END, WORD, QUOTED, TEST, AND, NOT, ARROW, COLON } RuleTokenKind;

typedef struct {
  const char *text;
  RuleTokenKind kind;
  ConditionKind test;
  bool negated;
} RuleToken;

/* A mark comes before those that it begins with. */
static const RuleToken MARKS[] = {{.text = "->", ARROW},
                                  {.text = "=>", ARROW},
                                  {.text = "→", ARROW},
                                  {.text = ",", AND},
                                  {.text = "&", AND},
                                  {.text = "∧", AND},
                                  {.text = "¬", NOT},
                                  {.text = "\\+", NOT},
                                  {.text = ":", COLON},
                                  {"<=", TEST, IS_AT_MOST, false},
                                  {"=<", TEST, IS_AT_MOST, false},
                                  {"≤", TEST, IS_AT_MOST, false},
                                  {">=", TEST, IS_AT_LEAST, false},
                                  {"≥", TEST, IS_AT_LEAST, false},
                                  {"<", TEST, IS_BELOW, false},
                                  {">", TEST, IS_ABOVE, false},
                                  {"!=", TEST, IS_EQUAL, true},
                                  {"≠", TEST, IS_EQUAL, true},
                                  {"==", TEST, IS_EQUAL, false},
                                  {"=", TEST, IS_EQUAL, false}};

typedef struct {
  RuleSet *set;
  ListedRule *rule;
  VEC(RuleToken) tokens; /* the last is END */
  const RuleToken *next;
} RuleParser;

static const RuleToken *mark_at(const char *text) {
  for (const RuleToken *mark = MARKS; mark < MARKS + COUNT_OF(MARKS); mark++)
    if (!strncmp(text, mark->text, strlen(mark->text)))
      return mark;
  return NULL;
}

/* These return what follows the token; NULL if a quote is never closed. */
static const char *scan_quoted(RuleParser *parser, const char *text) {
  const char *end = strchr(text + 1, *text);
  if (end)
    VEC_PUSH(parser->tokens, (RuleToken){.text = arena_string(&parser->set->model.strings, text + 1,
                                                              (size_t)(end - text - 1)),
                                         QUOTED});
  return end ? end + 1 : NULL;
}

/* A comma inside a number, as in 30,000, joins no conditions. */
static size_t word_length(const char *text) {
  size_t length = 1;
  while (!strchr(" \t", text[length]) && !mark_at(text + length))
    length++;
  if (text[length] != ',' || !is_digit(text[length - 1]) || !is_digit(text[length + 1]))
    return length;
  size_t rest = word_length(text + length + 1);
  char *before = allocated(strndup(text, length)),
       *after = allocated(strndup(text + length + 1, rest));
  bool joins = !isnan(cell_number(before, false)) &&
               (!after[strspn(after, "0123456789,.")] || !isnan(cell_number(after, false)));
  free(before);
  free(after);
  return joins ? length + 1 + rest : length;
}

static const char *scan_token(RuleParser *parser, const char *text) {
  if (*text == '\'' || *text == '"')
    return scan_quoted(parser, text);
  const RuleToken *mark = mark_at(text);
  if (mark) {
    VEC_PUSH(parser->tokens, *mark);
    return text + strlen(mark->text);
  }
  size_t length = word_length(text);
  const char *word = arena_string(&parser->set->model.strings, text, length);
  RuleTokenKind kind = !strcasecmp(word, "and") ? AND : !strcasecmp(word, "not") ? NOT : WORD;
  VEC_PUSH(parser->tokens, (RuleToken){.text = word, kind});
  return text + length;
}

static bool fail(const RuleParser *parser, const char *cause) {
  return run_bad_input(parser->set->run, parser->set->path, parser->rule->line, "%s", cause);
}

static bool scan(RuleParser *parser, const char *text) {
  while (text && !strchr("%#", *(text += strspn(text, " \t"))))
    text = scan_token(parser, text);
  VEC_PUSH(parser->tokens, (RuleToken){.text = "", END});
  parser->next = parser->tokens.items;
  return text || fail(parser, "a quote is never closed");
}

static bool accept(RuleParser *parser, RuleTokenKind kind) {
  bool found = parser->next->kind == kind;
  parser->next += found;
  return found;
}

static bool expected(const RuleParser *parser, const char *what) {
  return run_bad_input(parser->set->run, parser->set->path, parser->rule->line,
                       parser->next->kind == END ? "expected %s, but the line ends%s"
                                                 : "expected %s, but found '%s'",
                       what, parser->next->text);
}

static bool read_name(RuleParser *parser, const char *what, const char **name) {
  Readings readings;
  *name = parser->next->text;
  if (parser->next->kind == WORD && strchr(*name, ',') &&
      !(read_amount(*name, &readings) && readings.valid >> DECIMAL_POINT & 1))
    return run_bad_input(parser->set->run, parser->set->path, parser->rule->line,
                         "%s is not a number; write a fraction with a point, and a space after a "
                         "comma that joins conditions",
                         *name);
  return accept(parser, WORD) || accept(parser, QUOTED) || expected(parser, what);
}

/* `0.8:`, `r1(0.8):`, or a name without a weight. */
static bool read_weight(RuleParser *parser) {
  const RuleToken *colon = parser->next;
  while (colon->kind == WORD)
    colon++;
  if (colon->kind != COLON || colon == parser->next)
    return true;
  parser->next = colon + 1;
  const char *label = colon[-1].text, *bracket = strchr(label, '(');
  char *end;
  double weight = strtod(bracket ? bracket + 1 : label, &end);
  if (!bracket && !strchr("0123456789.+-", *label))
    return true;
  if (strcmp(end, bracket ? ")" : "") != 0 || !(weight * WEIGHT_UNIT >= 1 && weight <= HEAVIEST))
    return fail(parser, "a weight must be a number above 0, and at most 100000");
  parser->rule->weight = llround(weight * WEIGHT_UNIT);
  return true;
}

/* A bare name is that column's being 1. A code such as 007 is text. */
static bool read_condition(RuleParser *parser, Condition *condition, bool *bare) {
  *condition = (Condition){.kind = IS_EQUAL, .negated = accept(parser, NOT), .text = "1"};
  const char *column;
  if (!read_name(parser, "a name", &column))
    return false;
  condition->subject = model_column(&parser->set->model, column);
  const RuleToken *test = parser->next;
  *bare = !accept(parser, TEST);
  if (*bare)
    return true;
  condition->kind = test->test;
  condition->negated ^= test->negated;
  if (test->test == IS_EQUAL &&
      (parser->next->kind == QUOTED || cell_is_padded(parser->next->text) ||
       leading_digits(parser->next->text) > EXACT_DIGITS ||
       isnan(cell_number(parser->next->text, false))))
    condition->kind = IS_TEXT;
  return read_name(parser, "a value", &condition->text);
}

static bool read_body(RuleParser *parser) {
  if (accept(parser, ARROW))
    return true;
  do {
    bool bare;
    VEC_PUSH(parser->rule->body, (Condition){0});
    if (!read_condition(parser, &VEC_LAST(parser->rule->body), &bare))
      return false;
  } while (accept(parser, AND));
  return accept(parser, ARROW) || expected(parser, "a comma or ->");
}

/* A bare name is a class of the one target. */
static bool read_head(RuleParser *parser) {
  Condition head;
  bool bare;
  if (!read_condition(parser, &head, &bare))
    return false;
  if (head.negated || head.kind > IS_EQUAL)
    return fail(parser, "a conclusion is CLASS or COLUMN = VALUE");
  const char *target = parser->set->run->options.target;
  if (bare) {
    head.text = parser->set->model.columns.items[head.subject];
    head.subject = model_column(&parser->set->model, target ? target : "class");
  }
  VEC_EACH (earlier, parser->rule->heads)
    if (earlier->subject == head.subject)
      return fail(parser, "this rule sets one target twice; write labels as NAME = 1");
  VEC_PUSH(parser->rule->heads, head);
  return true;
}

static bool read_heads(RuleParser *parser) {
  do {
    if (!read_head(parser))
      return false;
  } while (accept(parser, AND));
  parser->rule->stops = parser->next->kind == WORD && !strcasecmp(parser->next->text, "stop");
  parser->next += parser->rule->stops;
  return parser->next->kind == END || expected(parser, "a comma, `stop` or the end of the line");
}

static bool read_rule(RuleSet *set, char *line, size_t number) {
  if (set->from_jrip ? !is_jrip_rule(line) : strchr("%#", *line) != NULL)
    return true;
  if (set->rules.count == MOST_LISTED_RULES)
    return run_bad_input(set->run, set->path, number, "there are more than %d rules",
                         MOST_LISTED_RULES);
  VEC_PUSH(set->rules, (ListedRule){.line = number});
  RuleParser parser = {.set = set, .rule = &VEC_LAST(set->rules)};
  json_t *valid = json_string(line);
  json_decref(valid);
  if (!valid)
    return fail(&parser, "this line is not UTF-8 text");
  if (set->from_jrip)
    return read_jrip_rule(set, line, parser.rule);
  bool read =
      scan(&parser, line) && read_weight(&parser) && read_body(&parser) && read_heads(&parser);
  VEC_FREE(parser.tokens);
  return read;
}

typedef VEC(char *) Lines;

static void split_lines(RuleSet *set, const char *text, Lines *lines) {
  while (*text) {
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\r\n"), kept = length;
    while (kept && strchr(" \t", text[kept - 1]))
      kept--;
    VEC_PUSH(*lines, arena_string(&set->model.strings, text, kept));
    set->from_jrip |= is_jrip_rule(VEC_LAST(*lines));
    text += length + (text[length] == '\r');
    text += *text == '\n';
  }
}

/* Weka prints much else around its rules, but no other line has an arrow. */
static bool check_skipped(RuleSet *set, const char *line, size_t number) {
  return !set->from_jrip || is_jrip_rule(line) || !strstr(line, "=> ") ||
         run_bad_input(set->run, set->path, number, "a rule of JRip's ends with (COVERED/ERRORS)");
}

bool rule_set_read(Run *run, const char *path, const Text *text, RuleSet *set) {
  *set = (RuleSet){.run = run, .path = path};
  Lines lines = {0};
  bool read = strlen(text_string(text)) == text->count ||
              run_bad_input(run, path, 0, "this is not UTF-8 text");
  split_lines(set, text_string(text), &lines);
  for (size_t i = 0; read && i < lines.count; i++)
    read = check_skipped(set, lines.items[i], i + 1) && read_rule(set, lines.items[i], i + 1);
  VEC_FREE(lines);
  return read && (set->rules.count || run_bad_input(run, path, 0, "the file holds no rules")) &&
         (!set->from_jrip || split_jrip_conclusions(set));
}

void rule_set_free(RuleSet *set) {
  VEC_EACH (rule, set->rules) {
    VEC_FREE(rule->body);
    VEC_FREE(rule->heads);
  }
  VEC_FREE(set->rules);
  model_free(&set->model);
}
