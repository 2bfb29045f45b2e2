/* The fast path for facts, against SWI-Prolog's reader. Nothing in the input runs. */
#include "harness.h"

#include "prolog/fast/plain_facts.h"
#include "prolog/prolog.h"

enum { INPUTS_PER_ENGINE = 1000 };
static const PlainSyntax WIDEST = {true, true};

typedef struct {
  Prolog *prolog;
  Terms *terms;
  const char *copied;
  Text rest;
  size_t facts;
} Splitting;

/* SIZE_MAX for a text that SWI-Prolog refuses. */
static size_t read_clauses(Prolog *prolog, const char *start, const char *end, Clauses *clauses) {
  Text text = {0};
  text_append(&text, start, (size_t)(end - start));
  clauses->count = 0;
  bool read = prolog_read(prolog, "input", &text, clauses);
  VEC_FREE(text);
  return read ? clauses->count : SIZE_MAX;
}

static void check_stretch(void *data, Stretch *stretch) {
  Splitting *splitting = data;
  const Terms *terms = splitting->terms;
  Clauses clauses = {0};
  Facts met = {0};
  REQUIRE(read_clauses(splitting->prolog, stretch->start, stretch->end, &clauses) != SIZE_MAX);
  VEC_EACH (clause, clauses) {
    Term name = term_name(terms, clause->term);
    size_t arity = term_arity(terms, clause->term), row = facts_table(&met, name, arity)->count++;
    const FactTable *table = facts_find(&stretch->facts, name, arity);
    REQUIRE(
        table && row < table->count &&
        !memcmp(fact_table_row(table, row), term_args(terms, clause->term), arity * sizeof name));
  }
  VEC_EACH (table, stretch->facts.tables)
    splitting->facts += (*table)->count;
  text_append(&splitting->rest, splitting->copied, (size_t)(stretch->start - splitting->copied));
  text_add(&splitting->rest, " ");
  splitting->copied = stretch->end;
  facts_free(&met);
  VEC_FREE(clauses);
}

static void ignore_stretch(void *data, Stretch *stretch) {
  (void)data;
  (void)stretch;
}

/* Taking the stretches out of a valid text must leave exactly its other clauses. */
static void compare(Run *run, Terms *terms, Prolog *prolog, const Text *input, bool plain) {
  Splitting splitting = {prolog, terms, .copied = input->items};
  Clauses clauses = {0};
  size_t whole =
      read_clauses(splitting.prolog, input->items, input->items + input->count, &clauses);
  REQUIRE(whole != SIZE_MAX || !plain || strstr(run->error_message, "UTF-8"));
  if (whole != SIZE_MAX) {
    find_plain_facts(run, terms, input, WIDEST, check_stretch, &splitting);
    text_add(&splitting.rest, splitting.copied);
    const char *rest = text_string(&splitting.rest);
    REQUIRE(read_clauses(splitting.prolog, rest, rest + splitting.rest.count, &clauses) ==
            whole - splitting.facts);
  }
  VEC_FREE(clauses);
  VEC_FREE(splitting.rest);
}

/* Starting an engine takes far longer than reading an input, so each serves many. */
static struct {
  Run *run;
  Terms *terms;
  Prolog *prolog;
  size_t uses;
} reader;

static void prepare_reader(const Options *options) {
  if (reader.uses++ % INPUTS_PER_ENGINE == 0) {
    prolog_free(reader.prolog);
    terms_free(reader.terms);
    reader.run = reader.run ? reader.run : run_new(options);
    reader.terms = terms_new();
    reader.prolog = prolog_new(reader.run, reader.terms);
  }
  free(reader.run->error_message);
  reader.run->error_message = NULL;
  reader.run->error = LAKATOS_OK;
  reader.run->stop = RUNNING;
}

void fuzz(Run *run, const Text *input) {
  prepare_reader(&run->options);
  Facts facts = {0};
  bool plain = read_plain_facts(run, reader.terms, input, &facts);
  find_plain_facts(run, reader.terms, input, WIDEST, ignore_stretch, NULL);
  /* These two mean something else to consult than to read. */
  if (*input->items != '#' && !strstr(input->items, "end_of_file"))
    compare(reader.run, reader.terms, reader.prolog, input, plain);
  facts_free(&facts);
}
