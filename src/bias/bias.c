/* Grounding a bias: clingo's rules, atoms and complaints, in our terms. */
#include "bias/bias.h"

#include "runtime/file.h"

enum { MOST_GROUND_RULES = 2000000, MOST_GROUND_FACTS = 400000, MOST_MESSAGES = 20 };

static bool take_weight_rule(bool choice, const uint32_t *heads, size_t head_count, int32_t bound,
                             const WeightedLiteral *body, size_t body_count, void *data) {
  Bias *bias = data;
  GroundProgram *program = &bias->program;
  GroundRule rule = {CONTRADICTION, (uint32_t)program->literals.count, (uint32_t)body_count, bound,
                     choice || head_count > 1};
  VEC_APPEND(program->literals, body, body_count);
  for (size_t i = 0; i < body_count; i++)
    program->atoms = MAX(program->atoms, (size_t)abs(body[i].literal));
  for (size_t i = 0; i < MAX(head_count, !choice); i++) {
    rule.head = head_count ? heads[i] : CONTRADICTION;
    program->atoms = MAX(program->atoms, rule.head);
    VEC_PUSH(program->rules, rule);
  }
  if (!choice && !body_count && ++bias->ground_facts > MOST_GROUND_FACTS)
    return run_bad_input(bias->run, bias->path, 0, "the bias grounds to more than %d facts",
                         MOST_GROUND_FACTS);
  if (program->rules.count > MOST_GROUND_RULES)
    return run_bad_input(bias->run, bias->path, 0, "the bias grounds to more than %d rules",
                         MOST_GROUND_RULES);
  return !run_stopped(bias->run);
}

static bool take_rule(bool choice, const uint32_t *heads, size_t head_count, const int32_t *body,
                      size_t body_count, void *data) {
  WeightedLiteral *weighted = NEW(WeightedLiteral, body_count);
  for (size_t i = 0; i < body_count; i++)
    weighted[i] = (WeightedLiteral){body[i], 1};
  bool taken =
      take_weight_rule(choice, heads, head_count, (int32_t)body_count, weighted, body_count, data);
  free(weighted);
  return taken;
}

/* Rewrites lines of "SOURCE:LINE:COLUMNS: LEVEL: TEXT" as one line that starts "PATH:LINE: ". */
static void restate(const Bias *bias, const char *message, Text *text) {
  static const char *const LEVELS[] = {": error: ", ": info: ", ": note: ", ": warning: "};
  for (const char *line = message, *end; *line; line = end + (*end != '\0')) {
    end = strchrnul(line, '\n');
    const char *level = NULL;
    for (size_t i = 0; !level && i < COUNT_OF(LEVELS); i++)
      level = memmem(line, (size_t)(end - line), LEVELS[i], strlen(LEVELS[i]));
    if (level && line == message) {
      const char *colon = strchr(line, ':');
      if (*line == '<')
        text_add(text, bias->path);
      else
        text_append(text, line, (size_t)(colon - line));
      text_printf(text, ":%ld:", strtol(colon + 1, NULL, 10));
    }
    line = level ? strchr(level + 1, ':') + 1 : line;
    line += strspn(line, " ");
    text_printf(text, "%s%.*s", text->count ? " " : "", (int)(end - line), line);
  }
}

static void take_message(int code, const char *message, void *data) {
  Bias *bias = data;
  Text text = {0};
  restate(bias, message, &text);
  if (code == LOG_UNDEFINED_ATOM)
    run_warn(bias->run, "%s", text_string(&text));
  else if (code == LOG_UNDEFINED_OPERATION)
    run_warn(bias->run, "%s, so the statement is left out for these values", text_string(&text));
  else if (code == LOG_ERROR && !bias->log.count)
    text_printf(&bias->log, "%s%s", text_string(&text),
                strstr(message, "unsafe") ? " (a name with a capital letter is a variable)" : "");
  VEC_FREE(text);
}

static Term term_of(Terms *terms, Symbol symbol) {
  int number = 0;
  const char *name = "#";
  const Symbol *arguments = NULL;
  size_t count = 0;
  int type = clingo_symbol_type(symbol);
  if (type == SYMBOL_NUMBER && clingo_symbol_number(symbol, &number))
    return term_integer(terms, number);
  if (type == SYMBOL_STRING)
    clingo_symbol_string(symbol, &name);
  else if (type == SYMBOL_FUNCTION && clingo_symbol_name(symbol, &name))
    clingo_symbol_arguments(symbol, &arguments, &count);
  Term *args = NEW(Term, count);
  for (size_t i = 0; i < count; i++)
    args[i] = term_of(terms, arguments[i]);
  Term term = term_compound(terms, term_atom(terms, name), args, count);
  free(args);
  return term;
}

static bool take_atom(Bias *bias, const SymbolicAtoms *atoms, AtomIterator at) {
  Symbol symbol;
  int32_t literal;
  bool fact;
  if (!clingo_symbolic_atoms_symbol(atoms, at, &symbol) ||
      !clingo_symbolic_atoms_literal(atoms, at, &literal) ||
      !clingo_symbolic_atoms_is_fact(atoms, at, &fact))
    return false;
  Terms *terms = bias->terms;
  Term term = term_of(terms, symbol);
  if (fact)
    fact_table_add(facts_table(&bias->facts, term_name(terms, term), term_arity(terms, term)),
                   term_args(terms, term));
  else if (literal > 0)
    VEC_PUSH(bias->open, (OpenAtom){term, (uint32_t)literal});
  return true;
}

static bool take_atoms(Bias *bias) {
  const SymbolicAtoms *atoms;
  AtomIterator at;
  bool valid, fine = clingo_control_symbolic_atoms(bias->control, &atoms) &&
                     clingo_symbolic_atoms_begin(atoms, NULL, &at);
  while (fine && (fine = clingo_symbolic_atoms_is_valid(atoms, at, &valid)) && valid)
    fine = take_atom(bias, atoms, at) && clingo_symbolic_atoms_next(atoms, at, &at);
  return fine;
}

static bool ground_text(const Bias *bias, Control *control, const char *definitions) {
  const char *source = text_string(&bias->text);
  /* Only a file that clingo opens itself can include its neighbours. */
  return (bias_line(bias, "include", NULL) && strstr(source, "#include")
              ? clingo_control_load(control, bias->path)
              : clingo_control_add(control, "base", NULL, 0, source)) &&
         clingo_control_add(control, "base", NULL, 0, definitions) &&
         clingo_control_ground(control, &(ProgramPart){.name = "base"}, 1, NULL, NULL);
}

static bool ground(Bias *bias) {
  static const GroundObserver observer = {.rule = take_rule, .weight_rule = take_weight_rule};
  char *vocabulary = bias_vocabulary(bias);
  run_begin_activity(bias->run, "grounding the bias");
  bool grounded = clingo_control_new(NULL, 0, take_message, bias, MOST_MESSAGES, &bias->control) &&
                  clingo_control_register_observer(bias->control, &observer, false, bias) &&
                  ground_text(bias, bias->control, vocabulary) && take_atoms(bias);
  free(vocabulary);
  run_end_activity(bias->run);
  if (grounded || run_stopped(bias->run))
    return grounded;
  if (!bias->log.count)
    restate(bias, clingo_error_message(), &bias->log);
  return run_fail(bias->run, LAKATOS_BAD_INPUT, "%s", text_string(&bias->log));
}

Bias *bias_ground_text(Run *run, Terms *terms, const char *path, Text text) {
  Bias *bias = NEW(Bias, 1);
  *bias = (Bias){.run = run, .terms = terms, .path = duplicate_string(path), .text = text};
  bias_scan_words(bias);
  if (ground(bias))
    return bias;
  bias_free(bias);
  return NULL;
}

Bias *bias_ground(Run *run, Terms *terms, const char *path) {
  Text text = {0};
  if (file_read(run, path, &text) && check_program_text(run, path, &text, MAX_TERM_DEPTH))
    return bias_ground_text(run, terms, path, text);
  VEC_FREE(text);
  return NULL;
}

static bool solve(const Bias *bias, Control *control, const int32_t *assumptions, size_t count) {
  SolveHandle *handle;
  unsigned result = 0;
  if (!clingo_control_solve(control, 0, assumptions, count, NULL, NULL, &handle) ||
      !clingo_solve_handle_get(handle, &result) || !clingo_solve_handle_close(handle))
    return run_bad_input(bias->run, bias->path, 0, "%s", clingo_error_message());
  return result & SOLVED_SATISFIABLE;
}

bool bias_solve(const Bias *bias, const int32_t *assumptions, size_t count) {
  return solve(bias, bias->control, assumptions, count);
}

/* The first grounding has made every complaint. */
static void drop_message(int code, const char *message, void *data) {
  (void)code, (void)message, (void)data;
}

bool bias_has_answer_set(const Bias *bias, const char *definitions) {
  Control *control = NULL;
  bool grounded = clingo_control_new(NULL, 0, drop_message, NULL, MOST_MESSAGES, &control) &&
                  ground_text(bias, control, definitions);
  bool found = grounded ? solve(bias, control, NULL, 0)
                        : run_bad_input(bias->run, bias->path, 0, "%s", clingo_error_message());
  if (control)
    clingo_control_free(control);
  return found;
}

const FactTable *bias_facts(const Bias *bias, const char *name, size_t arity) {
  static const FactTable none;
  const FactTable *table = facts_find(&bias->facts, term_atom(bias->terms, name), arity);
  return table ? table : &none;
}

void bias_free(Bias *bias) {
  if (!bias)
    return;
  if (bias->control)
    clingo_control_free(bias->control);
  ground_free(&bias->program);
  facts_free(&bias->facts);
  VEC_FREE(bias->open);
  bias_free_text(bias);
  VEC_FREE(bias->log);
  free(bias);
}
