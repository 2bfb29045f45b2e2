/* Fetching the background's clauses, each predicate when it is first called. */
#include "base/embed.h"
#include "prolog/extension.h"
#include "prolog/fast/interpreter_internal.h"

EMBED_TEXT(interpreter_source, "prolog/fast/interpreter.pl");
static const char MODULE[] = "lakatos_interpreter";

bool prolog_load_interpreter(Prolog *prolog) {
  return prolog_extend(prolog, MODULE, interpreter_source);
}

Interpreter *interpreter_new(Prolog *prolog, Terms *terms) {
  Interpreter *interpreter = NEW(Interpreter, 1);
  *interpreter = (Interpreter){prolog, terms, .own = term_atom(terms, "own"),
                               .call = term_atom(terms, "call")};
  pthread_mutex_init(&interpreter->lock, NULL);
  return interpreter;
}

void interpreter_free(Interpreter *interpreter) {
  if (!interpreter)
    return;
  VEC_EACH (predicate, interpreter->predicates) {
    indexed_facts_free(&(*predicate)->facts);
    free(*predicate);
  }
  VEC_FREE(interpreter->predicates);
  facts_free(&interpreter->facts);
  arena_free(&interpreter->arena);
  pthread_mutex_destroy(&interpreter->lock);
  free(interpreter);
}

static NativeGoal *compile_goal(Interpreter *interpreter, Term form) {
  const Terms *terms = interpreter->terms;
  const Term *args = term_args(terms, form);
  NativeGoal goal = {.kind = term_is(terms, form, "and", 2)  ? GOAL_AND
                             : term_is(terms, form, "or", 2) ? GOAL_OR
                             : term_is(terms, form, "if", 3) ? GOAL_IF
                                                             : GOAL_UNKNOWN};
  for (size_t i = 0; goal.kind != GOAL_UNKNOWN && i < term_arity(terms, form); i++)
    goal.parts[i] = compile_goal(interpreter, args[i]);
  if (goal.kind == GOAL_UNKNOWN)
    goal = (NativeGoal){GOAL_UNKNOWN, .term = args[0], .module = args[1]};
  if (term_is(terms, form, "call", 2) && term_arity(terms, args[0]) <= MAX_ARITY)
    goal.kind = GOAL_CALL;
  else if (term_is(terms, form, "built_in", 2) && term_is(terms, args[0], "!", 0))
    goal.kind = GOAL_CUT;
  else if (term_is(terms, form, "built_in", 2) && (goal.built_in = find_built_in(terms, args[0])))
    goal.kind = GOAL_BUILT_IN;
  goal.impure = goal.kind == GOAL_IF || goal.kind == GOAL_CUT ||
                (goal.kind == GOAL_BUILT_IN && term_arity(terms, goal.term) &&
                 !term_is(terms, goal.term, "=", 2));
  return arena_copy(&interpreter->arena, &goal, 1, sizeof goal);
}

static void take_clauses(Interpreter *interpreter, Term list, NativePredicate *predicate) {
  const Terms *terms = interpreter->terms;
  VEC(NativeClause) clauses = {0};
  LIST_EACH (clause, terms, list) {
    const Term *pair = term_args(terms, *clause);
    VEC_PUSH(clauses, (NativeClause){term_args(terms, pair[0]), count_variables(terms, pair, 2),
                                     compile_goal(interpreter, pair[1])});
  }
  if (clauses.count)
    predicate->clauses =
        arena_copy(&interpreter->arena, clauses.items, clauses.count, sizeof(NativeClause));
  predicate->clause_count = clauses.count;
  VEC_FREE(clauses);
}

static void take_facts(Interpreter *interpreter, NativePredicate *predicate) {
  Prolog *prolog = interpreter->prolog;
  const FactTable *facts = prolog_facts(prolog, predicate->name, predicate->arity);
  if (!facts) {
    FactTable *found = facts_table(&interpreter->facts, predicate->name, predicate->arity);
    if (!found->count && !prolog_all_answers(prolog, found, NULL))
      return;
    VEC_EACH (cell, found->cells)
      if (term_is_open(*cell))
        return;
    facts = found;
  }
  indexed_facts_start(&predicate->facts, facts);
  predicate->known = true;
}

static Term ask(Interpreter *interpreter, const char *name, Term question) {
  return prolog_load_interpreter(interpreter->prolog)
             ? prolog_ask(interpreter->prolog, MODULE, name, question)
             : NO_TERM;
}

static NativePredicate *fetch(Interpreter *interpreter, Term module, Term name, size_t arity) {
  Terms *terms = interpreter->terms;
  NativePredicate *predicate = NEW(NativePredicate, 1);
  *predicate = (NativePredicate){interpreter, module, name, .arity = (uint32_t)arity};
  Term question = term_compound(terms, term_atom(terms, "defined_in"),
                                (Term[]){module, name, term_integer(terms, (int64_t)arity)}, 3);
  Term answer = ask(interpreter, "definition", question);
  if (answer && term_is(terms, answer, "facts", 0))
    take_facts(interpreter, predicate);
  else if (answer) {
    take_clauses(interpreter, *term_args(terms, answer), predicate);
    predicate->known = term_is(terms, answer, "clauses", 1);
  }
  return predicate;
}

NativePredicate *interpreter_find_in(Interpreter *interpreter, Term module, Term name,
                                     size_t arity) {
  pthread_mutex_lock(&interpreter->lock);
  NativePredicate *found = NULL;
  VEC_EACH (known, interpreter->predicates)
    if ((*known)->module == module && (*known)->name == name && (*known)->arity == arity)
      found = *known;
  if (!found)
    VEC_PUSH(interpreter->predicates, found = fetch(interpreter, module, name, arity));
  pthread_mutex_unlock(&interpreter->lock);
  return found;
}

NativePredicate *interpreter_find(Interpreter *interpreter, Term name, size_t arity) {
  return interpreter_find_in(interpreter, interpreter->own, name, arity);
}

bool interpreter_reaches(Interpreter *interpreter, Term caller, Term callees, bool higher_order) {
  Terms *terms = interpreter->terms;
  Term parts[] = {caller, callees, term_atom(terms, higher_order ? "passed" : "any")};
  return ask(interpreter, "reaches", term_compound(terms, term_atom(terms, "from"), parts, 3));
}

bool interpreter_define_fallthrough(Interpreter *interpreter, Term predicate, Term copy) {
  Terms *terms = interpreter->terms;
  return ask(interpreter, "copy_failing",
             term_compound(terms, term_atom(terms, "as"), (Term[]){predicate, copy}, 2));
}
