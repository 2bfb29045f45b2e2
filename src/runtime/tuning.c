#include "runtime/tuning.h"

#include "base/text.h"

static const struct Constant {
  const char *name;
  size_t offset;
  long usual, least, most;
} CONSTANTS[] = {
#define TUNING(name, ...) {#name, offsetof(Tuning, name), __VA_ARGS__},
#include "runtime/tuning.def"
};

static long *value_of(Tuning *tuning, const struct Constant *constant) {
  return (long *)((char *)tuning + constant->offset);
}

static char *read_setting(Tuning *tuning, const char *setting, size_t length) {
  size_t named = strcspn(setting, "=,");
  bool shrinks = length == strlen("least") && !strncmp(setting, "least", length);
  for (const struct Constant *row = CONSTANTS; row < CONSTANTS + COUNT_OF(CONSTANTS); row++)
    if (shrinks)
      *value_of(tuning, row) = row->least;
    else if (named < length && named == strlen(row->name) && !strncmp(setting, row->name, named)) {
      char *end;
      long value = *value_of(tuning, row) = strtol(setting + named + 1, &end, 10);
      bool whole = end == setting + length && length > named + 1;
      return whole && value >= row->least && value <= row->most
                 ? NULL
                 : format_string("--tune %s takes a whole number from %ld to %ld", row->name,
                                 row->least, row->most);
    }
  return shrinks ? NULL : format_string("--tune has no setting '%.*s'", (int)length, setting);
}

char *tuning_read(Tuning *tuning, const char *text) {
  for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
    *value_of(tuning, &CONSTANTS[i]) = CONSTANTS[i].usual;
  char *complaint = NULL;
  for (size_t length; text && *text && !complaint; text += length + (text[length] == ',')) {
    length = strcspn(text, ",");
    complaint = read_setting(tuning, text, length);
  }
  return complaint;
}
