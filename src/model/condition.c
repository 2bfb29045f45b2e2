#include "model/condition.h"

#include "base/numbers.h"

#include <math.h>

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool number_passes(const Condition *condition, double number) {
  double bound = condition->number;
  switch (condition->kind) {
  case IS_EQUAL:
    return number == bound;
  case IS_BELOW:
    return number < bound;
  case IS_AT_MOST:
    return number <= bound;
  case IS_ABOVE:
    return number > bound;
  case IS_AT_LEAST:
    return number >= bound;
  case IS_BETWEEN:
    return (condition->lower_closed ? number >= bound : number > bound) &&
           (condition->upper_closed ? number <= condition->upper : number < condition->upper);
  case IS_AMONG_NUMBERS:
    return bsearch(&number, condition->numbers, condition->count, sizeof number, compare_doubles);
  default:
    return true;
  }
}

bool cell_passes(const Condition *condition, const char *text, double number) {
  bool passes;
  if (condition->kind == IS_TEXT)
    passes = text && !strcmp(text, condition->text);
  else if (condition->kind == IS_AMONG_TEXTS)
    passes = text && bsearch(&text, condition->texts, condition->count, sizeof text, by_text);
  else
    passes = (condition->kind == IS_PRESENT && text) ||
             (!isnan(number) && number_passes(condition, number));
  return passes != condition->negated;
}

bool condition_equal(const Condition *a, const Condition *b) {
  bool equal = a->kind == b->kind && a->negated == b->negated && a->subject == b->subject &&
               a->number == b->number && a->upper == b->upper &&
               a->lower_closed == b->lower_closed && a->upper_closed == b->upper_closed &&
               a->count == b->count && (a->kind != IS_TEXT || !strcmp(a->text, b->text));
  for (size_t i = 0; equal && i < a->count; i++)
    equal = a->texts ? !strcmp(a->texts[i], b->texts[i]) : a->numbers[i] == b->numbers[i];
  return equal;
}

Condition among_texts(uint32_t column, const char **texts, size_t count) {
  qsort(texts, count, sizeof *texts, by_text);
  return count == 1
             ? (Condition){IS_TEXT, .subject = column, .text = *texts}
             : (Condition){IS_AMONG_TEXTS, .subject = column, .count = count, .texts = texts};
}

Condition among_numbers(uint32_t column, double *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, compare_doubles);
  return count == 1
             ? (Condition){IS_EQUAL, .subject = column, .number = *numbers}
             : (Condition){IS_AMONG_NUMBERS, .subject = column, .count = count, .numbers = numbers};
}

void condition_keep(Condition *condition, Arena *arena) {
  if (condition->text)
    condition->text = arena_string(arena, condition->text, strlen(condition->text));
  if (condition->numbers)
    condition->numbers = arena_copy(arena, condition->numbers, condition->count, sizeof(double));
  if (!condition->texts)
    return;
  const char **texts = arena_allocate(arena, condition->count, sizeof *texts);
  for (size_t i = 0; i < condition->count; i++)
    texts[i] = arena_string(arena, condition->texts[i], strlen(condition->texts[i]));
  condition->texts = texts;
}
