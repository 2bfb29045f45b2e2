/* A table as a source of tests and responses. */
#ifndef LAKATOS_MODEL_TABLE_TESTS_H
#define LAKATOS_MODEL_TABLE_TESTS_H

#include "model/classes.h"
#include "model/rules/inputs.h"
#include "model/tests.h"

/* It starts with a test for each common value and threshold, and grows sets of values. */
typedef struct {
  TestSource source;
  const Dataset *dataset;
  Inputs inputs;
  VEC(uint64_t) answered; /* a hash of each request so far */
  /* For each of the dataset's targets. A numeric one has no classes. A response's classes are
   * numbered as table_class() gives them. */
  Response *responses;
  TargetClasses *targets;
} TableTests;

/* Looks only at the `training` rows, and adds the features to the empty model's columns. The
 * responses' weights follow --weights, --balanced, --fn-weight and --fp-weight. */
void table_tests_open(Run *run, TableTests *tests, const Dataset *dataset, const Word *training,
                      Model *model);
void table_tests_close(TableTests *tests);

/* It refers to the model's columns, and to texts that model_add_rule() copies. */
Condition table_test_condition(const TableTests *tests, SignedTest test);
/* The positive class is first, and the others follow in the order of their values. */
const TargetClass *table_class(const TableTests *tests, size_t target, size_t index);

#endif
