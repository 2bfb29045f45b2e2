#include "search/invention/list_schemes.h"

#include "base/hash.h"

KHASH_MAP_INIT_INT64(helper_values, Term)

/* So many rows tell a rule from the others. */
enum { MOST_TRACED = 64 };

/* One scheme, while the examples are read. */
typedef struct {
  const Terms *terms;
  const Target *target;
  size_t arity, list, made; /* the target's; the list's position, and that of one made from it */
  Mode passed;              /* the arguments that the helper gets too */
  khash_t(helper_values) * values; /* by the hash of its inputs; NO_TERM where it fails */
  ListScheme scheme;
} SchemeReader;

static bool is_list(const Terms *terms, Term term) {
  while (term_arity(terms, term) == 2 && term_name(terms, term) == terms->cons)
    term = term_args(terms, term)[1];
  return term == terms->nil;
}

static Mode list_positions(const Terms *terms, const Examples *examples, Mode positions) {
  VEC_EACH (example, *examples)
    EACH_BIT (i, positions)
      if (!is_list(terms, example->args[i]))
        positions &= ~(1U << i);
  return positions;
}

static uint64_t inputs_hash(const SchemeReader *reader, const Term *args, Term element) {
  uint64_t hash = hash_step(0, element);
  EACH_BIT (i, reader->passed)
    hash = hash_step(hash, args[i]);
  return hash;
}

/* A test's value is any term where it holds. Returns whether it agrees with what is known. */
static bool note_call(SchemeReader *reader, const Term *args, Term element, Term value) {
  int is_new;
  khint_t slot = kh_put(helper_values, reader->values, inputs_hash(reader, args, element), &is_new);
  if (is_new)
    kh_value(reader->values, slot) = value;
  return kh_value(reader->values, slot) == value;
}

static TraceRow first_row(const SchemeReader *reader, const Example *example) {
  TraceRow row = {0};
  memcpy(row.values, example->args, reader->arity * sizeof(Term));
  return row;
}

static void add_row(SchemeReader *reader, size_t rule, const TraceRow *row) {
  TraceRows *rows = &reader->scheme.rules[rule].right;
  if (rows->count < MOST_TRACED)
    VEC_PUSH(*rows, *row);
}

/* Traces a rule that takes the list's first cell, and perhaps that of the list that is made. The
 * row moves on to the recursive call. */
static void take_cell(SchemeReader *reader, size_t rule, TraceRow *row, const Term *cell,
                      const Term *made) {
  Term *more = row->values + reader->arity;
  more[ELEMENT] = cell[0];
  more[REST] = cell[1];
  more[NEW_ELEMENT] = made ? made[0] : NO_TERM;
  more[NEW_REST] = made ? made[1] : NO_TERM;
  add_row(reader, rule, row);
  row->values[reader->list] = cell[1];
  if (made)
    row->values[reader->made] = made[1];
}

static const Term *cell_at(const SchemeReader *reader, const TraceRow *row, size_t position) {
  return list_cell(reader->terms, row->values[position]);
}

static TracedCall helper_call(const SchemeReader *reader, bool has_output) {
  TracedCall call = {0};
  EACH_BIT (i, reader->passed)
    call.columns[call.arity++] = (uint8_t)i;
  call.columns[call.arity++] = (uint8_t)(reader->arity + ELEMENT);
  if (has_output) {
    call.columns[call.arity++] = (uint8_t)(reader->arity + NEW_ELEMENT);
    call.outputs = BIT(reader->arity + NEW_ELEMENT);
  }
  return call;
}

static TracedCall recursive_call(const SchemeReader *reader, bool makes_a_cell) {
  TracedCall call = {.arity = (uint8_t)reader->arity};
  for (size_t i = 0; i < reader->arity; i++)
    call.columns[i] = (uint8_t)(i == reader->list ? reader->arity + REST : i);
  if (makes_a_cell) {
    call.columns[reader->made] = (uint8_t)(reader->arity + NEW_REST);
    call.outputs = BIT(reader->arity + NEW_REST);
  }
  return call;
}

/* The lists may differ in length, as the target may also drop an end. */
static bool read_map(SchemeReader *reader) {
  RuleTrace *step = &reader->scheme.rules[STEP_RULE];
  step->helper = helper_call(reader, true);
  step->recursion = recursive_call(reader, true);
  bool changes = false;
  VEC_EACH (example, reader->target->positives) {
    TraceRow row = first_row(reader, example);
    const Term *cell, *made;
    while ((cell = cell_at(reader, &row, reader->list)) &&
           (made = cell_at(reader, &row, reader->made))) {
      if (!note_call(reader, example->args, *cell, *made))
        return false;
      changes |= *cell != *made;
      take_cell(reader, STEP_RULE, &row, cell, made);
    }
    add_row(reader, BASE_RULE, &row);
  }
  return changes;
}

static bool read_filter(SchemeReader *reader) {
  RuleTrace *step = &reader->scheme.rules[STEP_RULE], *skip = &reader->scheme.rules[SKIP_RULE];
  step->helper = skip->helper = helper_call(reader, false);
  step->recursion = recursive_call(reader, true);
  skip->recursion = recursive_call(reader, false);
  skip->negates_helper = true;
  VEC_EACH (example, reader->target->positives) {
    TraceRow row = first_row(reader, example);
    for (const Term *cell; (cell = cell_at(reader, &row, reader->list));) {
      const Term *made = cell_at(reader, &row, reader->made);
      bool stays = made && *made == *cell;
      if (!note_call(reader, example->args, *cell, stays ? reader->terms->nil : NO_TERM))
        return false;
      take_cell(reader, stays ? STEP_RULE : SKIP_RULE, &row, cell, stays ? made : NULL);
    }
    if (cell_at(reader, &row, reader->made))
      return false;
    add_row(reader, BASE_RULE, &row);
  }
  return skip->right.count;
}

/* The helper has one value on every element of the first examples, so each of the others must
 * have some other element. */
static bool classes_differ(SchemeReader *reader, const Examples *uniform, const Examples *others) {
  VEC_EACH (example, *uniform)
    LIST_EACH (element, reader->terms, example->args[reader->list])
      note_call(reader, example->args, *element, NO_TERM);
  VEC_EACH (example, *others) {
    bool differs = false;
    LIST_EACH (element, reader->terms, example->args[reader->list])
      differs |= kh_get(helper_values, reader->values,
                        inputs_hash(reader, example->args, *element)) == kh_end(reader->values);
    if (!differs)
      return false;
  }
  return others->count;
}

static void walk_positives(SchemeReader *reader, bool to_the_end) {
  VEC_EACH (example, reader->target->positives) {
    TraceRow row = first_row(reader, example);
    for (const Term *cell; (cell = cell_at(reader, &row, reader->list));)
      take_cell(reader, STEP_RULE, &row, cell, NULL);
    if (to_the_end)
      add_row(reader, BASE_RULE, &row);
  }
}

static bool read_all(SchemeReader *reader) {
  RuleTrace *step = &reader->scheme.rules[STEP_RULE];
  step->helper = helper_call(reader, false);
  step->recursion = recursive_call(reader, false);
  walk_positives(reader, true);
  return classes_differ(reader, &reader->target->positives, &reader->target->negatives);
}

static bool read_some(SchemeReader *reader) {
  RuleTrace *base = &reader->scheme.rules[BASE_RULE], *step = &reader->scheme.rules[STEP_RULE];
  base->helper = helper_call(reader, false);
  step->recursion = recursive_call(reader, false);
  walk_positives(reader, false);
  VEC_APPEND(base->right, step->right.items, step->right.count);
  return classes_differ(reader, &reader->target->negatives, &reader->target->positives);
}

static void add_wrong_row(RuleTrace *rule, TraceRow row, size_t column, Term value) {
  if (row.values[column] == value)
    return;
  row.values[column] = value;
  VEC_PUSH(rule->wrong, row);
}

/* The list that is made depends on each call's output, and on nothing else. */
static void add_wrong_steps(const SchemeReader *reader, RuleTrace *step) {
  Word outputs = step->helper.outputs | step->recursion.outputs;
  for (size_t i = 1; outputs && i < step->right.count; i++)
    EACH_BIT (column, outputs | BIT(reader->made))
      add_wrong_row(step, step->right.items[i - 1], column, step->right.items[i].values[column]);
}

/* A base rule does not hold where a step is due, whatever it might make of the list. */
static void add_wrong_bases(const SchemeReader *reader, RuleTrace *base, const RuleTrace *step) {
  VEC_EACH (row, step->right) {
    TraceRow early = *base->right.items;
    const Term *values = row->values;
    add_wrong_row(base, early, reader->list, values[reader->list]);
    if (!step->recursion.outputs)
      continue;
    add_wrong_row(base, early, reader->made, values[reader->made]);
    add_wrong_row(base, *row, reader->made, values[reader->list]);
    add_wrong_row(base, *row, reader->made, values[reader->arity + REST]);
  }
}

void list_scheme_free(ListScheme *scheme) {
  for (size_t i = 0; i < COUNT_OF(scheme->rules); i++) {
    VEC_FREE(scheme->rules[i].right);
    VEC_FREE(scheme->rules[i].wrong);
  }
}

static bool try_scheme(SchemeReader reader, bool (*read)(SchemeReader *reader),
                       ListSchemes *schemes) {
  reader.values = kh_init(helper_values);
  ListScheme *scheme = &reader.scheme;
  RuleTrace *base = &scheme->rules[BASE_RULE], *step = &scheme->rules[STEP_RULE];
  bool holds = read(&reader) && step->right.count;
  kh_destroy(helper_values, reader.values);
  if (!holds) {
    list_scheme_free(scheme);
    return false;
  }
  add_wrong_steps(&reader, step);
  if (!base->helper.arity)
    add_wrong_bases(&reader, base, step);
  scheme->inputs = count_bits(reader.passed) + 1;
  scheme->arity = scheme->inputs + count_bits(step->helper.outputs);
  VEC_PUSH(*schemes, *scheme);
  return true;
}

/* Without directions, a list is taken to be made from an earlier one. */
static void try_list(SchemeReader reader, Mode lists, const Signature *signature,
                     ListSchemes *schemes) {
  Mode outputs = signature->directed ? ~signature->inputs : ~(Mode)low_bits(reader.list + 1);
  if (outputs >> reader.list & 1)
    return;
  EACH_BIT (made, lists & outputs) {
    reader.made = made;
    if (!try_scheme(reader, read_filter, schemes))
      try_scheme(reader, read_map, schemes);
  }
  if (count_bits(lists) == 1) {
    try_scheme(reader, read_all, schemes);
    try_scheme(reader, read_some, schemes);
  }
}

ListSchemes find_list_schemes(const Task *task) {
  const Target *target = task->targets.items;
  const Signature *signature = task->signatures.items;
  ListSchemes schemes = {0};
  Mode all = (Mode)low_bits(signature->arity);
  Mode lists = list_positions(task->terms, &target->positives, all);
  /* A negative may have anything for an output, but a test reads its elements. */
  if (count_bits(lists) == 1)
    lists = list_positions(task->terms, &target->negatives, lists);
  EACH_BIT (list, lists) {
    SchemeReader reader = {task->terms, target, signature->arity, .list = list};
    try_list(reader, lists, signature, &schemes);
    reader.passed = all & ~lists;
    if (reader.passed)
      try_list(reader, lists, signature, &schemes);
  }
  return schemes;
}
