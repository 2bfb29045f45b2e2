/* Each trial changes one thing in the bias or the options, and searches briefly. */
#include "explain/causes.h"

#include "explain/variant.h"

#include <math.h>

enum { MORE_VARS = 3, MORE_LITERALS = 4, LONGEST_QUOTE = 80 };
/* Most trials end at once, so each may search for this share of the time that is left. */
static const double SHARE = 0.3, SHORTEST_TRIAL = 0.005;
/* Once one remedy is known, others are worth only this many seconds. */
static const double AFTER_A_REMEDY = 0.1;

typedef struct {
  const Task *task;
  const char *path;
  double deadline;
  json_t *findings;
  Text undecided; /* the trials that ran out of time */
  size_t remedies;
  unsigned first_size; /* a later remedy with a larger program is not worth a mention */
} RemedySearch;

static VariantResult attempt(RemedySearch *search, Variant *variant) {
  const Run *run = search->task->run;
  double left = search->deadline - run_seconds(run);
  double setup = trial_setup_seconds(run);
  if (left >= fmax(SHORTEST_TRIAL, setup) && !run_stopped(run))
    return variant_try(variant, search->task, search->path, fmin(left, setup + SHARE * left));
  return (VariantResult){0};
}

/* `change` reads as "with max_vars(3)". Returns whether it was proved futile. */
static bool record(RemedySearch *search, const char *kind, VariantResult result,
                   const char *change) {
  if (result.fits && (!search->remedies || result.size <= search->first_size))
    add_finding(search->findings, kind, "%s there is a program of size %u", change, result.size);
  else if (!result.decided)
    text_printf(&search->undecided, "%s%s", search->undecided.count ? "; " : "", change);
  if (result.fits && !search->remedies++) {
    search->first_size = result.size;
    search->deadline = fmin(search->deadline, run_seconds(search->task->run) + AFTER_A_REMEDY);
  }
  return result.decided && !result.fits;
}

static bool try_variant(RemedySearch *search, const char *kind, Variant variant,
                        const char *change) {
  return record(search, kind, attempt(search, &variant), change);
}

/* A limit as the user would change it: an option overrides the bias. */
static char *limit_text(const Task *task, bool by_option, const char *limit, long value) {
  return by_option || !task->bias ? format_string("--max-%s %ld", limit, value)
                                  : format_string("max_%s(%ld)", limit, value);
}

static bool try_limits(RemedySearch *search, unsigned more_vars, unsigned more_literals) {
  const Task *task = search->task;
  const Options *given = &task->run->options;
  Variant variant = variant_of(task);
  long vars = MIN(task->limits.max_vars + more_vars, MAX_VARS);
  long body = MIN(task->limits.max_body + more_literals, MAX_BODY);
  variant.options.max_vars = vars;
  variant.options.max_body = body;
  VariantResult result = attempt(search, &variant);
  body = result.fits ? MIN(body, result.longest_body) : body;
  bool longer = body > task->limits.max_body;
  char *first = limit_text(task, given->max_vars, "vars", vars);
  char *second = limit_text(task, given->max_body, "body", body);
  char *change = format_string("with %s%s%s", more_vars ? first : "",
                               more_vars && longer ? " and " : "", longer ? second : "");
  return record(search, "limit", result, change);
}

/* If a trial runs out of time, wider ones will too, so they are skipped. With recursion or
 * invention they are not: even a tiny space is seldom exhausted, yet a wider one may soon fit. */
static void try_more_vars(RemedySearch *search, unsigned more_literals) {
  const Limits *limits = &search->task->limits;
  unsigned room = MIN(MORE_VARS, MAX_VARS - limits->max_vars);
  bool has_calls = limits->recursion || limits->invention || search->task->forms.count;
  size_t before = search->remedies;
  for (unsigned more = 1; more <= room && search->remedies == before; more++)
    if (!try_limits(search, more, more_literals) && !has_calls)
      return;
}

static void try_each_limit(RemedySearch *search) {
  const Task *task = search->task;
  if (task->run->options.max_rules || task->run->options.max_literals) {
    Variant variant = variant_of(task);
    variant.options.max_rules = variant.options.max_literals = 0;
    try_variant(search, "limit", variant, "without --max-rules and --max-literals");
  }
  try_more_vars(search, 0);
  if (task->limits.max_body < MAX_BODY)
    try_limits(search, 0, MAX(task->limits.max_body, MORE_LITERALS));
}

static bool starts_with(const BiasStatement *statement, const char *start) {
  return !strncmp(statement->start, start, strlen(start));
}

static bool is_constraint(const BiasStatement *statement) {
  return starts_with(statement, ":-") || starts_with(statement, "bad_body(");
}

static void try_without_constraint(RemedySearch *search, const BiasStatement *statement) {
  const Bias *bias = search->task->bias;
  Variant variant = variant_of(search->task);
  variant_drop(&variant, bias, statement);
  VariantResult result = attempt(search, &variant);
  Text quote = {0};
  for (const char *at = statement->start; at < statement->start + statement->length; at++)
    if ((unsigned char)*at > ' ' || VEC_LAST(quote) != ' ')
      text_append(&quote, (unsigned char)*at > ' ' ? at : " ", 1);
  text_shorten(&quote, LONGEST_QUOTE);
  if (result.fits)
    record(search, "constraint", result,
           format_string("%s:%u: without the constraint `%s`", bias->path, statement->line,
                         quote.items));
}

/* First all go, which settles most cases in one trial. */
static void try_without_constraints(RemedySearch *search) {
  const Bias *bias = search->task->bias;
  Variant variant = variant_of(search->task);
  Text lines = {0};
  VEC_EACH (statement, bias->statements)
    if (is_constraint(statement)) {
      variant_drop(&variant, bias, statement);
      text_printf(&lines, "%s%u", lines.count ? ", " : "", statement->line);
    }
  text_shorten(&lines, LONGEST_QUOTE);
  VariantResult result = attempt(search, &variant);
  size_t before = search->remedies;
  VEC_EACH (statement, bias->statements)
    if (result.fits && is_constraint(statement))
      try_without_constraint(search, statement);
  if (search->remedies == before)
    record(
        search, "constraint", result,
        format_string("without the constraints of %s (lines %s)", bias->path, text_string(&lines)));
}

/* Drops the statements that begin with `start`, and adds one, if it is not NULL. */
static Variant restated(const Task *task, const char *start, const char *added) {
  Variant variant = variant_of(task);
  VEC_EACH (statement, task->bias->statements)
    if (starts_with(statement, start))
      variant_drop(&variant, task->bias, statement);
  if (added)
    text_printf(&variant.bias, "%s.\n", added);
  return variant;
}

static void try_without(RemedySearch *search, const char *start, const char *what) {
  VEC_EACH (statement, search->task->bias->statements)
    if (starts_with(statement, start)) {
      try_variant(search, "declaration", restated(search->task, start, NULL),
                  format_string("without %s", what));
      return;
    }
}

static void try_switch(RemedySearch *search, bool is_on, const char *name) {
  if (!is_on && search->task->bias)
    try_variant(search, "switch", restated(search->task, name, name),
                format_string("with %s", name));
}

static void try_one_more(RemedySearch *search, bool applies, const char *name, unsigned limit) {
  char *raised = format_string("%s(%u)", name, limit + 1);
  if (applies)
    try_variant(search, "limit", restated(search->task, name, raised),
                format_string("with %s", raised));
}

static bool has_constants(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (signature->may_be_constant)
      return true;
  return false;
}

static void try_bias_changes(RemedySearch *search) {
  const Task *task = search->task;
  const Limits *limits = &task->limits;
  if (task->constraints)
    try_without_constraints(search);
  try_switch(search, limits->non_datalog, "non_datalog");
  try_switch(search, limits->recursion, "enable_recursion");
  if (limits->recursion || limits->invention || task->forms.count)
    try_without(search, "max_clauses(", "max_clauses");
  try_one_more(search, limits->recursion, "max_recursive_calls", limits->max_recursive_calls);
  try_one_more(search, has_constants(task), "max_magic", limits->max_magic);
  try_without(search, "direction(", "the directions");
  try_without(search, "type(", "the types");
  try_without(search, "metarule(", "the metarules");
}

/* These are slower, and less likely to be what the user meant. */
static void try_last_resorts(RemedySearch *search) {
  const Task *task = search->task;
  if (!task->run->options.join && !task->forms.count) {
    Variant variant = variant_of(task);
    variant.options.join = true;
    try_variant(search, "switch", variant, "with --join");
  }
  if (!search->remedies && task->limits.max_body < MAX_BODY)
    try_more_vars(search, MORE_LITERALS);
  if (!search->remedies)
    try_switch(search, task->limits.invention, "enable_pi");
}

static void try_noise(RemedySearch *search) {
  Variant variant = variant_of(search->task);
  variant.options.noisy = true;
  VariantResult result = attempt(search, &variant);
  if (result.size)
    add_finding(search->findings, "noise",
                "with --noisy, which allows wrong labels, there is a program of size %u with %ld "
                "error%s",
                result.size, result.errors, result.errors == 1 ? "" : "s");
}

static void try_for_a_fit(RemedySearch *search) {
  const Task *task = search->task;
  bool wider_may_help = !has_finding(search->findings, "indistinguishable");
  if (wider_may_help)
    try_each_limit(search);
  if (wider_may_help && task->bias)
    try_bias_changes(search);
  try_switch(search, task->limits.negation, "enable_negation");
  try_switch(search, task->bias && bias_facts(task->bias, "enable_constants", 0)->count,
             "enable_constants");
  if (wider_may_help && !search->remedies)
    try_last_resorts(search);
}

void find_remedies(const Task *task, const char *path, double seconds, json_t *findings) {
  double start = run_seconds(task->run);
  RemedySearch search = {
      .task = task, .path = path, .deadline = start + (1 - SHARE) * seconds, findings};
  if (!has_finding(findings, "contradiction"))
    try_for_a_fit(&search);
  search.deadline = start + seconds;
  if (!search.remedies)
    try_noise(&search);
  if (!search.remedies && search.undecided.count)
    add_finding(findings, "undecided", "these trials ran out of time (--diagnose gives more): %s",
                search.undecided.items);
}
