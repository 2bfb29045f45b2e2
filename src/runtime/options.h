/* The options of a command. options/all.def declares them. */
#ifndef LAKATOS_RUNTIME_OPTIONS_H
#define LAKATOS_RUNTIME_OPTIONS_H

#include "lakatos.h"

typedef struct {
#define SWITCH(field, ...) bool field;
#define INTEGER(field, ...) long field;
#define REAL(field, ...) double field;
#define STRING(field, ...) char *field;
#define CHOICE(field, ...) int field;
#define CHOICES(field, ...) unsigned field;
#include "runtime/options/all.def"
} Options;

/* As --model lists them. */
typedef enum { SHAPE_NOT_GIVEN = -1, SHAPE_RULES, SHAPE_TREE, SHAPE_SCORE } ModelShape;

void options_init(Options *options);
void options_copy(Options *copy, const Options *options);
void options_free(Options *options);
/* Returns NULL, or a complaint that the caller frees. */
char *options_set(Options *options, const char *name, const char *value);
const lakatos_option_t *options_describe(size_t index);
bool options_is_default(const Options *options, size_t index);

#endif
