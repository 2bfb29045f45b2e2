#include "support/toy.h"

static const char *const NAMES[] = {"f", "p", "q", "r", "s", "t"};

size_t toy_rows(const Toy *toy, size_t arity) {
  return arity ? toy->domain * toy_rows(toy, arity - 1) : 1;
}

unsigned toy_value(const Toy *toy, size_t row, size_t position) {
  return (unsigned)(row / toy_rows(toy, position) % toy->domain);
}

static bool one_in(Random *random, size_t count) { return !random_below(random, count); }

static Word random_rows(Random *random, size_t rows, size_t one_of) {
  Word set = 0;
  for (size_t row = 0; row < rows; row++)
    set |= (Word)one_in(random, one_of) << row;
  return set;
}

static Word binary_relation(Random *random, const Toy *toy) {
  unsigned size = toy->domain, shape = random_below(random, 5);
  Word any = random_rows(random, toy_rows(toy, 2), size - 1), rows = 0;
  for (unsigned a = 0; a < size; a++) {
    unsigned image = random_below(random, size);
    for (unsigned b = 0; b < size; b++) {
      bool forward = any >> (a + size * b) & 1, backward = any >> (b + size * a) & 1;
      bool holds[] = {forward, b == image, forward || backward, a < b && (forward || backward),
                      b == a + 1};
      rows |= (Word)holds[shape] << (a + size * b);
    }
  }
  return rows;
}

static void add_background(Random *random, Toy *toy, unsigned arity) {
  ToyPredicate *added = &toy->predicates[toy->count], *previous = added - 1;
  *added = (ToyPredicate){NAMES[toy->count++], .arity = arity};
  size_t rows = toy_rows(toy, arity);
  added->rows = arity == 2 ? binary_relation(random, toy) : random_rows(random, rows, 1 + arity);
  if (one_in(random, 12))
    added->rows = low_bits(rows);
  /* A relation of three whose first two arguments commute. */
  EACH_BIT (row, arity == 3 && one_in(random, 2) ? added->rows : 0)
    added->rows |= BIT(row - row % toy_rows(toy, 2) + toy->domain * toy_value(toy, row, 0) +
                       toy_value(toy, row, 1));
  if (!previous->in_head && previous->arity == arity && one_in(random, 3))
    added->rows = one_in(random, 2) ? previous->rows : added->rows & ~previous->rows;
}

/* Each kind of declaration is absent, complete or partial. */
static void declare(Random *random, Toy *toy) {
  unsigned typing = random_below(random, 4), directing = random_below(random, 4);
  for (ToyPredicate *each = toy->predicates; each < toy->predicates + toy->count; each++) {
    bool typed = typing == 1 || (typing == 2 && one_in(random, 2));
    for (size_t i = 0; typed && i < each->arity; i++)
      each->types[i] = 1 + one_in(random, 4);
    each->directed = directing == 1 || (directing == 2 && one_in(random, 2));
    each->inputs = each->directed ? random_below(random, BIT(each->arity)) : 0;
  }
}

Toy toy_flat(Random *random) {
  static const unsigned ARITIES[] = {0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3};
  Toy toy = {
      .domain = 4, .count = 1, .predicates = {{"f", 1 + one_in(random, 2), .in_head = true}}};
  toy.max_vars = 2 + random_below(random, 3);
  toy.max_body = 2 + random_below(random, toy.max_vars == 2 ? 3 : 2);
  toy.non_datalog = one_in(random, 6);
  toy.constraint = one_in(random, 3) ? random_below(random, TOY_CONSTRAINTS) : UNCONSTRAINED;
  for (size_t wanted = 3 + random_below(random, 3); toy.count < wanted;)
    add_background(random, &toy,
                   ARITIES[random_below(random, COUNT_OF(ARITIES) - (toy.max_vars == 4 ? 2 : 0))]);
  declare(random, &toy);
  size_t rows = toy_rows(&toy, toy.predicates[0].arity);
  while (!toy.positives || count_bits(toy.positives) > 8)
    toy.positives = random_rows(random, rows, 2);
  toy.negatives = ~random_rows(random, rows, 3) & low_bits(rows) & ~toy.positives;
  return toy;
}

/* The list with n items is the tail of the next, and its first item is a if n is odd. */
static void add_list_background(Toy *toy) {
  ToyPredicate tail = {"p", 2, .directed = true, .inputs = 1, .definition = "p([_|T],T).\n"};
  ToyPredicate odd = {"q", 1, .directed = true, .inputs = 1, .definition = "q([a|_]).\n"};
  for (unsigned n = 1; n < toy->domain; n++) {
    tail.rows |= BIT(n + toy->domain * (n - 1));
    odd.rows |= (Word)(n % 2) << n;
  }
  toy->predicates[toy->count++] = tail;
  toy->predicates[toy->count++] = odd;
  toy->predicates[toy->count++] = (ToyPredicate){"r", 1, .rows = 1};
  toy->predicates[0].directed = true;
  toy->predicates[0].inputs = 1;
}

static void add_invented(Toy *toy) {
  bool directed = false;
  unsigned widest = 0;
  for (size_t i = 0; i < toy->count; i++) {
    directed |= toy->predicates[i].inputs;
    widest = MAX(widest, toy->predicates[i].arity);
  }
  for (unsigned arity = 1; arity <= widest; arity++)
    for (unsigned inputs = 0; inputs <= (directed ? arity : 0); inputs++)
      toy->predicates[toy->count++] = (ToyPredicate){
          "inv",           arity,           .directed = directed, .inputs = low_bits(inputs),
          .in_head = true, .invented = true};
}

Toy toy_recursive(Random *random) {
  Toy toy = {6, .max_vars = 3, .max_body = 2, .count = 1,
             .predicates = {{"f", 1 + one_in(random, 2), .in_head = true}}};
  toy.invention = one_in(random, 3);
  toy.recursion = !toy.invention || one_in(random, 2);
  toy.max_body += !toy.invention && one_in(random, 3);
  toy.max_recursive_calls = 1 + one_in(random, 4);
  toy.max_clauses = one_in(random, 3) ? 2 + random_below(random, 2) : 0;
  toy.lists = one_in(random, 4);
  if (toy.lists)
    add_list_background(&toy);
  else {
    add_background(random, &toy, 2);
    add_background(random, &toy, 1 + (toy.max_body == 2 && one_in(random, 2)));
    if (!toy.invention)
      declare(random, &toy);
  }
  if (one_in(random, 6))
    toy.predicates[0].rows = BIT(random_below(random, toy_rows(&toy, toy.predicates[0].arity)));
  /* The last kind speaks of the first rule alone, which the naive space cannot. */
  toy.constraint = one_in(random, 3) ? random_below(random, REQUIRE_FIRST) : UNCONSTRAINED;
  if (toy.invention)
    add_invented(&toy);
  return toy;
}

static void write_rows(Text *text, const Toy *toy, const ToyPredicate *predicate, Word rows,
                       const char *before, const char *after) {
  EACH_BIT (row, rows) {
    text_printf(text, "%s%s", before, predicate->name);
    for (size_t i = 0; i < predicate->arity; i++) {
      unsigned value = toy_value(toy, row, i);
      text_printf(text, toy->lists ? "%c[" : "%cc%u", i ? ',' : '(', value);
      for (; toy->lists && value; value--)
        text_printf(text, "%c%s", value % 2 ? 'a' : 'b', value > 1 ? "," : "");
      text_add(text, toy->lists ? "]" : "");
    }
    text_printf(text, "%s%s.\n", predicate->arity ? ")" : "", after);
  }
}

static void write_declaration(Text *bias, const ToyPredicate *predicate) {
  text_printf(bias, "%s_pred(%s,%u).\n", predicate->in_head ? "head" : "body", predicate->name,
              predicate->arity);
  if (predicate->types[0]) {
    text_printf(bias, "type(%s,(", predicate->name);
    for (size_t i = 0; i < predicate->arity; i++)
      text_printf(bias, "%st%u", i ? "," : "", predicate->types[i]);
    text_add(bias, predicate->arity == 1 ? ",)).\n" : ")).\n");
  }
  if (predicate->directed && predicate->arity) {
    text_printf(bias, "direction(%s,(", predicate->name);
    for (size_t i = 0; i < predicate->arity; i++)
      text_printf(bias, "%s%s", i ? "," : "", predicate->inputs >> i & 1 ? "in" : "out");
    text_add(bias, predicate->arity == 1 ? ",)).\n" : ")).\n");
  }
}

static void write_settings(Text *bias, const Toy *toy) {
  static const char *const CONSTRAINTS[] = {
      "", ":- body_literal(C,p,_,_), body_literal(C,q,_,_).\n",
      ":- clause(C), #count{V : body_literal(C,p,_,V)} > 1.\n", ":- not body_literal(0,p,_,_).\n"};
  text_printf(bias, "max_vars(%u).\nmax_body(%u).\n%s%s%s%s", toy->max_vars, toy->max_body,
              CONSTRAINTS[toy->constraint], toy->non_datalog ? "non_datalog.\n" : "",
              toy->recursion ? "enable_recursion.\n" : "",
              toy->invention ? "enable_pi.\nmax_invented(1).\n" : "");
  if (toy->max_clauses)
    text_printf(bias, "max_clauses(%u).\n", toy->max_clauses);
  if (toy->max_recursive_calls)
    text_printf(bias, "max_recursive_calls(%u).\n", toy->max_recursive_calls);
}

ToyFiles toy_files(const Toy *toy) {
  ToyFiles files = {0};
  write_settings(&files.bias, toy);
  for (const ToyPredicate *each = toy->predicates; each < toy->predicates + toy->count; each++) {
    if (!each->invented)
      write_declaration(&files.bias, each);
    if (each->definition)
      text_add(&files.background, each->definition);
    else
      write_rows(&files.background, toy, each, each->rows, "", "");
  }
  write_rows(&files.examples, toy, toy->predicates, toy->positives, "pos(", ")");
  write_rows(&files.examples, toy, toy->predicates, toy->negatives, "neg(", ")");
  return files;
}

void toy_print(const ToyFiles *files) {
  print_error("%s", text_string(&files->bias));
  print_error("%s", text_string(&files->background));
  print_error("%s", text_string(&files->examples));
}

Task *toy_load(Run *run, const ToyFiles *files) {
  test_provide(run, "toy/bk.pl", text_string(&files->background));
  test_provide(run, "toy/exs.pl", text_string(&files->examples));
  test_provide(run, "toy/bias.pl", text_string(&files->bias));
  Task *task = task_read(run, "toy");
  if (!task) {
    toy_print(files);
    fail_msg("%s", run->error_message);
  }
  return task;
}

void toy_files_free(ToyFiles *files) {
  VEC_FREE(files->background);
  VEC_FREE(files->examples);
  VEC_FREE(files->bias);
}
