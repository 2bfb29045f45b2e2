/* The aggregates that differ from one in a single respect, with their values. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_VARIANTS_H
#define LAKATOS_MODEL_LINKED_SEARCH_VARIANTS_H

#include "model/linked/search/join_paths.h"
#include "model/linked/search/split_gain.h"
#include "model/linked/summary.h"

/* An aggregate over all the rows of a path, of which it may read few. */
typedef struct {
  const JoinPath *path;
  Aggregate aggregate;
  double text;  /* if it gives a text or a code: the one that it is compared with; else NaN */
  bool is_fine; /* some bound in a filter is not one of the coarse ones */
} PathAggregate;

typedef struct VariantMaker {
  const FullSchema *full;
  const SplitNode *node;
  /* Takes each variant, and its values for the node's examples. */
  void (*take)(struct VariantMaker *maker, const PathAggregate *variant, const double *values);
  bool is_coarse; /* it offers only some of the thresholds, and no sets of values */
  Arena *arena;   /* for the values in filters */
  double steps;   /* of work so far */

  SelectedTerms terms;
  VEC(Summary) summaries;
  VEC(double) values;
} VariantMaker;

void variant_maker_free(VariantMaker *maker);

/* What it costs to name one among all those that the search could have made. */
double proposal_bits(const FullSchema *full, const PathAggregate *proposal);
/* For the node's examples. They last until the maker's next call. */
const double *proposal_values(VariantMaker *maker, const PathAggregate *proposal);

/* Each calls `take`. */

/* The same tuples, with each function of each cell. */
void vary_function(VariantMaker *maker, const PathAggregate *parent);
/* With one more filter. */
void vary_by_adding(VariantMaker *maker, const PathAggregate *parent);
/* Without one filter, or with its bound moved or its values chosen again. */
void vary_filters(VariantMaker *maker, const PathAggregate *parent);
/* Compared with each number of the example itself. */
void vary_comparison(VariantMaker *maker, const PathAggregate *parent);

/* filter_variants.c: offers the parent with each filter on a cell, or with `as_share`, the share of
 * its tuples that pass each. The maker must hold the parent's terms. */
void offer_filters(VariantMaker *maker, const PathAggregate *parent, const Bucketing *cell,
                   bool as_share);
/* There must be room for it. A second bound on a cell makes an interval of the first; false for any
 * other second filter on one. */
bool add_filter(Aggregate *aggregate, RowFilter filter, Arena *arena);
/* Finishes the values, and has them taken. */
void offer_variant(VariantMaker *maker, const PathAggregate *variant, double *values);

#endif
