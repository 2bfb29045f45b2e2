/* The smallest tree that is equivalent to a model, by branch and bound.
 *
 * A node knows a set of kinds for each column. The rules are evaluated on that knowledge in
 * three-valued logic; if that settles every class, the node is a leaf. Otherwise it tries the tests
 * that an unsettled class still depends on. Nodes that leave the same question open share their
 * answer. Rounds try ever more tests at each node, the most promising first, until one has tried
 * them all or the work runs out. */
#include "model/tree/table_tree.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "model/tree/cell_kinds.h"
#include "model/tree/tree_model.h"

/* A tree can be exponentially larger than its rules, and past this nobody would read it. */
enum { MOST_TESTS = 20000 };
/* In conditions evaluated, at an effort of 1. */
static const double USUAL_WORK = 1e8;

typedef enum { FAILS, HOLDS, OPEN } KleeneValue;

typedef struct DerivedTree {
  uint32_t size, test; /* its tests, and the first of them */
  const struct DerivedTree *children[2];
  const uint32_t *answers; /* at a leaf */
  uint64_t hash;           /* the same for equal subtrees */
} DerivedTree;

/* What is known of one open question. */
typedef struct {
  const DerivedTree *best;
  uint32_t breadth, bound; /* a round of this breadth found nothing under the bound but `best` */
} OpenQuestion;
KHASH_MAP_INIT_INT64(questions, OpenQuestion)

typedef struct {
  Run *run;
  const Model *model;
  KindsOfCell kinds;
  Numbers *tests_of; /* by concept: the test of each condition of its rules, in order */
  uint8_t *test_verdicts, *concept_verdicts;
  khash_t(questions) * questions;
  uint32_t breadth;
  bool narrowed;  /* this round has left a test untried */
  bool ambiguous; /* the model gives some row two classes of one target */
  double work, budget;
  Arena arena;
} TreeDerivation;

typedef struct {
  uint32_t test;
  double promise;
} OpenTest;
typedef VEC(OpenTest) OpenTests;

static KleeneValue condition_verdict(const TreeDerivation *derivation, const Condition *condition,
                                     uint32_t test) {
  KleeneValue verdict = condition->kind == IS_CONCEPT
                            ? derivation->concept_verdicts[condition->subject]
                            : derivation->test_verdicts[test];
  return verdict == OPEN ? OPEN : verdict != condition->negated;
}

/* Returns how many conditions are open, or SIZE_MAX if one fails. */
static size_t open_conditions(TreeDerivation *derivation, const ModelRule *rule,
                              const uint32_t *tests) {
  size_t open = 0;
  derivation->work += (double)rule->body.count;
  for (size_t i = 0; i < rule->body.count; i++) {
    KleeneValue verdict = condition_verdict(derivation, &rule->body.items[i], tests[i]);
    if (verdict == FAILS)
      return SIZE_MAX;
    open += verdict == OPEN;
  }
  return open;
}

static void evaluate(TreeDerivation *derivation, const Word *known) {
  for (size_t i = 0; i < derivation->kinds.tests.count; i++) {
    const KindTest *test = &derivation->kinds.tests.items[i];
    const Word *own = known + test->first;
    derivation->test_verdicts[i] = bitset_subset(own, test->passing, test->words)      ? HOLDS
                                   : bitset_count_and(own, test->passing, test->words) ? OPEN
                                                                                       : FAILS;
  }
  derivation->work += (double)derivation->kinds.tests.count;
  VEC_EACH (index, derivation->model->order) {
    const uint32_t *tests = derivation->tests_of[*index].items;
    KleeneValue verdict = FAILS;
    VEC_EACH (rule, derivation->model->concepts.items[*index].rules) {
      size_t open = verdict == HOLDS ? SIZE_MAX : open_conditions(derivation, rule, tests);
      verdict = !open ? HOLDS : open == SIZE_MAX ? verdict : OPEN;
      tests += rule->body.count;
    }
    derivation->concept_verdicts[*index] = verdict;
  }
}

/* Shares a concept's importance among the open conditions of its open rules, so that those of a
 * nearly settled rule get most. Returns the hash with those conditions added. */
static uint64_t follow_open_rules(TreeDerivation *derivation, uint32_t index, double *importance,
                                  double *promise, uint64_t hash) {
  const uint32_t *tests = derivation->tests_of[index].items;
  VEC_EACH (rule, derivation->model->concepts.items[index].rules) {
    size_t open = open_conditions(derivation, rule, tests);
    for (size_t i = 0; open != SIZE_MAX && i < rule->body.count; i++) {
      const Condition *condition = &rule->body.items[i];
      if (condition_verdict(derivation, condition, tests[i]) != OPEN)
        continue;
      bool is_concept = condition->kind == IS_CONCEPT;
      *(is_concept ? &importance[condition->subject] : &promise[tests[i]]) +=
          fmax(importance[index] / (double)(open * open), 1e-9);
      hash = hash_step(hash, 4 * (uint64_t)(is_concept ? condition->subject : tests[i]) +
                                 2 * is_concept + condition->negated + 1);
    }
    hash = open == SIZE_MAX ? hash : hash_step(hash, 0);
    tests += rule->body.count;
  }
  return hash;
}

static int by_promise(const void *a, const void *b) {
  const OpenTest *first = a, *second = b;
  return first->promise != second->promise ? COMPARE(second->promise, first->promise)
                                           : COMPARE(first->test, second->test);
}

/* Lists the tests that matter, and returns a hash of the question: the settled classes, the open
 * rules, and what is known of their columns. */
static uint64_t state_question(TreeDerivation *derivation, const Word *known, OpenTests *open) {
  const Model *model = derivation->model;
  double *importance = NEW(double, model->concepts.count + derivation->kinds.tests.count);
  double *promise = importance + model->concepts.count;
  uint64_t hash = 0;
  for (size_t i = model->order.count; i--;) {
    uint32_t index = model->order.items[i];
    importance[index] += model->concepts.items[index].target != NO_TARGET;
    if (!importance[index])
      continue;
    hash =
        hash_step(hash, 4 * (uint64_t)index + derivation->concept_verdicts[index] + (1ULL << 40));
    if (derivation->concept_verdicts[index] == OPEN)
      hash = follow_open_rules(derivation, index, importance, promise, hash);
  }
  for (uint32_t i = 0; i < derivation->kinds.tests.count; i++)
    if (promise[i]) {
      const KindTest *test = &derivation->kinds.tests.items[i];
      VEC_PUSH(*open, (OpenTest){i, promise[i]});
      hash = hash_step(hash, hash_bytes(known + test->first, test->words * sizeof *known));
    }
  VEC_SORT(*open, by_promise);
  free(importance);
  return hash;
}

static const DerivedTree *make_leaf(TreeDerivation *derivation) {
  const Model *model = derivation->model;
  uint32_t *answers = arena_allocate(&derivation->arena, model->targets.count, sizeof *answers);
  for (size_t t = 0; t < model->targets.count; t++) {
    answers[t] = NO_ANSWER;
    VEC_EACH (class, model->targets.items[t].classes)
      if (derivation->concept_verdicts[*class] == HOLDS) {
        derivation->ambiguous |= answers[t] != NO_ANSWER;
        answers[t] = *class;
      }
  }
  DerivedTree leaf = {.answers = answers,
                      .hash = hash_bytes(answers, model->targets.count * sizeof *answers)};
  return arena_copy(&derivation->arena, &leaf, 1, sizeof leaf);
}

static const DerivedTree *smallest_tree(TreeDerivation *derivation, const Word *known,
                                        uint32_t bound);

/* NULL unless it has fewer tests than the bound. A test whose sides are alike is left out. */
static const DerivedTree *tree_under(TreeDerivation *derivation, const Word *known, uint32_t index,
                                     uint32_t bound) {
  const KindTest *test = &derivation->kinds.tests.items[index];
  Word *narrower = duplicate(known, derivation->kinds.words, sizeof *known);
  bitset_and(narrower + test->first, known + test->first, test->passing, test->words);
  const DerivedTree *yes = smallest_tree(derivation, narrower, bound), *no = NULL;
  bitset_minus(narrower + test->first, known + test->first, test->passing, test->words);
  if (yes)
    no = smallest_tree(derivation, narrower, MAX(bound - 1 - yes->size, yes->size + 1));
  free(narrower);
  if (!no || no->hash == yes->hash)
    return no;
  DerivedTree tree = {
      1 + no->size + yes->size,
      index,
      {no, yes},
      .hash = hash_bytes((uint64_t[]){index, no->hash, yes->hash}, 3 * sizeof(uint64_t))};
  return tree.size < bound ? arena_copy(&derivation->arena, &tree, 1, sizeof tree) : NULL;
}

static bool must_stop(const TreeDerivation *derivation) {
  return run_stopped(derivation->run) || derivation->work > derivation->budget;
}

/* NULL if it finds none with fewer tests than the bound. */
static const DerivedTree *smallest_tree(TreeDerivation *derivation, const Word *known,
                                        uint32_t bound) {
  OpenTests open = {0};
  evaluate(derivation, known);
  uint64_t key = state_question(derivation, known, &open);
  int is_new;
  khint_t at = kh_put(questions, derivation->questions, key, &is_new);
  OpenQuestion question = is_new ? (OpenQuestion){0} : kh_val(derivation->questions, at);
  if (is_new && !open.count)
    question.best = make_leaf(derivation);
  kh_val(derivation->questions, at) = question;
  uint32_t to_beat = question.best ? MIN(bound, question.best->size) : bound;
  if (question.breadth != derivation->breadth || question.bound < to_beat) {
    derivation->narrowed |= to_beat && open.count > derivation->breadth;
    for (size_t i = 0;
         to_beat && i < MIN(open.count, derivation->breadth) && !must_stop(derivation); i++) {
      const DerivedTree *tree = tree_under(derivation, known, open.items[i].test, to_beat);
      question.best = tree ? tree : question.best;
      to_beat = tree ? tree->size : to_beat;
    }
    kh_val(derivation->questions, kh_get(questions, derivation->questions, key)) =
        (OpenQuestion){question.best, derivation->breadth, to_beat};
  }
  VEC_FREE(open);
  return question.best && question.best->size < bound ? question.best : NULL;
}

static uint32_t copy_subtree(const TreeDerivation *derivation, const DerivedTree *subtree,
                             ModelTree *tree) {
  const Model *model = derivation->model;
  uint32_t own = model_tree_add_node(model, tree);
  if (!subtree->size)
    memcpy(node_answers(model, tree, own), subtree->answers,
           model->targets.count * sizeof(uint32_t));
  for (int holds = 1; subtree->size && holds >= 0; holds--) {
    uint32_t child = copy_subtree(derivation, subtree->children[holds], tree);
    tree->nodes.items[own].children[holds] = child;
    tree->nodes.items[own].test = derivation->kinds.tests.items[subtree->test].test;
  }
  return own;
}

static TreeDerivation start_derivation(Run *run, const Model *model) {
  TreeDerivation derivation = {run, model, cell_kinds_new(model),
                               NEW(Numbers, model->concepts.count),
                               .questions = kh_init(questions)};
  derivation.test_verdicts = NEW(uint8_t, derivation.kinds.tests.count);
  derivation.concept_verdicts = NEW(uint8_t, model->concepts.count);
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (condition, rule->body)
        VEC_PUSH(derivation.tests_of[*index],
                 (uint32_t)cell_kinds_find(&derivation.kinds, *condition));
  return derivation;
}

static void end_derivation(TreeDerivation *derivation, size_t concepts) {
  for (size_t i = 0; i < concepts; i++)
    VEC_FREE(derivation->tests_of[i]);
  free(derivation->tests_of);
  free(derivation->test_verdicts);
  free(derivation->concept_verdicts);
  kh_destroy(questions, derivation->questions);
  cell_kinds_free(&derivation->kinds);
  arena_free(&derivation->arena);
}

static void replace_rules(Model *model, ModelTree *tree) {
  VEC_EACH (owner, model->concepts) {
    VEC_EACH (rule, owner->rules)
      VEC_FREE(rule->body);
    owner->rules.count = 0;
    /* Risk factors decide nothing. Under any other name, the concept is dropped as unused. */
    owner->name = is_risk_factor(owner) ? "" : owner->name;
  }
  model_add_tree(model, tree);
}

bool derive_tree(Run *run, const char *path, Model *model, bool *smallest) {
  TreeDerivation derivation = start_derivation(run, model);
  size_t concepts = model->concepts.count;
  const DerivedTree *best = NULL;
  derivation.budget = USUAL_WORK * run->options.effort;
  *smallest = false;
  for (derivation.breadth = 1; !*smallest && !must_stop(&derivation);
       derivation.breadth += 1 + derivation.breadth / 2) {
    derivation.narrowed = false;
    const DerivedTree *better =
        smallest_tree(&derivation, derivation.kinds.all, best ? best->size : MOST_TESTS + 1);
    best = better ? better : best;
    *smallest = !derivation.narrowed && !must_stop(&derivation);
  }
  ModelTree tree = {0};
  if (derivation.ambiguous)
    run_bad_input(run, path, 0,
                  "the model can give a row two classes of one target, and no tree does");
  else if (best) {
    copy_subtree(&derivation, best, &tree);
    replace_rules(model, &tree);
  } else if (!run_stopped(run))
    run_bad_input(
        run, path, 0,
        "no tree of up to %d tests was found for these rules; independent labels multiply "
        "a tree's size, so derive one for each group of them, or raise --effort",
        MOST_TESTS);
  model_tree_free(&tree);
  end_derivation(&derivation, concepts);
  return best && !derivation.ambiguous;
}
