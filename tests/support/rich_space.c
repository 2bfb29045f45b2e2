/* Every rule of a rich task, each with the assignments of its variables that satisfy it. */
#include "support/rich.h"

enum { RANGE_WORDS = 12 };

typedef struct {
  Word bits[RANGE_WORDS];
} Assignments;

typedef struct {
  RichLiteral literal;
  Assignments holds;
} Listed;

typedef struct {
  const Rich *rich;
  size_t assignments, words;
  VEC(Listed) literals;
  NaiveSizes sizes;
} Listing;

static unsigned variables_in(const RichLiteral *literal, unsigned positions) {
  unsigned variables = 0;
  EACH_BIT (i, positions & low_bits(literal->arity))
    variables |= literal->args[i] < CONSTANT ? 1U << literal->args[i] : 0;
  return variables;
}

static unsigned constants_in(const RichLiteral *literal) {
  unsigned count = 0;
  for (size_t i = 0; literal->kind <= NEGATION && i < literal->arity; i++)
    count += literal->args[i] >= CONSTANT;
  return count;
}

static unsigned inputs_of(const Rich *rich, const RichLiteral *literal) {
  unsigned positions[RICH_KINDS] = {
      rich->toy.predicates[literal->predicate].inputs, ~0U, 1, 1, 3, 1};
  return variables_in(literal, positions[literal->kind]);
}

static unsigned result_of(const RichLiteral *literal) {
  return literal->kind >= SUM ? 1U << literal->args[literal->arity - 1] : 0;
}

static bool all_connected_and_callable(const Rich *rich, const RichRule *rule) {
  unsigned connected = variables_in(&rule->head, ~0U), bound = connected;
  Word waiting = low_bits(rule->length), loose = waiting;
  for (unsigned round = 0; round < rule->length; round++)
    EACH_BIT (i, low_bits(rule->length)) {
      unsigned own = variables_in(&rule->body[i], ~0U);
      if (own & connected)
        connected |= own, loose &= ~BIT(i);
      if (!(inputs_of(rich, &rule->body[i]) & ~bound))
        bound |= own, waiting &= ~BIT(i);
    }
  return !waiting && !loose;
}

static bool fits_beside(const Rich *rich, const RichLiteral *a, const RichLiteral *b) {
  if (a->kind == DOUBLE && b->kind > NEGATION && b->kind != SUM &&
      (result_of(a) & variables_in(b, ~0U)))
    return false;
  if ((result_of(a) & inputs_of(rich, b)) && (result_of(b) & inputs_of(rich, a)))
    return false;
  if ((a->kind == AT_LEAST || a->kind == AT_MOST) && a->kind == b->kind && a->args[0] == b->args[0])
    return false;
  return rich->toy.constraint != BAN_PAIR || a->predicate != 1 || b->predicate != 2;
}

/* What a longer rule cannot mend. */
static bool within_limits(const Rich *rich, const RichRule *rule) {
  unsigned constants = constants_in(&rule->head), numerical = 0;
  const RichLiteral *last = &rule->body[rule->length - 1];
  for (const RichLiteral *literal = rule->body; literal <= last; literal++) {
    constants += constants_in(literal);
    numerical += literal->kind > NEGATION;
    if (literal < last && (!fits_beside(rich, literal, last) || !fits_beside(rich, last, literal)))
      return false;
  }
  return constants <= rich->max_magic && numerical <= rich->max_numeric;
}

static bool same_shape(const RichLiteral *literal, const RichLiteral *shape, const char *renaming) {
  size_t seen = 0;
  for (size_t i = 0; i < literal->arity; i++)
    if (literal->args[i] < CONSTANT &&
        (seen == shape->arity ||
         shape->args[seen++] != (unsigned)(renaming[literal->args[i]] - '0')))
      return false;
  return seen == shape->arity && (literal->kind == NEGATION) == (shape->kind == NEGATION);
}

static bool has_shape(const RichRule *rule, const RichRule *shape) {
  static const char *const ORDERS[] = {"012", "021", "102", "120", "201", "210"};
  for (size_t n = 0; rule->length == shape->length && n < COUNT_OF(ORDERS) * COUNT_OF(ORDERS);
       n++) {
    const char *renaming = ORDERS[n / COUNT_OF(ORDERS)], *order = ORDERS[n % COUNT_OF(ORDERS)];
    bool same = same_shape(&rule->head, &shape->head, renaming);
    for (size_t i = 0; same && i < rule->length; i++)
      same = (unsigned)(order[i] - '0') < shape->length &&
             same_shape(&rule->body[i], &shape->body[order[i] - '0'], renaming);
    if (same)
      return true;
  }
  return false;
}

static bool in_space(const Rich *rich, const RichRule *rule) {
  unsigned head = variables_in(&rule->head, ~0U), once = 0, twice = head, results = 0;
  for (size_t i = 0; i < rule->length; i++) {
    twice |= once & variables_in(&rule->body[i], ~0U);
    once |= variables_in(&rule->body[i], ~0U);
    results |= result_of(&rule->body[i]);
  }
  if ((head & ~once) || (results & ~twice) || !all_connected_and_callable(rich, rule))
    return false;
  bool shaped = !rich->shape_count;
  for (size_t i = 0; i < rich->shape_count; i++)
    shaped |= has_shape(rule, &rich->shapes[i]);
  return shaped;
}

static unsigned value_at(const Rich *rich, unsigned arg, size_t assignment) {
  if (arg >= CONSTANT)
    return arg - CONSTANT;
  return arg ? value_at(rich, arg - 1, assignment / rich->range) : assignment % rich->range;
}

/* As a set, which is empty if an argument is outside the domain. */
static Word row_at(const Rich *rich, const RichLiteral *literal, size_t assignment) {
  size_t row = 0;
  bool inside = true;
  for (size_t i = literal->arity; inside && i--;) {
    unsigned value = value_at(rich, literal->args[i], assignment);
    inside = value < rich->toy.domain;
    row = row * rich->toy.domain + value;
  }
  return inside ? BIT(row) : 0;
}

static bool holds_at(const Rich *rich, const RichLiteral *literal, size_t assignment) {
  unsigned a = value_at(rich, literal->args[0], assignment),
           b = value_at(rich, literal->args[1], assignment),
           c = value_at(rich, literal->args[2], assignment);
  bool fact = rich->toy.predicates[literal->predicate].rows & row_at(rich, literal, assignment);
  return (bool[RICH_KINDS]){fact, !fact, a >= b, a <= b, a + b == c, 2 * a == b}[literal->kind];
}

static void note_rule(Listing *listing, const RichRule *rule, const Assignments *satisfying) {
  const Toy *toy = &listing->rich->toy;
  Word rows = 0;
  BITSET_EACH (assignment, satisfying->bits, listing->words)
    if ((rows |= row_at(listing->rich, &rule->head, assignment)) & toy->negatives)
      return;
  unsigned constants = constants_in(&rule->head);
  for (size_t i = 0; i < rule->length; i++)
    constants += constants_in(&rule->body[i]);
  if (!constants || count_bits(rows & toy->positives) > 1)
    naive_note_rule(&listing->sizes, toy, rows, rule->length + 1);
}

static void grow(Listing *listing, RichRule rule, const Assignments *satisfying, size_t first) {
  rule.length++;
  for (size_t i = first; i < listing->literals.count; i++) {
    rule.body[rule.length - 1] = listing->literals.items[i].literal;
    Assignments both;
    bitset_and(both.bits, satisfying->bits, listing->literals.items[i].holds.bits, listing->words);
    if (bitset_next(both.bits, listing->words, 0) == SIZE_MAX ||
        !within_limits(listing->rich, &rule))
      continue;
    if (in_space(listing->rich, &rule))
      note_rule(listing, &rule, &both);
    if (rule.length < listing->rich->toy.max_body)
      grow(listing, rule, &both, i + 1);
  }
}

static bool constants_occur(const Toy *toy, const RichLiteral *literal) {
  EACH_BIT (row, toy->predicates[literal->predicate].rows) {
    bool agrees = true;
    for (size_t i = 0; i < literal->arity; i++)
      agrees &=
          literal->args[i] < CONSTANT || literal->args[i] - CONSTANT == toy_value(toy, row, i);
    if (agrees)
      return true;
  }
  return false;
}

static void list_literal(Listing *listing, const RichLiteral *literal) {
  const Rich *rich = listing->rich;
  if (!variables_in(literal, ~0U) || constants_in(literal) > rich->max_magic ||
      (result_of(literal) & inputs_of(rich, literal)) ||
      (literal->kind <= NEGATION && !constants_occur(&rich->toy, literal)))
    return;
  Listed listed = {.literal = *literal};
  for (size_t assignment = 0; assignment < listing->assignments; assignment++)
    if (holds_at(rich, literal, assignment))
      bitset_add(listed.holds.bits, assignment);
  VEC_PUSH(listing->literals, listed);
}

static void list_arguments(Listing *listing, RichLiteral literal, size_t position) {
  const Rich *rich = listing->rich;
  if (position == literal.arity) {
    list_literal(listing, &literal);
    return;
  }
  bool threshold = position && (literal.kind == AT_LEAST || literal.kind == AT_MOST);
  Word variables = threshold ? 0 : low_bits(rich->toy.max_vars);
  Word values = literal.kind <= NEGATION ? low_bits(rich->toy.domain) : 0;
  if (threshold)
    values = rich->bounded ? BIT(1) | BIT(2) : low_bits(rich->range);
  EACH_BIT (choice, variables | values << RICH_VARS) {
    literal.args[position] = choice < RICH_VARS ? choice : CONSTANT + choice - RICH_VARS;
    list_arguments(listing, literal, position + 1);
  }
}

static void list_literals(Listing *listing) {
  const Toy *toy = &listing->rich->toy;
  EACH_BIT (kind, listing->rich->kinds)
    if (kind > NEGATION)
      list_arguments(listing, (RichLiteral){kind, .arity = 2 + (kind == SUM)}, 0);
    else
      for (unsigned id = 1; id < toy->count; id++)
        list_arguments(listing, (RichLiteral){kind, id, .arity = toy->predicates[id].arity}, 0);
}

NaiveOptimum rich_optimum(const Rich *rich) {
  size_t assignments =
      (size_t)rich->range * rich->range * (rich->toy.max_vars > 2 ? rich->range : 1);
  Listing listing = {rich, assignments, .words = bitset_words(assignments)};
  list_literals(&listing);
  Assignments all;
  bitset_fill(all.bits, assignments);
  unsigned arity = rich->toy.predicates[0].arity;
  grow(&listing, (RichRule){.head = {.arity = arity, .args = {0, 1}}}, &all, 0);
  for (unsigned value = 0; arity == 2 && value < rich->toy.domain; value++) {
    grow(&listing, (RichRule){.head = {.arity = 2, .args = {0, CONSTANT + value}}}, &all, 0);
    grow(&listing, (RichRule){.head = {.arity = 2, .args = {CONSTANT + value, 0}}}, &all, 0);
  }
  VEC_FREE(listing.literals);
  return naive_cheapest(&listing.sizes);
}
