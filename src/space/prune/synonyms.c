/* Pruning literals that say the same with their arguments in another order, such as add(A,B,C) and
 * add(B,A,C), or adjacent(A,B,B,B) and adjacent(B,B,A,B).
 *
 * A layout gives each position the rank of its variable. Two layouts of one predicate are synonyms
 * if the facts give them the same rows. Every move is rewritten as the least of its synonyms, which
 * changes no coverage, and repeats are dropped. */
#include "base/hash.h"
#include "space/space.h"

/* Four positions, and two bits for each one's rank. */
enum { WIDEST = 4, LAYOUTS = 256 };

typedef struct Synonyms {
  uint8_t next[LAYOUTS];           /* links the synonyms of a layout in a cycle */
  Word empty[LAYOUTS / WORD_BITS]; /* the layouts that match no fact */
} Synonyms;

static size_t rank_at(size_t layout, size_t position) { return layout >> 2 * position & 3; }

/* Gives each variable its value or type. Returns false if its positions disagree. */
static bool gather(size_t layout, size_t arity, const Term *row, Term *values) {
  Word seen = 0;
  for (size_t i = 0; i < arity; seen |= BIT(rank_at(layout, i++))) {
    if ((seen >> rank_at(layout, i) & 1) && values[rank_at(layout, i)] != row[i])
      return false;
    values[rank_at(layout, i)] = row[i];
  }
  return true;
}

/* Equal for synonyms; 0 for a layout that skips a rank or mixes types. */
static uint64_t fingerprint(const Signature *signature, size_t layout, size_t *rows) {
  Word ranks = 0;
  for (size_t i = 0; i < signature->arity; i++)
    ranks |= BIT(rank_at(layout, i));
  Term values[WIDEST] = {0};
  if ((ranks & (ranks + 1)) || !gather(layout, signature->arity, signature->types, values))
    return 0;
  uint64_t sum = ranks;
  for (size_t row = 0; row < signature->facts->count; row++)
    if (gather(layout, signature->arity, fact_table_row(signature->facts, row), values)) {
      sum += hash_bytes(values, sizeof values);
      ++*rows;
    }
  return sum | 1;
}

static bool implies(const Signature *signature, const Index *index, size_t from, size_t to) {
  Term values[WIDEST] = {0}, types[WIDEST] = {0};
  uint8_t sources[MAX_ARITY] = {0};
  for (size_t i = 0; i < signature->arity; i++)
    sources[i] = (uint8_t)rank_at(to, i);
  if (!gather(from, signature->arity, signature->types, values) ||
      !gather(to, signature->arity, signature->types, types) ||
      memcmp(values, types, sizeof types) != 0)
    return false;
  for (size_t row = 0; row < signature->facts->count; row++)
    if (gather(from, signature->arity, fact_table_row(signature->facts, row), values) &&
        !index_find(index, values, sources).count)
      return false;
  return true;
}

const Synonyms *synonyms_discover(Database *database, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  if (signature->arity < 3 || signature->arity > WIDEST || !signature->facts ||
      signature->facts->count > (size_t)database->task->run->tuning.synonym_rows ||
      signature->in_head || signature->inputs)
    return NULL;
  const Index *index = index_of(predicate, (Mode)low_bits(signature->arity));
  Synonyms found = {0};
  uint64_t prints[LAYOUTS];
  bool any = false;
  for (size_t layout = 0; layout < BIT(2 * signature->arity); layout++) {
    size_t rows = 0, twin = 0;
    prints[layout] = fingerprint(signature, layout, &rows);
    found.next[layout] = (uint8_t)layout;
    if (prints[layout] && !rows)
      bitset_add(found.empty, layout);
    while (twin < layout &&
           !(rows && prints[twin] == prints[layout] && implies(signature, index, twin, layout) &&
             implies(signature, index, layout, twin)))
      twin++;
    found.next[layout] = found.next[twin];
    found.next[twin] = (uint8_t)layout;
    any |= twin < layout || bitset_has(found.empty, layout);
  }
  return any ? arena_copy(&database->arena, &found, 1, sizeof found) : NULL;
}

static Literal spell(Literal literal, size_t layout, const uint8_t *variables) {
  uint8_t slots[WIDEST] = {0}, next = FRESH;
  for (size_t i = 0; i < literal.arity; i++) {
    size_t rank = rank_at(layout, i);
    if (variables[rank] >= FRESH && !slots[rank])
      slots[rank] = next++;
    literal.args[i] = variables[rank] >= FRESH ? slots[rank] : variables[rank];
  }
  return literal;
}

bool synonyms_respell(const Synonyms *synonyms, Literal *literal) {
  Word used = 0;
  for (size_t i = 0; i < literal->arity; i++)
    used |= BIT(literal->args[i]);
  uint8_t variables[WIDEST] = {0};
  size_t own = 0;
  for (size_t i = 0; i < literal->arity; i++) {
    size_t rank = count_bits(used & low_bits(literal->args[i]));
    variables[rank] = literal->args[i];
    own |= rank << 2 * i;
  }
  for (size_t layout = synonyms->next[own]; layout != own; layout = synonyms->next[layout]) {
    Literal other = spell(*literal, layout, variables);
    if (memcmp(other.args, literal->args, WIDEST) < 0)
      *literal = other;
  }
  return !bitset_has(synonyms->empty, own);
}

void moves_respell(const Space *space, Moves *moves, size_t first) {
  size_t kept = first;
  for (size_t i = first; i < moves->count; i++) {
    Move move = moves->items[i];
    bool wanted = literal_respell(space, &move.literal);
    for (size_t earlier = first; wanted && earlier < kept; earlier++)
      wanted = !literal_equal(&moves->items[earlier].literal, &move.literal);
    if (wanted)
      moves->items[kept++] = move;
  }
  count_pruned(space->task->run, PRUNE_SYMMETRIC, moves->count - kept);
  moves->count = kept;
}
