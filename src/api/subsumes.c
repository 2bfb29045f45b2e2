/* The generality of two rules. */
#include "api/commands.h"

#include "explain/deduction.h"
#include "logic/program.h"
#include "logic/subsume.h"

typedef struct {
  Numbers literals; /* the head first */
  Term names;
} GivenRule;

static bool is_literal(const Terms *terms, Term term) {
  return term_kind(terms, term_name(terms, term)) == TERM_ATOM && !term_is(terms, term, ",", 2) &&
         !term_is(terms, term, ";", 2) && !term_is(terms, term, "->", 2) &&
         !term_is(terms, term, ":-", 1);
}

static bool read_rule(Run *run, Terms *terms, const char *what, const char *text, GivenRule *rule) {
  Clause clause;
  if (!read_argument(run, terms, what, text, &clause))
    return false;
  ProgramClause parsed = clause_from_term(terms, clause.term);
  *rule = (GivenRule){clause_literals(terms, &parsed), clause.names};
  if (rule->literals.count == 2 && term_is(terms, VEC_LAST(rule->literals), "true", 0))
    rule->literals.count = 1;
  VEC_EACH (literal, rule->literals)
    if (!is_literal(terms, *literal))
      return run_bad_input(run, what, 0, "a rule is `head :- literal, ...`, or a head alone");
  return true;
}

/* Writes {X/a, ...}, and returns the same as an object. */
static json_t *write_substitution(Text *text, const Terms *terms, const GivenRule *rules,
                                  const Numbers *theta) {
  json_t *bindings = json_object();
  text_add(text, "θ = {");
  LIST_EACH (named, terms, rules[0].names) {
    const Term *pair = term_args(terms, *named);
    const char *name = term_string(terms, pair[0]);
    text_printf(text, "%s%s/", json_object_size(bindings) ? ", " : "", name);
    size_t start = text->count;
    write_named_term(text, terms, theta->items[term_node(terms, pair[1])->integer], rules[1].names);
    json_object_set_new(bindings, name, json_string(text->items + start));
  }
  text_add(text, "}\n");
  return bindings;
}

static void compare(Run *run, const Terms *terms, const GivenRule *rules) {
  static const char *const VERDICTS[2][2] = {
      {"No: neither rule subsumes the other.", "No: but the second rule subsumes the first."},
      {"Yes: the first rule subsumes the second.", "Yes: each rule subsumes the other."}};
  Numbers theta = {0};
  bool converse = clause_subsumes(run, terms, &rules[1].literals, &rules[0].literals, &theta);
  bool subsumes = clause_subsumes(run, terms, &rules[0].literals, &rules[1].literals, &theta);
  if (!run_stopped(run)) {
    Text text = {0};
    text_printf(&text, "%s\n", VERDICTS[subsumes][converse]);
    json_t *substitution = subsumes ? write_substitution(&text, terms, rules, &theta) : NULL;
    json_t *fields = json_pack("{sb so? sb}", "subsumes", subsumes, "substitution", substitution,
                               "converse", converse);
    run_publish(run, (Result){text_take(&text), allocated(fields), subsumes});
  }
}

void command_subsumes(Run *run, const char *const *arguments) {
  Terms *terms = terms_new();
  GivenRule rules[2] = {0};
  if (read_rule(run, terms, "the first rule", arguments[0], &rules[0]) &&
      read_rule(run, terms, "the second rule", arguments[1], &rules[1]))
    compare(run, terms, rules);
}
