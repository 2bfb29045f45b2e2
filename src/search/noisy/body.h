/* Parts and joins.
 *
 * A part is a body that is connected through variables outside the head. Every rule is a join of
 * parts, which share only head variables, so what it covers is the intersection of what they do. */
#ifndef LAKATOS_SEARCH_NOISY_BODY_H
#define LAKATOS_SEARCH_NOISY_BODY_H

#include "logic/matching.h"
#include "search/noisy/sample.h"

/* Whether a body can run with only the head's inputs bound. */
typedef enum { RUNS_ALONE, AWAITS_THE_OUTPUT, AWAITS_SOME_OUTPUTS } Waiting;

/* All that matters about a body, beside its coverage, to the rules that contain it. */
typedef struct {
  uint32_t head;
  uint16_t size, length,
      variables; /* without the head's; only `size` counts a recursive part's literals */
  uint16_t constants, numerical; /* towards max_magic and max_numeric */
  uint16_t mentions, supplies;   /* required head variables, and outputs that it may bind */
  uint8_t waiting;
  uint16_t recursive_rules; /* those of its recursive parts, where --max-rules bounds them */
} Traits;

typedef struct Body {
  Traits traits;
  CoverCounts tally;
  const Word *cover;
  struct Body *same_cover; /* the next in its pool with the same coverage */
  bool retired;            /* dominated, or found not to be a rule of the space */
  uint64_t identity;       /* a hash that renaming and reordering do not change */
  /* A part has literals, whose variables are numbered in order of appearance. A join has parts. */
  const Literal *literals;
  const struct Body *const *parts;
  uint32_t part_count;
  uint32_t place; /* among the bodies given to an exact search */
  const struct RecursivePart
      *definition;             /* instead of literals, for a part that is a recursive program */
  const ProgramClause *clause; /* once a join has been checked in Prolog's order */
} Body;
typedef VEC(Body *) Bodies;

/* Which programs an exact search must not miss. */
typedef struct {
  Price ceiling; /* programs must cost less */
  bool ties;     /* keep a body that another merely equals */
  bool strict;   /* let no body stand in for another: the bias may allow only one of them */
} Cutoff;

/* The traits of the two bodies together. */
static inline Traits traits_join(Traits a, Traits b) {
  return (Traits){b.head,
                  a.size + b.size,
                  a.length + b.length,
                  a.variables + b.variables,
                  a.constants + b.constants,
                  a.numerical + b.numerical,
                  a.mentions | b.mentions,
                  a.supplies | b.supplies,
                  MAX(a.waiting, b.waiting),
                  a.recursive_rules + b.recursive_rules};
}

/* Whether a body is within the bias's limits on a rule. */
static inline bool traits_within_limits(const Sample *sample, Traits traits) {
  const HeadPattern *head = &sample->heads.items[traits.head];
  const Limits *limits = &sample->space->task->limits;
  return traits.variables <= head->max_variables && traits.length <= head->max_body &&
         traits.constants + head->constants <= limits->max_magic &&
         traits.numerical <= limits->max_numeric;
}

/* Whether a join may be this big. With --join, the bias's limits bound only its parts. */
static inline bool traits_fit(const Sample *sample, Traits traits) {
  const Options *options = &sample->run->options;
  return (options->join ? traits.size <= sample->longest_join
                        : traits_within_limits(sample, traits)) &&
         (!options->max_literals || traits.size < options->max_literals) &&
         (!traits.recursive_rules || traits.recursive_rules < options->max_rules);
}

/* Whether it mentions the head variables that it must, and binds an output that it awaits. */
bool traits_complete(const Sample *sample, Traits traits);
/* Whether the part may be needed for its head variables, whatever it covers. */
static inline bool traits_add_something(Traits whole, Traits part) {
  return (part.mentions & ~whole.mentions) || (part.supplies & ~whole.supplies) ||
         (part.supplies && whole.waiting == AWAITS_SOME_OUTPUTS);
}

/* The fewest positives that a rule of `size` body literals covers in a program under the cutoff. */
size_t cutoff_support(const Sample *sample, const Cutoff *cutoff, unsigned size);
/* Whether a rule covers what the task demands of each: Aleph's settings, and two positives if it
 * has constants. */
bool rule_acceptable(const Sample *sample, Traits traits, CoverCounts tally);
/* Whether ruling out this many negatives can be worth `size` more literals. */
bool cutoff_pays(const Sample *sample, const Cutoff *cutoff, size_t negatives, unsigned size);

/* Whether `a` can take the place of `b` in any rule, if it covers the right examples. */
bool traits_can_replace(Traits a, Traits b);
/* Whether putting `a` in the place of `b` makes no program cost more. */
bool body_dominates(const Sample *sample, const Cutoff *cutoff, const Body *a, const Body *b);

/* Orders two things by the first of their differences that is not zero. */
static inline int first_difference(const int64_t *differences, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (differences[i])
      return differences[i] < 0 ? -1 : 1;
  return 0;
}

/* A part as a rule. */
void part_rule(const Sample *sample, const Body *part, Rule *rule);
/* Whether two parts differ only in order and in the names of variables. */
bool parts_same(const Sample *sample, const Body *a, const Body *b);
/* Copies the body with its literals or list of parts, and with its coverage if `cover` is NULL. */
Body *body_copy(const Sample *sample, Arena *arena, const Body *body, const Word *cover);
Body body_empty(const Sample *sample, size_t head);
/* The join of these parts. It points to `parts`, and to `cover`, which it fills. */
Body body_join(const Sample *sample, const Body *const *parts, size_t count, Word *cover);

#endif
