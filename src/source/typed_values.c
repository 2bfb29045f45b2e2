#include "source/typed_values.h"

#include "logic/write.h"

void list_background_rows(const Task *task, FactTable *rows) {
  static const CallLimits LIMITS = {10000000, 1000000, 1000};
  Definition definition = prolog_definition(task->prolog, rows->name, rows->arity);
  FactTable found = {.name = rows->name, .arity = rows->arity};
  if ((definition == ONLY_FACTS || definition == HAS_RULES) &&
      prolog_call(task->prolog, NULL, LIMITS, &found, NULL).end == CALL_FINISHED)
    for (size_t n = 0; n < found.count; n++) {
      Term open = 0;
      for (size_t i = 0; i < found.arity; i++)
        open |= fact_table_row(&found, n)[i];
      if (!term_is_open(open))
        fact_table_add(rows, fact_table_row(&found, n));
    }
  VEC_FREE(found.cells);
}

/* Gives the value to each argument of this type, and to each without one. */
static void add_value(Task *task, Term type, Term value) {
  Term row[MAX_ARITY];
  VEC_EACH (target, task->targets) {
    const Term *types = task->signatures.items[target->signature].types;
    ImpliedNegatives *implied = target->implied;
    for (size_t i = 0; implied && i < implied->arity; i++) {
      row[i] = value;
      if ((types[i] == type || types[i] == ANY_TYPE) && row_set_add(&implied->typed[i], row))
        VEC_PUSH(implied->values[i], value);
    }
  }
}

static void add_rows(Task *task, const Term *types, const FactTable *rows) {
  for (size_t cell = 0; cell < rows->cells.count; cell++)
    add_value(task, types[cell % rows->arity], rows->cells.items[cell]);
}

static void add_answers(Task *task, const Term *types, Term name, uint32_t arity) {
  FactTable rows = {.name = name, .arity = arity};
  list_background_rows(task, &rows);
  add_rows(task, types, &rows);
  VEC_FREE(rows.cells);
}

static void add_background_values(Task *task) {
  VEC_EACH (signature, task->signatures)
    if (signature->in_head || signature->numerical)
      continue;
    else if (signature->facts)
      add_rows(task, signature->types, signature->facts);
    else if (!signature->inputs)
      add_answers(task, signature->types, signature->name, signature->arity);
}

/* A type may be a predicate of the background too, as in Aleph. */
static void add_listed_types(Task *task, const Signature *head) {
  for (size_t i = 0; i < head->arity; i++)
    if (head->types[i] != ANY_TYPE && term_kind(task->terms, head->types[i]) == TERM_ATOM &&
        !task_signature(task, head->types[i], 1))
      add_answers(task, &head->types[i], head->types[i], 1);
}

static void add_examples(Task *task, const Target *target, const Examples *examples) {
  const Signature *head = &task->signatures.items[target->signature];
  VEC_EACH (example, *examples) {
    for (size_t i = 0; i < head->arity; i++)
      add_value(task, head->types[i], example->args[i]);
    if (target->implied && row_set_add(&target->implied->listed, example->args))
      VEC_PUSH(target->implied->listed_atoms, example->atom);
  }
}

static void ask_about_positives(const Task *task, const Target *target, const Source *examples) {
  Numbers atoms = {0};
  VEC_EACH (positive, target->positives)
    VEC_PUSH(atoms, positive->atom);
  implied_set_positives(target->implied, &atoms);
  size_t distinct = 0;
  while (distinct < target->implied->asking.count &&
         target->implied->asking.items[distinct] == atoms.items[distinct])
    distinct++;
  if (target->implied->functional && distinct < atoms.count) {
    Text text = {0};
    write_term(&text, task->terms, atoms.items[distinct]);
    run_warn(task->run,
             "%s: the target is functional, but %.200s has the inputs of an earlier positive; both "
             "outputs count as right",
             examples->path, text.items);
    VEC_FREE(text);
  }
  VEC_FREE(atoms);
}

bool find_typed_values(Task *task, const Source *examples) {
  if (!task_implies_negatives(task))
    return true;
  if (task->has_blanks)
    return run_bad_input(
        task->run, examples->path, 0,
        "an example holds _, so functional and closed_world cannot tell which atoms are positives");
  VEC_EACH (target, task->targets) {
    add_examples(task, target, &target->positives);
    add_examples(task, target, &target->negatives);
  }
  add_background_values(task);
  VEC_EACH (target, task->targets)
    if (target->implied) {
      add_listed_types(task, &task->signatures.items[target->signature]);
      ask_about_positives(task, target, examples);
    }
  return !run_stopped(task->run);
}

double count_typed_atoms(const ImpliedNegatives *implied) {
  double count = implied->closed_world ? 1 : (double)implied->asking.count;
  EACH_BIT (i, varied_positions(implied))
    count *= (double)implied->values[i].count;
  return count;
}

bool can_list_negatives(const Task *task, const Target *target, const char *reason) {
  double count = count_typed_atoms(target->implied);
  return count <= MOST_LISTED_NEGATIVES ||
         run_fail(task->run, LAKATOS_BAD_INPUT,
                  "the bias implies negatives among %.0f atoms of %s, and %s, which can be done "
                  "for %d; list a sample of them instead",
                  count, term_string(task->terms, target->implied->name), reason,
                  MOST_LISTED_NEGATIVES);
}

void list_implied_negatives(Terms *terms, const ImpliedNegatives *implied, Numbers *atoms) {
  for (size_t n = 0, count = (size_t)count_typed_atoms(implied); n < count; n++) {
    Term args[MAX_ARITY];
    size_t rest = n;
    if (!implied->closed_world) {
      memcpy(args, term_args(terms, implied->asking.items[n % implied->asking.count]),
             implied->arity * sizeof *args);
      rest /= implied->asking.count;
    }
    EACH_BIT (i, varied_positions(implied)) {
      args[i] = implied->values[i].items[rest % implied->values[i].count];
      rest /= implied->values[i].count;
    }
    if (is_implied_negative(implied, args))
      VEC_PUSH(*atoms, term_compound(terms, implied->name, args, implied->arity));
  }
}
