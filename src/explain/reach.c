/* What the types and directions of a task put out of reach of every rule. */
#include "explain/causes.h"

#include "base/numbers.h"
#include "bias/higher_order.h"

typedef struct {
  const Task *task;
  Numbers bound;  /* the types that some variable can be bound to */
  Numbers linked; /* the types of variables that can be connected to a head */
} Reach;

static bool among(const Numbers *types, Term type) {
  VEC_EACH (other, *types)
    if (types_agree(*other, type))
      return true;
  return false;
}

static bool add_types(Numbers *types, const Signature *signature, Mode positions) {
  size_t before = types->count;
  EACH_BIT (i, positions)
    numbers_include(types, signature->types[i]);
  return types->count > before;
}

static Mode all_positions(const Signature *signature) { return (Mode)low_bits(signature->arity); }

static Mode variable_positions(const Signature *signature) {
  return all_positions(signature) & ~signature->may_be_constant & ~signature->must_be_constant;
}

static Mode positions_among(const Numbers *types, const Signature *signature) {
  Mode positions = 0;
  for (size_t i = 0; i < signature->arity; i++)
    positions |= (Mode)among(types, signature->types[i]) << i;
  return positions;
}

static Mode unbound_inputs(const Reach *reach, const Signature *signature) {
  Mode inputs = signature->directed && !signature->numerical ? signature->inputs : 0;
  return inputs & variable_positions(signature) & ~positions_among(&reach->bound, signature);
}

static bool is_for_bodies(const Task *task, const Signature *signature) {
  return signature->in_head ? signature->in_body || task->limits.recursion : true;
}

static bool follow_literal(Reach *reach, const Signature *signature) {
  if (unbound_inputs(reach, signature))
    return false;
  bool grew = add_types(&reach->bound, signature, all_positions(signature));
  if (positions_among(&reach->linked, signature))
    grew |= add_types(&reach->linked, signature, all_positions(signature));
  return grew;
}

static void add_head(Reach *reach, const Signature *head) {
  add_types(&reach->bound, head, head->directed ? head->inputs : all_positions(head));
  add_types(&reach->linked, head, all_positions(head));
}

/* A predicate that is invented as an argument is a head too. */
static void propagate_types(Reach *reach) {
  const Task *task = reach->task;
  VEC_EACH (target, task->targets)
    add_head(reach, &task->signatures.items[target->signature]);
  VEC_EACH (form, task->forms)
    EACH_PARAMETER (parameter, form)
      add_head(reach, &parameter->passed);
  for (bool grew = true; grew;) {
    grew = false;
    VEC_EACH (signature, task->signatures)
      grew |= is_for_bodies(task, signature) && follow_literal(reach, signature);
    VEC_EACH (form, task->forms)
      grew |= follow_literal(reach, &form->literal);
  }
}

static void check_body_predicate(const Reach *reach, const Signature *signature, json_t *findings) {
  const Terms *terms = reach->task->terms;
  Brief name = signature_brief(reach->task, signature);
  Mode unbound = unbound_inputs(reach, signature);
  if (unbound) {
    Term type = signature->types[lowest_bit(unbound)];
    add_finding(findings, "unreachable",
                "no rule can call %s: its argument %u is an input, and nothing gives a value%s%s; "
                "check the directions",
                name.text, lowest_bit(unbound) + 1, type ? " of type " : "",
                type ? term_string(terms, type) : "");
  } else if (variable_positions(signature) && !positions_among(&reach->linked, signature))
    add_finding(findings, "unreachable",
                "no rule can use %s: no predicate links its type %s to the head; check the types",
                name.text, signature->types[0] ? term_string(terms, signature->types[0]) : "any");
}

static void check_target(const Task *task, const Signature *head, json_t *findings) {
  Numbers mentioned = {0};
  VEC_EACH (signature, task->signatures)
    if (!signature->in_head)
      add_types(&mentioned, signature, all_positions(signature));
  VEC_EACH (form, task->forms)
    add_types(&mentioned, &form->literal, all_positions(&form->literal));
  if (mentioned.count && !task->limits.non_datalog)
    EACH_BIT (i, variable_positions(head) & ~positions_among(&mentioned, head))
      add_finding(findings, "unreachable",
                  "no body predicate has the type %s of argument %u of %s; check the types, or add "
                  "non_datalog to leave it unused",
                  term_string(task->terms, head->types[i]), (unsigned)i + 1,
                  signature_brief(task, head).text);
  VEC_FREE(mentioned);
}

void find_unreachable(const Task *task, json_t *findings) {
  Reach reach = {.task = task};
  propagate_types(&reach);
  VEC_EACH (signature, task->signatures)
    if (signature->in_head)
      check_target(task, signature, findings);
    else if (!signature->declared_as)
      check_body_predicate(&reach, signature, findings);
  VEC_EACH (form, task->forms)
    if (form_is_hoppers(form))
      check_body_predicate(&reach, &form->literal, findings);
  VEC_FREE(reach.bound);
  VEC_FREE(reach.linked);
}
