/* A table model: a stratified logic program in which every predicate is a concept, a set of rows.
 *
 * A concept holds for a row if any of its rules does, and a rule if all its conditions do. The
 * concept named `COLUMN = VALUE` is a class of that target. A target whose one class is a yes, such
 * as `urgent = 1`, is a label: it is a no wherever that fails. docs/models.md defines the file. */
#ifndef LAKATOS_MODEL_MODEL_H
#define LAKATOS_MODEL_MODEL_H

#include "base/bitset.h"
#include "base/json.h"
#include "model/condition.h"
#include "source/table/table.h"

/* A file has the lowest format that can hold its model. */
enum { TABLE_FORMAT = 2, DATABASE_FORMAT = 3 };
enum { NO_TARGET = -1 };
#define MODEL_HEADING "% Lakatos table model, format "
/* The one concept that counts though no class uses it: its rules bear on the probabilities alone.
 */
#define RISK_FACTOR "risk_factor"

typedef struct {
  Conditions body;
  size_t line; /* in the file that it was read from, or 0 */
  /* The rows on which it fired when the model was calibrated, and of those the ones that had its
   * class, by weight. Each is negative where it is unknown, as `right` is for a concept's rule. */
  double support, right;
} ModelRule;

/* Points for one of a target's totals: that of a class, or 0 for a number's. See points.h. */
typedef struct {
  uint32_t target, output;
  double points;
} Award;
typedef VEC(Award) Awards;

typedef struct {
  const char *name;
  VEC(ModelRule) rules;
  int target;        /* of which it is a class, or NO_TARGET for an invented concept */
  const char *value; /* the class */
  uint32_t layer;    /* 1 if it tests only columns, else one above the highest that it uses */
  /* It is printed in the one body that uses it, as `( a ; b )`. Each of its rules has one
   * condition. */
  bool is_choice;
  Awards awards; /* if it has any, it is one rule of a score, and no other rule can use it */
} Concept;

/* The classes of a target BY_POINTS have no rules, and a NUMERIC target has no classes. */
typedef enum { BY_RULES, BY_POINTS, NUMERIC } TargetKind;

typedef struct {
  const char *column;
  Numbers classes; /* concepts */
  TargetKind kind;
  size_t first_output;  /* its place among the model's totals */
  double unit, *shifts; /* BY_POINTS: a class's log-odds are unit * total + its shift */
} ModelTarget;

/* All zeroes is an empty model. It owns its strings. */
typedef struct {
  VEC(const char *) columns;
  VEC(ColumnProfile) profiles; /* of the columns that are tested; see model_columns.h */
  VEC(Concept) concepts;
  VEC(ModelTarget) targets;
  Awards base;                    /* the points that every row starts with */
  size_t outputs;                 /* the totals: one for each scored class, and each number */
  Numbers order;                  /* the classes and the concepts that they need, by rising layer */
  Numbers printed;                /* those that are not choices; a score's rules come last */
  size_t names_seen, last_number; /* for model_invent() */
  struct Calibration *calibration; /* NULL if it has none */
  struct Schema *schema; /* NULL unless it was learned from a database; see linked/schema.h */
  long format;           /* of the file that it was read from */
  const char *stop_note; /* that file's line on a search that was cut short, or NULL */
  Arena strings;
} Model;

/* Building */

const char *model_string(Model *model, const char *string);
/* These return the index, and add what is not there. */
uint32_t model_column(Model *model, const char *name);
uint32_t model_concept(Model *model, const char *name);
uint32_t model_class(Model *model, const char *column, const char *value);
/* Adds a concept named `concept` and the next free number. */
uint32_t model_invent(Model *model);
/* Copies the conditions. */
ModelRule *model_add_rule(Model *model, uint32_t predicate, const Condition *body, size_t count);
/* Sets `order`, `printed` and the layers; needed after any change. Returns NULL, or a concept that
 * depends on itself. */
const Concept *model_arrange(Model *model);
void model_free(Model *model);

/* Names the invented concepts in `order` concept1, concept2 and so on. */
void model_number_concepts(Model *model);

/* The no that goes with a yes, as 0 does with 1, or the reverse; NULL for any other value. */
const char *no_for(const char *yes);
const char *yes_for(const char *no);
/* What a label is where its class fails; NULL if the target is not a label. */
const char *target_otherwise(const Model *model, const ModelTarget *target);

static inline bool is_invented(const Concept *predicate) {
  return predicate->target == NO_TARGET && !predicate->awards.count;
}
static inline bool is_risk_factor(const Concept *predicate) {
  return !strcmp(predicate->name, RISK_FACTOR);
}
/* The concept of a condition, if it is a choice; otherwise NULL. */
static inline const Concept *choice_in(const Model *model, const Condition *condition) {
  const Concept *used =
      condition->kind == IS_CONCEPT ? &model->concepts.items[condition->subject] : NULL;
  return used && used->is_choice ? used : NULL;
}
/* Its head and conditions, with each alternative of a choice. */
size_t model_rule_size(const Model *model, const ModelRule *rule);
/* Of the printed rules, and of the columns that it computes. */
size_t model_size(const Model *model);

/* Evaluating */

/* The rows of a table's batch for which each concept in `order` holds; all zeroes to begin. */
typedef struct {
  const Column **columns; /* the table's, for each of the model's; NULL if it is never tested */
  size_t rows, words;
  VEC(Word) bits;
  VEC(double) totals; /* by row, then each of the model's `outputs` */
  size_t outputs;
} Coverage;

/* Finds the model's columns in an open table, and has it keep what the rules test. */
bool coverage_bind(Run *run, Coverage *coverage, const Model *model, Table *table);
void coverage_evaluate(Coverage *coverage, const Model *model, size_t rows);
void coverage_free(Coverage *coverage);
static inline const Word *coverage_of(const Coverage *coverage, uint32_t predicate) {
  return coverage->bits.items + predicate * coverage->words;
}
/* Sets `rows` to those of an evaluated batch on which the rule fires. `scratch` is another set. */
void coverage_of_rule(const Coverage *coverage, const ModelRule *rule, Word *rows, Word *scratch);
/* For explaining one row of an evaluated batch. */
bool condition_holds(const Coverage *coverage, const Condition *condition, size_t row);
bool rule_holds(const Coverage *coverage, const ModelRule *rule, size_t row);

enum { NO_CLASS = -1, SEVERAL_CLASSES = -2 };
/* An index into the target's classes, or one past them for a label's no. Only an edited model can
 * give none or several. */
int coverage_class(const Coverage *coverage, const Model *model, const ModelTarget *target,
                   size_t row);
/* The value for such an index; NULL for none or several. */
const char *target_value(const Model *model, const ModelTarget *target, int index);

/* Sets `result` to the rows that pass a condition on a column. */
void column_test(const Column *column, size_t rows, const Condition *condition, Word *result);

/* The file */

/* Reads the clauses as data; nothing in the file runs. */
bool model_read_text(Run *run, const char *path, const Text *text, Model *model);
/* Whether a text opens as a model's file does. */
bool model_recognise(const char *text);
/* `about` is a comment for the top, of any number of lines. With `coverage`, each concept says how
 * many rows it covers. */
char *model_write(const Model *model, const char *about, const Coverage *coverage);
/* A list of {text, size, head, body}, as in logic/program.h. */
json_t *model_rules_json(const Model *model);
/* Adds a sentence to `about`, and the same figures and the rules to `fields`. */
void model_describe_size(const Model *model, Text *about, json_t *fields);
void model_write_rule(Text *text, const Model *model, uint32_t predicate, const ModelRule *rule);
/* Its cells take the variables from this number on. Returns the number after them. */
size_t model_write_condition(Text *text, const Model *model, const Condition *condition,
                             size_t variable);
/* The same for a test of a cell, in the row that this variable names. */
size_t model_write_cell_test(Text *text, const Model *model, const Condition *condition,
                             const char *row, size_t variable);
/* The operator of the kinds from IS_EQUAL to IS_AT_LEAST. */
const char *condition_operator(ConditionKind kind);
/* The same in Prolog, which compares dates and times as text. */
const char *prolog_operator(ConditionKind kind, ColumnType type);

#endif
