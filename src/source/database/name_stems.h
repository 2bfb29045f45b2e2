/* What the name of a column or a table says that it is about. `customers`, `customer_id`,
 * `CustomerID` and `custkey` all have a stem, in lower case and in the singular. */
#ifndef LAKATOS_SOURCE_DATABASE_NAME_STEMS_H
#define LAKATOS_SOURCE_DATABASE_NAME_STEMS_H

#include "base/text.h"

/* How plainly a name says that it is an identifier. */
typedef enum {
  UNMARKED,
  MARKED_IN_WORD, /* as `atomid` and `empno` are, but also `paid` */
  MARKED_AS_CODE, /* as `order_no` is, but also `phone_number` */
  MARKED_AS_ID
} IdMark;

typedef struct {
  IdMark mark;
  char *stem;          /* of all the words but the mark; empty for `id` */
  VEC(char *) endings; /* the stems of the last words, longest first and without digits */
  bool is_plural;      /* as a count is named */
  bool is_agent;       /* as `created_by` is */
} NameStem;

NameStem column_stem(const char *name);
NameStem table_stem(const char *name);
void name_stem_free(NameStem *name);

typedef enum {
  NAMES_DIFFER,
  NAME_IS_SHORTER, /* `cust_id` for `customer`, or `item_id` for `shop_item` */
  NAME_ENDS_ALIKE, /* `home_team_id` for `team` */
  NAME_IS_SAME     /* `atom_id` or `atom2_id` for `atoms` */
} NameMatch;

NameMatch match_names(const NameStem *column, const NameStem *thing);

/* Columns that name no table, but a role that a row plays. */
bool names_relative(const NameStem *column); /* another row of its kind, as `parent_id` does */
bool names_superior(const NameStem *column); /* as `manager_id` does */
bool names_person(const NameStem *column);   /* as those and `sender_id` do */
bool holds_people(const NameStem *table);

#endif
