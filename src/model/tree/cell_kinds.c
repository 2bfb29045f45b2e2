#include "model/tree/cell_kinds.h"

#include "model/model_columns.h"

typedef struct {
  const char *text;
  double number;
} SampleCell;
typedef VEC(SampleCell) SampleCells;

size_t cell_kinds_find(const KindsOfCell *kinds, Condition condition) {
  condition.negated = false;
  size_t index = 0;
  while (index < kinds->tests.count &&
         !condition_equal(&kinds->tests.items[index].test, &condition))
    index++;
  return index;
}

/* No cell's text is empty, so that stands for any text that no test names. */
static void add_numbers_around(SampleCells *cells, double number) {
  VEC_PUSH(*cells, (SampleCell){"", nextafter(number, -INFINITY)});
  VEC_PUSH(*cells, (SampleCell){"", number});
  VEC_PUSH(*cells, (SampleCell){"", nextafter(number, INFINITY)});
}

/* A word is no number. What a text with a digit reads as depends on the file, so it may be any. */
static void add_text_cells(SampleCells *cells, size_t numbers, const char *text) {
  bool may_be_number = strpbrk(text, "0123456789") || strcasestr(text, "inf");
  for (size_t i = 0; i < (may_be_number ? numbers : 1); i++) {
    double number = cells->items[i].number;
    VEC_PUSH(*cells, (SampleCell){text, number});
  }
}

static SampleCells sample_cells(const KindsOfCell *kinds, uint32_t column) {
  SampleCells cells = {0};
  VEC_PUSH(cells, (SampleCell){"", NAN});
  VEC_PUSH(cells, (SampleCell){"", 0});
  VEC_EACH (known, kinds->tests) {
    const Condition *test = &known->test;
    if (test->subject != column || test->kind <= IS_NUMBER)
      continue;
    add_numbers_around(&cells, test->number);
    add_numbers_around(&cells, test->upper);
    for (size_t i = 0; i < test->count; i++)
      add_numbers_around(&cells, test->numbers[i]);
  }
  size_t numbers = cells.count;
  VEC_EACH (known, kinds->tests)
    for (size_t i = 0;
         known->test.subject == column && tests_text(&known->test) && i < MAX(known->test.count, 1);
         i++)
      add_text_cells(&cells, numbers, known->test.count ? known->test.texts[i] : known->test.text);
  VEC_PUSH(cells, (SampleCell){NULL, NAN});
  return cells;
}

static void add_column(KindsOfCell *kinds, uint32_t column) {
  SampleCells cells = sample_cells(kinds, column);
  size_t words = bitset_words(cells.count);
  VEC_EACH (known, kinds->tests)
    if (known->test.subject == column) {
      known->first = kinds->words;
      known->words = words;
      known->passing = arena_zeroed(&kinds->arena, words, sizeof(Word));
      for (size_t i = 0; i < cells.count; i++)
        if (cell_passes(&known->test, cells.items[i].text, cells.items[i].number))
          bitset_add(known->passing, i);
    }
  kinds->all = reallocate(kinds->all, kinds->words + words, sizeof(Word));
  bitset_fill(kinds->all + kinds->words, cells.count);
  kinds->words += words;
  VEC_FREE(cells);
}

KindsOfCell cell_kinds_new(const Model *model) {
  KindsOfCell kinds = {.all = NEW(Word, 1)};
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (condition, rule->body)
        if (condition->kind != IS_CONCEPT &&
            cell_kinds_find(&kinds, *condition) == kinds.tests.count) {
          VEC_PUSH(kinds.tests, (KindTest){.test = *condition});
          VEC_LAST(kinds.tests).test.negated = false;
        }
  for (uint32_t column = 0; column < model->columns.count; column++)
    add_column(&kinds, column);
  return kinds;
}

void cell_kinds_free(KindsOfCell *kinds) {
  free(kinds->all);
  VEC_FREE(kinds->tests);
  arena_free(&kinds->arena);
}
