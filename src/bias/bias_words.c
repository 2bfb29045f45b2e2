/* Where names stand in a bias. Grounding forgets lines, and messages need them. */
#include "bias/bias.h"

#include <ctype.h>

static bool is_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The end of the comment, string, word or mark at `at`. */
static const char *token_end(const char *at) {
  const char *end = at + 1;
  if (*at == '%' && *end == '*')
    return (end = strstr(at, "*%")) ? end + 2 : strchr(at, '\0');
  if (*at == '%')
    return strchrnul(at, '\n');
  if (*at == '"') {
    while (*end && *end != '"')
      end += 1 + (*end == '\\' && end[1]);
    return end + (*end != '\0');
  }
  while ((is_word(*at) && is_word(*end)) || (*at == '.' && *end == '.'))
    end++;
  return end;
}

static void extend_statement(Bias *bias, const BiasWord *token) {
  if (*token->start == '%' || isspace((unsigned char)*token->start))
    return;
  if (bias->statements.count == token->statement)
    VEC_PUSH(bias->statements, (BiasStatement){.start = token->start, .line = token->line});
  BiasStatement *statement = &VEC_LAST(bias->statements);
  statement->length = (uint32_t)(token->start - statement->start) + token->length;
}

void bias_scan_words(Bias *bias) {
  BiasWord word = {.line = 1};
  for (const char *at = text_string(&bias->text); *at;) {
    word.start = at;
    word.length = (uint32_t)(token_end(at) - at);
    extend_statement(bias, &word);
    if (is_word(*at) || *at == '"')
      VEC_PUSH(bias->words, word);
    else if (*at == ':')
      word.in_body = true;
    else if (*at == '.' && word.length == 1) {
      word.in_body = false;
      word.statement++;
    }
    while (at < word.start + word.length)
      word.line += *at++ == '\n';
  }
}

bool word_is(const BiasWord *word, const char *name) {
  return !strncmp(word->start, name, word->length) && !name[word->length];
}

bool bias_consults(const Bias *bias, const char *name) {
  VEC_EACH (word, bias->words)
    if (word->in_body && word_is(word, name))
      return true;
  return false;
}

static size_t find_line(const Bias *bias, const char *keyword, const char *name, bool must_lead) {
  const BiasWord *found = NULL;
  VEC_EACH (word, bias->words) {
    if (word_is(word, keyword) &&
        (!must_lead || word->start == bias->statements.items[word->statement].start))
      found = word;
    if (found && found->statement == word->statement && (!name || word_is(word, name)))
      return found->line;
  }
  return 0;
}

size_t bias_line(const Bias *bias, const char *keyword, const char *name) {
  size_t line = find_line(bias, keyword, name, true);
  return line ? line : find_line(bias, keyword, name, false);
}

static bool describes_a_rule(const BiasWord *word) {
  static const char *const NAMES[] = {"clause",       "body_size",    "clause_var",
                                      "head_var",     "body_var",     "var_type",
                                      "head_literal", "body_literal", "var_in_literal"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (word_is(word, NAMES[i]))
      return word->in_body && word->start[word->length] == '(';
  return false;
}

static bool name_one_rule(const BiasWord *a, const BiasWord *b) {
  return a->length == b->length && !strncmp(a->start, b->start, a->length) && !word_is(a, "_");
}

/* Whether the statement gathers over the rules that this word numbers: it is counted, as in
 * #count{C: ...}, or a head that is derived from it leaves it out. */
static bool gathers_rules(const Bias *bias, const BiasWord *rule) {
  const char *start = bias->statements.items[rule->statement].start;
  bool in_head = *start == ':';
  for (const BiasWord *word = rule; word-- > bias->words.items && word->start >= start;) {
    if (!name_one_rule(word, rule))
      continue;
    if (word->start > start && (word_is(word - 1, "count") || word_is(word - 1, "sum")))
      return true;
    in_head |= !word->in_body;
  }
  return !in_head;
}

/* The word after each such name is its first argument, the rule's number. */
size_t bias_line_across_rules(const Bias *bias) {
  const BiasWord *earlier = NULL;
  for (size_t i = 1; i < bias->words.count; i++) {
    const BiasWord *rule = &bias->words.items[i];
    if (!describes_a_rule(rule - 1))
      continue;
    bool asks_of_some = i > 1 && word_is(rule - 2, "not") && word_is(rule, "_");
    if (asks_of_some || strtol(rule->start, NULL, 10) || gathers_rules(bias, rule) ||
        (earlier && earlier->statement == rule->statement && !name_one_rule(earlier, rule)))
      return rule->line;
    earlier = rule;
  }
  return 0;
}

char *bias_word_string(const BiasWord *word) {
  Text text = {0};
  for (const char *at = word->start + 1; at < word->start + word->length - 1; at++) {
    bool escaped = *at == '\\';
    at += escaped;
    text_append(&text, escaped && *at == 'n' ? "\n" : at, 1);
  }
  return text_take(&text);
}

void bias_free_text(Bias *bias) {
  VEC_FREE(bias->words);
  VEC_FREE(bias->statements);
  VEC_FREE(bias->text);
  free(bias->path);
}
