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
Numbers unique_prefix(const KeyInference *inference, uint32_t index);

/* link_evidence.c */

/* How the values of a child's columns meet the keys of a parent. */
typedef struct {
  size_t present, matched; /* rows of the child */
  size_t own;              /* those that match the row of their own number */
  size_t distinct;         /* rows of the parent */
  int64_t least, most;     /* of the whole numbers that matched */
} KeyOverlap;

/* Gives up once fewer than `share` of the rows can match. */
KeyOverlap measure_overlap(const KeyColumns *child, const KeyIndex *parent, double share);
double matched_share(const KeyOverlap *overlap);
/* Where two tables have a row each for the same things, the one that comes first here is the
 * parent. */
bool outranks(const KeyInference *inference, uint32_t a, uint32_t b);
/* Whether no option or declaration keeps a column from being linked. */
bool is_free(const RelationalDatabase *database, uint32_t table, uint32_t column);
bool has_link(const RelationalDatabase *database, uint32_t child, uint32_t parent);
void add_inferred(RelationalDatabase *database, uint32_t child, const Numbers *from,
                  uint32_t parent, const Numbers *to);

/* infer_composite_links.c and infer_links.c */

void infer_composite_links(KeyInference *inference);
void infer_single_links(KeyInference *inference);

#endif
