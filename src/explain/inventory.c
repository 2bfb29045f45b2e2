/* A task's predicates and their discovered properties, as JSON. */
#include "explain/task_survey.h"

#include "bias/higher_order.h"
#include "bias/implied_negatives.h"
#include "explain/findings.h"
#include "logic/write.h"
#include "source/infer_types.h"

typedef struct {
  const Task *task;
  Database *database;
  Properties *discovered;
  bool knows_modes;
} Inventory;

static json_t *name_of(const Task *task, size_t id) {
  return json_string(signature_brief(task, &task->signatures.items[id]).text);
}

static json_t *list_types(const Terms *terms, const Signature *signature) {
  json_t *types = json_array();
  for (size_t i = 0; i < signature->arity; i++) {
    Text text = {0};
    if (signature->types[i] != ANY_TYPE)
      write_term(&text, terms, signature->types[i]);
    json_array_append_new(types, text.count ? json_taking(&text) : json_null());
  }
  return types;
}

static json_t *mode_text(size_t arity, Mode inputs) {
  Text text = {0};
  for (size_t i = 0; i < arity; i++)
    text_printf(&text, "%s%s", i ? "," : "", inputs >> i & 1 ? "in" : "out");
  return json_taking(&text);
}

/* The declared mode, or else each usable mode that binds no more than it must. */
static json_t *list_modes(const Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  json_t *modes = json_array();
  if (signature->directed)
    json_array_append_new(modes, mode_text(signature->arity, signature->inputs));
  for (Mode mode = 0; !signature->directed && predicate->restricted && mode < BIT(signature->arity);
       mode++) {
    bool least = predicate_callable(predicate, mode);
    EACH_BIT (i, mode)
      least &= !predicate_callable(predicate, mode & ~BIT(i));
    if (least)
      json_array_append_new(modes, mode_text(signature->arity, mode));
  }
  return modes;
}

static void add_if(json_t *list, bool holds, const char *name) {
  if (holds)
    json_array_append_new(list, json_string(name));
}

static void add_wide_properties(json_t *list, const Properties *found, size_t arity) {
  EACH_BIT (column, found->determined)
    json_array_append_new(list, json_sprintf("argument %d is functional", (int)column + 1));
  for (size_t b = 0; b < arity; b++)
    EACH_BIT (a, found->unequal[b] & low_bits(b))
      json_array_append_new(list, json_sprintf("arguments %d and %zu differ", (int)a + 1, b + 1));
}

static Properties among_like_columns(Properties found, const Signature *inferred) {
  for (size_t a = 0; a < inferred->arity; a++)
    for (size_t b = 0; b < inferred->arity; b++)
      if (inferred->types[a] != inferred->types[b])
        found.unequal[a] &= ~(1U << b);
  return found;
}

/* That columns without a value in common differ goes without saying, so it is left out. */
static json_t *list_properties(const Inventory *inventory, size_t id, const Signature *inferred) {
  Properties found = among_like_columns(inventory->discovered[id], inferred);
  json_t *list = json_array();
  if (inferred->arity == 2) {
    bool alike = inferred->types[0] == inferred->types[1];
    add_if(list, found.unequal[0], "irreflexive");
    add_if(list, found.determined & 1, "injective");
    add_if(list, found.determined & 2, "functional");
    add_if(list, alike && found.antitransitive, "antitransitive");
    add_if(list, alike && found.antitriangular, "antitriangular");
    add_if(list, alike && found.asymmetric, "asymmetric");
    add_if(list, found.symmetric, "symmetric");
  } else if (inferred->arity > 2)
    add_wide_properties(list, &found, inferred->arity);
  if (found.same_as.count) {
    json_t *other = name_of(inventory->task, *found.same_as.items);
    json_array_append_new(list, json_sprintf("the same as %s", json_string_value(other)));
  }
  return list;
}

static json_t *describe(const Inventory *inventory, size_t id, const Signature *inferred) {
  static const char *const DEFINITIONS[] = {"undefined", "facts", "rules", "library"};
  const Task *task = inventory->task;
  const Signature *signature = &task->signatures.items[id];
  const char *kind = signature->in_head     ? "target"
                     : signature->numerical ? "numerical"
                                            : DEFINITIONS[signature->definition];
  json_t *fields =
      allocated(json_pack("{so ss so so so so}", "name", name_of(task, id), "kind", kind, "types",
                          list_types(task->terms, signature), "inferred_types",
                          list_types(task->terms, inferred), "modes",
                          inventory->knows_modes || signature->directed || signature->facts
                              ? list_modes(inventory->database->predicates.items[id])
                              : json_pack("[s]", "untried"),
                          "properties", list_properties(inventory, id, inferred)));
  if (signature->facts && !signature->numerical)
    json_object_set_new(fields, "facts", json_integer((json_int_t)signature->facts->count));
  if (signature->in_head) {
    const Target *target = &task->targets.items[id];
    json_object_set_new(fields, "positives", json_integer(examples_weight(&target->positives)));
    json_object_set_new(fields, "negatives", json_integer(examples_weight(&target->negatives)));
    if (target->implied)
      json_object_update_new(fields, json_pack("{sb so}", "functional", target->implied->functional,
                                               "closed_world",
                                               target->implied->closed_world
                                                   ? json_real(count_closed_world(target->implied))
                                                   : json_null()));
  }
  return fields;
}

static void tabulate(const Examples *examples, FactTable *table) {
  VEC_EACH (example, *examples)
    fact_table_add(table, example->args);
}

/* The task's signatures, with the types that the facts and examples suggest. */
static Signature *inferred_signatures(const Task *task) {
  size_t count = task->signatures.count;
  Signature *signatures = duplicate(task->signatures.items, count, sizeof *signatures);
  Facts examples = {0};
  for (size_t id = 0; id < count; id++)
    memset(signatures[id].types, 0, sizeof signatures[id].types);
  VEC_EACH (target, task->targets) {
    Signature *head = &signatures[target->signature];
    FactTable *table = facts_table(&examples, head->name, head->arity);
    tabulate(&target->positives, table);
    tabulate(&target->negatives, table);
    head->facts = table;
  }
  infer_types(task->terms, signatures, count);
  facts_free(&examples);
  return signatures;
}

/* Takes predicates greedily from those that every member so far excludes. */
static json_t *grow_exclusive(const Inventory *inventory, size_t first, size_t second,
                              Word *listed) {
  size_t words = bitset_words(inventory->task->signatures.count);
  Word *open = duplicate(inventory->discovered[first].exclusive, words, sizeof *open);
  Word *members = NEW(Word, words);
  bitset_add(members, first);
  for (size_t id = second; id != SIZE_MAX; id = bitset_next(open, words, 0)) {
    bitset_add(members, id);
    bitset_and(open, open, inventory->discovered[id].exclusive, words);
  }
  json_t *names = json_array();
  BITSET_EACH (id, members, words) {
    json_array_append_new(names, name_of(inventory->task, id));
    bitset_or(listed + id * words, listed + id * words, members, words);
  }
  free(members);
  free(open);
  return names;
}

static json_t *describe_declaration(const Terms *terms, Term name, const Signature *signature) {
  json_t *modes = signature->directed
                      ? json_pack("[o]", mode_text(signature->arity, signature->inputs))
                      : json_array();
  return allocated(json_pack("{so so so}", "name",
                             json_string(indicator_brief(terms, name, signature->arity).text),
                             "types", list_types(terms, signature), "modes", modes));
}

/* The predicates that it is passed are p, q and so on, unless they have Hopper's names. */
static json_t *describe_form(const Task *task, const HigherOrderForm *form) {
  Terms *terms = task->terms;
  Term names[MOST_PARAMETERS], variables[MAX_ARITY];
  json_t *parameters = json_array();
  for (size_t i = 0; i < form->parameter_count; i++) {
    const Signature *passed = &form->parameters[i].passed;
    char *name = format_string("%c", (char)('p' + i));
    names[i] = passed->name ? passed->name : term_atom(terms, name);
    free(name);
    json_array_append_new(parameters, describe_declaration(terms, names[i], passed));
  }
  for (uint32_t i = 0; i < MAX_ARITY; i++)
    variables[i] = term_variable(terms, i);
  Text goal = {0};
  write_term(&goal, terms, form_goal(terms, form, names, variables));
  json_t *fields = describe_declaration(terms, form->literal.name, &form->literal);
  json_object_update_new(fields, json_pack("{so so sb}", "goal", json_taking(&goal), "parameters",
                                           parameters, "only_given", form->opaque != NO_TERM));
  return fields;
}

void add_inventory(json_t *survey, Database *database, bool knows_modes) {
  Inventory inventory = {database->task, database, properties_discover(database), knows_modes};
  Signature *inferred = inferred_signatures(inventory.task);
  size_t count = inventory.task->signatures.count, words = bitset_words(count);
  Word *listed = NEW(Word, count * words); /* the pairs that some set holds */
  json_object_set_new(survey, "exclusive", json_array());
  VEC_EACH (form, inventory.task->forms)
    field_append(survey, "higher_order", describe_form(inventory.task, form));
  for (size_t id = 0; id < count; id++) {
    field_append(survey, "predicates", describe(&inventory, id, &inferred[id]));
    if (inventory.discovered[id].exclusive)
      BITSET_EACH (other, inventory.discovered[id].exclusive, words)
        if (!bitset_has(listed + id * words, other))
          field_append(survey, "exclusive", grow_exclusive(&inventory, id, other, listed));
  }
}
