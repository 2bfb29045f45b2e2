/* The subset: ASCII atoms, quoted atoms without escapes, decimal numbers, compounds, proper lists,
 * comments, and the directives style_check and discontiguous, which change no meaning. The text's
 * final NUL ends every scan. */
#include "prolog/plain.h"

#include <math.h>

enum { MOST_DIGITS = 18, SMALL_INTEGERS = 1024 };

typedef struct {
  Terms *terms;
  const char *at;
  Numbers stack;
  Term small[SMALL_INTEGERS];
} Scanner;

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static inline bool is_word(char c) {
  static const bool WORD[256] = {
      ['0' ... '9'] = 1, ['a' ... 'z'] = 1, ['A' ... 'Z'] = 1, ['_'] = 1};
  return WORD[(unsigned char)c];
}

static inline void skip_layout(Scanner *scanner) {
  const char *at = scanner->at, *end;
  for (;;) {
    if (is_space(*at))
      at++;
    else if (*at == '%')
      at = strchrnul(at, '\n');
    else if (*at == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
      at = end + 2;
    else
      break;
  }
  scanner->at = at;
}

static inline Term scan_atom(Scanner *scanner) {
  const char *start = scanner->at, *end = start;
  if (is_lower(*start)) {
    while (is_word(*end))
      end++;
    scanner->at = end;
  } else if (*start == '\'') {
    for (end = ++start; *end != '\''; end++)
      if (*end < ' ' || *end > '~' || *end == '\\')
        return NO_TERM;
    scanner->at = end + 1;
  } else
    return NO_TERM;
  return term_text(scanner->terms, TERM_ATOM, start, (size_t)(end - start));
}

static Term scan_number(Scanner *scanner) {
  const char *start = scanner->at, *digits = start + (*start == '-'), *at = digits;
  uint64_t value = 0;
  for (; is_digit(*at); at++)
    value = 10 * value + (uint64_t)(*at - '0');
  if (at == digits || at - digits > MOST_DIGITS)
    return NO_TERM;
  if (*at == '.' && is_digit(at[1])) {
    char *end;
    double real = strtod(start, &end);
    scanner->at = end;
    return isfinite(real) ? term_float(scanner->terms, real) : NO_TERM;
  }
  scanner->at = at;
  if (digits != start || value >= SMALL_INTEGERS)
    return term_integer(scanner->terms, digits != start ? -(int64_t)value : (int64_t)value);
  Term *small = &scanner->small[value];
  return *small ? *small : (*small = term_integer(scanner->terms, (int64_t)value));
}

static Term scan_term(Scanner *scanner, size_t depth);

/* Pushes the terms between the opening bracket and `closer`. */
static bool scan_sequence(Scanner *scanner, char closer, size_t depth) {
  do {
    scanner->at++;
    skip_layout(scanner);
    Term term = scan_term(scanner, depth + 1);
    if (!term)
      return false;
    VEC_PUSH(scanner->stack, term);
    skip_layout(scanner);
  } while (*scanner->at == ',');
  return *scanner->at++ == closer;
}

static Term scan_term(Scanner *scanner, size_t depth) {
  Terms *terms = scanner->terms;
  char first = *scanner->at;
  if (is_digit(first) || first == '-')
    return scan_number(scanner);
  if (first == '[' && scanner->at[1] == ']') {
    scanner->at += 2;
    return terms->nil;
  }
  Term name = first == '[' ? terms->cons : scan_atom(scanner);
  if (!name || (first != '[' && *scanner->at != '('))
    return name;
  size_t base = scanner->stack.count;
  if (depth >= MAX_TERM_DEPTH || !scan_sequence(scanner, first == '[' ? ']' : ')', depth))
    return NO_TERM;
  size_t count = scanner->stack.count - base;
  const Term *items = scanner->stack.items + base;
  scanner->stack.count = base;
  return first == '[' ? term_list(terms, items, count, terms->nil)
                      : term_compound(terms, name, items, count);
}

static bool scan_word(Scanner *scanner, const char *word) {
  skip_layout(scanner);
  bool found = !strncmp(scanner->at, word, strlen(word));
  scanner->at += found ? strlen(word) : 0;
  return found;
}

static bool scan_directive(Scanner *scanner) {
  if (!scan_word(scanner, ":-"))
    return false;
  if (scan_word(scanner, "style_check(-"))
    return scan_word(scanner, "discontiguous)") || scan_word(scanner, "singleton)");
  bool bracketed = scan_word(scanner, "discontiguous(");
  if (!bracketed && !scan_word(scanner, "discontiguous "))
    return false;
  do {
    skip_layout(scanner);
    if (!scan_atom(scanner) || !scan_word(scanner, "/") || !is_digit(*scanner->at++))
      return false;
  } while (!bracketed && scan_word(scanner, ","));
  return !bracketed || scan_word(scanner, ")");
}

static bool scan_fact(Scanner *scanner, Facts *facts, FactTable **table) {
  scanner->stack.count = 0;
  Term name = scan_atom(scanner);
  if (!name || (*scanner->at == '(' && !scan_sequence(scanner, ')', 0)))
    return false;
  size_t arity = scanner->stack.count;
  if (!*table || (*table)->name != name || (*table)->arity != arity)
    *table = facts_table(facts, name, arity);
  if (!(*table)->count &&
      prolog_name_status(term_string(scanner->terms, name), arity) == NAME_RESERVED)
    return false;
  fact_table_add(*table, scanner->stack.items);
  return true;
}

static bool scan_full_stop(Scanner *scanner) {
  skip_layout(scanner);
  if (*scanner->at != '.')
    return false;
  char next = *++scanner->at;
  return !next || next == '%' || is_space(next);
}

bool read_plain_facts(const Run *run, Terms *terms, const Text *text, Facts *facts) {
  const char *start = text_string(text);
  Scanner scanner = {.terms = terms, .at = *start == '#' ? strchrnul(start, '\n') : start};
  FactTable *table = NULL;
  bool plain = true;
  for (skip_layout(&scanner); plain && *scanner.at;) {
    plain = *scanner.at == ':' ? scan_directive(&scanner) : scan_fact(&scanner, facts, &table);
    plain = plain && scan_full_stop(&scanner) && !run_stopped(run);
    if (plain)
      skip_layout(&scanner);
  }
  VEC_FREE(scanner.stack);
  plain = plain && scanner.at == start + text->count;
  if (!plain)
    facts_free(facts);
  return plain;
}
