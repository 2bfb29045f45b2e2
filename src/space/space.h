/* The refinement operator, which every strategy uses to build rules one literal at a time.
 *
 * A draft is a partial rule. A move is a literal that may be added to it: each argument is one of
 * the draft's variables, or a fresh slot for a variable that the draft lacks. So f(A) :- p(A,B) has
 * moves such as q(B) and p(B,_). A child's moves are those of its parent, and their instances with
 * the child's new variables in some fresh slots. Hence a strategy that drops a move prunes all its
 * instances from the whole subtree, and a bound on what a move covers holds for them too.
 *
 * definition.h decides whether the finished rules are a program of the space. */
#ifndef LAKATOS_SPACE_SPACE_H
#define LAKATOS_SPACE_SPACE_H

#include "bias/constraints.h"
#include "eval/derived.h"
#include "eval/solve.h"
#include "logic/program.h"
#include "logic/unify.h"
#include "space/prune/properties.h"
#include "space/prune/pruning.h"

/* Arguments from here up are fresh slots, numbered in order of appearance. */
enum { FRESH = MAX_VARS };

typedef struct {
  Rule rule;
  VarSet used;             /* in the body */
  VarSet safe;             /* bound, under the directions, by the head's inputs and the body */
  VarSet attached;         /* connected to the head */
  VarSet unread;           /* results of arithmetic that nothing uses yet */
  VarSet products, scaled; /* results of a multiplication; its operands and thresholds' variables */
  uint32_t loose;          /* the body literals that are thresholds without a number yet */
  uint8_t max_vars;        /* with those that stand for the head's constants */
  uint8_t constants, numerical; /* towards max_magic and max_numeric */
  Term types[MAX_VARS];
} Draft;

typedef struct {
  Literal literal;
  VarSet uses;
  uint8_t fresh; /* how many variables it adds */
  /* For the strategy's notes: mostly the witnesses tested and defeated (search/witnesses.h), and
   * the positives that it may cover. Instances inherit `cover`, and start with the others zero. */
  uint8_t known, defeats;
  Word cover;
} Move;
typedef VEC(Move) Moves;

/* How a predicate takes part in the space. */
typedef struct {
  Properties pruning; /* the discovered properties that it is sound and switched on to use */
  bool in_body;
  bool own_rules_only; /* no other predicate's rules call it by name */
  bool always_ready;   /* it may be called in any mode */
  bool may_float;      /* it may be added before it shares a variable with the rule */
  bool loose;          /* a threshold whose number the strategy must find */
  const Term *pattern; /* the one answer that all its others are instances of, if any */
  uint32_t pattern_variables;
  const struct Synonyms *synonyms;
  uint32_t root; /* in Space.roots; guards (eval/derived.h) on the same positions share one */
  uint32_t
      moves; /* of a declared predicate: the most that it has at one root, with constants too */
  /* A rule has at most one literal of all such predicates, in which no variable is repeated. The
   * moves of a wide predicate would otherwise be countless. */
  bool once;
} Role;

/* The constraints allow a rule at most so many variables of a type. */
typedef struct {
  Term type;
  unsigned most;
} TypeCap;

/* The root of the search for one head's rules. */
typedef struct {
  Moves moves;     /* of the empty body */
  VarSet required; /* the head variables that a body must mention */
  unsigned max_body;
  VEC(TypeCap) caps;
  Numbers starts; /* of a head: itself, and its guards */
} RefinementRoot;

/* A part of the space, by limits that are at most the bias's own. Its programs are in the whole
 * space too, and are found sooner. */
typedef struct {
  unsigned max_vars;
  unsigned invented, invented_arity; /* how many predicates, and their most arguments */
  bool passes_invented; /* predicates may be invented as arguments of higher-order ones, */
  unsigned arguments;   /* so many, besides those that Hopper's declarations name */
  bool no_closures;     /* again apart from Hopper's */
  bool only_passes;     /* the target's rules just pass one, which calls no other head */
  bool first_order;     /* no literal passes a predicate, not even one of the background */
  bool no_recursion;    /* as without enable_recursion */
  unsigned max_body;    /* 0 for the bias's own */
  bool negation;
  bool only_tests; /* an invented predicate is called with every argument bound */
  enum { WIDE_FREELY, WIDE_ONCE, WIDE_NEVER } wide; /* search/cheap_first.h */
  bool without_slow;
  bool plain_constants; /* the only constants that the bias does not demand are 0, 1 and [] */
  uint32_t sole_callee; /* 0, or the one head that bodies call: an invention that is on request */
} Narrowing;

/* A predicate with fewer arguments is never wide. */
enum { WIDE_ARITY = 4 };

/* The whole space without invention. */
static inline Narrowing narrowing_of(const Task *task) {
  return (Narrowing){task->limits.max_vars, .negation = task->limits.negation};
}

/* What a narrowing counts its variables from: the most arguments of a target, and at least two. */
static inline unsigned task_head_arity(const Task *task) {
  unsigned arity = 2;
  VEC_EACH (target, task->targets)
    arity = MAX(arity, task->signatures.items[target->signature].arity);
  return arity;
}

static inline bool narrowing_invents(const Narrowing *narrowing) {
  return narrowing->invented || narrowing->passes_invented;
}

/* The predicates that Hopper's declarations name are numbered after those of max_invented. */
static inline bool is_reserved(const Task *task, size_t head_number) {
  return head_number >= task->targets.count + task->limits.max_invented;
}

/* Whether it is an invented predicate, or the negation of one. */
static inline bool is_invention(const Task *task, const Predicate *predicate) {
  return predicate->signature.in_head && predicate->called->base->id >= task->signatures.count &&
         !predicate->called->passing;
}

typedef struct Space {
  Task *task;
  Database *database;
  Narrowing narrowing;
  Properties *discovered;    /* by signature */
  VEC(Role) roles;           /* by predicate */
  VEC(RefinementRoot) roots; /* by predicate, for those that may be heads */
  Numbers body_predicates;   /* those whose role is `in_body` */
  Word *universal; /* those of them that hold for all values, once prune/universal.c has asked */
  bool any_restricted;                /* some body predicate is not always ready */
  bool partly_typed;                  /* some arguments have types, and some have none */
  bool has_fixed_modes, answers_open; /* of some body predicate */
  bool passes_heads;                  /* some body predicate does */
  size_t heads;                       /* one more than the highest head_number */
  bool any_once;                      /* see Role.once */
  bool independent_targets;
  bool joins;              /* the limits bound each part of a rule, and not the whole */
  bool unfolds;            /* some Role.pattern has a variable: see prune/unfolding.c */
  bool extended;           /* there are derived predicates or metarules */
  size_t clauses;          /* how many the constraints may see at once */
  size_t moves;            /* of all its roots */
  unsigned widest_literal; /* the most arguments of a body predicate that is not invented */
} Space;

static inline bool space_has_recursion(const Space *space) {
  return space->task->limits.recursion && !space->narrowing.no_recursion;
}

/* One thread's working memory; all zeroes is ready for use. */
typedef struct {
  ConstraintScratch constraints;
  struct kh_pair_verdicts_s *pairs;
  Unifier unifier;
} SpaceScratch;

/* With `calls_heads`, bodies may call the targets, as the limits allow. A threshold is one loose
 * move, whose literal admits every number until a strategy tightens it (eval/threshold.h). NULL
 * means that the run failed or was stopped. */
Space *space_new(Database *database, bool calls_heads);

typedef struct {
  Narrowing narrowing;
  bool calls_heads;
  bool joins;        /* for programs with calls under --join */
  size_t most_moves; /* if not 0, a space with more moves is NULL, and the run goes on */
} SpaceRequest;

/* Bodies may call the invented predicates that the database has and the narrowing allows. */
Space *space_build(Database *database, SpaceRequest request);
/* A view that judges the joins of the space's bodies. It shares the space's memory. */
static inline Space space_of_joins(const Space *space) {
  Space view = *space;
  view.joins = view.extended = true;
  return view;
}
void space_free(Space *space);
void space_scratch_free(SpaceScratch *scratch);

static inline const RefinementRoot *space_root(const Space *space, const Draft *draft) {
  const Rule *rule = &draft->rule;
  return &space->roots
              .items[rule->guard ? space->roles.items[rule->guard].root : rule->head.predicate];
}

/* What a head's rules start from: the head itself, and each choice of constants in it. */
static inline const Numbers *space_starts(const Space *space, size_t head) {
  return &space->roots.items[head].starts;
}

/* The head variables that are bound at the start, under the directions. */
static inline VarSet rule_inputs(const Space *space, const Rule *rule) {
  const Signature *signature = &database_predicate(space->database, &rule->head)->signature;
  return signature->directed && space->any_restricted ? signature->inputs : rule_head_vars(rule);
}

void draft_start(const Space *space, size_t start, Draft *draft);
/* The literal that a move adds, with its fresh slots as new variables. */
static inline Literal move_literal(const Draft *draft, const Move *move) {
  Literal literal = move->literal;
  for (size_t i = 0; move->fresh && i < literal.arity; i++)
    if (literal.args[i] >= FRESH)
      literal.args[i] = (uint8_t)(literal.args[i] - FRESH + draft->rule.variables);
  return literal;
}
/* The reverse. The literal's new variables must be the next ones, in order. */
Move literal_move(const Draft *draft, Literal literal);
void draft_extend(const Space *space, const Draft *draft, const Move *move, Draft *child);
/* Appends the child's moves that come from these moves of its parent. */
void space_follow(const Space *space, SpaceScratch *scratch, const Draft *parent,
                  const Draft *child, const Move *moves, size_t count, Moves *followers);

bool synonyms_respell(const struct Synonyms *synonyms, Literal *literal);

/* Gives a literal the one order of arguments, among equivalent ones, that moves have. Returns false
 * if no fact matches it. */
static inline bool literal_respell(const Space *space, Literal *literal) {
  const struct Synonyms *synonyms = space->roles.items[literal->predicate].synonyms;
  return !synonyms || synonyms_respell(synonyms, literal);
}

/* Tabling needs ground calls and answers. So where rules call each other, a predicate without
 * directions is not called in a mode that leaves all its answers open. */
static inline bool mode_left_out(const Space *space, const Predicate *predicate, Mode mode) {
  return space->clauses > 1 && predicate_answers_open(predicate, mode) &&
         !predicate->modes[mode].ground;
}

static inline bool literal_ready(const Space *space, const Rule *rule, const Literal *literal,
                                 VarSet safe) {
  if (space->roles.items[literal->predicate].always_ready)
    return true;
  const Predicate *predicate = database_predicate(space->database, literal);
  Mode mode = literal_mode(literal, safe);
  if (predicate->signature.directed ? predicate->signature.inputs & ~mode
                                    : mode_left_out(space, predicate, mode))
    return false;
  return predicate_usable(predicate, mode) || literal_runs_on_head(predicate, rule, literal, safe);
}

/* Whether a move can be the next literal. Every rule of the space is reached by such moves: see
 * floating.c. */
static inline bool move_available(const Space *space, const Draft *draft, const Move *move) {
  return (move->uses || !move->fresh || space->roles.items[move->literal.predicate].may_float) &&
         literal_ready(space, &draft->rule, &move->literal, draft->safe);
}

/* Whether a move binds a variable, and so may make others available. */
static inline bool move_binds(const Draft *draft, const Move *move) {
  return move->fresh || (move->uses & ~draft->safe);
}

static inline VarSet draft_missing_head(const Space *space, const Draft *draft) {
  return space_root(space, draft)->required & ~draft->used;
}

/* The variables that the body must still mention: the head's, and unread results. */
static inline VarSet draft_missing(const Space *space, const Draft *draft) {
  return draft_missing_head(space, draft) | draft->unread;
}

/* Whether the draft has a metarule's shape, or with `more` not NULL, could with that literal. */
bool draft_has_shape(const Space *space, const Draft *draft, const Literal *more);

static inline bool body_is_optional(const Space *space, const Rule *rule) {
  return space->task->limits.free_heads && rule->head.arity;
}

static inline unsigned smallest_rule(const Space *space) {
  return space->task->limits.free_heads ? 1 : 2;
}

/* Whether the draft has any body that it needs, connected to the head, which mentions what it must
 * of the head. */
static inline bool draft_well_formed(const Space *space, const Draft *draft) {
  return (draft->rule.length || body_is_optional(space, &draft->rule)) &&
         !draft_missing_head(space, draft) && !(draft->used & ~draft->attached);
}

/* Whether the draft is a rule of the space, but for the constraints. */
static inline bool draft_complete(const Space *space, const Draft *draft) {
  return draft_well_formed(space, draft) && !draft->unread &&
         (!space->task->metarules.count || draft_has_shape(space, draft, NULL));
}

/* Whether the last literal makes every rule that contains the draft empty or needless. */
bool draft_unfolds_away(const Space *space, SpaceScratch *scratch, const Draft *draft);

/* Whether the bias's constraints allow these drafts as one program. */
bool space_allows(const Space *space, SpaceScratch *scratch, const Draft *drafts, size_t count);
/* Whether they forbid every program of just as many rules that contain these drafts. */
bool space_forbids_program(const Space *space, SpaceScratch *scratch, const Draft *const *drafts,
                           size_t count);
/* Whether they forbid every rule that contains this draft. */
bool space_forbids(const Space *space, SpaceScratch *scratch, const Draft *draft);
/* Whether some order of these body literals satisfies the directions. Adds to `safe` what those
 * that can run bind. */
bool literals_can_run(const Space *space, const Rule *rule, Word members, VarSet *safe);
/* The same, from the head's inputs and `supplied`. */
bool body_can_be_ordered(const Space *space, const Rule *rule, Word members, VarSet supplied);
/* Whether they are also connected to the head. */
bool body_stands_alone(const Space *space, const Rule *rule, Word members, VarSet supplied);
/* Puts the body in a fast order that satisfies the directions, with calls of heads late. */
void space_order(const Space *space, Rule *rule);
/* A call that throws in one order may be guarded in another. Searches the orders that satisfy the
 * directions, from the present one, and leaves the rule in the first one accepted. `accept` runs
 * the rule as Prolog on `solver`, whose culprit tells which other orders are bound to fail too. */
bool space_find_order(const Space *space, Rule *rule, Solver *solver,
                      bool (*accept)(void *data, const Rule *rule), void *data);
ProgramClause rule_clause(const Database *database, const Rule *rule);

/* For the files of this folder. A move is redundant by the properties of facts, or banned by the
 * constraints; either by itself, or beside the last literal of the draft. */
bool move_redundant_alone(const Space *space, const Draft *draft, const Move *move);
bool move_redundant_after(const Space *space, const Draft *draft, const Move *move);
bool move_banned_alone(const Space *space, SpaceScratch *scratch, const Draft *empty,
                       const Move *move);
bool move_banned_after(const Space *space, SpaceScratch *scratch, const Draft *draft,
                       const Move *move);
bool rule_keeps_modes(const Space *space, const Rule *rule);
/* Whether a literal may be the first of those from `next` on. */
bool literal_may_come_next(const Space *space, const Rule *rule, const Literal *next,
                           const Literal *literal, VarSet safe);
bool rule_keeps_fixed_modes(const Space *space, const Rule *rule);
bool move_fits(const Space *space, const Draft *draft, const Move *move);
bool move_fits_its_part(const Space *space, const Rule *rule, const Move *move);
/* As space_forbids(), but not as a pruning rule. */
bool constraints_rule_out(const Space *space, SpaceScratch *scratch, const Draft *draft);
bool move_fits_language(const Space *space, const Draft *draft, const Move *move);
void draft_note_language(const Space *space, const Move *move, Draft *child);
void space_bound_root(Space *space, SpaceScratch *scratch, const Draft *empty);
void space_drop_universal(Space *space, const Draft *empty, Moves *moves);
const struct Synonyms *synonyms_discover(Database *database, Predicate *predicate);
/* Respells the moves from `first` on, which are all of one predicate. */
void moves_respell(const Space *space, Moves *moves, size_t first);
void space_find_pattern(Space *space, size_t id);
bool space_may_permute(const Space *space, const Signature *signature);
bool space_merges(const Space *space, Term type);
Mode needed_positions(const Space *space, const Predicate *predicate);
void space_choose_floating(Space *space);
void space_choose_pruning(Space *space, size_t id);

#endif
