/* What the bindings of a part say about many literals at once, by the inverted index. A table is
 * made for one or two variables when a literal first reads them, and its negatives are added only
 * if a literal has enough positives to ask for them. */
#ifndef LAKATOS_SEARCH_NOISY_LITERAL_TABLES_H
#define LAKATOS_SEARCH_NOISY_LITERAL_TABLES_H

#include "search/noisy/part_bindings.h"

/* In the place of a table's second variable. */
enum { ALONE = MAX_VARS, AS_NUMBER };

typedef struct {
  PartBindings *part;
  const Word *scope; /* the part's, or some of its groups */
  VEC(struct VariableTable *) tables;
  Word (*squares)[WORD_BITS]; /* for each word of entries, those of each of a word of keys */
  Numbers touched;            /* the squares in use */
  Word *keys;                 /* by square, its rows in use */
  Numbers values;
  Arena arena;
} LiteralTables;

/* The sets are of keys of `grouping`. */
typedef struct {
  const Grouping *grouping;
  const Word *holds, *partial;   /* for some row; and where not every row was listed */
  bool always, spares_negatives; /* it holds for every listed row; for every one of a negative */
} LiteralCoverage;

typedef enum {
  NOT_INDEXED,
  UPPER_BOUND, /* the literal may fail where it `holds` */
  EXACT
} LookupResult;

/* Forgets the tables of any earlier part. All zeroes is ready for this. */
void literal_tables_start(LiteralTables *tables, PartBindings *part, const Word *scope);
void literal_tables_free(LiteralTables *tables);
/* What is known of one more literal, for the keys in the first `words` words. The result is of the
 * same kind for any number of them. `coverage` may point to `spare`. */
LookupResult literal_tables_look_up(LiteralTables *tables, const Literal *literal, size_t words,
                                    Word *spare, LiteralCoverage *coverage);

#endif
