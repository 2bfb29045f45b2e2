#include "eval/labels.h"

#include "base/hash.h"

typedef struct {
  uint32_t predicate, arity;
  const Term *args;
} LabelledAtom;

static inline khint_t hash_atom(LabelledAtom atom) {
  uint64_t hash = atom.predicate;
  for (size_t i = 0; i < atom.arity; i++)
    hash = hash_step(hash, atom.args[i]);
  return (khint_t)(hash >> 32);
}

static inline bool same_atom(LabelledAtom a, LabelledAtom b) {
  Term differing = a.predicate ^ b.predicate;
  for (size_t i = 0; !differing && i < a.arity; i++)
    differing = a.args[i] ^ b.args[i];
  return !differing;
}

KHASH_INIT(labels, LabelledAtom, uint8_t, true, hash_atom, same_atom)

struct Labels {
  khash_t(labels) table;
};

Labels *labels_new(void) { return (Labels *)kh_init(labels); }

void labels_free(Labels *labels) { kh_destroy(labels, (khash_t(labels) *)labels); }

void labels_set(Labels *labels, size_t predicate, const Term *args, size_t arity, Label label) {
  LabelledAtom atom = {(uint32_t)predicate, (uint32_t)arity, args};
  khint_t slot = kh_put(labels, &labels->table, atom, &(int){0});
  kh_value(&labels->table, slot) = (uint8_t)label;
}

Label label_of(const Labels *labels, size_t predicate, const Term *args, size_t arity) {
  LabelledAtom atom = {(uint32_t)predicate, (uint32_t)arity, args};
  khint_t slot = kh_get(labels, &labels->table, atom);
  return slot == kh_end(&labels->table) ? UNLABELLED : (Label)kh_value(&labels->table, slot);
}
