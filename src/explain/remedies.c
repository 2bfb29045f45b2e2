#include "explain/remedies.h"

#include "explain/trial.h"

#include <math.h>

enum { MORE_VARS = 3, MORE_LITERALS = 4, LONGEST_QUOTE = 80 };
/* Most trials end at once, so each may search for this share of the time that is left. */
static const double SHARE = 0.3, SHORTEST_TRIAL = 0.005;
/* Once there is one way out, others are worth only this many seconds. */
static const double AFTER_A_REMEDY = 0.1;

typedef struct {
  const Task *task;
  const char *path;
  double deadline;
  json_t *findings;
  Text undecided; /* the trials that ran out of time */
  size_t remedies;
  unsigned first_size; /* a later remedy with a larger program is not worth a mention */
} Inquiry;

static TrialResult attempt(Inquiry *inquiry, Variant *variant) {
  const Run *run = inquiry->task->run;
  double left = inquiry->deadline - run_seconds(run);
  double setup = trial_setup_seconds(run);
  if (left >= fmax(SHORTEST_TRIAL, setup) && !run_stopped(run))
    return variant_try(variant, inquiry->task, inquiry->path, fmin(left, setup + SHARE * left));
  VEC_FREE(variant->bias);
  return (TrialResult){0};
}

/* `change` reads as "with max_vars(3)", and is freed. Returns whether it was proved futile. */
static bool record(Inquiry *inquiry, const char *kind, TrialResult result, char *change) {
  if (result.fits && (!inquiry->remedies || result.size <= inquiry->first_size))
    add_finding(inquiry->findings, kind, "%s there is a program of size %u", change, result.size);
  else if (!result.decided)
    text_printf(&inquiry->undecided, "%s%s", inquiry->undecided.count ? "; " : "", change);
  if (result.fits && !inquiry->remedies++) {
    inquiry->first_size = result.size;
    inquiry->deadline = fmin(inquiry->deadline, run_seconds(inquiry->task->run) + AFTER_A_REMEDY);
  }
  free(change);
  return result.decided && !result.fits;
}

static bool try_variant(Inquiry *inquiry, const char *kind, Variant variant, char *change) {
  return record(inquiry, kind, attempt(inquiry, &variant), change);
}

/* A limit as the user would change it: an option overrides the bias. */
static char *limit_text(const Task *task, bool by_option, const char *limit, long value) {
  return by_option || !task->bias ? format_string("--max-%s %ld", limit, value)
                                  : format_string("max_%s(%ld)", limit, value);
}

static bool try_limits(Inquiry *inquiry, unsigned more_vars, unsigned more_literals) {
  const Task *task = inquiry->task;
  const Options *given = &task->run->options;
  Variant variant = variant_of(task);
  long vars = MIN(task->limits.max_vars + more_vars, MAX_VARS);
  long body = MIN(task->limits.max_body + more_literals, MAX_BODY);
  variant.options.max_vars = vars;
  variant.options.max_body = body;
  TrialResult result = attempt(inquiry, &variant);
  body = result.fits ? MIN(body, result.longest_body) : body;
  bool longer = body > task->limits.max_body;
  char *first = limit_text(task, given->max_vars, "vars", vars);
  char *second = limit_text(task, given->max_body, "body", body);
  char *change = format_string("with %s%s%s", more_vars ? first : "",
                               more_vars && longer ? " and " : "", longer ? second : "");
  free(first);
  free(second);
  return record(inquiry, "limit", result, change);
}

/* A trial that runs out of time bodes ill for wider ones, unless rules may call rules: then even a
 * tiny space is seldom exhausted. */
static void try_more_vars(Inquiry *inquiry, unsigned more_literals) {
  const Limits *limits = &inquiry->task->limits;
  unsigned room = MIN(MORE_VARS, MAX_VARS - limits->max_vars);
  bool has_calls = limits->recursion || limits->invention;
  size_t before = inquiry->remedies;
  for (unsigned more = 1; more <= room && inquiry->remedies == before; more++)
    if (!try_limits(inquiry, more, more_literals) && !has_calls)
      return;
}

static void try_each_limit(Inquiry *inquiry) {
  const Task *task = inquiry->task;
  if (task->run->options.max_rules || task->run->options.max_literals) {
    Variant variant = variant_of(task);
    variant.options.max_rules = variant.options.max_literals = 0;
    try_variant(inquiry, "limit", variant,
                duplicate_string("without --max-rules and --max-literals"));
  }
  try_more_vars(inquiry, 0);
  if (task->limits.max_body < MAX_BODY)
    try_limits(inquiry, 0, MAX(task->limits.max_body, MORE_LITERALS));
}

static bool starts_with(const BiasStatement *statement, const char *start) {
  return !strncmp(statement->start, start, strlen(start));
}

static bool is_constraint(const BiasStatement *statement) {
  return starts_with(statement, ":-") || starts_with(statement, "bad_body(");
}

static void try_without_constraint(Inquiry *inquiry, const BiasStatement *statement) {
  const Bias *bias = inquiry->task->bias;
  Variant variant = variant_of(inquiry->task);
  variant_drop(&variant, bias, statement);
  TrialResult result = attempt(inquiry, &variant);
  Text quote = {0};
  for (const char *at = statement->start; at < statement->start + statement->length; at++)
    if ((unsigned char)*at > ' ' || VEC_LAST(quote) != ' ')
      text_append(&quote, (unsigned char)*at > ' ' ? at : " ", 1);
  text_shorten(&quote, LONGEST_QUOTE);
  if (result.fits)
    record(inquiry, "constraint", result,
           format_string("%s:%u: without the constraint `%s`", bias->path, statement->line,
                         quote.items));
  VEC_FREE(quote);
}

/* First all go, which settles most cases in one trial. */
static void try_without_constraints(Inquiry *inquiry) {
  const Bias *bias = inquiry->task->bias;
  Variant variant = variant_of(inquiry->task);
  Text lines = {0};
  VEC_EACH (statement, bias->statements)
    if (is_constraint(statement)) {
      variant_drop(&variant, bias, statement);
      text_printf(&lines, "%s%u", lines.count ? ", " : "", statement->line);
    }
  text_shorten(&lines, LONGEST_QUOTE);
  TrialResult result = attempt(inquiry, &variant);
  size_t before = inquiry->remedies;
  VEC_EACH (statement, bias->statements)
    if (result.fits && is_constraint(statement))
      try_without_constraint(inquiry, statement);
  if (inquiry->remedies == before)
    record(
        inquiry, "constraint", result,
        format_string("without the constraints of %s (lines %s)", bias->path, text_string(&lines)));
  VEC_FREE(lines);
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

static void try_without(Inquiry *inquiry, const char *start, const char *what) {
  VEC_EACH (statement, inquiry->task->bias->statements)
    if (starts_with(statement, start)) {
      try_variant(inquiry, "declaration", restated(inquiry->task, start, NULL),
                  format_string("without %s", what));
      return;
    }
}

static void try_switch(Inquiry *inquiry, bool is_on, const char *name) {
  if (!is_on && inquiry->task->bias)
    try_variant(inquiry, "switch", restated(inquiry->task, name, name),
                format_string("with %s", name));
}

static void try_one_more(Inquiry *inquiry, bool applies, const char *name, unsigned limit) {
  char *raised = format_string("%s(%u)", name, limit + 1);
  if (applies)
    try_variant(inquiry, "limit", restated(inquiry->task, name, raised),
                format_string("with %s", raised));
  free(raised);
}

static bool has_constants(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (signature->may_be_constant)
      return true;
  return false;
}

static void try_bias_changes(Inquiry *inquiry) {
  const Task *task = inquiry->task;
  const Limits *limits = &task->limits;
  if (task->constraints)
    try_without_constraints(inquiry);
  try_switch(inquiry, limits->non_datalog, "non_datalog");
  try_switch(inquiry, limits->recursion, "enable_recursion");
  if (limits->recursion || limits->invention)
    try_without(inquiry, "max_clauses(", "max_clauses");
  try_one_more(inquiry, limits->recursion, "max_recursive_calls", limits->max_recursive_calls);
  try_one_more(inquiry, has_constants(task), "max_magic", limits->max_magic);
  try_without(inquiry, "direction(", "the directions");
  try_without(inquiry, "type(", "the types");
  try_without(inquiry, "metarule(", "the metarules");
}

/* These are slower, and less likely to be what the user meant. */
static void try_last_resorts(Inquiry *inquiry) {
  const Task *task = inquiry->task;
  if (!task->run->options.join) {
    Variant variant = variant_of(task);
    variant.options.join = true;
    try_variant(inquiry, "switch", variant, duplicate_string("with --join"));
  }
  if (!inquiry->remedies && task->limits.max_body < MAX_BODY)
    try_more_vars(inquiry, MORE_LITERALS);
  if (!inquiry->remedies)
    try_switch(inquiry, task->limits.invention, "enable_pi");
}

static void try_noise(Inquiry *inquiry) {
  Variant variant = variant_of(inquiry->task);
  variant.options.noisy = true;
  TrialResult result = attempt(inquiry, &variant);
  if (result.size)
    add_finding(inquiry->findings, "noise",
                "with --noisy, which allows wrong labels, there is a program of size %u with %ld "
                "error%s",
                result.size, result.errors, result.errors == 1 ? "" : "s");
}

static void try_for_a_fit(Inquiry *inquiry) {
  const Task *task = inquiry->task;
  bool wider_may_help = !has_finding(inquiry->findings, "indistinguishable");
  if (wider_may_help)
    try_each_limit(inquiry);
  if (wider_may_help && task->bias)
    try_bias_changes(inquiry);
  try_switch(inquiry, task->limits.negation, "enable_negation");
  try_switch(inquiry, task->bias && bias_facts(task->bias, "enable_constants", 0)->count,
             "enable_constants");
  if (wider_may_help && !inquiry->remedies)
    try_last_resorts(inquiry);
}

void find_remedies(const Task *task, const char *path, double seconds, json_t *findings) {
  double start = run_seconds(task->run);
  Inquiry inquiry = {
      .task = task, .path = path, .deadline = start + (1 - SHARE) * seconds, findings};
  if (!has_finding(findings, "contradiction"))
    try_for_a_fit(&inquiry);
  inquiry.deadline = start + seconds;
  if (!inquiry.remedies)
    try_noise(&inquiry);
  if (!inquiry.remedies && inquiry.undecided.count)
    add_finding(findings, "undecided", "these trials ran out of time (--diagnose gives more): %s",
                inquiry.undecided.items);
  VEC_FREE(inquiry.undecided);
}
