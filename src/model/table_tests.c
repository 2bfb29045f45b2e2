#include "model/table_tests.h"

#include "base/hash.h"

/* The first signal is the constant, which is no test. */
static void take_new_signals(TableTests *tests) {
  const Problem *problem = &tests->inputs.problem;
  for (size_t i = tests->source.tests.count + 1; i < problem->signals.count; i++) {
    const Signal *signal = &problem->signals.items[i];
    const Group *group = &problem->groups.items[signal->group];
    Test test = {signal->rows, .size = 1, .bits = signal->bits, .extends = NO_TEST};
    test_source_add(&tests->source, test, group->first == i, group->ordered);
  }
}

static bool is_new_request(TableTests *tests, const Word *among, const Word *wanted) {
  uint64_t hash = 0;
  for (size_t w = 0; w < bitset_words(tests->source.examples); w++)
    hash = hash_step(hash_step(hash, among[w]), wanted[w]);
  VEC_EACH (earlier, tests->answered)
    if (*earlier == hash)
      return false;
  VEC_PUSH(tests->answered, hash);
  return true;
}

/* Values are grouped by how often the model predicts too little for their rows. */
static void grow_value_sets(TestSource *source, const TestRequest *request) {
  TableTests *tests = (TableTests *)source;
  Word *wanted = NEW(Word, source->words);
  BITSET_EACH (row, request->among, bitset_words(source->examples))
    if (request->residuals[row] > 0)
      bitset_add(wanted, row);
  if (is_new_request(tests, request->among, wanted))
    inputs_add_value_sets(&tests->inputs, tests->dataset, request->among, wanted);
  take_new_signals(tests);
  free(wanted);
}

const TargetClass *table_class(const TableTests *tests, size_t target, size_t index) {
  const TargetClasses *about = &tests->targets[target];
  const TargetClass *class = &about->classes.items[about->positive];
  size_t place = !index ? class->place : index - (index <= class->place);
  for (class = about->classes.items; class->place != place; class ++)
    continue;
  return class;
}

static void add_response(const Run *run, TableTests *tests, size_t target, const Word *training) {
  const Dataset *dataset = tests->dataset;
  const Column *column = dataset_target(dataset, target);
  size_t rows = dataset->table->rows;
  TargetClasses *about = &tests->targets[target];
  bool numeric = target_is_quantity(column);
  *about = numeric ? (TargetClasses){.column = column}
                   : target_classes_new(run, dataset, target, training, tests->source.words);
  Response *response = &tests->responses[target];
  *response = (Response){about->classes.count, NEW(double, rows),
                         training_weights(run, dataset, training, about)};
  for (size_t row = 0; row < rows; row++)
    response->values[row] = numeric && bitset_has(training, row) ? column_number(column, row) : NAN;
  for (size_t i = 0; i < response->classes; i++) {
    const Word *members = table_class(tests, target, i)->rows;
    BITSET_EACH (row, members, bitset_words(rows))
      response->values[row] = (double)i;
  }
}

void table_tests_open(Run *run, TableTests *tests, const Dataset *dataset, const Word *training,
                      Model *model) {
  size_t count = dataset->targets.count;
  *tests = (TableTests){
      .dataset = dataset, .responses = NEW(Response, count), .targets = NEW(TargetClasses, count)};
  inputs_build(run, &tests->inputs, dataset, training, model);
  tests->source =
      (TestSource){dataset->table->rows, tests->inputs.problem.words, .grow = grow_value_sets};
  take_new_signals(tests);
  for (size_t t = 0; t < count; t++)
    add_response(run, tests, t, training);
}

void table_tests_close(TableTests *tests) {
  for (size_t t = 0; t < tests->dataset->targets.count; t++) {
    free(tests->responses[t].values);
    free(tests->responses[t].weights);
    target_classes_free(&tests->targets[t]);
  }
  free(tests->responses);
  free(tests->targets);
  VEC_FREE(tests->answered);
  test_source_free(&tests->source);
  inputs_free(&tests->inputs);
}

Condition table_test_condition(const TableTests *tests, SignedTest test) {
  const Meaning *meaning = &tests->inputs.meanings.items[test_number(test) + 1];
  return test_is_negated(test) ? meaning->fails : meaning->holds;
}
