/* A part that is being grown, one connected literal at a time.
 *
 * Every part can be grown so, if a literal may come before the one that binds its inputs. The next
 * literal must then bind one of the variables that are lacking. */
#ifndef LAKATOS_SEARCH_NOISY_PARTIAL_BODY_H
#define LAKATOS_SEARCH_NOISY_PARTIAL_BODY_H

#include "search/noisy/body.h"

typedef struct {
  Draft draft; /* `safe` is what the head's inputs let the body bind */
  size_t head;
  size_t listable; /* the bindings of this many literals are few enough to list */
  bool ready;      /* it can run with the whole head bound */
  bool testable;   /* it can be evaluated, if only against the directions */
  VarSet bound;    /* what can be bound, with the whole head bound */
  VarSet needed;   /* if any, the next literal must mention one of these */
} PartialBody;

/* The empty body, and its moves. */
void partial_body_start(const Sample *sample, size_t head, PartialBody *partial, Moves *moves);
void partial_body_extend(const Sample *sample, const PartialBody *partial, const Move *move,
                         PartialBody *child);
/* Which of these variables the literal can be the first to bind. */
VarSet literal_may_bind(const Space *space, const Literal *literal, VarSet lacking);
/* Whether the move can be the next literal of the part. */
bool partial_body_accepts(const Sample *sample, const PartialBody *partial, const Move *move);
/* Appends the child's moves that come from these moves of its parent. */
void partial_body_follow(const Sample *sample, SpaceScratch *scratch, const PartialBody *parent,
                         const PartialBody *child, const Move *moves, size_t count,
                         Moves *followers);
/* Whether a ready body can be a part as it stands. */
bool partial_body_is_part(const Sample *sample, const PartialBody *partial);
/* A ready body as a part, without its identity. It points to `partial` and to `cover`. */
Body partial_body_body(const Sample *sample, const PartialBody *partial, const Word *cover,
                       CoverCounts tally);

/* Brings each literal from `first` on forward as soon as it can run, and otherwise keeps the order.
 * Adds to `safe` what they bind, and returns whether all can run. */
bool order_by_readiness(const Space *space, Rule *rule, size_t first, VarSet *safe);

#endif
