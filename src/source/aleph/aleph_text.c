/* Only the ends of clauses are found here. SWI-Prolog reads what is between them. */
#include "source/aleph/aleph_text.h"

#include "runtime/file.h"

#include <ctype.h>

typedef struct {
  const char *start, *end; /* `end` is past the full stop or question mark */
  const char *goal;        /* what follows :- or ?- in a clause without a head; otherwise NULL */
} TextClause;

/* A predicate's name as it is spelt, and its arity. */
typedef struct {
  const char *name, *end; /* `end` is past the goal */
  size_t length, arity;
} TextGoal;
typedef VEC(TextGoal) TextGoals;

static const char *const COMMANDS[] = {
    "aleph",        "begin_bg",     "end_bg",       "read_all",   "aleph_read_all",
    "induce",       "induce_cover", "induce_max",   "generalise", "induce_theory",
    "begin_in_pos", "end_in_pos",   "begin_in_neg", "end_in_neg"};

static bool is_name_part(char c) { return isalnum((unsigned char)c) || c == '_' || c & 0x80; }
static bool is_symbol(char c) { return c && strchr("+-*/\\^<>=~:.?@#&$", c); }

static const char *skip_layout(const char *at) {
  for (;; at++) {
    const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (close)
      at = close + 1;
    else if (*at == '%')
      at = strchrnul(at, '\n') - 1;
    else if (!isspace((unsigned char)*at))
      return at;
  }
}

static const char *skip_quoted(const char *at) {
  char quote = *at++;
  for (; *at && *at != quote; at++) {
    /* The backslash that closes a numeric escape, as in \x41\, escapes nothing. */
    size_t digits = *at == '\\' ? strspn(at + 1, "x0123456789abcdefABCDEF") : 0;
    if (digits && (at[1] == 'x' || isdigit((unsigned char)at[1])) && at[1 + digits] == '\\')
      at += digits + 1;
    else
      at += *at == '\\' && at[1];
  }
  return at + (*at != 0);
}

static const char *skip_token(const char *at) {
  if (at[0] == '0' && at[1] == '\'' && at[2])
    return at + 3 + ((at[2] == '\\' && at[3]) || (at[2] == '\'' && at[3] == '\''));
  if (*at == '\'' || *at == '"' || *at == '`')
    return skip_quoted(at);
  const char *end = at + 1;
  if (is_name_part(*at))
    while (is_name_part(*end) ||
           (isdigit((unsigned char)*at) && *end == '\'' && is_name_part(end[1])))
      end++;
  while (is_symbol(*at) && is_symbol(*end))
    end++;
  return end;
}

static int depth_change(char c) {
  return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

/* A question mark ends a directive only outside brackets, and at the end of a line or before the
 * next directive, since a program may also use it as an operator. */
static bool ends_directive(const char *mark, int depth) {
  const char *next = mark + 1 + strspn(mark + 1, " \t\r");
  return *mark == '?' && !depth &&
         (!*next || strchr("\n%", *next) || !strncmp(next, ":-", 2) || !strncmp(next, "/*", 2));
}

static bool next_clause(const char *from, TextClause *clause) {
  const char *at = skip_layout(from);
  bool headless = (*at == ':' || *at == '?') && at[1] == '-';
  *clause = (TextClause){at, .goal = headless ? skip_layout(at + 2) : NULL};
  int depth = 0;
  for (const char *end; *at && !clause->end; at = skip_layout(end)) {
    end = skip_token(at);
    depth += depth_change(*at);
    bool stop = *at == '.' && (!*end || *end == '%' || isspace((unsigned char)*end));
    if (end == at + 1 && (stop || (headless && ends_directive(at, depth))))
      clause->end = end;
  }
  clause->end = clause->end ? clause->end : at;
  return *clause->start;
}

static TextGoal read_goal(const char *at) {
  const char *end = *at ? skip_token(at) : at;
  TextGoal goal = {at, end, (size_t)(end - at), *end == '('};
  for (int depth = 0; goal.arity && *end; end = skip_layout(goal.end)) {
    depth += depth_change(*end);
    goal.arity += depth == 1 && *end == ',';
    goal.end = skip_token(end);
    if (!depth)
      break;
  }
  return goal;
}

static bool is_named(TextGoal goal, const char *name) {
  return goal.length == strlen(name) && !strncmp(goal.name, name, goal.length);
}

static bool is_among(TextGoal goal, const TextGoals *goals) {
  VEC_EACH (known, *goals)
    if (known->length == goal.length && known->arity == goal.arity &&
        !strncmp(known->name, goal.name, goal.length))
      return true;
  return false;
}

static bool is_command(TextGoal goal) {
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
    if (is_named(goal, COMMANDS[i]))
      return true;
  if (!is_named(goal, "use_module") || !goal.arity)
    return false;
  TextGoal library = read_goal(skip_layout(goal.name + goal.length + 1));
  return is_named(library, "library") && library.arity &&
         is_named(read_goal(skip_layout(library.name + library.length + 1)), "aleph");
}

typedef struct {
  AlephText split;
  const char *text;
  TextGoals heads; /* of Progol's head modes; only with these does a file follow Progol's rules */
  Text *section;
  const char *copied[3]; /* how far each of the texts has come */
} ClauseSplitter;

static void find_progol_heads(ClauseSplitter *splitter, const Text *text) {
  if (!strchr(splitter->text, '?'))
    return;
  for (TextClause clause = {.end = text_string(text)}; next_clause(clause.end, &clause);)
    if (clause.goal && clause.end[-1] == '?' && is_named(read_goal(clause.goal), "modeh")) {
      const char *comma = memchr(clause.goal, ',', (size_t)(clause.end - clause.goal));
      if (comma)
        VEC_PUSH(splitter->heads, read_goal(skip_layout(comma + 1)));
    }
}

/* Brings a text to the clause's line, and adds the clause from `start` on. */
static void add_clause(ClauseSplitter *splitter, Text *to, const char *prefix, const char *start,
                       const TextClause *clause) {
  const char **copied =
      &splitter
           ->copied[(to == &splitter->split.positives) + 2 * (to == &splitter->split.negatives)];
  for (; *copied < start; ++*copied)
    if (**copied == '\n')
      text_add(to, "\n");
  text_add(to, to->count && VEC_LAST(*to) != '\n' ? " " : "");
  text_add(to, prefix);
  text_append(to, start, (size_t)(clause->end - start));
  if (clause->goal && VEC_LAST(*to) == '?')
    VEC_LAST(*to) = '.';
  *copied = clause->end;
}

static void run_command(ClauseSplitter *splitter, TextGoal command) {
  AlephText *split = &splitter->split;
  bool positives = is_named(command, "begin_in_pos"), negatives = is_named(command, "begin_in_neg");
  splitter->section = positives   ? &split->positives
                      : negatives ? &split->negatives
                                  : &split->background;
  split->open_section = positives || negatives ? line_at(splitter->text, command.name) : 0;
  split->has_examples |= positives || negatives;
  split->has_modes = true;
}

static bool mentions_a_head(const ClauseSplitter *splitter, const TextClause *clause) {
  for (const char *at = clause->goal; at < clause->end; at = skip_layout(skip_token(at)))
    if (is_name_part(*at) &&
        (is_among(read_goal(at), &splitter->heads) || is_named(read_goal(at), "hypothesis")))
      return true;
  return false;
}

static bool has_variable(const TextClause *clause) {
  for (const char *at = clause->start; at < clause->end; at = skip_layout(skip_token(at)))
    if (isupper((unsigned char)*at) || *at == '_')
      return true;
  return false;
}

/* In Progol's files a ground fact of a target is a positive example. A clause without a head that
 * ends in a full stop is a negative one, or else a constraint. */
static bool place_as_progol(ClauseSplitter *splitter, const TextClause *clause) {
  TextGoal first = read_goal(clause->goal ? clause->goal : clause->start);
  bool is_example =
      is_among(first, &splitter->heads) && !has_variable(clause) && *skip_layout(first.end) == '.';
  if (is_example) {
    splitter->split.has_examples = true;
    add_clause(splitter, clause->goal ? &splitter->split.negatives : &splitter->split.positives, "",
               first.name, clause);
    return true;
  }
  bool is_constraint = clause->goal && clause->end[-1] == '.' && mentions_a_head(splitter, clause);
  if (is_constraint)
    add_clause(splitter, splitter->section, "false :- ", clause->goal, clause);
  return is_constraint;
}

AlephText aleph_text_split(const Text *text, bool has_example_files) {
  const char *start = text_string(text);
  ClauseSplitter splitter = {.text = start, .copied = {start, start, start}};
  splitter.section = &splitter.split.background;
  find_progol_heads(&splitter, text);
  for (TextClause clause = {.end = text_string(text)}; next_clause(clause.end, &clause);) {
    TextGoal directive = read_goal(clause.goal ? clause.goal : "");
    splitter.split.has_modes |= is_named(directive, "modeh") || is_named(directive, "mode");
    bool may_be_progol = splitter.heads.count && (clause.goal || !has_example_files);
    if (clause.goal && is_command(directive))
      run_command(&splitter, directive);
    else if (!may_be_progol || !place_as_progol(&splitter, &clause))
      add_clause(&splitter, splitter.section, "", clause.start, &clause);
  }
  VEC_FREE(splitter.heads);
  return splitter.split;
}

void aleph_text_free(AlephText *split) {
  VEC_FREE(split->background);
  VEC_FREE(split->positives);
  VEC_FREE(split->negatives);
}

void aleph_text_strip_denials(Text *text) {
  if (!strstr(text_string(text), ":-"))
    return;
  for (TextClause clause = {.end = text_string(text)}; next_clause(clause.end, &clause);)
    if (clause.goal)
      memset(text->items + (clause.start - text->items), ' ', 2);
}
