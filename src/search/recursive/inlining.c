#include "search/recursive/inlining.h"

#include "base/hash.h"

/* Head 0 is the target. A literal's kind is the invention that it calls, or else 0. */
enum { HEADS = 3, MOST_OUTLINED_RULES = 5, LARGEST_OUTLINE = 2 * MOST_OUTLINED_RULES + 1 };
/* A program with more inventions is at least this large. */
enum { BEYOND_HEADS = 2 * (HEADS + 1) };
/* Nanoseconds for one outline. */
enum { OUTLINE_WORK = 1000 };

typedef struct {
  uint8_t head, literals[HEADS];
} RuleOutline;

typedef struct {
  unsigned size, count;
  RuleOutline rules[MOST_OUTLINED_RULES];
} Outline;

KHASH_MAP_INIT_INT64(outline_sizes, uint8_t)

struct Outlines {
  unsigned size, least_inlined, heads;
  bool recursion;
  khash_t(outline_sizes) * least; /* size + 1 where there is no wanted program */
};

/* The same in any order of the rules. A rule has at most ten literals. */
static uint64_t outline_key(const Outline *outline) {
  enum { BASE = LARGEST_OUTLINE, CODE_BITS = 12 };
  _Static_assert(HEADS * BASE * BASE * BASE <= 1 << CODE_BITS, "a rule's code fits");
  unsigned codes[MOST_OUTLINED_RULES];
  for (size_t n = 0; n < outline->count; n++) {
    unsigned code = outline->rules[n].head;
    for (size_t kind = 0; kind < HEADS; kind++)
      code = code * BASE + outline->rules[n].literals[kind];
    size_t place = n;
    for (; place && codes[place - 1] > code; place--)
      codes[place] = codes[place - 1];
    codes[place] = code;
  }
  uint64_t key = 0;
  for (size_t n = 0; n < outline->count; n++)
    key = key << CODE_BITS | codes[n];
  return key * 0x9E3779B97F4A7C15U; /* odd, so no two keys meet */
}

static unsigned inventions_called(const RuleOutline *rule) {
  unsigned called = 0;
  for (size_t kind = 1; kind < HEADS; kind++)
    called |= (unsigned)(rule->literals[kind] > 0) << kind;
  return called;
}

/* A smallest program has no invention that the target does not reach, or that has no answer for
 * want of a base rule. Inventions come into use in the order of their numbers. */
static bool is_whole(const Outline *outline) {
  unsigned used = 0, reached = 1, grounded = 0;
  for (size_t round = 0; round < HEADS; round++)
    for (const RuleOutline *rule = outline->rules; rule < outline->rules + outline->count; rule++) {
      unsigned called = inventions_called(rule);
      used |= called | 1U << rule->head;
      reached |= reached >> rule->head & 1 ? called : 0;
      grounded |= called & ~grounded ? 0 : 1U << rule->head;
    }
  return used > 1 && !(used & (used + 1)) && used == reached && used == grounded;
}

/* A head's rules once they are inlined, and their body literals in all. */
typedef struct {
  double rules, literals;
} Inlined;

/* False if the head leads to a recursive invention. */
static bool inline_head(const Outline *outline, size_t head, size_t depth, Inlined *total) {
  *total = (Inlined){0};
  for (const RuleOutline *rule = outline->rules; rule < outline->rules + outline->count; rule++) {
    if (rule->head != head)
      continue;
    Inlined own = {1, rule->literals[0]}, callee;
    EACH_BIT (kind, inventions_called(rule)) {
      if (depth + 1 >= HEADS || !inline_head(outline, kind, depth + 1, &callee))
        return false;
      for (size_t call = 0; call < rule->literals[kind]; call++)
        own = (Inlined){own.rules * callee.rules,
                        own.literals * callee.rules + callee.literals * own.rules};
    }
    total->rules += own.rules;
    total->literals += own.literals;
  }
  return true;
}

static bool may_be_wanted(const Outlines *outlines, const Outline *outline) {
  Inlined inlined;
  return is_whole(outline) && (inline_head(outline, 0, 0, &inlined)
                                   ? inlined.rules + inlined.literals >= outlines->least_inlined
                                   : outlines->recursion);
}

static unsigned measure(Outlines *outlines, const Outline *outline);

static unsigned measure_longer(Outlines *outlines, Outline outline, size_t rule) {
  unsigned least = outlines->size + 1;
  outline.size++;
  for (size_t kind = 0; outline.size <= outlines->size && kind < outlines->heads; kind++) {
    outline.rules[rule].literals[kind]++;
    unsigned own = measure(outlines, &outline);
    least = MIN(least, own);
    outline.rules[rule].literals[kind]--;
  }
  return least;
}

/* Lists every outline that contains this one too. */
static unsigned measure(Outlines *outlines, const Outline *outline) {
  khint_t slot = kh_get(outline_sizes, outlines->least, outline_key(outline));
  if (slot != kh_end(outlines->least))
    return kh_value(outlines->least, slot);
  unsigned least = may_be_wanted(outlines, outline) ? outline->size : outlines->size + 1;
  for (size_t rule = 0; rule < outline->count; rule++) {
    unsigned own = measure_longer(outlines, *outline, rule);
    least = MIN(least, own);
  }
  for (uint8_t head = 0; outline->size + 2 <= outlines->size && head < outlines->heads; head++) {
    Outline longer = *outline;
    longer.size++;
    longer.rules[longer.count++] = (RuleOutline){.head = head};
    unsigned own = measure_longer(outlines, longer, outline->count);
    least = MIN(least, own);
  }
  slot = kh_put(outline_sizes, outlines->least, outline_key(outline), &(int){0});
  return kh_value(outlines->least, slot) = (uint8_t)least;
}

unsigned largest_outline(const Task *task) {
  return task->limits.max_invented < HEADS ? LARGEST_OUTLINE : BEYOND_HEADS - 1;
}

Outlines *outlines_new(const Task *task, unsigned size, unsigned least_inlined, long *steps) {
  assert(size <= largest_outline(task));
  Outlines *outlines = NEW(Outlines, 1);
  *outlines = (Outlines){size, least_inlined, MIN(1 + task->limits.max_invented, HEADS),
                         task->limits.recursion, kh_init(outline_sizes)};
  measure(outlines, &(Outline){0});
  *steps += OUTLINE_WORK * (long)kh_size(outlines->least);
  return outlines;
}

void outlines_free(Outlines *outlines) {
  if (outlines)
    kh_destroy(outline_sizes, outlines->least);
  free(outlines);
}

unsigned outlines_size(const Outlines *outlines) { return outlines->size; }

unsigned outlines_least(const Outlines *outlines, const Database *database,
                        const Rule *const *rules, size_t count) {
  Outline outline = {0};
  for (const Rule *const *rule = rules; rule < rules + count; rule++) {
    size_t head = database_predicate(database, &(*rule)->head)->head_number;
    outline.size += rule_size(*rule);
    if (outline.size > outlines->size || head >= HEADS)
      return outlines->size + 1;
    RuleOutline *own = &outline.rules[outline.count++];
    own->head = (uint8_t)head;
    for (size_t i = 0; i < (*rule)->length; i++) {
      const Predicate *callee = database_predicate(database, &(*rule)->body[i]);
      size_t kind = callee->signature.in_head ? callee->head_number : 0;
      if (kind >= HEADS)
        return outlines->size + 1;
      own->literals[kind]++;
    }
  }
  khint_t slot = kh_get(outline_sizes, outlines->least, outline_key(&outline));
  assert(slot != kh_end(outlines->least));
  return kh_value(outlines->least, slot);
}
