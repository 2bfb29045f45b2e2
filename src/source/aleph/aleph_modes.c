/* Aleph's modes and determinations, as signatures. Each body mode is a signature of its own. */
#include "source/aleph/aleph.h"

#include "logic/write.h"
#include "source/aleph/hooks.h"
#include "source/unfold.h"

static bool is_mode(const Terms *terms, const Declaration *declaration, const char *kind) {
  return term_is(terms, declaration->term, kind, 2) || term_is(terms, declaration->term, "mode", 2);
}

static Term second(const Terms *terms, const Declaration *declaration) {
  return term_args(terms, declaration->term)[1];
}

static bool same_predicate(const Terms *terms, Term goal, Term name, size_t arity) {
  return term_name(terms, goal) == name && term_arity(terms, goal) == arity;
}

static bool read_indicator(const Terms *terms, Term term, Term *name, size_t *arity) {
  const Term *parts = term_args(terms, term);
  if (!term_is(terms, term, "/", 2) || term_kind(terms, parts[0]) != TERM_ATOM ||
      term_kind(terms, parts[1]) != TERM_INTEGER)
    return false;
  *name = parts[0];
  *arity = (size_t)term_node(terms, parts[1])->integer;
  return true;
}

static bool valid_recall(const Terms *terms, Term recall) {
  return term_is(terms, recall, "*", 0) ||
         (term_kind(terms, recall) == TERM_INTEGER && term_node(terms, recall)->integer > 0);
}

static const char *complaint_about(Terms *terms, const Declaration *declaration) {
  const Term *args = term_args(terms, declaration->term);
  Term name;
  size_t arity;
  if (term_is(terms, declaration->term, "determination", 2))
    return read_indicator(terms, args[0], &name, &arity) &&
                   read_indicator(terms, args[1], &name, &arity)
               ? NULL
               : "both arguments are of the form name/arity";
  if (term_is(terms, declaration->term, "lazy_evaluate", 1) ||
      term_is(terms, declaration->term, "positive_only", 1))
    return read_indicator(terms, args[0], &name, &arity) ? NULL : "this takes name/arity";
  if (!is_mode(terms, declaration, "modeh") && !is_mode(terms, declaration, "modeb"))
    return NULL;
  return valid_recall(terms, args[0]) ? aleph_flatten_mode(terms, args[1], &(Signature){0})
                                      : "the recall is * or a positive integer";
}

/* Whether `wide` allows every set of literals that `narrow` does, as an output may be bound. */
static bool includes(const Signature *wide, const Signature *narrow) {
  return wide->name == narrow->name && wide->arity == narrow->arity && !wide->in_head &&
         wide->numerical == narrow->numerical && !(wide->inputs & ~narrow->inputs) &&
         wide->must_be_constant == narrow->must_be_constant &&
         !memcmp(wide->types, narrow->types, sizeof wide->types) &&
         (!wide->recall ||
          (wide->inputs == narrow->inputs && narrow->recall && wide->recall >= narrow->recall));
}

/* A literal without outputs has one answer anyway. */
static unsigned recall_of(const Terms *terms, const Declaration *declaration,
                          const Signature *signature) {
  Term recall = *term_args(terms, declaration->term);
  return signature->inputs != low_bits(signature->arity) && term_kind(terms, recall) == TERM_INTEGER
             ? (unsigned)MIN(term_node(terms, recall)->integer, MAX_BODY)
             : 0;
}

static bool is_declared(const Aleph *aleph, const char *directive, Term mode) {
  const Terms *terms = aleph->task->terms;
  Term name;
  size_t arity;
  VEC_EACH (declaration, aleph->declarations)
    if (term_is(terms, declaration->term, directive, 1) &&
        read_indicator(terms, *term_args(terms, declaration->term), &name, &arity) &&
        same_predicate(terms, mode, name, arity))
      return true;
  return false;
}

/* The flat predicate is named after the nested goal. */
static bool define_flat_mode(Task *task, Signature *signature) {
  Terms *terms = task->terms;
  Text text = {0};
  write_term(&text, terms, signature->unfolded);
  signature->name = term_atom(terms, text.items);
  VEC_FREE(text);
  return task_signature(task, signature->name, signature->arity) ||
         define_unfolding(task, signature);
}

static bool add_body_mode(Aleph *aleph, const Declaration *declaration, Term mode) {
  Task *task = aleph->task;
  Signature added;
  const char *complaint = aleph_flatten_mode(task->terms, mode, &added);
  if (complaint || (added.unfolded && !define_flat_mode(task, &added)))
    return aleph_reject(aleph, declaration, complaint ? complaint : "Prolog cannot call this goal");
  added.in_body = true;
  if (mode == second(task->terms, declaration))
    added.recall = recall_of(task->terms, declaration, &added);
  if (added.must_be_constant && is_declared(aleph, "lazy_evaluate", mode))
    added.lazy = is_declared(aleph, "positive_only", mode) ? LAZY_ON_POSITIVES : LAZY_ON_ALL;
  aleph_find_threshold(task, &added);
  VEC_EACH (known, task->signatures)
    if (includes(known, &added))
      return true;
    else if (!known->in_head && includes(&added, known)) {
      *known = added;
      return true;
    }
  task_add_signature(task, added);
  return task->signatures.count <= MOST_PREDICATES ||
         aleph_reject(aleph, declaration, "there are too many modes");
}

/* The target's arguments allow whatever any of its head modes does. The class of an example, at the
 * position `dependent` from 1, is a constant. */
static void merge_head_mode(const Terms *terms, Signature *target, Term mode, size_t dependent) {
  bool first = !target->in_head;
  target->in_head = true;
  for (size_t i = 0; i < target->arity; i++) {
    Term argument = term_args(terms, mode)[i];
    bool simple = aleph_is_placeholder(terms, argument), output = term_is(terms, argument, "-", 1);
    bool constant = i + 1 == dependent || term_is(terms, argument, "#", 1) ||
                    (!term_arity(terms, argument) && !term_is_open(argument));
    Term type = simple && !term_is_open(argument) ? *term_args(terms, argument) : ANY_TYPE;
    target->types[i] = first || target->types[i] == type ? type : ANY_TYPE;
    target->inputs |= (Mode)(!constant && !output) << i;
    target->outputs |= (Mode)(!constant && output) << i;
    target->may_be_constant |= (Mode)constant << i;
    target->must_be_constant |= (Mode)(constant && first) << i;
    target->must_be_constant &= ~((Mode)!constant << i);
  }
  target->outputs &= ~target->inputs;
}

static void add_target(Aleph *aleph, Term example) {
  Task *task = aleph->task;
  Signature target = {.name = term_name(task->terms, example),
                      .arity = term_arity(task->terms, example),
                      .directed = true};
  VEC_EACH (declaration, aleph->declarations)
    if (is_mode(task->terms, declaration, "modeh") && target.arity <= MAX_ARITY &&
        same_predicate(task->terms, second(task->terms, declaration), target.name, target.arity))
      merge_head_mode(task->terms, &target, second(task->terms, declaration),
                      aleph_dependent(task->terms, task->prolog));
  target.may_be_constant &= ~target.must_be_constant;
  if (!target.in_head)
    return;
  VEC_PUSH(task->targets, (Target){.signature = (uint32_t)task->signatures.count});
  task_add_signature(task, target);
}

static Signature *target_of(const Task *task, Term goal) {
  Signature *found =
      task_signature(task, term_name(task->terms, goal), term_arity(task->terms, goal));
  return found && found->in_head ? found : NULL;
}

/* The same term with an output for each input. */
static Term as_outputs(Terms *terms, Term term) {
  size_t arity = term_arity(terms, term);
  if (!arity)
    return term;
  Term *args = NEW(Term, arity);
  for (size_t i = 0; i < arity; i++)
    args[i] = as_outputs(terms, term_args(terms, term)[i]);
  Term name = term_is(terms, term, "+", 1) ? term_atom(terms, "-") : term_name(terms, term);
  Term outputs = term_compound(terms, name, args, arity);
  free(args);
  return outputs;
}

/* Heads are flat, so a nested argument of a target's mode becomes the body mode X = Nested. It
 * takes apart what the head gets, and builds what the head returns or a recursive call needs. */
static bool add_unifications(Aleph *aleph, const Declaration *declaration, bool in_head) {
  Terms *terms = aleph->task->terms;
  Term mode = second(terms, declaration);
  for (size_t i = 0; i < term_arity(terms, mode); i++) {
    Term nested = term_args(terms, mode)[i], type = target_of(aleph->task, mode)->types[i];
    if (!term_arity(terms, nested) || aleph_is_placeholder(terms, nested))
      continue;
    type = type ? type : term_atom(terms, "term");
    Term sides[] = {term_compound(terms, term_atom(terms, in_head ? "+" : "-"), &type, 1),
                    in_head ? as_outputs(terms, nested) : nested};
    if (!add_body_mode(aleph, declaration, term_compound(terms, term_atom(terms, "="), sides, 2)))
      return false;
  }
  return true;
}

/* Sets `any` if some determination is for a target. */
static bool determined(const Aleph *aleph, Term mode, bool *any) {
  const Terms *terms = aleph->task->terms;
  VEC_EACH (declaration, aleph->declarations) {
    Term name = NO_TERM;
    size_t arity = 0;
    if (!term_is(terms, declaration->term, "determination", 2))
      continue;
    read_indicator(terms, *term_args(terms, declaration->term), &name, &arity);
    const Signature *head = task_signature(aleph->task, name, arity);
    if (!head || !head->in_head)
      continue;
    *any = true;
    read_indicator(terms, second(terms, declaration), &name, &arity);
    if (same_predicate(terms, mode, name, arity))
      return true;
  }
  return false;
}

static void ignore_predicate(Aleph *aleph, const char *what, Term name, size_t arity) {
  Text text = {0};
  write_indicator(&text, aleph->task->terms, name, arity);
  aleph_ignore(aleph, "%s (%s)", text.items, what);
  VEC_FREE(text);
}

static bool read_body_mode(Aleph *aleph, const Declaration *declaration) {
  Task *task = aleph->task;
  Term mode = second(task->terms, declaration);
  Signature *target = target_of(task, mode);
  bool any = false, either = term_is(task->terms, declaration->term, "mode", 2);
  /* Without any determination Aleph learns nothing, so the modes are taken at their word. */
  if (!determined(aleph, mode, &any) && (any || (target && either))) {
    if (!target || !either)
      ignore_predicate(aleph, "no determination", term_name(task->terms, mode),
                       term_arity(task->terms, mode));
    return true;
  }
  if (!target)
    return add_body_mode(aleph, declaration, mode);
  unsigned recall = recall_of(task->terms, declaration, target);
  target->recall = !target->in_body           ? recall
                   : recall && target->recall ? MAX(recall, target->recall)
                                              : 0;
  target->in_body = task->limits.recursion = true;
  return add_unifications(aleph, declaration, false);
}

bool aleph_has_mode(const Aleph *aleph, const char *kind, Term name, size_t arity) {
  const Terms *terms = aleph->task->terms;
  VEC_EACH (declaration, aleph->declarations)
    if (is_mode(terms, declaration, kind) &&
        same_predicate(terms, second(terms, declaration), name, arity))
      return true;
  return false;
}

static bool read_declaration(Aleph *aleph, const Declaration *declaration) {
  const Terms *terms = aleph->task->terms;
  Term name;
  size_t arity;
  if (term_is(terms, declaration->term, "determination", 2) &&
      read_indicator(terms, second(terms, declaration), &name, &arity) &&
      !aleph_has_mode(aleph, "modeb", name, arity))
    ignore_predicate(aleph, "no body mode", name, arity);
  if (is_mode(terms, declaration, "modeh") && target_of(aleph->task, second(terms, declaration)) &&
      !add_unifications(aleph, declaration, true))
    return false;
  return !is_mode(terms, declaration, "modeb") || read_body_mode(aleph, declaration);
}

/* Whether only facts take this type as an input. They can also be called without it. */
static bool read_by_facts_alone(const Task *task, Term type) {
  VEC_EACH (signature, task->signatures)
    EACH_BIT (i, signature->numerical ? 1 : signature->inputs)
      if (signature->in_body && types_agree(signature->types[i], type) &&
          (!signature->facts || signature->in_head || signature->numerical))
        return false;
  return true;
}

/* Examples give a value to a head's outputs too, so a rule may test them, as in mesh(A,B) :-
 * two(B). That is allowed where the rule would still run with the output unbound. */
static void let_facts_test_outputs(Task *task) {
  VEC_EACH (target, task->targets) {
    Signature *head = &task->signatures.items[target->signature];
    EACH_BIT (i, low_bits(head->arity) & ~head->must_be_constant)
      head->inputs |= (Mode)(!head->in_body && read_by_facts_alone(task, head->types[i])) << i;
  }
}

static bool can_bind(const Task *task, const Signature *head, size_t position) {
  bool can = head->may_be_constant >> position & 1, tested = head->inputs >> position & 1;
  VEC_EACH (signature, task->signatures) {
    Mode sources = ~signature->must_be_constant & ~(tested ? 0 : signature->inputs);
    if (signature->in_head)
      sources = signature == head ? head->inputs & ~head->outputs : signature->outputs;
    EACH_BIT (i, signature->numerical ? 0 : sources & low_bits(signature->arity))
      can |= types_agree(signature->types[i], head->types[position]);
  }
  return can;
}

static void warn_of_unbound_outputs(const Task *task) {
  VEC_EACH (head, task->signatures)
    EACH_BIT (i, head->outputs)
      if (!can_bind(task, head, i))
        run_warn(
            task->run,
            "%s: argument %zu of %s/%u is an output, but no mode gives a value of its type, so "
            "there is no rule; for a class, write # in place of -",
            task->background_path, i + 1, term_string(task->terms, head->name), head->arity);
}

bool aleph_read_modes(Aleph *aleph, const Numbers *positives) {
  Task *task = aleph->task;
  VEC_EACH (declaration, aleph->declarations) {
    const char *complaint = complaint_about(task->terms, declaration);
    if (complaint)
      return aleph_reject(aleph, declaration, complaint);
  }
  /* The first example without a head mode ends this, and is reported when examples are filed. */
  VEC_EACH (example, *positives) {
    if (!target_of(task, *example))
      add_target(aleph, *example);
    if (!target_of(task, *example))
      return true;
  }
  hooks_note_targets(task);
  VEC_EACH (declaration, aleph->declarations)
    if (run_stopped(task->run) || !read_declaration(aleph, declaration))
      return false;
  task_find_definitions(task, task->background_path);
  let_facts_test_outputs(task);
  warn_of_unbound_outputs(task);
  return true;
}
