/* Short ways to read and build the JSON that results are made of. */
#ifndef LAKATOS_BASE_JSON_H
#define LAKATOS_BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

/* "" where the field is absent. */
static inline const char *field_text(const json_t *object, const char *name) {
  const char *text = json_string_value(json_object_get(object, name));
  return text ? text : "";
}

static inline long field_integer(const json_t *object, const char *name) {
  return (long)json_number_value(json_object_get(object, name));
}

static inline double field_real(const json_t *object, const char *name) {
  return json_number_value(json_object_get(object, name));
}

static inline bool field_true(const json_t *object, const char *name) {
  return json_is_true(json_object_get(object, name));
}

/* Takes the item, and starts the array if it is absent. */
static inline void field_append(json_t *object, const char *name, json_t *item) {
  if (!json_object_get(object, name))
    json_object_set_new(object, name, json_array());
  json_array_append_new(json_object_get(object, name), item);
}

/* The object in a field, which starts empty if it is absent. */
static inline json_t *field_object(json_t *object, const char *name) {
  if (!json_object_get(object, name))
    json_object_set_new(object, name, json_object());
  return json_object_get(object, name);
}

/* Adds to a count, which starts at 0 if it is absent. */
static inline void field_add(json_t *object, const char *name, long amount) {
  json_object_set_new(object, name, json_integer(field_integer(object, name) + amount));
}

static inline void field_copy(json_t *to, const json_t *from, const char *name) {
  json_object_set(to, name, json_object_get(from, name));
}

/* Leaves the text empty. */
static inline json_t *json_taking(Text *text) {
  json_t *string = json_string(text_string(text));
  VEC_FREE(*text);
  return string;
}

/* Visits an object, in the order in which its fields were set. */
#define JSON_FIELDS(key, value, object)                                                            \
  for (const char *(key) = json_object_iter_key(json_object_iter(object)); (key);                  \
       (key) = json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(key))))  \
    for (json_t * (value) = json_object_iter_value(json_object_key_to_iter(key)); (value);         \
         (value) = NULL)

/* Visits an array, which may be NULL. `item##_index` counts from 0. */
#define JSON_EACH(item, array)                                                                     \
  for (size_t item##_index = 0, item##_more = 1; item##_more; item##_more = 0)                     \
    for (const json_t *(item); ((item) = json_array_get(array, item##_index)); item##_index++)

#endif
