#include "support/testing.h"

#include "base/hash.h"
#include "logic/write.h"
#include "prolog/fast/plain_facts.h"
#include "prolog/prolog.h"

typedef struct {
  Run *run;
  Terms *terms;
  Prolog *reader;
} Fixture;

static int set_up(void **state) {
  *state = duplicate(&(Fixture){test_run(), terms_new(), NULL}, 1, sizeof(Fixture));
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  prolog_free(fixture->reader);
  terms_free(fixture->terms);
  run_free(fixture->run);
  free(fixture);
  return 0;
}

static Text view(const char *string) { return (Text){(char *)string, strlen(string), 0}; }

static Term read_one(Fixture *fixture, const char *source) {
  Clauses clauses = {0};
  Text text = view(source);
  if (!fixture->reader)
    fixture->reader = prolog_new(fixture->run, fixture->terms);
  bool read = prolog_read(fixture->reader, "text", &text, &clauses);
  Term term = read && clauses.count == 1 ? clauses.items[0].term : NO_TERM;
  VEC_FREE(clauses);
  return term;
}

static void written_terms_read_back_the_same(void **state) {
  Fixture *fixture = *state;
  const char *sources[] = {"f('it''s','A b',\"s\\n\",[],'[]',[1,2|X],X,Y).",
                           "f(-(1),-1,- a,1-2-3,1-(2-3),2*(3+4),1- -1).",
                           "f(1.0e22,0.1,123456789012345678901234567890,1r3).",
                           "f((a,b,c),(a:-b),{x},(dynamic)=(table)).",
                           "f('caf\xC3\xA9',\\+ (a,b),(\\+ a)=b,(-)-(-))."};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    Term term = read_one(fixture, sources[i]);
    if (!term)
      fail_msg("%s: %s", sources[i], fixture->run->error_message);
    Text text = {0};
    write_term(&text, fixture->terms, term);
    text_add(&text, ".");
    assert_int_equal(read_one(fixture, text.items), term);
    VEC_FREE(text);
  }
}

static void the_fast_path_accepts_only_what_prolog_reads_alike(void **state) {
  Fixture *fixture = *state;
  const char *pieces[] = {"a",  "b_1", "'X y'", "''",  "0",   "12", "-",  "1.5", "e3",  ".",
                          "[",  "]",   "[]",    "(",   ")",   ",",  ",",  " ",   "%\n", "/*c*/",
                          "f(", "0'",  "|",     "mod", "Inf", "\"", "\\", "'",   "007", "dynamic"};
  Random random = {7};
  size_t accepted = 0;
  for (int trial = 0; trial < 20000; trial++) {
    Text text = {0};
    text_add(&text, "p(");
    for (size_t n = 1 + random_below(&random, 5); n--;)
      text_add(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
    text_add(&text, ").");
    Facts facts = {0};
    if (read_plain_facts(fixture->run, fixture->terms, &text, &facts)) {
      const FactTable *table = facts.tables.items[0];
      Term fact = term_compound(fixture->terms, table->name, table->cells.items, table->arity);
      if (read_one(fixture, text.items) != fact)
        fail_msg("%s", text.items);
      accepted++;
    }
    facts_free(&facts);
    VEC_FREE(text);
  }
  assert_true(accepted > 1000);
}

static Prolog *consulted(Fixture *fixture, const char *source) {
  Prolog *prolog = prolog_new(fixture->run, fixture->terms);
  Text text = view(source);
  assert_true(prolog_consult(prolog, "bk.pl", &text));
  return prolog;
}

static void write_facts(Text *text, const Terms *terms, const Facts *facts) {
  VEC_EACH (table, facts->tables) {
    text_printf(text, "\n%s/%u:", term_string(terms, (*table)->name), (*table)->arity);
    VEC_EACH (cell, (*table)->cells) {
      write_term(text, terms, *cell);
      text_add(text, " ");
    }
  }
}

typedef struct {
  Terms *terms;
  const char *start;
  Text found;
} StretchLog;

static void log_stretch(void *data, Stretch *stretch) {
  StretchLog *log = data;
  text_printf(&log->found, "\n%td to %td", stretch->start - log->start, stretch->end - log->start);
  write_facts(&log->found, log->terms, &stretch->facts);
}

/* Sets `count` to the number of terms that were made. */
static char *stretches_of(const Text *text, long threads, const char *tune, size_t *count) {
  Run *run = test_run();
  run->options.threads = threads;
  assert_null(tuning_read(&run->tuning, tune));
  StretchLog log = {terms_new(), .start = text->items};
  find_plain_facts(run, log.terms, text, (PlainSyntax){.strings = true}, log_stretch, &log);
  *count = log.terms->count - log.terms->unused;
  terms_free(log.terms);
  run_free(run);
  return text_take(&log.found);
}

static void facts_read_in_pieces_are_the_same(void **state) {
  (void)state;
  static const char *const LINES[] = {"p(a%zu,[b,c(d)]).\n",    "q('x. %zu').\r\n",
                                      "p(f(%zu),\n  g).\n\n",   "r(a%zu, %% so.\nb).\n",
                                      "/* out.\nq(%zu).\n*/\n", "s(X) :- q(%zu).\n"};
  Random random = {1};
  Text text = {0};
  for (size_t i = 0; i < 20000; i++)
    text_printf(&text, LINES[random_below(&random, COUNT_OF(LINES) - (i % 500 > 0))],
                random_below(&random, 10000));
  size_t whole_count, one_count, many_count;
  char *whole = stretches_of(&text, 1, "serial_bytes=1000000000", &whole_count);
  char *one = stretches_of(&text, 1, "serial_bytes=64,piece_bytes=50", &one_count);
  char *many = stretches_of(&text, 4, "serial_bytes=64,piece_bytes=50", &many_count);
  assert_string_equal(one, whole);
  assert_string_equal(many, whole);
  assert_int_equal(many_count, one_count);
  assert_true(one_count > whole_count); /* some piece began inside a comment */
  free(whole);
  free(one);
  free(many);
  VEC_FREE(text);
}

static void expect_call(Fixture *fixture, Prolog *prolog, const char *name, size_t count,
                        CallEnd end) {
  FactTable answers = {.name = term_atom(fixture->terms, name), .arity = 1};
  Term variable = term_variable(fixture->terms, 0);
  CallReport report = prolog_call(prolog, &variable, (CallLimits){1000, 5, 100}, &answers, NULL);
  assert_int_equal(report.end, end);
  assert_int_equal(answers.count, count);
  VEC_FREE(answers.cells);
}

static void calls_keep_their_answers_and_say_how_they_ended(void **state) {
  Fixture *fixture = *state;
  Prolog *prolog = consulted(fixture, "two(a). two(b) :- write(noise).\n"
                                      "throws(1). throws(X) :- X is 1/0.\n"
                                      "loops(1). loops(X) :- loop(X). loop(X) :- loop(X).\n"
                                      "many(X) :- between(1,inf,X).\n"
                                      "halts(_) :- halt.\n"
                                      "cyclic(X) :- X = [a|X].\n");
  expect_call(fixture, prolog, "two", 2, CALL_FINISHED);
  expect_call(fixture, prolog, "throws", 1, CALL_THREW);
  expect_call(fixture, prolog, "loops", 1, CALL_EXCEEDED);
  expect_call(fixture, prolog, "many", 5, CALL_EXCEEDED);
  expect_call(fixture, prolog, "halts", 0, CALL_THREW);
  expect_call(fixture, prolog, "cyclic", 0, CALL_EXCEEDED);
  prolog_free(prolog);
}

static void backgrounds_do_not_see_each_other(void **state) {
  Fixture *fixture = *state;
  Prolog *first = consulted(fixture, "p(a). succ(a,b)."), *second = consulted(fixture, "q(a).");
  Term p = term_atom(fixture->terms, "p"), succ = term_atom(fixture->terms, "succ");
  assert_int_equal(prolog_definition(first, succ, 2), ONLY_FACTS);
  assert_int_equal(prolog_definition(second, succ, 2), FROM_LIBRARY);
  assert_int_equal(prolog_definition(second, p, 1), UNDEFINED);
  prolog_free(second);
  expect_call(fixture, first, "p", 1, CALL_FINISHED);
  prolog_free(first);
}

static void a_syntax_error_names_its_line(void **state) {
  Fixture *fixture = *state;
  Prolog *prolog = prolog_new(fixture->run, fixture->terms);
  Text text = view("p(a).\np(b).\np(c d).\n");
  assert_false(prolog_consult(prolog, "bk.pl", &text));
  assert_string_equal(fixture->run->error_message, "bk.pl:3: Syntax error: Operator expected");
  prolog_free(prolog);
}

static void library_names_are_known_without_starting_prolog(void **state) {
  (void)state;
  assert_int_equal(prolog_name_status("last", 2), NAME_IN_LIBRARY);
  assert_int_equal(prolog_name_status("atom_length", 2), NAME_RESERVED);
  assert_int_equal(prolog_name_status("last", 7), NAME_FREE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void *nest_a_query(void *data) {
  Fixture *fixture = ((void **)data)[0];
  Term goal = read_one(fixture, "with_mutex(m, true).");
  return prolog_prove(((void **)data)[1], goal, 1000, &(CallEnd){0}, NULL) ? data : NULL;
}

static void any_thread_may_run_an_engine(void **state) {
  Fixture *fixture = *state;
  void *data[] = {fixture, prolog_new(fixture->run, fixture->terms)}, *proved = NULL;
  assert_non_null(nest_a_query(data));
  pthread_t thread;
  assert_false(pthread_create(&thread, NULL, nest_a_query, data) || pthread_join(thread, &proved));
  assert_non_null(proved);
  prolog_free(data[1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(any_thread_may_run_an_engine, set_up, tear_down),
      TEST(written_terms_read_back_the_same),
      TEST(the_fast_path_accepts_only_what_prolog_reads_alike),
      cmocka_unit_test(facts_read_in_pieces_are_the_same),
      TEST(calls_keep_their_answers_and_say_how_they_ended),
      TEST(backgrounds_do_not_see_each_other),
      TEST(a_syntax_error_names_its_line),
      TEST(library_names_are_known_without_starting_prolog)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
