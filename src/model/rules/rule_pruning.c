#include "model/rules/rule_pruning.h"

/* Rows are tried a block at a time, as the first block shows nearly every part to be needed. */
enum { TRIED_WORDS = 16 };

/* A rule, which is followed by a part for each of its conditions. */
typedef struct {
  const Condition *condition; /* NULL for a rule */
  Word *passing;              /* the rows that pass a test of a column */
  bool is_guard, dropped;
} RulePart;

typedef struct {
  VEC(RulePart) parts;
  Word *rows, tried[TRIED_WORDS];
  bool is_guard, changed; /* `changed` where `tried` replaces a block of `rows` */
} ConceptParts;

typedef struct {
  const Model *model;
  const Word *training;
  size_t words;
  ConceptParts *concepts;
} RulePruner;

/* Guards keep the classes apart on rows that training did not have, so they stay. */
static bool is_guard(const RulePruner *pruner, const Condition *condition) {
  if (condition->kind != IS_CONCEPT)
    return false;
  return condition->negated ? pruner->model->concepts.items[condition->subject].target != NO_TARGET
                            : pruner->concepts[condition->subject].is_guard;
}

static void list_parts(RulePruner *pruner, const Dataset *dataset, uint32_t index) {
  const Concept *owner = &pruner->model->concepts.items[index];
  ConceptParts *own = &pruner->concepts[index];
  own->rows = NEW(Word, pruner->words);
  VEC_EACH (rule, owner->rules) {
    size_t head = own->parts.count;
    VEC_PUSH(own->parts, (RulePart){.is_guard = true});
    VEC_EACH (condition, rule->body) {
      RulePart part = {condition, .is_guard = is_guard(pruner, condition)};
      if (condition->kind != IS_CONCEPT)
        column_test(&dataset->table->columns.items[dataset->features.items[condition->subject]],
                    dataset->table->rows, condition, part.passing = NEW(Word, pruner->words));
      own->parts.items[head].is_guard &= part.is_guard;
      VEC_PUSH(own->parts, part);
    }
  }
  own->is_guard =
      owner->target == NO_TARGET && owner->rules.count == 1 && own->parts.items->is_guard;
}

static const Word *rows_of(const RulePruner *pruner, const RulePart *part, size_t start) {
  if (part->passing)
    return part->passing + start;
  const ConceptParts *used = &pruner->concepts[part->condition->subject];
  return used->changed ? used->tried : used->rows + start;
}

static void try_concept(const RulePruner *pruner, ConceptParts *own, size_t start, size_t words) {
  Word firing[TRIED_WORDS] = {0};
  memset(own->tried, 0, sizeof own->tried);
  VEC_EACH (part, own->parts)
    if (!part->condition) {
      bitset_or(own->tried, own->tried, firing, words);
      for (size_t w = 0; w < words; w++)
        firing[w] = part->dropped ? 0 : pruner->training[start + w];
    } else if (!part->dropped)
      (!part->passing && part->condition->negated ? bitset_minus : bitset_and)(
          firing, firing, rows_of(pruner, part, start), words);
  bitset_or(own->tried, own->tried, firing, words);
  own->changed = memcmp(own->tried, own->rows + start, words * sizeof(Word)) != 0;
}

static bool uses_changed(const RulePruner *pruner, const ConceptParts *own) {
  VEC_EACH (part, own->parts)
    if (part->condition && !part->passing && pruner->concepts[part->condition->subject].changed)
      return true;
  return false;
}

/* Follows an edit of one concept through those after it. Returns whether a class changes. */
static bool try_block(RulePruner *pruner, const uint32_t *edited, size_t start, bool keep) {
  const Model *model = pruner->model;
  size_t words = MIN(TRIED_WORDS, pruner->words - start);
  const uint32_t *next = edited, *end = model->order.items + model->order.count;
  bool changes_class = false;
  do {
    ConceptParts *own = &pruner->concepts[*next];
    if (next == edited || uses_changed(pruner, own))
      try_concept(pruner, own, start, words);
    changes_class |= own->changed && model->concepts.items[*next].target != NO_TARGET;
  } while (++next < end && pruner->concepts[*edited].changed && !changes_class);
  for (const uint32_t *index = edited; index < next; index++) {
    ConceptParts *own = &pruner->concepts[*index];
    if (keep && own->changed)
      memcpy(own->rows + start, own->tried, words * sizeof(Word));
    own->changed = false;
  }
  return changes_class;
}

static size_t count_only_negated(const RulePruner *pruner) {
  enum { PLAIN = 1, NEGATED = 2 };
  const Model *model = pruner->model;
  uint8_t *uses = NEW(uint8_t, model->concepts.count);
  size_t count = 0;
  for (size_t i = model->order.count; i--;) {
    uint32_t index = model->order.items[i];
    uses[index] |= model->concepts.items[index].target != NO_TARGET ? PLAIN : 0;
    count += uses[index] == NEGATED;
    bool is_live = false;
    VEC_EACH (part, pruner->concepts[index].parts)
      if (!part->condition)
        is_live = uses[index] && !part->dropped;
      else if (is_live && !part->dropped && !part->passing)
        uses[part->condition->subject] |= part->condition->negated ? NEGATED : PLAIN;
  }
  free(uses);
  return count;
}

/* A part also stays if a concept would otherwise be used only negated. */
static bool try_dropping(RulePruner *pruner, const uint32_t *owner, RulePart *part) {
  part->dropped = true;
  for (size_t start = 0; part->dropped && start < pruner->words; start += TRIED_WORDS)
    part->dropped = !try_block(pruner, owner, start, false);
  if (!part->dropped)
    return false;
  size_t without = count_only_negated(pruner);
  part->dropped = false;
  part->dropped = without <= count_only_negated(pruner);
  for (size_t start = 0; part->dropped && start < pruner->words; start += TRIED_WORDS)
    try_block(pruner, owner, start, true);
  return part->dropped;
}

static void evaluate(RulePruner *pruner, ConceptParts *own) {
  for (size_t start = 0; start < pruner->words; start += TRIED_WORDS) {
    size_t words = MIN(TRIED_WORDS, pruner->words - start);
    try_concept(pruner, own, start, words);
    memcpy(own->rows + start, own->tried, words * sizeof(Word));
  }
  own->changed = false;
}

/* Frees the parts. */
static void remove_dropped(Concept *owner, ConceptParts *own) {
  const RulePart *part = own->parts.items;
  size_t rules = 0;
  VEC_EACH (rule, owner->rules) {
    bool dropped = part++->dropped;
    size_t conditions = 0;
    VEC_EACH (condition, rule->body) {
      free(part->passing);
      if (!part++->dropped)
        rule->body.items[conditions++] = *condition;
    }
    rule->body.count = conditions;
    if (dropped)
      VEC_FREE(rule->body);
    else
      owner->rules.items[rules++] = *rule;
  }
  owner->rules.count = rules;
  VEC_FREE(own->parts);
  free(own->rows);
}

bool drop_redundant(Model *model, const Dataset *dataset, const Word *training) {
  RulePruner pruner = {model, training, bitset_words(dataset->table->rows),
                       NEW(ConceptParts, model->concepts.count)};
  VEC_EACH (index, model->order) {
    list_parts(&pruner, dataset, *index);
    evaluate(&pruner, &pruner.concepts[*index]);
  }
  bool any = false;
  /* Whole rules go first, as that saves the most. */
  for (int conditions = 0; conditions < 2; conditions++)
    VEC_EACH (index, model->order)
      VEC_EACH (part, pruner.concepts[*index].parts)
        if ((part->condition != NULL) == conditions && !part->is_guard)
          any |= try_dropping(&pruner, index, part);
  VEC_EACH (index, model->order)
    remove_dropped(&model->concepts.items[*index], &pruner.concepts[*index]);
  free(pruner.concepts);
  return any;
}
