#include "base/numbers.h"
#include "search/recursive/level.h"

static int smallest_first(const void *a, const void *b) {
  const Probe *x = a, *y = b;
  if (x->limits.depth != y->limits.depth)
    return x->limits.depth < y->limits.depth ? -1 : 1;
  return COMPARE(x->number, y->number);
}

static void add_class(const Search *search, bool positive, Probes *probes) {
  size_t first = probes->all.count;
  VEC_EACH (target, search->task->targets)
    VEC_EACH (example, *(positive ? &target->positives : &target->negatives))
      VEC_PUSH(probes->all,
               (Probe){target->signature, example->weight, (uint32_t)probes->all.count,
                       example->atom, example->args, example_limits(search->database, example),
                       (positive ? search->cost.fn : search->cost.fp) * example->weight});
  if (probes->all.count > first)
    qsort(probes->all.items + first, probes->all.count - first, sizeof(Probe), smallest_first);
}

void probes_lose(Probes *probes, size_t index) {
  bitset_add(probes->lost, index);
  probes->floor += probes->all.items[index].price;
}

/* No program undoes what the background proves. Where a proved negative is the worst error, a
 * positive that is also a negative is not worth proving. */
static void find_lost(const Search *search, Probes *probes) {
  Tabling tabling = tabling_new(search->database);
  tabling_start(&tabling, NULL, 0, false);
  Word *refuted = bitset_new(search->database->own_terms);
  for (size_t i = probes->all.count; i--;) {
    const Probe *probe = &probes->all.items[i];
    bool given = search->task->signatures.items[probe->head].definition != UNDEFINED &&
                 tabling_prove(&tabling, probe->head, probe->args, probe->limits) == GOAL_PROVED;
    bool positive = i < probes->positives;
    if (positive ? search->cost.kind == COST_FIT && bitset_has(refuted, probe->atom) : given)
      probes_lose(probes, i);
    else if (!positive)
      bitset_add(refuted, probe->atom);
    else if (!given)
      probes->needy |= BIT(probe->head);
  }
  free(refuted);
  tabling_free(&tabling);
}

Probes probes_new(const Search *search) {
  Probes probes = {0};
  add_class(search, true, &probes);
  probes.positives = probes.all.count;
  add_class(search, false, &probes);
  probes.lost = bitset_new(probes.all.count);
  find_lost(search, &probes);
  return probes;
}

void probes_free(Probes *probes) {
  VEC_FREE(probes->all);
  free(probes->lost);
}
