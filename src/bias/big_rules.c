#include "bias/big_rules.h"

#include "bias/constraints_internal.h"

#include <ctype.h>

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
    "var_in_literal(C,P,Vs,V) :- body_literal(C,P,_,Vs), var_member(V,Vs), _var(V).\n"
    "{body_size(C,1..31)} :- clause(C).\n"
    "{clause_var(C,V); body_var(C,V)} :- clause(C), _var(V).\n"
    "{var_type(C,V,T)} :- clause(C), _var(V), type(_,_,T).\n";

/* A body's own variables are numbered from max_vars, so that no constraint on a particular number
 * depends on the order of the literals. */
typedef struct {
  const Constraints *constraints;
  Text text;
  size_t rule;
  const ListedLiteral *head;
  Numbers own; /* the rule's variables outside its head, in order of appearance */
} LiteralFacts;

static void write_name(Text *text, const char *name) {
  bool is_plain = islower((unsigned char)*name);
  for (const char *at = name; *at; at++)
    is_plain &= isalnum((unsigned char)*at) || *at == '_';
  text_add(text, is_plain ? "" : "\"");
  for (const char *at = name; *at; at++)
    text_printf(text, *at == '\n' ? "\\n" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  text_add(text, is_plain ? "" : "\"");
}

static size_t number_of(LiteralFacts *facts, uint32_t argument) {
  if (argument < facts->head->arity)
    return argument;
  size_t place = argument == CONSTANT_ARGUMENT ? facts->own.count : 0;
  while (place < facts->own.count && facts->own.items[place] != argument)
    place++;
  if (place == facts->own.count)
    VEC_PUSH(facts->own, argument);
  return MAX(facts->constraints->task->limits.max_vars, facts->head->arity) + place;
}

static void write_literal(LiteralFacts *facts, const ListedLiteral *literal) {
  size_t numbers[MAX_ARITY];
  Text tuple = {0}, *text = &facts->text;
  for (size_t i = 0; i < literal->arity; i++) {
    numbers[i] = number_of(facts, literal->args[i]);
    text_printf(&tuple, "%s%zu%s", i ? "," : "", numbers[i], literal->arity == 1 ? "," : "");
  }
  text_printf(text, "_%s(%zu,", literal->is_head ? "head" : "body", facts->rule);
  write_name(text, term_string(facts->constraints->terms, literal->name));
  text_printf(text, ",%u,(%s)).\n", literal->arity, text_string(&tuple));
  for (size_t i = 0; i < literal->arity; i++) {
    text_printf(text, "var_pos(%zu,(%s),%zu).\n", numbers[i], tuple.items, i);
    if (literal->args[i] != CONSTANT_ARGUMENT)
      text_printf(text, "_var(%zu).\n", numbers[i]);
  }
  VEC_FREE(tuple);
}

/* Literals that no constraint sees are left out, so that many programs have one text. */
static Text literal_facts(const Constraints *constraints, const ListedLiterals *literals) {
  LiteralFacts facts = {constraints, .head = literals->items};
  VEC_EACH (literal, *literals) {
    if (literal->is_head) {
      facts.rule += literal != literals->items;
      facts.head = literal;
      facts.own.count = 0;
    } else if (literal->name == facts.head->name && literal->arity == facts.head->arity)
      text_printf(&facts.text, "_recursive(%zu).\n", facts.rule);
    if (literal->is_head || constraints_see_predicate(constraints, literal->name))
      write_literal(&facts, literal);
  }
  VEC_FREE(facts.own);
  return facts.text;
}

static bool solve(const Constraints *constraints, Text *facts) {
  const Task *task = constraints->task;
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
  Text facts = literal_facts(constraints, literals);
  Term key = term_atom(constraints->terms, facts.items);
  pthread_mutex_lock(&constraints->solver_lock);
  int unseen;
  khint_t slot = kh_put(inputs, constraints->verdicts, key, &unseen);
  if (unseen)
    kh_value(constraints->verdicts, slot) = solve(constraints, &facts);
  bool allowed = kh_value(constraints->verdicts, slot);
  pthread_mutex_unlock(&constraints->solver_lock);
  VEC_FREE(facts);
  return allowed;
}
