/* The remembered calls of one Prolog predicate. A call is its exact arguments, since a predicate
 * with a cut may answer differently in each mode. Growing keeps the old table for its readers. */
#include "base/hash.h"
#include "eval/derived.h"
#include "eval/direct.h"

/* A call with more answers, or a larger one, counts as unfinished. */
enum { MOST_ANSWERS = 200000, MOST_SYMBOLS = 1000000 };

typedef struct {
  Answers answers;
  Term args[];
} Entry;

typedef struct {
  uint32_t mask;
  _Atomic(Entry *) slots[];
} Slots;

typedef struct Memo {
  _Atomic(Slots *) table;
  size_t count;
} Memo;

static Slots *slots_new(Database *database, size_t count) {
  size_t bytes = sizeof(Slots) + count * sizeof(Entry *);
  Slots *table = memset(arena_allocate(&database->arena, 1, bytes), 0, bytes);
  table->mask = (uint32_t)(count - 1);
  return table;
}

Memo *memo_new(Database *database, size_t slots) {
  Memo memo = {slots_new(database, slots), 0};
  return arena_copy(&database->arena, &memo, 1, sizeof memo);
}

/* Returns the entry if there is one, and sets the slot where the search ended. */
static inline Entry *find(const Slots *table, const Term *args, size_t arity, uint32_t *slot) {
  uint64_t hash = 0;
  for (size_t i = 0; i < arity; i++)
    hash = hash_step(hash, args[i]);
  for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
    *slot = at & table->mask;
    Entry *entry = atomic_load_explicit(&table->slots[*slot], memory_order_acquire);
    size_t same = 0;
    while (entry && same < arity && entry->args[same] == args[same])
      same++;
    if (!entry || same == arity)
      return entry;
  }
}

static void grow(Database *database, Memo *memo, size_t arity) {
  Slots *old = memo->table, *table = slots_new(database, 2 * ((size_t)old->mask + 1));
  uint32_t slot;
  for (size_t i = 0; i <= old->mask; i++) {
    Entry *entry = old->slots[i];
    if (entry && !find(table, entry->args, arity, &slot))
      atomic_store_explicit(&table->slots[slot], entry, memory_order_relaxed);
  }
  memo->table = table;
}

static bool ask_base(Database *database, Predicate *base, const Term *args, long inferences,
                     FactTable *found) {
  CallLimits limits = {inferences, MOST_ANSWERS, MOST_SYMBOLS};
  return direct_call(database->direct, base, args, found) ||
         prolog_call(database->task->prolog, args, limits, found, NULL).end == CALL_FINISHED;
}

/* Returns whether the call finished. */
static bool ask_background(Database *database, Predicate *predicate, const Term *args,
                           FactTable *found) {
  if (predicate->signature.numerical)
    return arithmetic_answer(database, predicate, args, found);
  Mode mode = 0;
  for (size_t i = 0; i < found->arity; i++)
    mode |= (Mode)(term_kind(database->terms, args[i]) != TERM_VARIABLE) << i;
  long inferences = predicate->modes[mode].inferences;
  if (!predicate->base)
    return ask_base(database, predicate, args, inferences, found);
  Term whole[MAX_ARITY];
  FactTable wide = {.name = found->name, .arity = predicate->base->signature.arity};
  bool finished = ask_base(database, predicate->base, insert_constants(predicate, args, whole),
                           inferences, &wide);
  for (size_t row = 0; row < wide.count; row++)
    fact_table_add(found,
                   select_cells(fact_table_row(&wide, row), free_positions(predicate), whole));
  VEC_FREE(wide.cells);
  return finished;
}

static Entry *entry_new(Database *database, const Term *args, const FactTable *found,
                        bool finished) {
  size_t arity = found->arity;
  Entry *entry = arena_allocate(&database->arena, 1,
                                sizeof *entry + (arity + found->cells.count) * sizeof(Term));
  entry->answers = (Answers){entry->args + arity, (uint32_t)found->count, .unfinished = !finished};
  memcpy(entry->args, args, arity * sizeof *args);
  for (size_t i = 0; i < found->cells.count; i++)
    entry->answers.open |= term_is_open(entry->args[arity + i] = found->cells.items[i]);
  return entry;
}

/* Two threads may both ask; the first answer stays. */
static __attribute__((noinline)) Answers miss(Database *database, Predicate *predicate,
                                              const Term *args) {
  if (run_stopped(database->task->run))
    return (Answers){.unfinished = true};
  Memo *memo = predicate->memo;
  size_t arity = predicate->signature.arity;
  FactTable found = {.name = predicate->signature.name, .arity = (uint32_t)arity};
  bool finished = ask_background(database, predicate, args, &found);
  uint32_t slot;
  pthread_mutex_lock(&database->lock);
  Slots *table = memo->table;
  Entry *entry = find(table, args, arity, &slot);
  if (!entry) {
    table->slots[slot] = entry = entry_new(database, args, &found, finished);
    if (++memo->count > table->mask / 2)
      grow(database, memo, arity);
  }
  pthread_mutex_unlock(&database->lock);
  VEC_FREE(found.cells);
  return entry->answers;
}

Answers memo_call(Database *database, Predicate *predicate, const Term *args) {
  const Entry *entry =
      find(predicate->memo->table, args, predicate->signature.arity, &(uint32_t){0});
  return entry ? entry->answers : miss(database, predicate, args);
}
