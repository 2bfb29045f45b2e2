/* Whether bottom clauses suit a space, and the literals of each choice of types. */
#include "search/flat/bottom/bottom.h"

#include "base/numbers.h"

/* Nanoseconds to list a binding's clause for each word of it, and to look a literal up. */
enum { BINDING_WORK = 4, LOOKUP_WORK = 60 };
enum { MOST_VALUES = 1000, MOST_TABLES = 500 };

#define hash_literal(key) ((khint_t)hash_bytes(&(key), sizeof(key)))
#define same_literal(a, b) literal_equal(&(a), &(b))
KHASH_INIT(literal_numbers, Literal, uint16_t, 1, hash_literal, same_literal)

/* The search takes a rule for a set of literals over facts. It relies on this: if literals go from
 * a rule of the space, and the rest is connected and has the head's variables, it is in the space.
 */
static bool suits(const Space *space) {
  const Task *task = space->task;
  return !space->extended && !space->any_restricted && !space->partly_typed && !space->any_once &&
         !task->aleph && !task_sees_shapes(task) && !task->run->options.join &&
         (!task->constraints || pruning_on(task->run, PRUNE_CONSTRAINTS)) &&
         constraints_survive_dropping(task->constraints, ANY_TYPE);
}

static const Moves *root_moves(const Bottom *bottom) {
  return &space_root(bottom->space, &bottom->empty)->moves;
}

static const Signature *signature_of(const Bottom *bottom, const Literal *literal) {
  return &database_predicate(bottom->space->database, literal)->signature;
}

/* How many variables of the type a body may add. */
static size_t room_for(const Bottom *bottom, Term type) {
  const Draft *empty = &bottom->empty;
  size_t room = empty->max_vars - empty->rule.variables, in_head = 0;
  for (size_t v = 0; v < empty->rule.variables; v++)
    in_head += empty->types[v] == type;
  VEC_EACH (cap, space_root(bottom->space, empty)->caps)
    if (cap->type == type)
      room = MIN(room, cap->most - MIN(in_head, cap->most));
  return room;
}

/* A value that is in no fact makes no literal true, so any other serves as well. The last
 * variable's values are listed fastest, so the largest domain comes last. */
static bool find_domains(Bottom *bottom) {
  VEC_EACH (each, bottom->numbered->facts->domains) {
    const Domain *domain = *each;
    if (!domain->values || !room_for(bottom, domain->type))
      continue;
    if (domain->values > MOST_VALUES ||
        !constraints_survive_dropping(bottom->space->task->constraints, domain->type))
      return false;
    VEC_PUSH(bottom->domains, domain);
    const Domain **place = &VEC_LAST(bottom->domains);
    for (; place > bottom->domains.items && place[-1]->values > domain->values; place--)
      place[0] = place[-1];
    *place = domain;
  }
  return true;
}

typedef struct {
  const Bottom *bottom;
  BottomTable *table;
  khash_t(literal_numbers) * numbers;
} LiteralList;

/* Of the orders of arguments that say the same, the least. False if no fact matches. */
static bool respell(const Space *space, Literal *literal) {
  uint8_t *args = literal->args, first = args[0];
  if (space->roles.items[literal->predicate].pruning.symmetric && first > args[1]) {
    args[0] = args[1];
    args[1] = first;
  }
  return literal_respell(space, literal);
}

/* Adds each way to put variables that are not `taken` in the fresh slots from `slot` on. */
static void add_instances(LiteralList *list, const Move *move, Literal literal, size_t slot,
                          Word taken) {
  BottomTable *table = list->table;
  if (slot == move->fresh) {
    int unseen = 0;
    if (table->literals.count > MOST_LITERALS || !respell(list->bottom->space, &literal))
      return;
    khint_t place = kh_put(literal_numbers, list->numbers, literal, &unseen);
    if (unseen) {
      kh_value(list->numbers, place) = (uint16_t)table->literals.count;
      VEC_PUSH(table->literals, literal);
      VEC_PUSH(table->uses, literal_vars(&literal));
    }
    return;
  }
  const Term *types = signature_of(list->bottom, &literal)->types;
  EACH_BIT (variable, low_bits(table->variables) & ~taken) {
    bool fits = true;
    for (size_t i = 0; i < literal.arity; i++)
      if (move->literal.args[i] == FRESH + slot) {
        literal.args[i] = (uint8_t)(list->bottom->empty.rule.variables + variable);
        fits &= types[i] == table->domains[variable]->type;
      }
    if (fits)
      add_instances(list, move, literal, slot + 1, taken | BIT(variable));
  }
}

/* Adds each renaming that agrees with `images` on the variables before `next`. */
static void add_renamings(LiteralList *list, uint8_t *images, size_t next, Word taken) {
  BottomTable *table = list->table;
  size_t arity = list->bottom->empty.rule.variables;
  if (next < table->variables) {
    EACH_BIT (image, low_bits(table->variables) & ~taken)
      if (table->domains[image] == table->domains[next]) {
        images[next] = (uint8_t)(arity + image);
        add_renamings(list, images, next + 1, taken | BIT(image));
      }
    return;
  }
  uint16_t *renaming = NEW(uint16_t, table->literals.count);
  for (size_t n = 0; n < table->literals.count; n++) {
    Literal literal = table->literals.items[n];
    for (uint8_t *arg = literal.args; arg < literal.args + literal.arity; arg++)
      *arg = *arg < arity ? *arg : images[*arg - arity];
    respell(list->bottom->space, &literal);
    khint_t place = kh_get(literal_numbers, list->numbers, literal);
    assert(place != kh_end(list->numbers));
    renaming[n] = kh_value(list->numbers, place);
  }
  VEC_PUSH(table->renamings, renaming);
}

/* The share of the bindings that satisfy a literal of the predicate, roughly. */
static float density(const Bottom *bottom, const Move *move) {
  const Predicate *predicate = database_predicate(bottom->space->database, &move->literal);
  float share = (float)predicate->signature.facts->count;
  for (size_t i = 0; i < move->literal.arity; i++) {
    float part = predicate->stored.selectivity[i];
    VEC_EACH (domain, bottom->domains)
      part = (*domain)->type == predicate->signature.types[i] ? 1 / (float)(*domain)->values : part;
    share *= part;
  }
  return share;
}

/* Rare literals come first (clause_set.h). */
static bool list_literals(const Bottom *bottom, BottomTable *table) {
  const Moves *moves = root_moves(bottom);
  VEC(uint64_t) order = {0};
  for (size_t i = 0; i < moves->count; i++)
    VEC_PUSH(order, (uint64_t)(MIN(density(bottom, &moves->items[i]), 1) * 1e6F) << 32 | i);
  VEC_SORT(order, compare_keys);
  LiteralList list = {bottom, table, kh_init(literal_numbers)};
  VEC_EACH (key, order) {
    const Move *move = &moves->items[(uint32_t)*key];
    add_instances(&list, move, move->literal, 0, 0);
  }
  bool fits = table->literals.count <= MOST_LITERALS;
  if (fits)
    add_renamings(&list, (uint8_t[MOST_BODY_VARIABLES]){0}, 0, 0);
  kh_destroy(literal_numbers, list.numbers);
  VEC_FREE(order);
  return fits;
}

/* Those in which variables of one type have ascending values. The rest are their renamings. */
static double count_bindings(const BottomTable *table) {
  double bindings = 1, alike = 0;
  for (size_t v = 0; v < table->variables; v++) {
    alike = v && table->domains[v] == table->domains[v - 1] ? alike + 1 : 1;
    bindings *= ((double)table->domains[v]->values + alike - 1) / alike;
  }
  return bindings;
}

static bool add_table(Bottom *bottom, BottomTable types) {
  double examples = (double)(bottom->positives->count + bottom->negatives->count),
         left = (double)(bottom->space->task->run->tuning.bottom_work - bottom->work),
         work = examples * count_bindings(&types) * BINDING_WORK;
  if (work > left || bottom->tables.count == MOST_TABLES)
    return false;
  VEC_PUSH(bottom->tables, types);
  BottomTable *table = &VEC_LAST(bottom->tables);
  if (!list_literals(bottom, table))
    return false;
  work = work * (double)(1 + bitset_words(table->literals.count)) +
         examples * (double)table->literals.count * LOOKUP_WORK;
  bottom->work += (long)MIN(work, left);
  return work <= left;
}

/* Adds each way to give the other variables, up to `wanted`, the types from number `first` on. */
static bool add_tables(Bottom *bottom, BottomTable types, size_t first, size_t wanted) {
  if (types.variables == wanted)
    return add_table(bottom, types);
  if (first == bottom->domains.count)
    return true;
  const Domain *domain = bottom->domains.items[first];
  for (size_t room = room_for(bottom, domain->type);
       add_tables(bottom, types, first + 1, wanted);) {
    if (!room-- || types.variables == wanted)
      return true;
    types.domains[types.variables++] = domain;
  }
  return false;
}

static bool choose_types(Bottom *bottom) {
  size_t wanted = 0;
  VEC_EACH (domain, bottom->domains)
    wanted += room_for(bottom, (*domain)->type);
  wanted = MIN(wanted, (size_t)(bottom->empty.max_vars - bottom->empty.rule.variables));
  return wanted <= MOST_BODY_VARIABLES && add_tables(bottom, (BottomTable){0}, 0, wanted);
}

Bottom *bottom_new(const Space *space, size_t head, const Examples *positives,
                   const Examples *negatives, const NumberedTask *numbered) {
  if (!pruning_on(space->task->run, PRUNE_BOTTOM) || !negatives->count || !suits(space))
    return NULL;
  Bottom *bottom = NEW(Bottom, 1);
  *bottom = (Bottom){space, .positives = positives, .negatives = negatives, numbered};
  draft_start(space, head, &bottom->empty);
  if (find_domains(bottom) && choose_types(bottom))
    return bottom;
  bottom_free(bottom);
  return NULL;
}

void bottom_free(Bottom *bottom) {
  if (!bottom)
    return;
  VEC_EACH (table, bottom->tables) {
    VEC_EACH (renaming, table->renamings)
      free(*renaming);
    VEC_FREE(table->renamings);
    VEC_FREE(table->literals);
    VEC_FREE(table->uses);
    VEC_FREE(table->owners);
    clause_set_free(&table->negatives);
    clause_set_free(&table->positives);
  }
  VEC_FREE(bottom->domains);
  VEC_FREE(bottom->tables);
  free(bottom);
}
