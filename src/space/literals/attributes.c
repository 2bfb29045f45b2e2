#include "space/literals/attributes.h"

#include "space/literals/reachable.h"

#include <math.h>

enum { MOST_COLUMNS = 12, MOST_OF_A_CLASS = 20000 };

/* Without a predicate, it is the head's argument itself. */
typedef struct {
  size_t argument;
  Predicate *predicate;
  size_t input, output;
} AttributeSource;

static Term value_from(Database *database, AttributeSource source, const Term *example) {
  if (!source.predicate)
    return example[source.argument];
  Term args[MAX_ARITY];
  for (size_t i = 0; i < source.predicate->signature.arity; i++)
    args[i] =
        i == source.input ? example[source.argument] : database->variables[i - (i > source.input)];
  Answers answers = database_call(database, source.predicate, args);
  return answers.count == 1 ? answers.rows[source.output] : NO_TERM;
}

static void add_column(Attributes *attributes, AttributeSource source, Term type) {
  if (attributes->columns.count == MOST_COLUMNS ||
      (!types_agree(type, attributes->types[0]) && !types_agree(type, attributes->types[1])))
    return;
  size_t count = attributes->examples.count, missing = 0;
  double *values = NEW(double, count);
  for (size_t i = 0; i < count && missing <= count / 2; i++) {
    Term value = value_from(attributes->database, source, attributes->examples.items[i]);
    if (!value || !term_to_number(attributes->database->terms, value, &values[i]))
      values[i] = NAN, missing++;
  }
  if (missing <= count / 2)
    VEC_PUSH(attributes->columns, (Attribute){values, type});
  else
    free(values);
}

static void add_columns(Attributes *attributes, size_t argument, Term type) {
  Database *database = attributes->database;
  add_column(attributes, (AttributeSource){.argument = argument}, type);
  for (size_t id = 0; id < database->task->signatures.count; id++) {
    Predicate *predicate = database->predicates.items[id];
    const Signature *signature = &predicate->signature;
    for (size_t input = 0; is_background(signature) && input < signature->arity; input++)
      if (types_agree(type, signature->types[input]) && is_callable(predicate, 1U << input))
        EACH_BIT (output, low_bits(signature->arity) & ~BIT(input))
          add_column(attributes, (AttributeSource){argument, predicate, input, output},
                     signature->types[output]);
  }
}

static void take_examples(Attributes *attributes, const Examples *examples) {
  for (size_t i = 0, count = MIN(examples->count, MOST_OF_A_CLASS); i < count; i++)
    VEC_PUSH(attributes->examples, examples->items[i * examples->count / count].args);
}

Attributes attributes_new(Database *database, const Target *target, Term type, Term other_type) {
  const Signature *head = &database->task->signatures.items[target->signature];
  Attributes attributes = {database, .types = {type, other_type}};
  take_examples(&attributes, &target->positives);
  attributes.positives = attributes.examples.count;
  take_examples(&attributes, &target->negatives);
  for (size_t argument = 0; argument < head->arity; argument++)
    add_columns(&attributes, argument, head->types[argument]);
  return attributes;
}

void attributes_free(Attributes *attributes) {
  VEC_EACH (column, attributes->columns)
    free(column->values);
  VEC_FREE(attributes->columns);
  VEC_FREE(attributes->examples);
}
