/* The parallel driver on random trees, against plain recursion. */
#include "base/hash.h"
#include "base/numbers.h"
#include "search/driver.h"
#include "support/testing.h"

enum { TREES = 40, ROOTS = 3, DEPTH = 7, NODE_WORK = 20000, RARITY = 701 };

typedef VEC(uint64_t) Keys;

typedef struct {
  SearchNode tree;
  uint64_t key;
} KeyNode;

typedef struct {
  uint64_t seed;
  bool ends_at_find;
  Driver driver;
  Keys visited;
  uint64_t found; /* the last find that the driver has kept */
} Walk;

static uint64_t child_key(uint64_t key, size_t branch) { return hash_step(key, branch + 1) >> 8; }
static size_t branches_of(uint64_t key, size_t depth) {
  return depth < DEPTH ? (key >> 20) % 6 : 0;
}
static bool is_find(uint64_t key) { return key % RARITY == 0; }

static void recurse(uint64_t key, size_t branches, size_t depth, Keys *keys) {
  for (size_t i = 0; i < branches; i++) {
    uint64_t child = child_key(key, i);
    VEC_PUSH(*keys, child);
    recurse(child, branches_of(child, depth), depth + 1, keys);
  }
}

static SearchNode *expand(void *data, Turn *turn, const SearchNode *parent, size_t branch) {
  Walk *walk = data;
  uint64_t key = child_key(parent ? ((const KeyNode *)parent)->key : walk->seed, branch);
  KeyNode node = {{.branches = branches_of(key, parent ? parent->depth + 1 : 1)}, key};
  TURN_REPORT(turn, &key, 1);
  turn->work += (long)(key % NODE_WORK);
  turn->ends_search = walk->ends_at_find && is_find(key);
  return node.tree.branches ? arena_copy(turn->arena, &node, 1, sizeof node) : NULL;
}

static void walk_start(Walk *walk, uint64_t seed, long threads) {
  *walk = (Walk){seed, .driver = {test_run(), NULL, walk, .expand = expand}};
  walk->driver.run->options.threads = threads;
  assert_null(tuning_read(&walk->driver.run->tuning, seed % 2 ? "least" : NULL));
  driver_start(&walk->driver, ROOTS);
}

static void walk_on(Walk *walk) {
  while (!driver_finished(&walk->driver)) {
    driver_round(&walk->driver);
    assert_false(run_stopped(walk->driver.run));
    BYTES_EACH (const uint64_t, key, walk->driver.findings) {
      VEC_PUSH(walk->visited, *key);
      walk->found = is_find(*key) ? *key : walk->found;
    }
  }
}

static void walk_free(Walk *walk) {
  Run *run = walk->driver.run;
  driver_free(&walk->driver);
  run_free(run);
  VEC_FREE(walk->visited);
}

static void assert_same(const Keys *a, const Keys *b) {
  assert_int_equal(a->count, b->count);
  assert_memory_equal(a->items, b->items, a->count * sizeof *a->items);
}

static void assert_whole_tree(uint64_t seed, Keys *visited) {
  Keys all = {0};
  recurse(seed, ROOTS, 1, &all);
  VEC_SORT(all, compare_keys);
  VEC_SORT(*visited, compare_keys);
  assert_same(&all, visited);
  VEC_FREE(all);
}

static void visits_each_node_once_in_one_order(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < TREES; seed++) {
    Walk walks[2];
    for (long i = 0; i < 2; i++) {
      walk_start(&walks[i], seed, 1 + 2 * i);
      walk_on(&walks[i]);
    }
    assert_same(&walks[0].visited, &walks[1].visited);
    assert_whole_tree(seed, &walks[0].visited);
    walk_free(&walks[0]);
    walk_free(&walks[1]);
  }
}

static void ends_at_the_first_find_in_depth_first_order(void **state) {
  (void)state;
  size_t with_find = 0;
  for (uint64_t seed = 0; seed < TREES; seed++) {
    Keys all = {0};
    recurse(seed, ROOTS, 1, &all);
    size_t first = 0;
    while (first < all.count && !is_find(all.items[first]))
      first++;
    Walk walk;
    walk_start(&walk, seed, 2);
    walk.ends_at_find = true;
    walk_on(&walk);
    assert_int_equal(walk.found, first < all.count ? all.items[first] : 0);
    with_find += first < all.count;
    walk_free(&walk);
    VEC_FREE(all);
  }
  assert_true(with_find > TREES / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(visits_each_node_once_in_one_order),
                                     cmocka_unit_test(ends_at_the_first_find_in_depth_first_order)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
