#include "bias/listed_rules.h"

#include "bias/constraints_internal.h"

/* The solver numbers the rules, base rules first. */
static const char DEFINITIONS[] =
    "clause(R) :- _head(R,_,_,_).\n"
    "1 {_at(R,C) : clause(C)} 1 :- clause(R).\n"
    ":- _at(R,C), _at(S,C), R < S.\n"
    ":- _at(R,C), _at(S,D), _recursive(R), not _recursive(S), C < D.\n"
    "head_literal(C,P,A,Vs) :- _head(R,P,A,Vs), _at(R,C).\n"
    "body_literal(C,P,A,Vs) :- _body(R,P,A,Vs), _at(R,C).\n"
    "head_var(C,0..A-1) :- head_literal(C,_,A,_).\n"
    "vars(A,Vs) :- _head(_,_,A,Vs). vars(A,Vs) :- _body(_,_,A,Vs).\n"
    "var_member(V,Vs) :- var_pos(V,Vs,_).\n"
    "var_in_literal(C,P,Vs,V) :- head_literal(C,P,_,Vs), var_member(V,Vs).\n"
    "var_in_literal(C,P,Vs,V) :- body_literal(C,P,_,Vs), var_member(V,Vs), _var(V).\n";
static const char OPEN_MEASURES[] = "{body_size(C,1..31)} :- clause(C).\n"
                                    "{clause_var(C,V); body_var(C,V)} :- clause(C), _var(V).\n"
                                    "{var_type(C,V,T)} :- clause(C), _var(V), type(_,_,T).\n";
static const char EXACT_MEASURES[] =
    "body_size(C,N) :- _at(R,C), _size(R,N).\n"
    "clause_var(C,V) :- var_in_literal(C,_,_,V).\n"
    "body_var(C,V) :- body_literal(C,_,_,Vs), var_member(V,Vs), _var(V).\n"
    "var_type(C,V,T) :- var_in_literal(C,P,Vs,V), var_pos(V,Vs,I), type(P,I,T).\n"
    "1 {_number(R,K,V) : _var(V), V >= A} 1 :- _own(R,K), _head(R,_,A,_).\n"
    ":- _number(R,K,V), _number(R,L,V), K < L.\n";

typedef struct {
  const Task *task;
  /* If so, the solver numbers a body's own variables. If not, they are numbered from max_vars, so
   * that no constraint on a particular number depends on the order of the literals. */
  bool is_exact;
  Text text;
  size_t rule;
  const ListedLiteral *head;
  Numbers own; /* the rule's constants, and its variables outside the head, as they appear */
} LiteralFacts;

/* Writes its number, or a variable of the solver's with the condition that binds it. */
static void write_argument(LiteralFacts *facts, uint32_t argument, Text *number, Text *condition) {
  if (argument < facts->head->arity) {
    text_printf(number, "%u", argument);
    return;
  }
  size_t place = argument == CONSTANT_ARGUMENT ? facts->own.count : 0;
  while (place < facts->own.count && facts->own.items[place] != argument)
    place++;
  if (place == facts->own.count)
    VEC_PUSH(facts->own, argument);
  if (facts->is_exact && argument != CONSTANT_ARGUMENT) {
    text_printf(&facts->text, "_own(%zu,%zu).\n", facts->rule, place);
    text_printf(number, "X%zu", place);
    text_printf(condition, ", _number(%zu,%zu,X%zu)", facts->rule, place, place);
  } else
    text_printf(number, "%zu", MAX(facts->task->limits.max_vars, facts->head->arity) + place);
}

static void write_literal(LiteralFacts *facts, const ListedLiteral *literal) {
  Text numbers[MAX_ARITY] = {0}, tuple = {0}, condition = {0}, *text = &facts->text;
  text_add(&condition, ":- #true");
  for (size_t i = 0; i < literal->arity; i++) {
    write_argument(facts, literal->args[i], &numbers[i], &condition);
    text_printf(&tuple, "%s%s%s", i ? "," : "", numbers[i].items, literal->arity == 1 ? "," : "");
  }
  text_printf(text, "_%s(%zu,", literal->is_head ? "head" : "body", facts->rule);
  write_bias_name(text, term_string(facts->task->terms, literal->name));
  text_printf(text, ",%u,(%s)) %s.\n", literal->arity, text_string(&tuple), condition.items);
  for (size_t i = 0; i < literal->arity; i++) {
    text_printf(text, "var_pos(%s,(%s),%zu) %s.\n", numbers[i].items, tuple.items, i,
                condition.items);
    if (literal->args[i] != CONSTANT_ARGUMENT && *numbers[i].items != 'X')
      text_printf(text, "_var(%s).\n", numbers[i].items);
    VEC_FREE(numbers[i]);
  }
  VEC_FREE(tuple);
  VEC_FREE(condition);
}

/* Literals that `seen_by` does not see are left out, so that many programs have one text. Without
 * it the facts are exact. */
static Text literal_facts(const Task *task, const Constraints *seen_by,
                          const ListedLiterals *literals) {
  LiteralFacts facts = {task, !seen_by, .head = literals->items};
  VEC_EACH (literal, *literals) {
    if (literal->is_head) {
      facts.rule += literal != literals->items;
      facts.head = literal;
      facts.own.count = 0;
    } else if (literal->name == facts.head->name && literal->arity == facts.head->arity)
      text_printf(&facts.text, "_recursive(%zu).\n", facts.rule);
    if (literal->is_head || facts.is_exact || constraints_see_predicate(seen_by, literal->name))
      write_literal(&facts, literal);
    if (facts.is_exact && (literal == &VEC_LAST(*literals) || literal[1].is_head))
      text_printf(&facts.text, "_size(%zu,%td).\n", facts.rule, literal - facts.head);
  }
  text_add(&facts.text, facts.is_exact ? EXACT_MEASURES : "");
  VEC_FREE(facts.own);
  return facts.text;
}

static bool solve(const Task *task, Text *facts) {
  size_t widest = 0;
  VEC_EACH (signature, task->signatures)
    widest = MAX(widest, signature->arity);
  text_printf(facts, "%s_var(0..%u).\n", DEFINITIONS, task->limits.max_vars - 1);
  Text tuple = {0};
  for (size_t arity = 1; arity <= widest; arity++) {
    text_printf(&tuple, "%sX%zu", arity > 1 ? "," : "", arity - 1);
    for (size_t i = 0; i < arity; i++)
      text_printf(facts, "type(P,%zu,X%zu) :- type(P,(%s%s)).\n", i, i, tuple.items,
                  arity == 1 ? "," : "");
  }
  VEC_FREE(tuple);
  return bias_has_answer_set(task->bias, facts->items);
}

bool constraints_allow_literals(Constraints *constraints, const ListedLiterals *literals) {
  if (!constraints_relate_literals(constraints))
    return true;
  Text facts = literal_facts(constraints->task, constraints, literals);
  Term key = term_atom(constraints->terms, facts.items);
  pthread_mutex_lock(&constraints->solver_lock);
  int unseen;
  khint_t slot = kh_put(inputs, constraints->verdicts, key, &unseen);
  if (unseen) {
    text_add(&facts, OPEN_MEASURES);
    kh_value(constraints->verdicts, slot) = solve(constraints->task, &facts);
  }
  bool allowed = kh_value(constraints->verdicts, slot);
  pthread_mutex_unlock(&constraints->solver_lock);
  VEC_FREE(facts);
  return allowed;
}

static bool is_within_max_vars(const Task *task, const ListedLiterals *literals) {
  VEC_EACH (literal, *literals)
    for (size_t i = 0; i < literal->arity; i++)
      if (literal->args[i] != CONSTANT_ARGUMENT && literal->args[i] >= task->limits.max_vars)
        return false;
  return true;
}

bool bias_allows_rules(const Task *task, const ListedLiterals *literals) {
  if (!is_within_max_vars(task, literals))
    return !task->constraints || constraints_allow_literals(task->constraints, literals);
  Text facts = literal_facts(task, NULL, literals);
  bool allowed = solve(task, &facts);
  VEC_FREE(facts);
  return allowed;
}
