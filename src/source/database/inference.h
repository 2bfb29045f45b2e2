/* Infers the keys and links that a database does not declare, from names and values. It sees the
 * cells before their types are settled. */
#ifndef LAKATOS_SOURCE_DATABASE_INFERENCE_H
#define LAKATOS_SOURCE_DATABASE_INFERENCE_H

#include "source/database/loading.h"
#include "source/database/name_stems.h"

/* How good a claim a column has, by its name and place, to be its table's key. */
typedef enum {
  NO_CLAIM,
  BORROWED_NAME, /* it is named for another table, whose rows this one's extend */
  COMES_FIRST,   /* it is the key only if something refers to it */
  MARKED_NAME,   /* as `drug_id` is where no table is named `drug` */
  OWN_NAME       /* `id`, or `loan_id` in `loans` */
} KeyClaim;

typedef struct {
  NameStem name;
  NameStem *columns;
  KeyClaim claim; /* of its key, if that is one column */
  KeyIndex index; /* of that key, once it is needed */
  bool is_indexed;
} TableClues;

typedef struct {
  RelationalDatabase *database;
  TableClues *clues; /* by table */
} KeyInference;

/* infer_keys.c */

/* Before the rows are read: has the likely keys kept as such, which is faster than converting. */
KeyInference inference_start(RelationalDatabase *database);
/* After: adds keys and links, notes them, and frees the clues. */
void inference_finish(KeyInference *inference);

KeyClaim claim_of(const KeyInference *inference, uint32_t table, uint32_t column);
/* Gives a column its cells as keys. False if it cannot be one, as fractions cannot. */
bool make_keyed(const KeyInference *inference, uint32_t table, uint32_t column);
/* Whether a keyed column holds texts that are no amounts or dates, in enough rows to tell. */
bool looks_like_a_name(const DatabaseTable *table, uint32_t column);
/* The fewest first columns, from two, that name every row; none if there are no such. */
Numbers unique_prefix(const KeyInference *inference, uint32_t table);

/* infer_links.c */

void infer_composite_links(KeyInference *inference);
void infer_single_links(KeyInference *inference);

#endif
