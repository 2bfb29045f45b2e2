/* The subset: atoms and strings, with no escapes but those of quotes and backslashes; decimal
 * numbers, compounds, proper lists, comments, and the directives style_check and discontiguous,
 * which change no meaning. The text's final NUL ends every scan. */
#include "prolog/fast/plain_facts.h"

#include <math.h>

enum { MOST_DIGITS = 18, SMALL_INTEGERS = 1024 };
/* Past this many terms the store outgrows the cache, and atoms are announced some bytes ahead. */
enum { MANY_TERMS = 20000, LOOK_AHEAD = 128 };
/* The pieces that are read at once are at most this fraction of the facts before them. */
enum { READ_AHEAD_SHARE = 8 };

typedef struct {
  Terms *terms;
  const char *at, *announced;
  PlainSyntax syntax;
  const char *limit; /* if set, no term may start past it */
  Numbers stack;
  Text unescaped;
  Term small[SMALL_INTEGERS];
} FactScanner;

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static inline bool is_word(char c) {
  static const bool WORD[256] = {
      ['0' ... '9'] = 1, ['a' ... 'z'] = 1, ['A' ... 'Z'] = 1, ['_'] = 1};
  return WORD[(unsigned char)c];
}

/* NULL if the comment is unfinished, or holds another, as SWI-Prolog nests them. */
static const char *comment_end(const char *start) {
  const char *end = strstr(start + 2, "*/");
  return end && !memmem(start + 1, (size_t)(end - start), "/*", 2) ? end + 2 : NULL;
}

static inline void skip_layout(FactScanner *scanner) {
  const char *at = scanner->at, *end;
  for (;;) {
    if (is_space(*at))
      at++;
    else if (*at == '%')
      at = strchrnul(at, '\n');
    else if (*at == '/' && at[1] == '*' && (end = comment_end(at)))
      at = end;
    else
      break;
  }
  scanner->at = at;
}

static bool is_quote(char c) { return c == '\'' || c == '"'; }

static Term scan_quoted(FactScanner *scanner, TermKind kind) {
  const char quote = *scanner->at, *at = scanner->at + 1;
  Text *text = &scanner->unescaped;
  for (text->count = 0; *at != quote || at[1] == quote; at++) {
    unsigned char byte = (unsigned char)*at;
    if (byte < ' ' || (byte > '~' && !scanner->syntax.unicode) ||
        (byte == '\\' && at[1] != '\\' && !is_quote(at[1])))
      return NO_TERM;
    at += byte == '\\' || *at == quote;
    VEC_PUSH(*text, *at);
  }
  scanner->at = at + 1;
  return term_text(scanner->terms, kind, text_string(text), text->count);
}

static inline Term scan_atom(FactScanner *scanner) {
  const char *start = scanner->at, *end = start;
  if (!is_lower(*start))
    return *start == '\'' ? scan_quoted(scanner, TERM_ATOM) : NO_TERM;
  while (is_word(*end))
    end++;
  scanner->at = end;
  return term_text(scanner->terms, TERM_ATOM, start, (size_t)(end - start));
}

static Term scan_number(FactScanner *scanner) {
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

static Term scan_term(FactScanner *scanner, size_t depth);

/* Pushes the terms between the opening bracket and `closer`. */
static bool scan_sequence(FactScanner *scanner, char closer, size_t depth) {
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

static Term scan_term(FactScanner *scanner, size_t depth) {
  if (scanner->limit && scanner->at > scanner->limit)
    return NO_TERM;
  Terms *terms = scanner->terms;
  char first = *scanner->at;
  if (is_digit(first) || first == '-')
    return scan_number(scanner);
  if (first == '"' && scanner->syntax.strings)
    return scan_quoted(scanner, TERM_STRING);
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

static bool scan_word(FactScanner *scanner, const char *word) {
  skip_layout(scanner);
  bool found = !strncmp(scanner->at, word, strlen(word));
  scanner->at += found ? strlen(word) : 0;
  return found;
}

static bool scan_directive(FactScanner *scanner) {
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

static bool ends_clause(char after_dot) {
  return !after_dot || after_dot == '%' || is_space(after_dot);
}

static bool scan_full_stop(FactScanner *scanner) {
  skip_layout(scanner);
  if (*scanner->at != '.')
    return false;
  return ends_clause(*++scanner->at);
}

static bool scan_fact(FactScanner *scanner, Facts *facts, FactTable **table) {
  scanner->stack.count = 0;
  Term name = scan_atom(scanner);
  if (!name || (*scanner->at == '(' && !scan_sequence(scanner, ')', 0)) || !scan_full_stop(scanner))
    return false;
  size_t arity = scanner->stack.count;
  if (!*table || (*table)->name != name || (*table)->arity != arity)
    *table = facts_find(facts, name, arity);
  if (!*table && prolog_name_status(term_string(scanner->terms, name), arity) == NAME_RESERVED)
    return false;
  *table = *table ? *table : facts_table(facts, name, arity);
  fact_table_add(*table, scanner->stack.items);
  return true;
}

/* Only a hint, so it need not know quotes or comments. */
static void announce_atoms(FactScanner *scanner) {
  const char *at = scanner->announced;
  if (!at || at < scanner->at)
    at = scanner->at;
  while (*at && at - scanner->at < LOOK_AHEAD) {
    const char *start = at++;
    if (!is_lower(*start))
      continue;
    while (is_word(*at))
      at++;
    if (*at != '(')
      term_expect_atom(scanner->terms, start, (size_t)(at - start));
  }
  scanner->announced = at;
}

/* Reads the facts that start within `bytes` of the scanner's place, and leaves it at the start of
 * the next clause. False if it met a clause that is something else. */
static bool scan_some_facts(const Run *run, FactScanner *scanner, size_t bytes, Facts *facts) {
  FactTable *table = NULL;
  for (const char *first = scanner->at;;) {
    skip_layout(scanner);
    const char *start = scanner->at;
    if ((size_t)(start - first) >= bytes)
      return true;
    if (scanner->terms->count > MANY_TERMS)
      announce_atoms(scanner);
    if (run_stopped(run) || !scan_fact(scanner, facts, &table)) {
      scanner->at = start;
      return false;
    }
  }
}

static void scanner_free(FactScanner *scanner) {
  VEC_FREE(scanner->stack);
  VEC_FREE(scanner->unescaped);
}

/* A long stretch is read in pieces, in parallel. Each starts after a full stop that ends a line,
 * which may yet be inside a comment, so a piece counts only if the scan before it ends there. The
 * pieces do not depend on the number of threads, and so neither does the set of terms. */
typedef struct {
  const char *start, *next; /* `next` is where the following piece starts, */
  const char *end;          /* and this is where the scan ended */
  Facts facts;
} TextPiece;

typedef struct {
  const Run *run;
  const FactScanner *whole;
  VEC(TextPiece) pieces;
} PieceScan;

static void scan_piece(void *data, size_t index) {
  const PieceScan *scan = data;
  TextPiece *piece = &scan->pieces.items[index];
  FactScanner scanner = {scan->whole->terms, piece->start, .syntax = scan->whole->syntax};
  scanner.limit = piece->next;
  scan_some_facts(scan->run, &scanner, (size_t)(piece->next - piece->start), &piece->facts);
  piece->end = scanner.at;
  scanner_free(&scanner);
}

/* Returns how many bytes the pieces hold: at most `bytes`. */
static size_t cut_pieces(PieceScan *scan, size_t bytes) {
  const char *first = scan->whole->at, *last = first + strnlen(first, bytes), *start = first;
  size_t least = (size_t)scan->run->tuning.piece_bytes;
  for (const char *at = start; (size_t)(last - at) > least;) {
    const char *newline = memchr(at + least, '\n', (size_t)(last - at) - least);
    if (!newline)
      break;
    FactScanner layout = {.at = newline};
    skip_layout(&layout);
    at = newline;
    if (newline[newline[-1] == '\r' ? -2 : -1] == '.' && layout.at <= last) {
      VEC_PUSH(scan->pieces, (TextPiece){start, .next = layout.at});
      at = start = layout.at;
    }
  }
  return (size_t)(start - first);
}

/* Each term takes a byte of text at least, which bounds how many the pieces can add. */
static void scan_pieces(Run *run, FactScanner *scanner, size_t bytes, Facts *facts) {
  PieceScan scan = {run, scanner, {0}};
  size_t most_terms = cut_pieces(&scan, bytes);
  if (most_terms)
    terms_add_in_parallel(scanner->terms, run, most_terms, scan.pieces.count, scan_piece, &scan);
  bool plain = true;
  VEC_EACH (piece, scan.pieces) {
    if (plain && scanner->at < piece->start)
      plain = scan_some_facts(run, scanner, (size_t)(piece->start - scanner->at), facts);
    if (scanner->at == piece->start) {
      facts_append(facts, &piece->facts);
      scanner->at = piece->end;
    }
    facts_free(&piece->facts);
  }
  VEC_FREE(scan.pieces);
}

/* Reads facts from `start` on, and returns the start of the first clause that is something else.
 * The pieces beyond that are wasted, so they are only a share of what has been read. */
static const char *scan_facts(Run *run, FactScanner *scanner, const char *start, Facts *facts) {
  const Tuning *tuning = &run->tuning;
  scanner->at = start;
  for (size_t alone = (size_t)tuning->serial_bytes; scan_some_facts(run, scanner, alone, facts);) {
    size_t bytes =
        MIN((size_t)(scanner->at - start) / READ_AHEAD_SHARE, (size_t)tuning->parallel_bytes);
    const char *before = scanner->at;
    scan_pieces(run, scanner, bytes, facts);
    alone = scanner->at > before ? 1 : bytes + 1;
  }
  return scanner->at;
}

static const char *first_clause(const Text *text) {
  const char *start = text_string(text);
  return *start == '#' ? strchrnul(start, '\n') : start;
}

bool read_plain_facts(Run *run, Terms *terms, const Text *text, Facts *facts) {
  FactScanner scanner = {.terms = terms, .at = first_clause(text), .syntax.strings = true};
  const char *end;
  do
    end = scan_facts(run, &scanner, scanner.at, facts);
  while (scan_directive(&scanner) && scan_full_stop(&scanner));
  scanner_free(&scanner);
  bool plain = end == text_string(text) + text->count;
  if (!plain)
    facts_free(facts);
  return plain;
}

/* Passing over any other clause. Each of these returns NULL where it cannot be sure. */

static bool is_symbol(char c) { return c && strchr("#$&*+-./:<=>?@\\^~", c); }

static const char *after_escape(const char *backslash) {
  const char *at = backslash + 1;
  if (*at != 'x' && !is_digit(*at))
    return *at ? at + 1 : NULL;
  at += *at == 'x' ? 1 + strspn(at + 1, "0123456789abcdefABCDEF") : strspn(at, "01234567");
  return at + (*at == '\\');
}

static const char *after_quoted(const char *opening) {
  const char *at = opening + 1;
  while (at && *at && *at != *opening)
    at = *at == '\\' ? after_escape(at) : at + 1;
  return at && *at ? at + 1 : NULL;
}

/* A quote after a number starts a character code, or digits in another base. */
static const char *after_word(const char *start) {
  const char *at = start;
  while (is_word(*at) || (unsigned char)*at >= 0x80)
    at++;
  if (*at != '\'' || !is_digit(*start))
    return at;
  if (*start != '0' || at != start + 1 || !at[1])
    return NULL;
  if (at[1] == '\'')
    return at[2] == '\'' ? at + 3 : NULL;
  return at[1] == '\\' ? after_escape(at + 1) : at + 2;
}

static const char *after_token(const char *at) {
  bool nested_comment = *at == '/' && at[1] == '*', quasi_quotation = *at == '|' && at[1] == '|';
  if (!*at || nested_comment || quasi_quotation)
    return NULL;
  if (*at == '\'' || *at == '"' || *at == '`')
    return after_quoted(at);
  if (is_word(*at) || (unsigned char)*at >= 0x80)
    return after_word(at);
  if (!is_symbol(*at))
    return at + 1;
  while (is_symbol(*at))
    at++;
  return at;
}

static const char *after_clause(FactScanner *scanner) {
  while (scanner->at) {
    skip_layout(scanner);
    if (*scanner->at == '.' && ends_clause(scanner->at[1]))
      return scanner->at + 1;
    scanner->at = after_token(scanner->at);
  }
  return NULL;
}

void find_plain_facts(Run *run, Terms *terms, const Text *text, PlainSyntax syntax,
                      TakeStretch take, void *data) {
  FactScanner scanner = {.terms = terms, .syntax = syntax};
  for (const char *at = first_clause(text); at && !run_stopped(run); at = after_clause(&scanner)) {
    Stretch stretch = {.start = at};
    stretch.end = scan_facts(run, &scanner, at, &stretch.facts);
    if (stretch.facts.tables.count)
      take(data, &stretch);
    facts_free(&stretch.facts);
  }
  scanner_free(&scanner);
}
