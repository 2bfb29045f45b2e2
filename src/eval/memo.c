/* The remembered calls of one computed predicate. A call is its exact arguments, since a predicate
 * with a cut may answer differently in each mode. Reading takes no lock, so growing keeps the old
 * table for its readers. */
#include "eval/shared_calls.h"

/* Storing a call takes about so many nanoseconds, and so many more for each row. */
enum { FIRST_SLOTS = 16, ENTRY_WORK = 300, ROW_WORK = 100 };

typedef struct {
  Answers answers;
  Term args[];
} MemoEntry;

typedef struct {
  uint32_t mask;
  _Atomic(MemoEntry *) slots[];
} MemoSlots;

typedef struct Memo {
  _Atomic(MemoSlots *) table;
  size_t count;
} Memo;

static MemoSlots *slots_new(Database *database, size_t count) {
  size_t bytes = sizeof(MemoSlots) + count * sizeof(MemoEntry *);
  MemoSlots *table = arena_zeroed(&database->arena, 1, bytes);
  table->mask = (uint32_t)(count - 1);
  return table;
}

Memo *memo_new(Database *database) {
  Memo memo = {slots_new(database, FIRST_SLOTS), 0};
  return arena_copy(&database->arena, &memo, 1, sizeof memo);
}

/* Returns the entry if there is one, and sets the slot where the search ended. */
static inline MemoEntry *find(const MemoSlots *table, const Term *args, size_t arity,
                              uint32_t *slot) {
  uint64_t hash = 0;
  for (size_t i = 0; i < arity; i++)
    hash = hash_step(hash, args[i]);
  for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
    *slot = at & table->mask;
    MemoEntry *entry = atomic_load_explicit(&table->slots[*slot], memory_order_acquire);
    size_t same = 0;
    while (entry && same < arity && entry->args[same] == args[same])
      same++;
    if (!entry || same == arity)
      return entry;
  }
}

static void copy_table(Database *database, Memo *memo, size_t arity, bool grows) {
  MemoSlots *old = memo->table, *table = slots_new(database, ((size_t)old->mask + 1) << grows);
  uint32_t slot;
  for (size_t i = 0; i <= old->mask; i++) {
    MemoEntry *entry = old->slots[i];
    if (entry && (grows || !entry->answers.unfinished) && !find(table, entry->args, arity, &slot))
      atomic_store_explicit(&table->slots[slot], entry, memory_order_relaxed);
  }
  memo->table = table;
}

void memo_forget_unfinished(Database *database, Predicate *predicate) {
  copy_table(database, predicate->memo, predicate->signature.arity, false);
}

static MemoEntry *entry_new(Database *database, const NewCall *call, const Term *cells) {
  size_t arity = call->predicate->signature.arity, count = arity * call->rows;
  bool threw = call->end == CALL_THREW;
  MemoEntry *entry =
      arena_allocate(&database->arena, 1, sizeof *entry + (arity + count) * sizeof(Term));
  entry->answers = (Answers){entry->args + arity, (uint32_t)call->rows, .threw = threw,
                             .unfinished = call->end == CALL_EXCEEDED};
  for (size_t i = 0; i < arity; i++)
    entry->answers.unfinished |= term_is_open(entry->args[i] = call->args[i]) && threw;
  for (size_t i = 0; i < count; i++)
    entry->answers.open |= term_is_open(entry->args[arity + i] = cells[i]);
  return entry;
}

/* Two threads may both ask; the first answer stays. */
Answers memo_add(Database *database, NewCall call, const Term *cells) {
  const Predicate *predicate = call.predicate;
  Memo *memo = predicate->memo;
  size_t arity = predicate->signature.arity;
  uint32_t slot;
  pthread_mutex_lock(&database->lock);
  MemoSlots *table = memo->table;
  MemoEntry *entry = find(table, call.args, arity, &slot);
  if (!entry) {
    table->slots[slot] = entry = entry_new(database, &call, cells);
    database->work += call.work;
    predicate->base->cost.work += call.work;
    predicate->base->cost.remembered++;
    call.args = entry->args;
    if (database->shared_calls && database->shared_calls->is_recording)
      VEC_PUSH(database->shared_calls->recorded, call);
    if (++memo->count > table->mask / 2)
      copy_table(database, memo, arity, true);
  }
  pthread_mutex_unlock(&database->lock);
  return entry->answers;
}

static __attribute__((noinline)) Answers miss(const Call *call) {
  const Predicate *predicate = call->predicate;
  if (run_stopped(call->database->task->run))
    return (Answers){.unfinished = true};
  FactTable found = {.name = predicate->signature.name, .arity = predicate->signature.arity};
  long work = ENTRY_WORK;
  CallEnd end = predicate->relation->compute(call, &found, &work);
  work += ROW_WORK * (long)found.count;
  Answers answers = memo_add(
      call->database, (NewCall){predicate, call->args, found.count, end, work}, found.cells.items);
  VEC_FREE(found.cells);
  return answers;
}

Answers memo_answer(const Call *call) {
  const Predicate *predicate = call->predicate;
  const MemoEntry *entry =
      find(predicate->memo->table, call->args, predicate->signature.arity, &(uint32_t){0});
  return entry ? entry->answers : miss(call);
}

const Answers *memo_find(const Predicate *predicate, const Term *args) {
  const MemoEntry *entry =
      find(predicate->memo->table, args, predicate->signature.arity, &(uint32_t){0});
  return entry ? &entry->answers : NULL;
}

const Term *memo_next(const Predicate *predicate, size_t *cursor) {
  const MemoSlots *table = predicate->memo->table;
  while (*cursor <= table->mask) {
    const MemoEntry *entry = table->slots[(*cursor)++];
    if (entry)
      return entry->args;
  }
  return NULL;
}
