#include "source/examples.h"

#include "logic/write.h"
#include "prolog/fast/plain_facts.h"
#include "runtime/file.h"

enum { MOST_BYTES_REREAD = 4 << 20 };

bool source_read(Run *run, char *path, Source *source) {
  *source = (Source){.path = path};
  return file_read(run, path, &source->text);
}

void source_free(Source *source) {
  free(source->path);
  VEC_FREE(source->text);
  source->path = NULL;
}

static void add_predicates(const Terms *terms, const Numbers *atoms, Facts *predicates) {
  VEC_EACH (atom, *atoms)
    facts_table(predicates, term_name(terms, *atom), term_arity(terms, *atom));
}

void labelled_predicates(const Terms *terms, const Labelled *examples, Facts *predicates) {
  add_predicates(terms, &examples->positives, predicates);
  add_predicates(terms, &examples->negatives, predicates);
}

void labelled_free(Labelled *examples) {
  VEC_FREE(examples->positives);
  VEC_FREE(examples->negatives);
}

static void append_cells(Numbers *atoms, const FactTable *table) {
  if (table)
    VEC_APPEND(*atoms, table->cells.items, table->cells.count);
}

bool scan_examples(Run *run, Terms *terms, const Source *source, Labelled *examples) {
  Facts facts = {0};
  bool plain = read_plain_facts(run, terms, &source->text, &facts);
  const FactTable *positives = facts_find(&facts, term_atom(terms, "pos"), 1),
                  *negatives = facts_find(&facts, term_atom(terms, "neg"), 1);
  plain = plain && facts.tables.count == (size_t) !!positives + !!negatives;
  if (plain) {
    append_cells(&examples->positives, positives);
    append_cells(&examples->negatives, negatives);
  }
  facts_free(&facts);
  return plain;
}

static bool ask_for_examples(Run *run, Terms *terms, Prolog *prolog, const Source *source,
                             const char *label, Numbers *atoms) {
  FactTable answers = {.name = term_atom(terms, label), .arity = 1};
  const FactTable *held = prolog_facts(prolog, answers.name, 1);
  Text error = {0};
  run_begin_activity(run, "listing the examples");
  bool taken =
      held || !prolog_definition(prolog, answers.name, 1) ||
      prolog_all_answers(prolog, &answers, &error) ||
      run_bad_input(run, source->path, 0, "%s/1 did not finish: %s", label,
                    error.count ? error.items
                                : "an example is cyclic, nested too deeply, or full of variables");
  run_end_activity(run);
  append_cells(atoms, held ? held : &answers);
  VEC_FREE(answers.cells);
  VEC_FREE(error);
  return taken;
}

/* Another predicate in an exs.pl without rules is most likely a misspelt pos or neg. */
static void warn_of_strays(Run *run, const Terms *terms, const Source *source, const Facts *before,
                           const Facts *after) {
  const char *text = text_string(&source->text);
  bool has_rules = strstr(text, ") :-") || strstr(text, "):-");
  VEC_EACH (table, after->tables) {
    const char *name = term_string(terms, (*table)->name);
    bool label = !strcmp(name, "pos") || !strcmp(name, "neg");
    const char *first = strstr(text, name);
    if (first && !(label && (*table)->arity == 1) && (label || !has_rules) &&
        !facts_find(before, (*table)->name, (*table)->arity))
      run_warn(run, "%s:%zu: %s/%u gives no example; only pos/1 and neg/1 do", source->path,
               line_at(text, first), name, (*table)->arity);
  }
}

static bool consult_and_check(Run *run, Terms *terms, Prolog *prolog, const Source *source) {
  Facts before = {0}, after = {0};
  prolog_list_predicates(prolog, &before);
  bool loaded = prolog_consult(prolog, source->path, &source->text);
  prolog_list_predicates(prolog, &after);
  if (loaded)
    warn_of_strays(run, terms, source, &before, &after);
  facts_free(&before);
  facts_free(&after);
  return loaded;
}

bool consult_examples(Run *run, Terms *terms, Prolog *prolog, const Source *source,
                      Labelled *examples) {
  return consult_and_check(run, terms, prolog, source) &&
         ask_for_examples(run, terms, prolog, source, "pos", &examples->positives) &&
         ask_for_examples(run, terms, prolog, source, "neg", &examples->negatives);
}

static bool read_any_atoms(Run *run, const Terms *terms, Prolog *prolog, const Source *source,
                           Numbers *atoms) {
  Clauses clauses = {0};
  bool read = prolog_read(prolog, source->path, &source->text, &clauses);
  for (size_t i = 0; read && i < clauses.count; i++) {
    const Clause *clause = &clauses.items[i];
    if (term_is(terms, clause->term, ":-", 2) || term_is(terms, clause->term, ":-", 1))
      read = run_bad_input(run, source->path, clause->line,
                           "an example is a fact, not a rule or a directive");
    VEC_PUSH(*atoms, clause->term);
  }
  VEC_FREE(clauses);
  return read;
}

bool read_example_atoms(Run *run, Terms *terms, Prolog *prolog, const Source *source,
                        Numbers *atoms) {
  Facts facts = {0};
  if (!read_plain_facts(run, terms, &source->text, &facts))
    return read_any_atoms(run, terms, prolog, source, atoms);
  VEC_EACH (table, facts.tables)
    for (size_t row = 0; row < (*table)->count; row++)
      VEC_PUSH(*atoms,
               term_compound(terms, (*table)->name, fact_table_row(*table, row), (*table)->arity));
  facts_free(&facts);
  return true;
}

/* Whether the clause is this example, or labels it. */
static bool states(const Terms *terms, const Clause *clause, Term atom) {
  return clause->term == atom || *term_args(terms, clause->term) == atom;
}

/* A name is most likely a constant that lacks its quotes, unless it starts with `_`. */
static bool check_names(Run *run, const Terms *terms, const Clause *clause, const Source *source) {
  LIST_EACH (pair, terms, clause->names) {
    const char *name = term_string(terms, *term_args(terms, *pair));
    if (*name == '_')
      continue;
    Text text = {0};
    write_named_term(&text, terms, clause->term, clause->names);
    run_bad_input(run, source->path, clause->line,
                  "the example %.200s has a variable, %s; quote a name with a capital, or write _ "
                  "for any value",
                  text.items, name);
    VEC_FREE(text);
    return false;
  }
  return true;
}

bool check_variables(Run *run, Terms *terms, Prolog *prolog, const Numbers *atoms,
                     const Source *source) {
  Numbers open = {0};
  VEC_EACH (atom, *atoms)
    if (term_is_open(*atom))
      VEC_PUSH(open, *atom);
  Clauses clauses = {0};
  bool fine = !open.count || prolog_read(prolog, source->path, &source->text, &clauses);
  VEC_EACH (clause, clauses)
    for (size_t i = 0; fine && clause->names != terms->nil && i < open.count; i++)
      fine = !states(terms, clause, open.items[i]) || check_names(run, terms, clause, source);
  VEC_FREE(open);
  VEC_FREE(clauses);
  return fine;
}

static const char UNKNOWN_VALUE[] = "$unknown";

static Term blank_of(Terms *terms, int64_t number) {
  char name[32];
  int length = snprintf(name, sizeof name, "_%ld", (long)number + 1);
  return term_text(terms, TERM_BLANK, name, (size_t)length);
}

static Term variable_of(Terms *terms, int64_t number) {
  return term_variable(terms, (uint32_t)number);
}

static Term unknown_value_of(Terms *terms, int64_t number) {
  return term_compound(terms, term_atom(terms, UNKNOWN_VALUE), &(Term){term_integer(terms, number)},
                       1);
}

/* Replaces each variable and each blank, by its number. With no `make`, it replaces each unknown
 * value by a blank. */
static Term replace_variables(Terms *terms, Term term, Term (*make)(Terms *terms, int64_t number)) {
  const TermNode *node = term_node(terms, term);
  if (!make && term_is(terms, term, UNKNOWN_VALUE, 1))
    return blank_of(terms, term_node(terms, *node->args)->integer);
  if (make && (node->kind == TERM_VARIABLE || node->kind == TERM_BLANK))
    return make(terms,
                node->kind == TERM_BLANK ? strtol(node->text + 1, NULL, 10) - 1 : node->integer);
  if (node->kind != TERM_COMPOUND || (make == blank_of && !term_is_open(term)))
    return term;
  Term *args = duplicate(node->args, node->length, sizeof *args);
  for (size_t i = 0; i < node->length; i++)
    args[i] = replace_variables(terms, args[i], make);
  term = term_compound(terms, node->name, args, node->length);
  free(args);
  return term;
}

Term with_blanks(Terms *terms, Term term) { return replace_variables(terms, term, blank_of); }

Term blanks_as_variables(Terms *terms, Term term) {
  return replace_variables(terms, term, variable_of);
}

Term with_unknown_values(Terms *terms, Term term) {
  return replace_variables(terms, term, unknown_value_of);
}

Term unknown_values_as_blanks(Terms *terms, Term term) {
  return replace_variables(terms, term, NULL);
}

bool holds_unknown_value(const Terms *terms, Term term) {
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1]) {
    if (term_is(terms, term, UNKNOWN_VALUE, 1))
      return true;
    for (size_t i = 0; i + 1 < arity; i++)
      if (holds_unknown_value(terms, term_args(terms, term)[i]))
        return true;
  }
  return term_kind(terms, term) == TERM_BLANK;
}

/* The line of the clause that states this example; 0 if there is none. */
static size_t line_of_clause(Run *run, Terms *terms, Term atom, const Source *source) {
  Run *quiet = run_new(&run->options); /* a failure to read is not the command's error */
  Clauses clauses = {0};
  size_t line = 0;
  if (source->text.count <= MOST_BYTES_REREAD)
    prolog_read_text(quiet, terms, source->path, &source->text, &clauses);
  VEC_EACH (clause, clauses)
    if (!line && states(terms, clause, atom))
      line = clause->line;
  VEC_FREE(clauses);
  run_free(quiet);
  return line;
}

bool reject_example(Run *run, Terms *terms, Term atom, const Source *source, const char *cause) {
  Text text = {0};
  write_term(&text, terms, atom);
  const char *contents = text_string(&source->text), *found = strstr(contents, text.items);
  size_t line = line_of_clause(run, terms, atom, source);
  run_bad_input(run, source->path, line || !found ? line : line_at(contents, found),
                "the example %.200s %s", text.items, cause);
  VEC_FREE(text);
  return false;
}
