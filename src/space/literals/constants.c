/* The candidates for constants.
 *
 * Facts give theirs. A head's come from its positives, and the outputs of a Prolog predicate from
 * the values that positives lead to; since a rule with a constant covers two positives, two must
 * lead to it. An input of a Prolog predicate takes each value of its type, and so does an output of
 * a head that rules call. */
#include "base/hash.h"
#include "base/numbers.h"
#include "bias/constraints.h"
#include "bias/higher_order.h"
#include "source/examples.h"
#include "space/literals/named_values.h"
#include "space/literals/reachable.h"
#include "space/literals/vocabulary.h"
#include "space/prune/pruning.h"

typedef struct {
  Predicate *base;
  Mode fixed;
  Term row[MAX_ARITY];
  Answers matching;
  uint32_t support, order;
} ConstantChoice;

typedef struct {
  Database *database;
  const Tuning *tuning;
  Reachable reachable;
  VEC(ConstantChoice) candidates;
  long rows_left;
  bool omitted;
} Gathering;

KHASH_MAP_INIT_INT64(places, uint32_t)

static void propose(Gathering *gathering, Predicate *base, Mode fixed, const Term *row,
                    Answers matching, size_t support) {
  EACH_BIT (i, gathering->database->task->has_blanks ? fixed : 0)
    if (holds_unknown_value(gathering->database->terms, row[i]))
      return;
  size_t count = gathering->candidates.count;
  if (count >= (size_t)(support > 1 ? gathering->tuning->constant_candidates
                                    : gathering->tuning->rare_constants)) {
    gathering->omitted = true;
    return;
  }
  ConstantChoice candidate = {base, fixed, .matching = matching, (uint32_t)support,
                              (uint32_t)count};
  memcpy(candidate.row, row, base->signature.arity * sizeof *row);
  VEC_PUSH(gathering->candidates, candidate);
}

static uint64_t hash_cells(Answers rows, size_t arity, Mode positions) {
  uint64_t hash = 0;
  for (size_t row = 0; row < rows.count; row++)
    EACH_BIT (i, positions)
      hash = hash_step(hash, rows.rows[row * arity + i]);
  return hash;
}

static bool same_cells(Answers a, Answers b, size_t arity, Mode positions) {
  bool same = a.count == b.count;
  for (size_t row = 0; same && row < a.count; row++)
    EACH_BIT (i, positions)
      same &= a.rows[row * arity + i] == b.rows[row * arity + i];
  return same;
}

/* PRUNE_DUPLICATE: two constants that leave the same facts, as p1 and p2 may in colour(p1,X), give
 * the same rules. Renaming one to the other may only remove a repeated literal. */
static bool is_duplicate(Gathering *gathering, khash_t(places) * earlier, const Predicate *base,
                         Mode fixed, Answers group) {
  const Task *task = gathering->database->task;
  if (!pruning_on(task->run, PRUNE_DUPLICATE) || task->run->options.all_opt ||
      task_sees_shapes(task) || !constraints_survive_shrinking(task->constraints))
    return false;
  size_t arity = base->signature.arity;
  Mode kept = (Mode)low_bits(arity) & ~fixed;
  int unseen;
  khint_t slot = kh_put(places, earlier, hash_cells(group, arity, kept), &unseen);
  if (unseen)
    kh_value(earlier, slot) = (uint32_t)gathering->candidates.count;
  size_t place = kh_value(earlier, slot);
  return pruned_if(task->run, PRUNE_DUPLICATE,
                   place < gathering->candidates.count &&
                       same_cells(group, gathering->candidates.items[place].matching, arity, kept));
}

static void gather_from_facts(Gathering *gathering, Predicate *base, Mode fixed) {
  const FactTable *facts = base->signature.facts;
  const Index *index = index_of(base, fixed);
  Word *met = bitset_new(facts->count); /* groups, by their first row in the index */
  khash_t(places) *earlier = kh_init(places);
  for (size_t n = 0; n < facts->count; n++) {
    const Term *row = fact_table_row(facts, n);
    Answers group = index_find(index, row, index->positions);
    size_t start = (size_t)(group.rows - index->rows) / facts->arity;
    if (!bitset_has(met, start) && !is_duplicate(gathering, earlier, base, fixed, group))
      propose(gathering, base, fixed, row, group, group.count);
    bitset_add(met, start);
  }
  kh_destroy(places, earlier);
  free(met);
}

/* How many positives lead to a choice of constants, and the last that did. */
typedef struct {
  const Term *row;
  uint32_t examples, last;
  bool of_negative;
} Support;

static void gather_from_seen(Gathering *gathering, Predicate *base, Mode fixed,
                             const SeenRows *seen) {
  Terms *terms = gathering->database->terms;
  khash_t(places) *places = kh_init(places);
  VEC(Support) supports = {0};
  for (size_t n = 0; n < seen->rows.count; n++) {
    Term cells[MAX_ARITY];
    const Term *row = fact_table_row(&seen->rows, n);
    Term key = term_list(terms, select_cells(row, fixed, cells), count_bits(fixed), terms->nil);
    if (term_is_open(key))
      continue;
    int unseen;
    khint_t slot = kh_put(places, places, key, &unseen);
    if (unseen) {
      kh_value(places, slot) = (uint32_t)supports.count;
      VEC_PUSH(supports, (Support){row, .last = UINT32_MAX});
    }
    Support *support = &supports.items[kh_value(places, slot)];
    FollowedExample example = seen->examples.items[n];
    support->of_negative |= !example.positives;
    support->examples += support->last != example.number ? example.positives : 0;
    support->last = example.number;
  }
  /* Constants that the bias demands do not count as listing the examples. A negated literal holds
   * without its constant being found, and so does one in a predicate that is negated, or passed to
   * a test. */
  const Task *task = gathering->database->task;
  const Limits *limits = &task->limits;
  bool commits = task_commits_to_calls(task) && !base->signature.declared_as;
  bool deniable = (limits->negation || commits) && !base->signature.in_head;
  VEC_EACH (support, supports)
    if (support->examples > (fixed != base->signature.must_be_constant) ||
        (deniable && (support->of_negative || limits->invention || task->forms.count)))
      propose(gathering, base, fixed, support->row, (Answers){0}, support->examples);
  VEC_FREE(supports);
  kh_destroy(places, places);
}

static bool was_proposed(const Gathering *gathering, size_t first, size_t end, const Term *row) {
  for (const ConstantChoice *known = gathering->candidates.items + first; first < end;
       first++, known++)
    if (same_cells((Answers){.rows = known->row, .count = 1}, (Answers){.rows = row, .count = 1},
                   known->base->signature.arity, known->fixed))
      return true;
  return false;
}

/* Where the combinations are too many, takes evenly spaced ones. The candidates from `first` on are
 * for the same positions, and are not proposed again. */
static void gather_from_types(Gathering *gathering, Predicate *base, Mode fixed, size_t first) {
  Numbers domains[MAX_ARITY] = {0};
  size_t total = 1, end = gathering->candidates.count;
  EACH_BIT (i, fixed) {
    domains[i] = reachable_values(&gathering->reachable, base->signature.types[i]);
    /* Reading the rules for more is slow, and no use once there are too many. */
    if (!base->signature.in_head && domains[i].count <= (size_t)gathering->tuning->input_constants)
      gathering->omitted |= !add_named_values(&gathering->reachable, base, fixed, i, &domains[i]);
    total = MIN(total * domains[i].count, UINT32_MAX);
  }
  size_t count = MIN(total, (size_t)gathering->tuning->input_constants);
  gathering->omitted |= count < total;
  for (size_t n = 0; n < count; n++) {
    Term row[MAX_ARITY] = {0};
    size_t choice = n * total / count;
    EACH_BIT (i, fixed) {
      row[i] = domains[i].items[choice % domains[i].count];
      choice /= domains[i].count;
    }
    if (!was_proposed(gathering, first, end, row))
      propose(gathering, base, fixed, row, (Answers){0}, base->signature.in_head ? 1 : 2);
  }
  EACH_BIT (i, fixed)
    VEC_FREE(domains[i]);
}

typedef struct {
  Gathering *gathering;
  const ReachedValue *first, *end; /* those of one positive */
  const Term *types;
  Term row[MAX_ARITY];
  SeenRows seen;
} HeadRows;

static void add_head_rows(HeadRows *rows, Mode unfilled) {
  if (!unfilled) {
    fact_table_add(&rows->seen.rows, rows->row);
    VEC_PUSH(rows->seen.examples, rows->first->example);
    rows->gathering->rows_left--;
    return;
  }
  size_t position = lowest_bit(unfilled);
  for (const ReachedValue *reached = rows->first;
       reached < rows->end && rows->gathering->rows_left >= 0; reached++)
    if (types_agree(reached->type, rows->types[position])) {
      rows->row[position] = reached->value;
      add_head_rows(rows, unfilled & (unfilled - 1));
    }
}

/* A recursive call may pass on any values that a positive leads to, as [] and 0 for a base rule. */
static void gather_from_reached(Gathering *gathering, Predicate *head, Mode fixed) {
  const ReachedValue *values = gathering->reachable.values.items;
  size_t count = gathering->reachable.values.count;
  HeadRows rows = {gathering, .types = head->signature.types,
                   .seen = {.rows = {.arity = head->signature.arity}}};
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && values[end].example.number == values[first].example.number)
      end++;
    rows.first = values + first;
    rows.end = values + end;
    add_head_rows(&rows, fixed);
  }
  gathering->omitted |= gathering->rows_left < 0;
  gather_from_seen(gathering, head, fixed, &rows.seen);
  VEC_FREE(rows.seen.rows.cells);
  VEC_FREE(rows.seen.examples);
}

/* A call that leaves an argument unbound matches any constant there, so a rule can serve positives
 * that do not lead to its constant, as a count may start from 3. */
static void gather_for_called_head(Gathering *gathering, Predicate *head, Mode fixed) {
  size_t first = gathering->candidates.count;
  gather_from_reached(gathering, head, fixed);
  if (fixed & ~head->signature.inputs)
    gather_from_types(gathering, head, fixed, first);
}

/* An answer such as w(a,_) holds for every constant, and so shows none. Nor does a test that only
 * throws while its argument is unbound, as W =:= Y does. */
static bool leaves_open(const SeenRows *seen, Mode fixed) {
  for (size_t n = 0; n < seen->rows.count; n++)
    EACH_BIT (i, fixed)
      if (term_is_open(fact_table_row(&seen->rows, n)[i]))
        return true;
  return seen->unfinished && !seen->rows.count;
}

static void gather(Gathering *gathering, Predicate *base, Mode fixed) {
  const Signature *signature = &base->signature;
  const SeenRows *seen = &gathering->reachable.answers[base->id];
  bool has_facts = signature->facts && !signature->in_head;
  gathering->rows_left -= (long)(has_facts ? signature->facts : &seen->rows)->count;
  if (gathering->rows_left < 0)
    gathering->omitted = true;
  else if (has_facts)
    gather_from_facts(gathering, base, fixed);
  else if (signature->in_head && target_may_be_called(gathering->database->task, signature))
    gather_for_called_head(gathering, base, fixed);
  else if (signature->in_head ||
           (predicate_usable(base, (Mode)low_bits(signature->arity) & ~fixed) &&
            !leaves_open(seen, fixed)))
    gather_from_seen(gathering, base, fixed, seen);
  else
    gather_from_types(gathering, base, fixed, gathering->candidates.count);
}

static bool takes_constants(const Signature *signature) {
  return (signature->may_be_constant | signature->must_be_constant) && !signature->numerical &&
         signature->arity > 1 && !is_lazy(signature);
}

/* A literal keeps a variable: without one it would be true or false whatever the example. */
static void gather_patterns(Gathering *gathering, Predicate *base, size_t counted) {
  const Signature *signature = &base->signature;
  Mode must = signature->must_be_constant, allowed = must | signature->may_be_constant;
  for (Mode fixed = 1; takes_constants(signature) && fixed < low_bits(signature->arity); fixed++)
    if (!(fixed & ~allowed) && !(must & ~fixed) && count_bits(fixed & ~must) == counted &&
        !run_stopped(gathering->database->task->run))
      gather(gathering, base, fixed);
}

/* If not, the examples and the facts hold every value of the type. */
static bool prolog_returns(const Task *task, Term type) {
  VEC_EACH (signature, task->signatures)
    EACH_BIT (i, low_bits(signature->arity) & ~signature->inputs)
      if (is_background(signature) && !signature->facts && types_agree(signature->types[i], type))
        return true;
  return false;
}

/* A value that only negatives lead to can serve in a negated literal, or as the input of a test. */
static bool needs_negatives(const Database *database) {
  const Task *task = database->task;
  for (size_t id = 0; id < task->signatures.count; id++) {
    const Predicate *predicate = database->predicates.items[id];
    const Signature *signature = &predicate->signature;
    if (!is_background(signature) || signature->facts || !takes_constants(signature))
      continue;
    EACH_BIT (i, signature->may_be_constant | signature->must_be_constant)
      if (task->limits.negation || task_commits_to_calls(task) ||
          (prolog_returns(task, signature->types[i]) &&
           !predicate_usable(predicate, (Mode)(low_bits(signature->arity) & ~BIT(i)))))
        return true;
  }
  return false;
}

static void follow_examples(Gathering *gathering) {
  const Task *task = gathering->database->task;
  bool needed = false;
  VEC_EACH (signature, task->signatures)
    needed |= takes_constants(signature) &&
              (signature->in_head ? target_may_be_called(task, signature) : !signature->facts);
  gathering->reachable = reachable_new(gathering->database, needed ? SIZE_MAX : 0);
  if (needs_negatives(gathering->database))
    reachable_add_negatives(&gathering->reachable);
  gathering->omitted = gathering->reachable.cut_short;
  VEC_EACH (target, task->targets) {
    SeenRows *seen = &gathering->reachable.answers[target->signature];
    if (takes_constants(&task->signatures.items[target->signature]))
      for (uint32_t i = 0; i < target->positives.count; i++) {
        fact_table_add(&seen->rows, target->positives.items[i].args);
        VEC_PUSH(seen->examples, (FollowedExample){i, target->positives.items[i].weight});
      }
  }
}

static int in_order_found(const void *a, const void *b) {
  return (int)((const ConstantChoice *)a)->order - (int)((const ConstantChoice *)b)->order;
}

static int best_supported_first(const void *a, const void *b) {
  uint32_t left = ((const ConstantChoice *)a)->support,
           right = ((const ConstantChoice *)b)->support;
  return left != right ? COMPARE(right, left) : in_order_found(a, b);
}

/* Roughly how many first moves a literal gives. */
static size_t moves_of(const Task *task, const ConstantChoice *candidate) {
  const Signature *signature = &candidate->base->signature;
  size_t moves = task->limits.negation ? 2 : 1, earlier = 0;
  EACH_BIT (i, low_bits(signature->arity) & ~candidate->fixed) {
    size_t choices = 1 + earlier++;
    const Signature *head = task->signatures.items;
    for (size_t position = 0; position < head->arity; position++)
      choices += types_agree(head->types[position], signature->types[i]);
    moves = MIN(moves * choices, (size_t)task->run->tuning.constant_moves / 100);
  }
  return moves;
}

static void keep_best_supported(Gathering *gathering) {
  VEC_SORT(gathering->candidates, best_supported_first);
  size_t kept = 0;
  for (size_t moves = 0;
       kept < gathering->candidates.count && moves < (size_t)gathering->tuning->constant_moves;
       kept++)
    moves += moves_of(gathering->database->task, &gathering->candidates.items[kept]);
  gathering->omitted |= kept < gathering->candidates.count;
  gathering->candidates.count = kept;
  VEC_SORT(gathering->candidates, in_order_found);
}

void derive_constants(Database *database) {
  const Task *task = database->task;
  Gathering gathering = {database, &task->run->tuning,
                         .rows_left = task->run->tuning.constant_rows};
  follow_examples(&gathering);
  for (size_t counted = 0; counted <= MIN(task->limits.max_magic, MAX_ARITY); counted++)
    for (size_t id = 0; id < task->signatures.count; id++)
      gather_patterns(&gathering, database->predicates.items[id], counted);
  keep_best_supported(&gathering);
  VEC_EACH (chosen, gathering.candidates)
    if (chosen->base->signature.in_head)
      derive_guard(database, chosen->base, chosen->fixed, chosen->row);
    else
      derive_with_constants(database, chosen->base, chosen->fixed, chosen->row, chosen->matching);
  if (gathering.omitted)
    database->vocabulary->omission = "there are too many constants to try them all";
  VEC_FREE(gathering.candidates);
  reachable_free(&gathering.reachable);
}
