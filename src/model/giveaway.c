/* Looks for a column that alone tells the target, as one does that was filled in afterwards.
 *
 * With the rows in the order of such a column, neighbours are nearly always of one class. Only the
 * columns that the model tests are tried, since it would have used any such column or its twin. */
#include "model/dataset.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "model/linked/schema.h"

/* Rules that need more columns than MOST_TRIED were not given the answer by one. */
enum { ROWS_SAMPLED = 1 << 12, MOST_TRIED = 8, MOST_NOTES = 3 };
/* The changes of class between neighbours, as a share of those that chance would give. */
static const double MOST_CHANGES = 0.03;
/* With fewer changes to be expected, their absence shows nothing. */
static const double FEWEST_EXPECTED = 10;

typedef struct {
  uint32_t code, class;
  double number;    /* 0 for a word or a missing cell, which `code` tells apart */
  uint64_t shuffle; /* orders equal cells, as the file may be sorted by class */
} SampledCell;
typedef VEC(SampledCell) SampledCells;

static const uint32_t NUMBER_CODE = UINT32_MAX;

static int by_cell(const void *a, const void *b) {
  const SampledCell *first = a, *second = b;
  if (first->code != second->code)
    return COMPARE(first->code, second->code);
  return first->number != second->number ? COMPARE(first->number, second->number)
                                         : COMPARE(first->shuffle, second->shuffle);
}

static SampledCells sample_cells(const Dataset *dataset, const Column *column,
                                 const Column *target) {
  SampledCells cells = {0};
  size_t rows = dataset->table->rows, stride = 1 + rows / ROWS_SAMPLED;
  BITSET_EACH (row, dataset->labelled, bitset_words(rows)) {
    if ((hash_step(0, row) >> 32) % stride || !column_code(target, row))
      continue;
    double number = column_number(column, row);
    VEC_PUSH(cells, (SampledCell){isnan(number) ? column_code(column, row) : NUMBER_CODE,
                                  column_code(target, row), isnan(number) ? 0 : number,
                                  hash_bytes(&row, sizeof row)});
  }
  VEC_SORT(cells, by_cell);
  return cells;
}

/* The chance that two rows differ in class. */
static double impurity(const SampledCells *cells, const Column *target) {
  double *shares = NEW(double, target->values.count + 1), same = 0;
  VEC_EACH (cell, *cells)
    shares[cell->class] += 1 / (double)cells->count;
  for (size_t class = 1; class <= target->values.count; class ++)
    same += shares[class] * shares[class];
  free(shares);
  return 1 - same;
}

/* Equal cells are neighbours. With `ordered`, so are numbers that follow each other, and then the
 * classes may change once between each two of them. */
static bool neighbours_agree(const SampledCells *cells, const Column *target, bool ordered) {
  double pairs = 0, changes = ordered ? 1 - (double)target->values.count : 0;
  for (size_t i = 1; i < cells->count; i++) {
    const SampledCell *cell = &cells->items[i], *before = cell - 1;
    bool neighbours = cell->code == before->code && (ordered || cell->number == before->number);
    pairs += neighbours;
    changes += neighbours && cell->class != before->class;
  }
  double expected = pairs * impurity(cells, target);
  return 2 * pairs >= (double)cells->count && changes <= MOST_CHANGES * expected &&
         expected >= FEWEST_EXPECTED + (ordered ? (double)target->values.count : 0);
}

static bool gives_away(const Dataset *dataset, const Column *column, const Column *target) {
  SampledCells cells = sample_cells(dataset, column, target);
  bool given = neighbours_agree(&cells, target, false) || neighbours_agree(&cells, target, true);
  VEC_FREE(cells);
  return given;
}

/* The columns on which a target's classes depend, those of their own rules first. */
static Numbers columns_tested_for(const Model *model, const ModelTarget *target) {
  Numbers columns = {0}, concepts = {0};
  VEC_APPEND(concepts, target->classes.items, target->classes.count);
  VEC_EACH (index, model->printed)
    VEC_EACH (award, model->concepts.items[*index].awards)
      if (target->kind == BY_POINTS && target == &model->targets.items[award->target])
        numbers_include(&concepts, *index);
  for (size_t i = 0; i < concepts.count; i++)
    VEC_EACH (rule, model->concepts.items[concepts.items[i]].rules)
      VEC_EACH (condition, rule->body)
        numbers_include(condition->kind == IS_CONCEPT ? &concepts : &columns, condition->subject);
  VEC_FREE(concepts);
  return columns;
}

void note_giveaways(Run *run, const Dataset *dataset, const Model *model) {
  size_t notes = 0;
  VEC_EACH (target, model->targets) {
    Numbers tested = columns_tested_for(model, target);
    for (size_t i = 0; dataset->features.count > 1 && i < MIN(tested.count, MOST_TRIED); i++) {
      const char *name = model->columns.items[tested.items[i]];
      if (gives_away(dataset, table_find(dataset->table, name),
                     table_find(dataset->table, target->column)) &&
          notes++ < MOST_NOTES)
        run_note(run,
                 "'%s' alone gives the target '%s' away; if it is not known at the time of "
                 "prediction, %s with --ignore",
                 name, target->column,
                 model_aggregate(model, tested.items[i])
                     ? "give the linked rows a time with --time, or leave their table or column out"
                     : "leave it out");
    }
    VEC_FREE(tested);
  }
  if (notes > MOST_NOTES)
    run_note(run, "a column gives a target away in %zu more cases", notes - MOST_NOTES);
}
