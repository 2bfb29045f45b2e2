#include "eval/dense/dense_facts.h"

const Domain *dense_domain(const DenseFacts *facts, Term type) {
  VEC_EACH (domain, facts->domains)
    if (!facts->typed || (*domain)->type == type)
      return *domain;
  return NULL;
}

static Domain *add_domain(DenseFacts *facts, Term type) {
  if (!dense_domain(facts, type)) {
    Domain domain = {type, 0, NEW(uint32_t, facts->database->terms->count)};
    VEC_PUSH(facts->domains, duplicate(&domain, 1, sizeof domain));
  }
  return (Domain *)dense_domain(facts, type);
}

static void number_rows(DenseFacts *facts, DenseRelation *relation) {
  const Signature *signature = &relation->predicate->signature;
  const Numbers *cells = &signature->facts->cells;
  relation->arity = signature->arity;
  relation->count = signature->facts->count;
  relation->rows = NEW(uint32_t, cells->count);
  for (size_t i = 0; i < signature->arity; i++) {
    Domain *domain = add_domain(facts, signature->types[i]);
    relation->domains[i] = domain;
    for (size_t cell = i; cell < cells->count; cell += signature->arity) {
      uint32_t *number = &domain->numbers[cells->items[cell]];
      *number = *number ? *number : ++domain->values;
      relation->rows[cell] = *number - 1;
    }
  }
}

static size_t entry_bytes(const Domain *domain) {
  return domain_is_wide(domain) ? sizeof(WordSpan) : domain->values / 8 + 1;
}

/* Of all its tables, at the most. */
static double table_bytes(const DenseRelation *relation) {
  double bytes = 0;
  for (size_t wanted = 0; wanted < relation->arity; wanted++) {
    const Domain *domain = relation->domains[wanted];
    double entries = 1;
    for (size_t i = 0; i < relation->arity; i++)
      entries *= i == wanted ? 1 : relation->domains[i]->values + 2.0;
    bytes += entries * (double)entry_bytes(domain);
    if (domain_is_wide(domain))
      bytes += MIN(entries, (double)relation->count) * domain->values / 8;
  }
  return bytes;
}

static void prepare_relation(DenseRelation *relation) {
  size_t arity = relation->arity;
  relation->tables = allocate_zeroed(BIT(2 * arity), sizeof *relation->tables);
  relation->fanouts = NEW(float, BIT(arity));
  for (size_t i = 0; i < arity; i++) {
    float selectivity =
        relation->predicate->signature.in_head ? 0 : relation->predicate->stored.selectivity[i];
    relation->distinct[i] =
        selectivity ? 1 / selectivity : (float)MAX(1, relation->domains[i]->values);
    if (relation->domains[i]->values < relation->domains[relation->narrowest]->values)
      relation->narrowest = (uint8_t)i;
  }
  relation->fanouts[0] = (float)relation->count;
  for (Mode mode = 1; mode < BIT(arity); mode++)
    relation->fanouts[mode] =
        relation->fanouts[mode & (mode - 1)] / relation->distinct[lowest_bit(mode)];
}

static double most_bytes(const DenseFacts *facts) {
  return (double)(facts->database->task->run->tuning.dense_megabytes << 20);
}

static bool is_typed(const Signature *signature) {
  for (size_t i = 0; i < signature->arity; i++)
    if (signature->types[i] == ANY_TYPE)
      return false;
  return true;
}

DenseFacts *dense_facts_new(Database *database, const Numbers *predicates, const Signature *head) {
  bool typed = is_typed(head);
  VEC_EACH (id, *predicates) {
    const Signature *signature = &database->predicates.items[*id]->signature;
    if (!signature->arity || signature->arity > MOST_DENSE_ARITY)
      return NULL;
    typed &= is_typed(signature);
  }
  DenseFacts *facts = NEW(DenseFacts, 1);
  size_t count = database->predicates.count;
  *facts = (DenseFacts){database, typed, .relations = {NEW(DenseRelation, count), count, count},
                        .lock = PTHREAD_MUTEX_INITIALIZER};
  VEC_EACH (id, *predicates) {
    facts->relations.items[*id].predicate = database->predicates.items[*id];
    number_rows(facts, &facts->relations.items[*id]);
  }
  for (size_t i = 0; i < head->arity; i++)
    add_domain(facts, head->types[i]);
  double bytes = 0;
  VEC_EACH (id, *predicates)
    bytes += table_bytes(&facts->relations.items[*id]);
  bool fits = bytes <= most_bytes(facts);
  VEC_EACH (domain, facts->domains)
    fits &= bitset_words((*domain)->values) < UINT16_MAX;
  if (!fits) {
    dense_facts_free(facts);
    return NULL;
  }
  facts->bytes = (size_t)bytes;
  VEC_EACH (id, *predicates)
    prepare_relation(&facts->relations.items[*id]);
  return facts;
}

void dense_facts_free(DenseFacts *facts) {
  if (!facts)
    return;
  VEC_EACH (relation, facts->relations) {
    for (size_t i = 0; relation->tables && i < BIT(2 * relation->arity); i++) {
      ValueTable *table = relation->tables[i];
      if (!table)
        continue;
      free(table->entries);
      free(table->words);
      free(table);
    }
    free(relation->tables);
    free(relation->rows);
    free(relation->fanouts);
  }
  VEC_EACH (domain, facts->domains) {
    free((*domain)->numbers);
    free(*domain);
  }
  VEC_FREE(facts->domains);
  VEC_FREE(facts->relations);
  free(facts);
}

Examples dense_examples(const DenseFacts *facts, const Signature *head, const Examples *examples,
                        Arena *arena) {
  Examples copy = {0};
  VEC_APPEND(copy, examples->items, examples->count);
  uint32_t *numbers = arena_allocate(arena, examples->count, head->arity * sizeof *numbers);
  for (size_t i = 0; i < head->arity; i++) {
    const Domain *domain = dense_domain(facts, head->types[i]);
    for (size_t n = 0; n < examples->count; n++)
      numbers[n * head->arity + i] = domain_number(domain, examples->items[n].args[i]);
  }
  for (size_t n = 0; n < examples->count; n++)
    copy.items[n].args = numbers + n * head->arity;
  return copy;
}

Literal dense_add_examples(DenseFacts *facts, Predicate *head, const Examples *examples) {
  DenseRelation relation = {head, head->signature.arity, .count = examples->count};
  if (relation.arity > MOST_DENSE_ARITY)
    return (Literal){0};
  for (size_t i = 0; i < relation.arity; i++)
    relation.domains[i] = dense_domain(facts, head->signature.types[i]);
  if ((double)facts->bytes + table_bytes(&relation) > most_bytes(facts))
    return (Literal){0};
  relation.rows = NEW(uint32_t, examples->count * relation.arity);
  for (size_t n = 0; n < examples->count; n++)
    memcpy(relation.rows + n * relation.arity, examples->items[n].args,
           relation.arity * sizeof *relation.rows);
  prepare_relation(&relation);
  VEC_PUSH(facts->relations, relation);
  return head_literal(facts->relations.count - 1, relation.arity);
}

typedef struct {
  const DenseRelation *relation;
  Mode bound, wanted;
  ValueTable *table;
} TableBuild;

/* NULL if the row has different values at the wanted positions. */
static uint8_t *entry_of_row(const TableBuild *build, size_t number, uint32_t *value) {
  const uint32_t *row = build->relation->rows + number * build->relation->arity;
  *value = row[lowest_bit(build->wanted)];
  EACH_BIT (i, build->wanted & (build->wanted - 1))
    if (row[i] != *value)
      return NULL;
  uint8_t *entry = build->table->entries;
  EACH_BIT (i, build->bound)
    entry += (size_t)row[i] * build->table->strides[i];
  return entry;
}

static void fill_spans(const TableBuild *build, size_t rows, size_t entries) {
  uint32_t value = 0, words = 0;
  for (size_t n = 0; n < rows; n++) {
    WordSpan *span = (WordSpan *)entry_of_row(build, n, &value);
    uint16_t word = (uint16_t)(value / WORD_BITS);
    if (span)
      *span = (WordSpan){0, span->end ? MIN(span->first, word) : word, MAX(span->end, word + 1)};
  }
  WordSpan *spans = (WordSpan *)build->table->entries;
  for (size_t i = 0; i < entries; i++) {
    spans[i].start = words;
    words += spans[i].end - spans[i].first;
  }
  build->table->words = NEW(Word, words + 1);
  for (size_t n = 0; n < rows; n++) {
    const WordSpan *span = (WordSpan *)entry_of_row(build, n, &value);
    if (span)
      bitset_add(build->table->words + span->start, value - span->first * WORD_BITS);
  }
}

static ValueTable *value_table_new(const DenseRelation *relation, Mode bound, Mode wanted) {
  const Domain *domain = relation->domains[lowest_bit(wanted)];
  TableBuild build = {relation, bound, wanted, NEW(ValueTable, 1)};
  size_t bytes = entry_bytes(domain);
  for (size_t i = relation->arity; i--;)
    if (bound >> i & 1) {
      build.table->strides[i] = (uint32_t)bytes;
      bytes *= relation->domains[i]->values + 1;
    }
  /* An entry is read as a whole word. */
  build.table->entries = NEW(uint8_t, bytes + sizeof(Word));
  if (domain_is_wide(domain))
    fill_spans(&build, relation->count, bytes / sizeof(WordSpan));
  else
    for (size_t n = 0; n < relation->count; n++) {
      uint32_t value = 0;
      uint8_t *entry = entry_of_row(&build, n, &value);
      if (entry)
        entry[value / 8] |= (uint8_t)BIT(value % 8);
    }
  return build.table;
}

const ValueTable *value_table_build(DenseFacts *facts, const DenseRelation *relation, Mode bound,
                                    Mode wanted) {
  assert(wanted && !(bound & wanted));
  _Atomic(ValueTable *) *table = &relation->tables[wanted << relation->arity | bound];
  pthread_mutex_lock(&facts->lock);
  if (!*table)
    *table = value_table_new(relation, bound, wanted);
  pthread_mutex_unlock(&facts->lock);
  return *table;
}
