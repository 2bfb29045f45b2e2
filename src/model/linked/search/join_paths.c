#include "model/linked/search/join_paths.h"

/* A link to many rows counts twice, so a chain has up to three of those. */
enum { LONGEST_CHAIN = 6, MOST_PATHS = 40, EXAMPLES_PROBED = 400 };
enum { LOOKUPS_FROM_EXAMPLE = 3, LOOKUPS_FROM_CHAIN = 2 };
/* A join through a row that many examples share can be far larger than the database. It may have
 * so many tuples for each example, up to a total; or else so many for each row of the database. */
static const double TUPLES_FOR_AN_EXAMPLE = 2000, TUPLES_IN_ALL = 2e7, TUPLES_FOR_A_ROW = 6;
/* The paths together may have this many tuples for each example. */
static const double TUPLES_OF_ALL_PATHS = 2e4;
/* Labels are no evidence if the rows to predict see less than this share of what training does. */
static const double LEAST_LABELS_SEEN = 0.6;

Numbers evenly_spaced(const Numbers *numbers, size_t most) {
  Numbers chosen = {0};
  size_t count = MIN(numbers->count, most);
  for (size_t i = 0; i < count; i++)
    VEC_PUSH(chosen, numbers->items[i * numbers->count / count]);
  return chosen;
}

static bool ends_by_value(const Schema *schema, const JoinSteps *join, uint32_t chain) {
  return chain && links_by_value(&schema->links.items[join->steps[chain - 1].link]);
}

static bool descends_from(const JoinSteps *join, uint32_t row, uint32_t ancestor) {
  while (row > ancestor)
    row = join->steps[row - 1].from;
  return row == ancestor;
}

bool row_is_at_end(const JoinPath *path, uint32_t row) {
  return descends_from(&path->tuples.join, row, path->chain);
}

/* Keeps the steps to these rows, and sets the new number of each. */
static JoinSteps steps_to(const JoinSteps *join, Word rows, uint32_t *numbers) {
  for (uint32_t row = join->count; row; row--)
    rows |= rows & BIT(row) ? BIT(join->steps[row - 1].from) : 0;
  JoinSteps kept = {0};
  numbers[0] = 0;
  EACH_BIT (row, rows & ~BIT(0)) {
    kept.steps[kept.count++] =
        (JoinStep){numbers[join->steps[row - 1].from], join->steps[row - 1].link};
    numbers[row] = kept.count;
  }
  return kept;
}

void drop_unread_steps(const JoinPath *path, Aggregate *aggregate) {
  JoinCell cells[MOST_CELLS];
  Word rows = BIT(path->chain);
  for (size_t i = aggregate_cells(aggregate, cells); i--;)
    rows |= BIT(cells[i].row);
  uint32_t numbers[MOST_STEPS + 1] = {0};
  aggregate->join = steps_to(&path->tuples.join, rows, numbers);
  for (size_t i = 0; i < aggregate->filter_count; i++)
    aggregate->filters[i].row = numbers[aggregate->filters[i].row];
  aggregate->counted.row = numbers[aggregate->counted.row];
  aggregate->row = numbers[aggregate->row];
}

/* Whether a lookup leads to a row that the join has: the one that it came from, or the next. */
static bool is_known_row(const BoundSchema *bound, const JoinSteps *join, JoinStep lookup) {
  for (uint32_t i = 0; i < join->count; i++)
    if (join->steps[i].from == lookup.from && join->steps[i].link == lookup.link)
      return true;
  return leads_to_many(bound->model->schema, join, lookup.from) &&
         bound->links.items[join->steps[lookup.from - 1].link].foreign_key ==
             bound->links.items[lookup.link].foreign_key;
}

static uint32_t first_of_many(const Schema *schema, const JoinSteps *join) {
  for (uint32_t row = 1; row <= join->count; row++)
    if (leads_to_many(schema, join, row))
      return row;
  return 0;
}

/* The rows before the first of many are the same in all of an example's tuples, so only the first
 * path needs their lookups. */
static void add_lookups(const BoundSchema *bound, JoinSteps *join) {
  const Schema *schema = bound->model->schema;
  uint32_t depths[MOST_STEPS + 1] = {0};
  uint32_t deepest = join->count ? LOOKUPS_FROM_CHAIN : LOOKUPS_FROM_EXAMPLE;
  for (JoinStep step = {first_of_many(schema, join), 0}; step.from <= join->count; step.from++)
    for (step.link = 0; step.link < schema->links.count; step.link++) {
      const Link *link = &schema->links.items[step.link];
      if (link->to_many || link->from != table_of_row(schema, join, step.from) ||
          depths[step.from] == deepest || join->count == MOST_STEPS ||
          is_known_row(bound, join, step))
        continue;
      join->steps[join->count++] = step;
      depths[join->count] = depths[step.from] + 1;
    }
}

static size_t chain_length(const Schema *schema, const JoinSteps *chain) {
  size_t length = 0;
  for (uint32_t row = 1; row <= chain->count; row++)
    length += 1 + (size_t)leads_to_many(schema, chain, row);
  return length;
}

typedef struct {
  const BoundSchema *bound;
  Numbers probed;
  double most_each, total_each;
  JoinPaths paths;
  Text *skipped;
} PathFinder;

static void note_skipped(PathFinder *finder, const JoinSteps *chain) {
  text_add(finder->skipped, finder->skipped->count ? "; " : "");
  write_linked_rows_phrase(finder->skipped, finder->bound->model, &(Aggregate){.join = *chain});
}

static void try_chain(PathFinder *finder, JoinSteps join) {
  JoinPath path = {.chain = join.count};
  double examples = (double)finder->probed.count;
  bool by_value = ends_by_value(finder->bound->model->schema, &join, join.count);
  bool fits = tuples_join(&path.tuples, finder->bound, &join, finder->probed.items,
                          finder->probed.count, (size_t)(finder->most_each * examples));
  path.tuples_each = (double)tuple_count(&path.tuples) / examples;
  tuples_free(&path.tuples);
  /* The example's own children are always affordable: they were read. */
  if ((path.chain > 1 || by_value) &&
      (!fits || finder->total_each + path.tuples_each > TUPLES_OF_ALL_PATHS)) {
    if (!by_value)
      note_skipped(finder, &join);
    return;
  }
  if (path.tuples_each == 0)
    return;
  add_lookups(finder->bound, &path.tuples.join);
  path.bits = 1.5 * log2((double)finder->paths.count + 1);
  finder->total_each += path.tuples_each;
  VEC_PUSH(finder->paths, path);
}

/* Tries each chain of this length that goes on from a row at the end of the path. */
static void extend_path(PathFinder *finder, size_t index, size_t length) {
  const Schema *schema = finder->bound->model->schema;
  JoinPath path = finder->paths.items[index];
  if (ends_by_value(schema, &path.tuples.join, path.chain))
    return;
  for (uint32_t row = path.chain; row <= path.tuples.join.count; row++)
    for (uint32_t link = 0; link < schema->links.count && row_is_at_end(&path, row); link++) {
      if (!schema->links.items[link].to_many ||
          schema->links.items[link].from != table_of_row(schema, &path.tuples.join, row))
        continue;
      /* Only the example's own values count: in its row, or in a child's. */
      if (links_by_value(&schema->links.items[link]) && (row != path.chain || row > 1))
        continue;
      uint32_t numbers[MOST_STEPS + 1];
      JoinSteps chain = steps_to(&path.tuples.join, BIT(row), numbers);
      chain.steps[chain.count++] = (JoinStep){numbers[row], link};
      if (chain_length(schema, &chain) == length &&
          (finder->paths.count < MOST_PATHS ||
           (chain.count == 1 && !ends_by_value(schema, &chain, 1))))
        try_chain(finder, chain);
    }
}

static double most_tuples_each(const BoundSchema *bound) {
  double examples = (double)bound_table(bound, 0)->table->rows, rows = 0;
  VEC_EACH (table, bound->database->tables)
    rows += (double)table->table->rows;
  return fmax(fmin(TUPLES_FOR_AN_EXAMPLE, TUPLES_IN_ALL / examples),
              TUPLES_FOR_A_ROW * rows / examples);
}

JoinPaths find_paths(const FullSchema *full, const Numbers *examples, Text *skipped) {
  PathFinder finder = {&full->bound, evenly_spaced(examples, EXAMPLES_PROBED),
                       most_tuples_each(&full->bound), .skipped = skipped};
  try_chain(&finder, (JoinSteps){0});
  for (size_t length = 2; length <= LONGEST_CHAIN; length++)
    for (size_t i = 0; i < finder.paths.count && !run_stopped(full->bound.database->run); i++)
      extend_path(&finder, i, length);
  VEC_FREE(finder.probed);
  return finder.paths;
}

/* The share of the labels in a row of the path that these examples see, on average. Recent labels
 * count the most, as they are the ones that tell. Negative if there are none. */
static double labels_seen(const BoundSchema *bound, const JoinSteps *join, JoinCell cell,
                          const Numbers *examples) {
  Numbers probed = evenly_spaced(examples, EXAMPLES_PROBED);
  Tuples tuples = {0};
  tuples_join(&tuples, bound, join, probed.items, probed.count, SIZE_MAX);
  Numbers all = every_tuple(&tuples);
  double *labels = NEW(double, 2 * all.count + 1), *ages = labels + all.count, seen = 0, total = 0;
  tuples_cells(&tuples, bound, cell.row, cell.column, &all, labels);
  if (bound->model->schema->tables.items->time != NO_TIME)
    tuples_cells(&tuples, bound, cell.row, ROW_AGE, &all, ages);
  VEC_EACH (t, all) {
    double weight = tuples.rows[cell.row].items[*t] == NO_ROW ? 0 : 1 / (1 + ages[*t]);
    total += weight;
    seen += isnan(labels[*t]) ? 0 : weight;
  }
  free(labels);
  VEC_FREE(all);
  VEC_FREE(probed);
  tuples_free(&tuples);
  return total > 0 ? seen / total : -1;
}

/* Where the rows to predict come after the last known label, the recent labels that training sees
 * will not be there. */
static bool labels_will_be_seen(const BoundSchema *bound, const JoinSteps *join, JoinCell cell,
                                const Numbers *examples, const Numbers *unknown) {
  double later = unknown->count ? labels_seen(bound, join, cell, unknown) : -1;
  return later < 0 || later >= LEAST_LABELS_SEEN * labels_seen(bound, join, cell, examples);
}

static void add_cells(JoinPath *path, const FullSchema *full, JoinCell cell) {
  Bucketing made[2];
  size_t count = make_bucketings(&full->bound, &path->tuples, cell, made);
  VEC_APPEND(path->cells, made, count);
}

void path_fill(JoinPath *path, const FullSchema *full, const Numbers *examples,
               const Numbers *unknown) {
  const BoundSchema *bound = &full->bound;
  const Schema *schema = full->model.schema;
  JoinSteps join = path->tuples.join;
  tuples_join(&path->tuples, bound, &join, examples->items, examples->count, SIZE_MAX);
  for (size_t i = 0; !path->chain && i < full->own.count; i++)
    add_cells(path, full, (JoinCell){0, full->own.items[i]});
  bool only_labels = ends_by_value(schema, &join, path->chain);
  for (uint32_t row = only_labels ? path->chain : MAX(first_of_many(schema, &join), 1);
       row <= join.count; row++) {
    uint32_t table = table_of_row(schema, &join, row);
    if (schema->tables.items[table].time != NO_TIME && !only_labels)
      add_cells(path, full, (JoinCell){row, ROW_AGE});
    VEC_EACH (column, full->attributes[table])
      if (bound->columns.items[*column].is_label
              ? labels_will_be_seen(bound, &join, (JoinCell){row, *column}, examples, unknown)
              : !only_labels)
        add_cells(path, full, (JoinCell){row, *column});
  }
}

void path_free(JoinPath *path) {
  tuples_free(&path->tuples);
  VEC_EACH (cell, path->cells)
    free(cell->buckets);
  VEC_FREE(path->cells);
}
