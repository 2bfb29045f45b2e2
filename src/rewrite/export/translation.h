/* A model as straight-line code: inputs, named steps and outputs, each an expression.
 *
 * A shape of model says what to compute, and builds its expressions through a Language. The writer
 * of a language says how to read an input, and lays the steps out. So neither knows the other: a
 * new shape adds a file like rule_steps.c, and a new kind of input a case to each writer.
 *
 * Strings live as long as the command. */
#ifndef LAKATOS_REWRITE_EXPORT_TRANSLATION_H
#define LAKATOS_REWRITE_EXPORT_TRANSLATION_H

#include "model/model.h"

typedef VEC(const char *) Expressions;

/* A list is written as `open`, the items with `between` them, and `close`; or else as `empty`. */
typedef struct {
  const char *open, *between, *close, *empty;
} ListSyntax;

/* A test of a missing value is false or, in SQL, null. A step is never null. */
typedef struct {
  ListSyntax all, any, set, count;
  const char *equals, *among, *none;
  /* Formats for one expression. */
  const char *not_step, *not_test, *is_given, *is_number, *exp;
  const char *points_if; /* a format for a step, and the number that it adds if it is true */
  bool guards_dates;     /* comparing a missing date would be an error */
  bool cannot_compose;   /* it leaves a letter and its accent as two characters */
  char *(*text)(const char *text);
  char *(*ordered)(ColumnType type, double value);
  /* The value that goes with the first condition to hold. */
  char *(*choice)(const Expressions *conditions, const Expressions *values, const char *otherwise);
} Language;

/* A column's cell, read as `type`; missing if it is not of that type. */
typedef struct {
  const char *name;
  uint32_t column;
  ColumnType type;
  const char *in_table; /* the column's name there */
} ExportInput;

/* It uses only inputs, and steps of lower layers. An output's name is its column's. */
typedef struct {
  const char *name, *expression;
  uint32_t layer;
} ExportStep;

typedef struct {
  const Language *language;
  const Model *model;
  const Options *options;
  VEC(ExportInput) inputs;
  VEC(ExportStep) steps, outputs; /* the steps by rising layer */
  VEC(ExportStep) probabilities;  /* with --scores; they become the last outputs */
  json_t *names;                  /* a set of those in use */
  const char *row; /* for the inputs of a linked table: the alias by which a test reads them */
} Translation;

Translation translate(const Language *language, const Model *model, const Options *options);

/* For shapes */

/* A new identifier in every language. The format has one %s, for what it keeps of `text`. */
const char *new_name(Translation *translation, const char *format, const char *text);
char *list_expression(ListSyntax syntax, const Expressions *items);
/* Returns the expression for an input, which it adds if it is new. */
const char *input_expression(Translation *translation, uint32_t column, ColumnType type);
/* For a condition on a column. It adds the inputs that it needs. */
const char *test_expression(Translation *translation, const Condition *condition);

/* A choice shares its user's layer in the model, but its step must come first. */
static inline uint32_t step_layer(const Concept *own) { return 2 * own->layer - own->is_choice; }

/* rule_steps.c */
void translate_rules(Translation *translation);
/* points_steps.c: adds a scored target's steps, given the names of the concepts' own, and returns
 * its prediction. */
const char *translate_points(Translation *translation, const char *const *names,
                             const ModelTarget *target);
/* tree_steps.c: whether the model is a tree in which a row's leaf settles its probabilities. */
bool has_tree_probabilities(const Model *model);
/* For such a model, adds those of a target's classes. */
void translate_tree_probabilities(Translation *translation, const char *const *names,
                                  const ModelTarget *target);

/* For writers */

/* How `predict` reads the text of an input's cells. */
typedef struct {
  Expressions missing;    /* literals: the texts, in lower case, that stand for no value */
  bool lowers_booleans;   /* TRUE is true */
  bool normalises;        /* as cell_normalised() does */
  const char *unit;       /* a literal */
  char mark;              /* the decimal one, where a cell alone leaves that open */
  Expressions date_forms; /* literals such as 'dmy', in the order in which to try them */
} CellReading;

CellReading cell_reading(const Translation *translation, const ExportInput *input);
/* Replaces each @name@ in a template by that field, drops its opening comment, and indents all but
 * its first line. */
char *fill_template(const char *source, const json_t *fields, int indent);

#endif
