/* The renaming starts as the identity, so only the facts of a moved constant need an image. */
#include "explain/likeness.h"

#include "eval/database.h"

/* A constant with more facts than MOST_MENTIONS, such as a colour, moves only as an argument. */
enum { WORK_IN_ALL = 300000, WORK_PER_PAIR = 4000, MOST_MENTIONS = 64 };

typedef struct {
  Predicate *predicate;
  const Term *row;
} FactRow;

struct Likeness {
  Database *database;
  Term *image; /* by constant; NO_TERM while undecided */
  Numbers decided;
  VEC(FactRow) pending;
  long work_left, pair_work_left;
};

Likeness *likeness_new(Database *database) {
  const Task *task = database->task;
  VEC_EACH (signature, task->signatures)
    if (!signature->facts || signature->numerical || signature->may_be_constant ||
        signature->must_be_constant || task->limits.negation)
      return NULL;
  Likeness *likeness = NEW(Likeness, 1);
  *likeness = (Likeness){database, NEW(Term, task->terms->count), .work_left = WORK_IN_ALL};
  return likeness;
}

static bool spend(Likeness *likeness, size_t work) {
  likeness->work_left -= (long)work;
  likeness->pair_work_left -= (long)work;
  return likeness->work_left > 0 && likeness->pair_work_left > 0;
}

static bool queue_facts_of(Likeness *likeness, Term constant, size_t most) {
  Database *database = likeness->database;
  size_t before = likeness->pending.count;
  for (size_t id = 0; id < database->task->signatures.count; id++) {
    Predicate *predicate = database->predicates.items[id];
    size_t arity = predicate->signature.arity;
    for (size_t column = 0; column < arity; column++) {
      Answers found =
          index_find(index_of(predicate, 1U << column), &constant, (uint8_t[MAX_ARITY]){0});
      if (likeness->pending.count - before + found.count > most)
        return false;
      for (size_t row = 0; row < found.count; row++)
        VEC_PUSH(likeness->pending, (FactRow){predicate, found.rows + row * arity});
    }
  }
  return spend(likeness, database->task->signatures.count);
}

static bool rename_row(Likeness *likeness, const Term *from, const Term *to, size_t arity,
                       size_t most) {
  for (size_t i = 0; i < arity; i++) {
    Term *image = &likeness->image[from[i]];
    if (!*image) {
      *image = to[i];
      VEC_PUSH(likeness->decided, from[i]);
      if (from[i] != to[i] && !queue_facts_of(likeness, from[i], most))
        return false;
    }
    if (*image != to[i])
      return false;
  }
  return true;
}

static void backtrack(Likeness *likeness, size_t decided, size_t pending) {
  while (likeness->decided.count > decided)
    likeness->image[likeness->decided.items[--likeness->decided.count]] = NO_TERM;
  likeness->pending.count = pending;
}

static bool place_pending(Likeness *likeness);

static bool place_among(Likeness *likeness, FactRow fact, Mode mode, const Term *wanted) {
  const Index *index = index_of(fact.predicate, mode);
  Answers images = index_find(index, wanted, index->positions);
  size_t arity = index->arity, decided = likeness->decided.count, pending = likeness->pending.count;
  for (size_t row = 0; row < images.count && spend(likeness, 1); row++) {
    if (rename_row(likeness, fact.row, images.rows + row * arity, arity, MOST_MENTIONS) &&
        place_pending(likeness))
      return true;
    backtrack(likeness, decided, pending);
  }
  return false;
}

/* The newest fact comes first, so that a wrong choice fails soon. */
static bool place_pending(Likeness *likeness) {
  if (!likeness->pending.count)
    return true;
  FactRow fact = likeness->pending.items[--likeness->pending.count];
  Term wanted[MAX_ARITY];
  Mode decided = 0, all = (Mode)low_bits(fact.predicate->signature.arity);
  EACH_BIT (i, all) {
    Term image = likeness->image[fact.row[i]];
    wanted[i] = image ? image : fact.row[i];
    decided |= (Mode)(image != NO_TERM) << i;
  }
  if (place_among(likeness, fact, all, wanted) ||
      (decided != all && place_among(likeness, fact, decided, wanted)))
    return true;
  VEC_PUSH(likeness->pending, fact);
  return false;
}

bool likeness_maps(Likeness *likeness, const Term *from, const Term *to, size_t arity) {
  likeness->pair_work_left = WORK_PER_PAIR;
  bool maps = spend(likeness, 1) && rename_row(likeness, from, to, arity, WORK_PER_PAIR) &&
              place_pending(likeness);
  backtrack(likeness, 0, 0);
  return maps;
}
