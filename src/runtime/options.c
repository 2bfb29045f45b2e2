#include "runtime/options.h"

#include "base/text.h"
#include "runtime/tuning.h"

#include <math.h>

typedef enum { IS_SWITCH, IS_INTEGER, IS_REAL, IS_STRING, IS_CHOICE, IS_CHOICES } Kind;

typedef struct {
  lakatos_option_t about;
  Kind kind;
  size_t offset;
  double least, most;
} Row;

static const Row ROWS[] = {
#define ROW(kind, field, least, most, ...)                                                         \
  {{__VA_ARGS__}, kind, offsetof(Options, field), least, most},
#define SWITCH(field, name, letter, ...)                                                           \
  ROW(IS_SWITCH, field, 0, 0, name, letter, NULL, NULL, __VA_ARGS__)
#define INTEGER(field, name, argument, initial, least, most, ...)                                  \
  ROW(IS_INTEGER, field, least, most, name, 0, argument, initial, __VA_ARGS__)
#define REAL(field, name, argument, initial, least, most, ...)                                     \
  ROW(IS_REAL, field, least, most, name, 0, argument, initial, __VA_ARGS__)
#define STRING(field, ...) ROW(IS_STRING, field, 0, 0, __VA_ARGS__)
#define CHOICE(field, name, ...) ROW(IS_CHOICE, field, 0, 0, name, 0, __VA_ARGS__)
#define CHOICES(field, name, choices, ...)                                                         \
  ROW(IS_CHOICES, field, 0, 0, name, 0, choices, NULL, __VA_ARGS__)
#include "runtime/options/all.def"
};

static void *field_of(Options *options, const Row *row) { return (char *)options + row->offset; }

static int choice_index(const char *choices, const char *word, size_t length) {
  for (int index = 0;; index++) {
    size_t span = strcspn(choices, "|");
    if (span == length && !strncmp(choices, word, length))
      return index;
    if (!choices[span])
      return -1;
    choices += span + 1;
  }
}

static char *set_choice(const Row *row, const char *choices, const char *value, int *field) {
  int index = choice_index(choices, value, strlen(value));
  if (index < 0)
    return format_string("--%s takes one of %s, not '%s'", row->about.name, choices, value);
  *field = index;
  return NULL;
}

static char *set_choices(const Row *row, const char *value, unsigned *field) {
  unsigned chosen = strcmp(value, "all") ? 0 : ~0U;
  for (const char *word = chosen ? "" : value; *word; word += *word == ',') {
    size_t length = strcspn(word, ",");
    int index = choice_index(row->about.argument, word, length);
    if (index < 0)
      return format_string("--%s takes all, or some of %s between commas, not '%s'",
                           row->about.name, row->about.argument, value);
    chosen |= 1U << index;
    word += length;
  }
  *field = chosen;
  return NULL;
}

static char *set_number(const Row *row, const char *value, void *field) {
  char *end;
  double number = strtod(value, &end);
  bool whole = row->kind == IS_INTEGER;
  if (end == value || *end || !(number >= row->least && number <= row->most) ||
      (whole && number != floor(number)))
    return format_string("--%s takes a %snumber from %.10g to %.10g, not '%s'", row->about.name,
                         whole ? "whole " : "", row->least, row->most, value);
  if (whole)
    *(long *)field = (long)number;
  else
    *(double *)field = number;
  return NULL;
}

static char *set_row(Options *options, const Row *row, const char *value) {
  void *field = field_of(options, row);
  switch (row->kind) {
  case IS_SWITCH: {
    int on = *(bool *)field;
    char *complaint = set_choice(row, "false|true", value, &on);
    *(bool *)field = on;
    return complaint;
  }
  case IS_STRING: {
    char *copy = duplicate_string(value);
    free(*(char **)field);
    *(char **)field = copy;
    return NULL;
  }
  case IS_CHOICE:
    return set_choice(row, row->about.argument, value, field);
  case IS_CHOICES:
    return set_choices(row, value, field);
  default:
    return set_number(row, value, field);
  }
}

char *options_set(Options *options, const char *name, const char *value) {
  char *complaint = strcmp(name, "tune") ? NULL : tuning_read(&(Tuning){0}, value);
  if (complaint)
    return complaint;
  Nearest nearest = {.wanted = name};
  for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    if (!strcmp(row->about.name, name))
      return set_row(options, row, value);
    nearest_offer(&nearest, row->about.name);
  }
  return nearest.name ? format_string("unknown option --%s; did you mean --%s?", name, nearest.name)
                      : format_string("unknown option --%s", name);
}

static void set_default(Options *options, const Row *row) {
  if (row->about.initial)
    free(set_row(options, row, row->about.initial));
  else if (row->kind == IS_CHOICE)
    *(int *)field_of(options, row) = -1;
}

void options_init(Options *options) {
  *options = (Options){0};
  for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++)
    set_default(options, row);
}

void options_copy(Options *copy, const Options *options) {
  *copy = *options;
  for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    char **field = row->kind == IS_STRING ? field_of(copy, row) : NULL;
    if (field && *field)
      *field = duplicate_string(*field);
  }
}

void options_free(Options *options) {
  for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++)
    if (row->kind == IS_STRING)
      free(*(char **)field_of(options, row));
}

bool options_is_default(const Options *options, size_t index) {
  static const size_t SIZES[] = {sizeof(bool),   sizeof(long), sizeof(double),
                                 sizeof(char *), sizeof(int),  sizeof(unsigned)};
  const Row *row = &ROWS[index];
  Options initial = {0};
  set_default(&initial, row);
  const void *given = field_of((Options *)options, row), *usual = field_of(&initial, row);
  bool same = row->kind == IS_STRING && row->about.initial
                  ? !strcmp(*(char *const *)given, row->about.initial)
                  : !memcmp(given, usual, SIZES[row->kind]);
  options_free(&initial);
  return same;
}

const lakatos_option_t *options_describe(size_t index) {
  return index < COUNT_OF(ROWS) ? &ROWS[index].about : NULL;
}
