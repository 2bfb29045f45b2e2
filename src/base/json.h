/* Short ways to read the JSON that results are made of. */
#ifndef LAKATOS_BASE_JSON_H
#define LAKATOS_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* "" where the field is absent. */
static inline const char *field_text(const json_t *object, const char *name) {
  const char *text = json_string_value(json_object_get(object, name));
  return text ? text : "";
}

static inline long field_integer(const json_t *object, const char *name) {
  return (long)json_number_value(json_object_get(object, name));
}

static inline bool field_true(const json_t *object, const char *name) {
  return json_is_true(json_object_get(object, name));
}

/* Visits an array, which may be NULL. `item##_index` counts from 0. */
#define JSON_EACH(item, array)                                                                     \
  for (size_t item##_index = 0, item##_more = 1; item##_more; item##_more = 0)                     \
    for (const json_t *(item); ((item) = json_array_get(array, item##_index)); item##_index++)

#endif
