/* Plain facts beside rules. They stay in our tables, which load some thirty times faster than
 * clauses and take a tenth of the memory.
 *
 * A directive replaces each long stretch of facts, on the same line, and adds one clause for each
 * predicate that calls its table. So clause order, line numbers, declarations and redefinitions are
 * all as consult has them. A text that could tell such a clause from facts gets real ones. */
#include "prolog/engine.h"

#include "base/hash.h"
#include "logic/write.h"
#include "prolog/fast/plain_facts.h"

/* A call tries each table of its predicate, so only long stretches may add to many. */
enum { FEWEST_FACTS = 32, MOST_TABLES = 8, LONG_STRETCH = 10000 };

/* Clauses answer faster than a table. One that has given this many rows for each that it holds has
 * repaid the time of making them, and gets them if the memory is modest. */
enum { BUSY_READS = 8, MOST_PROMOTED_ROWS = 200000 };

static const char *const INSPECTING[] = {
    "clause(", "retract",    "abolish(",       "listing(",      "_expansion(", ":- include",
    "thread_", "concurrent", "first_solution", "engine_create", ":-include",   "number_of_"};

typedef struct {
  uint32_t first, count;
} Chain;

KHASH_MAP_INIT_INT(chains, Chain)

/* The rows that share a value, in order. */
typedef struct {
  khash_t(chains) * chains;
  uint32_t *next;
} HeldColumn;

typedef struct Held {
  const FactTable *table;
  size_t reads;
  HeldColumn columns[]; /* built on demand */
} Held;

typedef struct {
  Prolog *prolog;
  Text *rest;
  const char *copied; /* the text before this is done with */
  Facts tally;        /* `count` is a predicate's tables so far */
} Holding;

static bool worth_holding(Holding *holding, const Facts *facts) {
  size_t count = 0, tables = 0;
  VEC_EACH (table, facts->tables) {
    count += (*table)->count;
    tables = MAX(tables, facts_table(&holding->tally, (*table)->name, (*table)->arity)->count);
  }
  return count >= (tables < MOST_TABLES ? FEWEST_FACTS : LONG_STRETCH);
}

static void hold_table(Holding *holding, const FactTable *table) {
  Prolog *prolog = holding->prolog;
  text_printf(holding->rest, " :- lakatos:place_facts(%zu, (", prolog->held.count);
  write_atom(holding->rest, term_string(prolog->terms, table->name));
  text_printf(holding->rest, "), %u). ", table->arity);
  Held *held = allocate_zeroed(1, sizeof *held + table->arity * sizeof(HeldColumn));
  held->table = table;
  VEC_PUSH(prolog->held, held);
  facts_table(&holding->tally, table->name, table->arity)->count++;
}

static void hold_stretch(void *data, Stretch *stretch) {
  Holding *holding = data;
  if (!worth_holding(holding, &stretch->facts))
    return;
  text_append(holding->rest, holding->copied, (size_t)(stretch->start - holding->copied));
  holding->copied = stretch->end;
  const char *first = stretch->start + strspn(stretch->start, " \t\r\n");
  for (const char *at = stretch->start; at < stretch->end; at++) {
    if (at == first)
      VEC_EACH (table, stretch->facts.tables)
        hold_table(holding, *table);
    if (*at == '\n')
      VEC_PUSH(*holding->rest, '\n');
  }
  VEC_PUSH(holding->prolog->held_facts, stretch->facts);
  stretch->facts = (Facts){0};
}

void hold_facts(Prolog *prolog, const Text *text, Text *rest) {
  Holding holding = {.prolog = prolog, .rest = rest, .copied = text_string(text)};
  prolog->changes_quotes |= strstr(text_string(text), "double_quotes") != NULL;
  PlainSyntax syntax = {.unicode = true, .strings = !prolog->changes_quotes};
  prolog->changes_escapes |= strstr(text_string(text), "character_escapes") != NULL;
  if (!prolog->changes_escapes)
    find_plain_facts(prolog->run, prolog->terms, text, syntax, hold_stretch, &holding);
  text_add(rest, holding.copied);
  facts_free(&holding.tally);
  for (size_t i = 0; i < COUNT_OF(INSPECTING); i++)
    if (strstr(text_string(rest), INSPECTING[i])) {
      term_t module = PL_new_term_ref();
      PL_put_atom(module, prolog->module);
      engine_call("release_facts", 1, module);
      break;
    }
}

const FactTable *held_table(const Prolog *prolog, size_t number) {
  return number < prolog->held.count ? prolog->held.items[number]->table : NULL;
}

void held_free(Prolog *prolog) {
  VEC_EACH (held, prolog->held) {
    for (size_t i = 0; i < (*held)->table->arity; i++) {
      kh_destroy(chains, (*held)->columns[i].chains);
      free((*held)->columns[i].next);
    }
    free(*held);
  }
  VEC_EACH (facts, prolog->held_facts)
    facts_free(facts);
  VEC_FREE(prolog->held);
  VEC_FREE(prolog->busy);
  VEC_FREE(prolog->held_facts);
}

static void index_column(const FactTable *table, size_t position, HeldColumn *column) {
  *column = (HeldColumn){kh_init(chains), NEW(uint32_t, table->count)};
  for (uint32_t row = (uint32_t)table->count; row--;) {
    int added;
    khint_t slot = kh_put(chains, column->chains, fact_table_row(table, row)[position], &added);
    Chain *chain = &kh_value(column->chains, slot), rest = added ? (Chain){0} : *chain;
    column->next[row] = rest.first;
    *chain = (Chain){row, rest.count + 1};
  }
}

static Chain chain_of(Held *held, size_t position, Term value) {
  HeldColumn *column = &held->columns[position];
  if (!column->chains)
    index_column(held->table, position, column);
  khint_t slot = kh_get(chains, column->chains, value);
  return slot == kh_end(column->chains) ? (Chain){0} : kh_value(column->chains, slot);
}

/* A call in progress. It rests on a row that agrees with its keys, unless none is left. */
typedef struct {
  const FactTable *table;
  const uint32_t *next; /* NULL to visit every row */
  Chain left;
  Term keys[]; /* the ground arguments; NO_TERM for the others */
} Cursor;

static bool agrees(const Cursor *cursor) {
  const Term *row = fact_table_row(cursor->table, cursor->left.first);
  for (size_t i = 0; i < cursor->table->arity; i++)
    if (cursor->keys[i] && cursor->keys[i] != row[i])
      return false;
  return true;
}

static void advance(Cursor *cursor) {
  Chain *left = &cursor->left;
  do
    left->first = cursor->next ? cursor->next[left->first] : left->first + 1;
  while (--left->count && !agrees(cursor));
}

static Term key_of(Prolog *prolog, term_t argument) {
  enum { MOST_KEY_SYMBOLS = 1000 };
  prolog->symbols_left = MOST_KEY_SYMBOLS;
  prolog->variables.count = 0;
  Term key = PL_is_variable(argument) ? NO_TERM : term_from_prolog(prolog, argument);
  return term_is_open(key) ? NO_TERM : key;
}

static void count_reads(Prolog *prolog, Held *held, size_t rows) {
  size_t count = held->table->count, before = held->reads;
  held->reads += rows + 1;
  if (count <= MOST_PROMOTED_ROWS && before < BUSY_READS * count &&
      held->reads >= BUSY_READS * count)
    VEC_PUSH(prolog->busy, held->table);
}

void promote_busy_facts(Prolog *prolog) {
  while (prolog->busy.count) {
    const FactTable *table = prolog->busy.items[--prolog->busy.count];
    term_t call = PL_new_term_refs(3);
    if (PL_put_atom(call, prolog->module) && term_to_prolog(prolog, table->name, call + 1) &&
        PL_put_integer(call + 2, table->arity))
      engine_call("promote", 3, call);
  }
}

static Cursor *open_cursor(Prolog *prolog, Held *held, term_t fact) {
  const FactTable *table = held->table;
  Cursor *cursor = reallocate(NULL, 1, sizeof *cursor + table->arity * sizeof(Term));
  *cursor = (Cursor){table, NULL, {0, (uint32_t)table->count}};
  term_t argument = PL_new_term_ref();
  for (size_t i = 0; i < table->arity; i++) {
    cursor->keys[i] = PL_get_arg(i + 1, fact, argument) ? key_of(prolog, argument) : NO_TERM;
    if (!cursor->keys[i] || cursor->left.count <= 1)
      continue;
    Chain chain = chain_of(held, i, cursor->keys[i]);
    if (chain.count < cursor->left.count) {
      cursor->left = chain;
      cursor->next = held->columns[i].next;
    }
  }
  count_reads(prolog, held, cursor->left.count);
  if (cursor->left.count && !agrees(cursor))
    advance(cursor);
  return cursor;
}

static bool unify_row(Prolog *prolog, const Cursor *cursor, term_t fact) {
  const Term *row = fact_table_row(cursor->table, cursor->left.first);
  term_t argument = PL_new_term_ref();
  for (size_t i = 0; i < cursor->table->arity; i++)
    if (!cursor->keys[i] &&
        !(PL_get_arg(i + 1, fact, argument) && term_to_prolog(prolog, row[i], argument)))
      return false;
  return true;
}

static foreign_t next_answer(Prolog *prolog, Cursor *cursor, term_t fact) {
  fid_t frame = PL_open_foreign_frame();
  bool found = false;
  while (frame && !found && cursor->left.count) {
    found = unify_row(prolog, cursor, fact);
    if (!found && PL_exception(0))
      break;
    if (!found)
      PL_rewind_foreign_frame(frame);
    advance(cursor);
  }
  if (frame)
    PL_close_foreign_frame(frame);
  if (found && cursor->left.count)
    PL_retry_address(cursor);
  free(cursor);
  return found;
}

foreign_t engine_held_fact(term_t number, term_t fact, control_t control) {
  Prolog *prolog = engine_current();
  int which;
  switch (PL_foreign_control(control)) {
  case PL_FIRST_CALL:
    if (!prolog || !PL_get_integer(number, &which) || !held_table(prolog, (size_t)which))
      return PL_existence_error("facts", fact);
    return next_answer(prolog, open_cursor(prolog, prolog->held.items[which], fact), fact);
  case PL_REDO:
    return next_answer(prolog, PL_foreign_context_address(control), fact);
  default:
    free(PL_foreign_context_address(control));
    return true;
  }
}
