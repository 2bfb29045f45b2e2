/* The table is open-addressed. Growing publishes a new one and keeps the old, so a reader that
 * misses a fresh term just takes the lock and looks again. */
#include "logic/term.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "logic/number.h"
#include "runtime/threads.h"

enum { FIRST_SLOTS = 4096, LARGEST_SIZE = (1 << 28) - 1, CHUNK = 1 << TERM_CHUNK_BITS };

typedef struct TermTable {
  struct TermTable *older;
  uint32_t mask;
  _Atomic uint64_t slots[]; /* a hash above its term, so that probing reads no other node */
} TermTable;

/* A thread that adds terms without the lock has a chunk of ids and an arena to itself. */
typedef struct TermWriter {
  Term next, end;
  Arena arena;
  char padding[64]; /* so that no two threads write to one cache line */
} TermWriter;

static _Thread_local TermWriter *own_writer;

static TermTable *table_new(size_t slots, TermTable *older) {
  TermTable *table = allocate_zeroed(1, sizeof *table + slots * sizeof *table->slots);
  prefer_large_pages(table, slots * sizeof *table->slots);
  table->older = older;
  table->mask = (uint32_t)(slots - 1);
  return table;
}

static Term intern_variable(Terms *terms, uint32_t number);

Terms *terms_new(void) {
  Terms *terms = NEW(Terms, 1);
  terms->chunks = reallocate(NULL, MAX_TERMS / CHUNK, sizeof(TermNode *));
  terms->table = table_new(FIRST_SLOTS, NULL);
  pthread_mutex_init(&terms->lock, NULL);
  terms->chunks[0] = arena_allocate(&terms->arena, CHUNK, sizeof(TermNode));
  terms->chunks[0][NO_TERM] = (TermNode){.text = ""};
  terms->count = 1;
  terms->nil = term_text(terms, TERM_NIL, "[]", 2);
  terms->cons = term_atom(terms, "[|]");
  for (uint32_t i = 0; i < COUNT_OF(terms->variables); i++)
    terms->variables[i] = intern_variable(terms, i);
  return terms;
}

void terms_free(Terms *terms) {
  if (!terms)
    return;
  for (TermTable *table = terms->table, *older; table; table = older) {
    older = table->older;
    free(table);
  }
  pthread_mutex_destroy(&terms->lock);
  arena_free(&terms->arena);
  VEC_EACH (writer, terms->writers)
    arena_free(&writer->arena);
  VEC_FREE(terms->writers);
  free(terms->chunks);
  free(terms);
}

static inline bool same_node(const TermNode *a, const TermNode *b) {
  if (a->kind != b->kind || a->length != b->length)
    return false;
  if (b->kind == TERM_COMPOUND) {
    /* Most have two arguments, for which a call of memcmp() costs more than the comparison. */
    size_t same = 0;
    while (same < a->length && a->args[same] == b->args[same])
      same++;
    return same == a->length && a->name == b->name;
  }
  return b->kind <= TERM_NUMERAL ? !memcmp(a->text, b->text, a->length) : a->integer == b->integer;
}

static inline Term find(const Terms *terms, const TermTable *table, const TermNode *node) {
  for (uint32_t slot = node->hash;; slot++) {
    uint64_t entry = atomic_load_explicit(&table->slots[slot & table->mask], memory_order_acquire);
    if (!entry || (entry >> 32 == node->hash && same_node(term_node(terms, (Term)entry), node)))
      return (Term)entry;
  }
}

static void place(TermTable *table, uint64_t entry) {
  uint32_t slot = entry >> 32;
  while (table->slots[slot & table->mask])
    slot++;
  atomic_store_explicit(&table->slots[slot & table->mask], entry, memory_order_release);
}

static void make_room(Terms *terms, size_t count) {
  TermTable *old = terms->table;
  size_t slots = (size_t)old->mask + 1;
  if (count <= slots / 3 * 2)
    return;
  while (count > slots / 3 * 2)
    slots *= 2;
  TermTable *table = table_new(slots, old);
  for (size_t slot = 0; slot <= old->mask; slot++)
    if (old->slots[slot])
      place(table, old->slots[slot]);
  terms->table = table;
}

/* Gives the node the id `index`, and returns its entry for the table. */
static uint64_t store(Terms *terms, Arena *arena, Term index, TermNode node) {
  Term open = node.kind == TERM_VARIABLE ? TERM_OPEN : 0;
  uint64_t size = 1;
  if (node.kind == TERM_COMPOUND) {
    node.args = arena_copy(arena, node.args, node.length, sizeof(Term));
    for (size_t i = 0; i < node.length; i++) {
      open |= node.args[i] & TERM_OPEN;
      size += term_node(terms, node.args[i])->size;
    }
  } else if (node.kind <= TERM_NUMERAL)
    node.text = arena_string(arena, node.text, node.length);
  node.size = MIN(size, LARGEST_SIZE);
  terms->chunks[index / CHUNK][index % CHUNK] = node;
  return (uint64_t)node.hash << 32 | index | open;
}

static void add_chunk(Terms *terms, Arena *arena, Term first) {
  if (first >= MAX_TERMS)
    out_of_memory();
  terms->chunks[first / CHUNK] = arena_allocate(arena, CHUNK, sizeof(TermNode));
}

static Term insert(Terms *terms, const TermNode *node) {
  Term index = terms->count;
  if (index % CHUNK == 0)
    add_chunk(terms, &terms->arena, index);
  uint64_t entry = store(terms, &terms->arena, index, *node);
  atomic_store_explicit(&terms->count, index + 1, memory_order_release);
  make_room(terms, index);
  place(terms->table, entry);
  return (Term)entry;
}

/* If another thread adds the same term first, the id is kept for the next one. */
static Term insert_without_lock(Terms *terms, TermWriter *writer, const TermNode *node) {
  if (writer->next == writer->end) {
    writer->next = atomic_fetch_add(&terms->count, CHUNK);
    writer->end = writer->next + CHUNK;
    add_chunk(terms, &writer->arena, writer->next);
  }
  uint64_t entry = store(terms, &writer->arena, writer->next, *node);
  TermTable *table = terms->table;
  for (uint32_t slot = node->hash;; slot++) {
    _Atomic uint64_t *place = &table->slots[slot & table->mask];
    uint64_t other = *place;
    if (!other && atomic_compare_exchange_strong(place, &other, entry))
      break;
    if (other >> 32 == node->hash && same_node(term_node(terms, (Term)other), node))
      return (Term)other;
  }
  writer->next++;
  return (Term)entry;
}

static void leave_unused(Terms *terms, Term first, Term end) {
  for (Term index = first; index < end; index++)
    terms->chunks[index / CHUNK][index % CHUNK] = (TermNode){.text = ""};
  terms->unused += end - first;
}

typedef struct {
  Terms *terms;
  void (*job)(void *data, size_t index);
  void *data;
} WritingJobs;

static void run_with_writer(void *data, size_t index, size_t worker) {
  const WritingJobs *jobs = data;
  own_writer = &jobs->terms->writers.items[worker];
  jobs->job(jobs->data, index);
  own_writer = NULL;
}

void terms_add_in_parallel(Terms *terms, Run *run, size_t most, size_t jobs,
                           void (*job)(void *data, size_t index), void *data) {
  pthread_mutex_lock(&terms->lock);
  Term next_chunk = (terms->count + CHUNK - 1) / CHUNK * CHUNK;
  leave_unused(terms, terms->count, next_chunk);
  terms->count = next_chunk;
  /* So many new terms are most unlikely, so they may fill the table well past its usual load. */
  make_room(terms, MAX(next_chunk, (next_chunk + most) / 4 * 3));
  while (terms->writers.count < (size_t)run->options.threads)
    VEC_PUSH(terms->writers, (TermWriter){0});
  VEC_EACH (writer, terms->writers)
    terms->unused -= writer->end - writer->next;
  parallel_for(run, jobs, run_with_writer, &(WritingJobs){terms, job, data});
  VEC_EACH (writer, terms->writers)
    leave_unused(terms, writer->next, writer->end);
  pthread_mutex_unlock(&terms->lock);
}

static inline uint32_t node_hash(TermKind kind, uint64_t content) {
  return (uint32_t)(hash_step(content, kind) >> 32);
}

static __attribute__((noinline)) Term find_or_insert(Terms *terms, const TermNode *node) {
  if (own_writer)
    return insert_without_lock(terms, own_writer, node);
  pthread_mutex_lock(&terms->lock);
  Term term = find(terms, terms->table, node);
  term = term ? term : insert(terms, node);
  pthread_mutex_unlock(&terms->lock);
  return term;
}

/* Each caller has its own copy, in which the kind of the node is a constant. */
static inline __attribute__((always_inline)) Term intern(Terms *terms, TermNode node,
                                                         uint64_t hash) {
  node.hash = node_hash(node.kind, hash);
  Term term = find(terms, terms->table, &node);
  return term ? term : find_or_insert(terms, &node);
}

Term term_threshold_numeral(Terms *terms, const char *text) {
  TermNode node = {.kind = TERM_NUMERAL, .length = (uint32_t)strlen(text), .text = text};
  return intern(terms, node, hash_bytes(text, node.length));
}

Term term_text(Terms *terms, TermKind kind, const char *bytes, size_t length) {
  if (kind == TERM_NUMERAL && memchr(bytes, 'r', length)) {
    pthread_mutex_lock(&terms->lock);
    terms->longest_rational = MAX(terms->longest_rational, (unsigned)length);
    pthread_mutex_unlock(&terms->lock);
  }
  TermNode node = {.kind = kind, .length = (uint32_t)length, .text = bytes};
  return intern(terms, node, hash_bytes(bytes, length));
}

void term_expect_atom(const Terms *terms, const char *bytes, size_t length) {
  const TermTable *table = terms->table;
  __builtin_prefetch(&table->slots[node_hash(TERM_ATOM, hash_bytes(bytes, length)) & table->mask]);
}

Term term_atom(Terms *terms, const char *name) {
  return term_text(terms, TERM_ATOM, name, strlen(name));
}

static Term intern_word(Terms *terms, TermNode node) {
  return intern(terms, node, hash_step(0, (uint64_t)node.integer));
}

Term term_integer(Terms *terms, int64_t value) {
  return intern_word(terms, (TermNode){.kind = TERM_INTEGER, .integer = value});
}

Term term_float(Terms *terms, double value) {
  return intern_word(terms, (TermNode){.kind = TERM_FLOAT, .real = value});
}

static Term intern_variable(Terms *terms, uint32_t number) {
  return intern_word(terms, (TermNode){.kind = TERM_VARIABLE, .integer = number});
}

Term term_variable(Terms *terms, uint32_t number) {
  return number < COUNT_OF(terms->variables) ? terms->variables[number]
                                             : intern_variable(terms, number);
}

Term term_compound(Terms *terms, Term name, const Term *args, size_t arity) {
  if (!arity)
    return name;
  uint64_t hash = hash_step(0, term_node(terms, name)->hash);
  for (size_t i = 0; i < arity; i++)
    hash = hash_step(hash, term_node(terms, args[i])->hash);
  TermNode node = {.kind = TERM_COMPOUND, .length = (uint32_t)arity, .name = name, .args = args};
  return intern(terms, node, hash);
}

Term term_list(Terms *terms, const Term *items, size_t count, Term tail) {
  while (count)
    tail = term_compound(terms, terms->cons, (Term[]){items[--count], tail}, 2);
  return tail;
}

bool term_is(const Terms *terms, Term term, const char *name, uint32_t arity) {
  Term functor = term_name(terms, term);
  return term_arity(terms, term) == arity && term_kind(terms, functor) == TERM_ATOM &&
         !strcmp(term_string(terms, functor), name);
}

bool term_to_number(const Terms *terms, Term term, double *value) {
  if (!term_is_number(terms, term))
    return false;
  *value = number_nearest(terms, term);
  return true;
}

void split_commas(const Terms *terms, Term term, Numbers *parts) {
  for (; term_is(terms, term, ",", 2); term = term_args(terms, term)[1])
    split_commas(terms, term_args(terms, term)[0], parts);
  VEC_PUSH(*parts, term);
}

Term join_commas(Terms *terms, const Term *parts, size_t count) {
  Term rest = parts[--count];
  while (count)
    rest = term_compound(terms, term_atom(terms, ","), (Term[]){parts[--count], rest}, 2);
  return rest;
}

static int compare_tops(const Terms *terms, Term a, Term b) {
  const TermNode *x = term_node(terms, a), *y = term_node(terms, b);
  double left, right;
  if (term_to_number(terms, a, &left) && term_to_number(terms, b, &right) && COMPARE(left, right))
    return COMPARE(left, right);
  if (x->kind != y->kind)
    return COMPARE(x->kind, y->kind);
  if (x->kind > TERM_NUMERAL && x->kind != TERM_COMPOUND)
    return COMPARE(x->integer, y->integer);
  int names = x->kind == TERM_COMPOUND ? term_compare(terms, x->name, y->name)
                                       : memcmp(x->text, y->text, MIN(x->length, y->length));
  return names ? names : COMPARE(x->length, y->length);
}

int term_compare(const Terms *terms, Term a, Term b) {
  while (a != b) {
    int order = compare_tops(terms, a, b);
    if (order)
      return order;
    const Term *left = term_args(terms, a), *right = term_args(terms, b);
    while (*left == *right)
      left++, right++;
    a = *left;
    b = *right;
  }
  return 0;
}
