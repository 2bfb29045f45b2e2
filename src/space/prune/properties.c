#include "space/prune/properties.h"

typedef struct {
  Database *database;
  Properties *properties;
  long work_left;
} Discovery;

static const uint8_t IN_ORDER[MAX_ARITY] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static const Index *whole_rows(Predicate *predicate) {
  return index_of(predicate, (Mode)low_bits(predicate->signature.arity));
}

static void find_unequal_columns(const FactTable *facts, Properties *properties) {
  for (size_t a = 0; a < facts->arity; a++)
    for (size_t b = 0; b < a; b++) {
      size_t row = 0;
      while (row < facts->count && fact_table_row(facts, row)[a] != fact_table_row(facts, row)[b])
        row++;
      properties->unequal[a] |= (Mode)(row == facts->count) << b;
      properties->unequal[b] |= (Mode)(row == facts->count) << a;
    }
}

static bool is_determined(Predicate *predicate, size_t column) {
  const FactTable *facts = predicate->signature.facts;
  Mode others = (Mode)(low_bits(facts->arity) & ~BIT(column));
  /* With one other column, the estimate is exact but for repeated facts; a large one saves work. */
  if (facts->arity <= 2 && predicate_fanout(predicate, others) > 2.5)
    return false;
  const Index *index = index_of(predicate, others);
  for (size_t row = 0; index->largest_group > 1 && row < facts->count; row++) {
    const Term *cells = fact_table_row(facts, row);
    if (index_find(index, cells, index->positions).rows[column] != cells[column])
      return false;
  }
  return true;
}

static void find_binary_properties(Discovery *discovery, Predicate *predicate, Properties *found) {
  const FactTable *facts = predicate->signature.facts;
  const Index *pairs = whole_rows(predicate);
  const Index *from = index_of(predicate, 1);
  found->symmetric = found->asymmetric = found->antitransitive = found->antitriangular = true;
  for (size_t row = 0; row < facts->count && (found->symmetric || found->asymmetric); row++)
    if (index_find(pairs, fact_table_row(facts, row), (uint8_t[MAX_ARITY]){1, 0}).count)
      found->asymmetric = false;
    else
      found->symmetric = false;
  for (size_t row = 0; row < facts->count && (found->antitransitive || found->antitriangular);
       row++) {
    const Term *first = fact_table_row(facts, row);
    Answers next = index_find(from, first, (uint8_t[MAX_ARITY]){1});
    bool affordable = (discovery->work_left -= 2L * next.count) >= 0;
    found->antitransitive &= affordable;
    found->antitriangular &= affordable;
    for (size_t n = 0; affordable && n < next.count; n++) {
      Term ends[] = {first[0], next.rows[2 * n + 1]};
      found->antitransitive &= !index_find(pairs, ends, IN_ORDER).count;
      found->antitriangular &= !index_find(pairs, ends, (uint8_t[MAX_ARITY]){1, 0}).count;
    }
  }
}

/* Whether every row of `a` is in `b`, or whether none is. */
static bool all_rows(Discovery *discovery, const Predicate *a, Predicate *b, bool present) {
  const FactTable *facts = a->signature.facts;
  const Index *index = whole_rows(b);
  for (size_t row = 0; row < facts->count; row++)
    if (--discovery->work_left < 0 ||
        (index_find(index, fact_table_row(facts, row), IN_ORDER).count > 0) != present)
      return false;
  return true;
}

static bool comparable(const Signature *a, const Signature *b) {
  bool agree = a->arity == b->arity && b->facts && b->facts->count && !b->in_head;
  for (size_t i = 0; agree && i < a->arity; i++)
    agree = types_agree(a->types[i], b->types[i]);
  return agree;
}

static void mark_exclusive(Discovery *discovery, size_t a, size_t b) {
  Properties *properties = &discovery->properties[a];
  if (!properties->exclusive)
    properties->exclusive = bitset_new(discovery->database->task->signatures.count);
  bitset_add(properties->exclusive, b);
}

static void compare_with_earlier(Discovery *discovery, Predicate *predicate) {
  for (uint32_t id = 0; id < predicate->id && --discovery->work_left > 0; id++) {
    Predicate *other = discovery->database->predicates.items[id];
    if (!comparable(&predicate->signature, &other->signature))
      continue;
    bool smaller = predicate->signature.facts->count < other->signature.facts->count;
    Predicate *small = smaller ? predicate : other, *large = smaller ? other : predicate;
    if (all_rows(discovery, small, large, false)) {
      mark_exclusive(discovery, predicate->id, id);
      mark_exclusive(discovery, id, predicate->id);
    } else if (all_rows(discovery, large, small, true) && all_rows(discovery, small, large, true))
      VEC_PUSH(discovery->properties[predicate->id].same_as, id);
  }
}

Properties *properties_discover(Database *database) {
  const Task *task = database->task;
  const Tuning *tuning = &task->run->tuning;
  Discovery discovery = {database, NEW(Properties, task->signatures.count),
                         tuning->property_lookups};
  VEC_EACH (signature, task->signatures)
    discovery.work_left +=
        signature->facts ? tuning->property_lookups_per_fact * (long)signature->facts->count : 0;
  for (size_t id = 0; id < task->signatures.count && !run_stopped(task->run); id++) {
    Predicate *predicate = database->predicates.items[id];
    const Signature *signature = &predicate->signature;
    Properties *properties = &discovery.properties[id];
    /* A target's facts are only part of it. */
    if (!signature->facts || !signature->facts->count || signature->in_head)
      continue;
    find_unequal_columns(signature->facts, properties);
    for (size_t column = 0; column < signature->arity; column++)
      properties->determined |= (Mode)is_determined(predicate, column) << column;
    if (signature->arity == 2 && types_agree(signature->types[0], signature->types[1]))
      find_binary_properties(&discovery, predicate, properties);
    compare_with_earlier(&discovery, predicate);
  }
  return discovery.properties;
}

void properties_free(Properties *properties, size_t count) {
  for (size_t i = 0; i < count; i++) {
    VEC_FREE(properties[i].same_as);
    free(properties[i].exclusive);
  }
  free(properties);
}
