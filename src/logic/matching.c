#include "logic/matching.h"

#include "base/hash.h"

/* The bits of a threshold's number; zero for other literals. */
static uint64_t literal_number(const Literal *literal) {
  uint64_t bits = 0;
  if (literal->arity == 1)
    memcpy(&bits, &(double){literal_threshold(literal)}, sizeof bits);
  return bits;
}

void embedding_reset(Embedding *embedding, size_t kept) {
  memset(embedding->images, UNMAPPED, sizeof embedding->images);
  for (size_t variable = 0; variable < kept; variable++)
    embedding->images[variable] = (uint8_t)variable;
  memcpy(embedding->originals, embedding->images, sizeof embedding->images);
}

static inline bool map_arguments(Embedding *embedding, const Literal *from, const Literal *to,
                                 VarSet *mapped) {
  for (size_t i = 0; i < from->arity; i++) {
    uint8_t variable = from->args[i], image = to->args[i];
    assert(variable < MAX_VARS && image < MAX_VARS);
    if (embedding->images[variable] == UNMAPPED && embedding->originals[image] == UNMAPPED) {
      embedding->images[variable] = image;
      embedding->originals[image] = variable;
      *mapped |= 1U << variable;
    } else if (embedding->images[variable] != image)
      return false;
  }
  return true;
}

bool embedding_add(Embedding *embedding, const Literal *from, const Literal *to) {
  return from->arity == to->arity && map_arguments(embedding, from, to, &(VarSet){0});
}

static inline bool may_match(const Embedding *embedding, const Literal *from, const Literal *to) {
  return embedding->any_predicate
             ? from->arity == to->arity
             : from->predicate == to->predicate && literal_number(from) == literal_number(to);
}

static bool place_literal(Embedding *embedding, size_t next, Word image) {
  const Literal *from = &embedding->literals[next];
  EACH_BIT (i, low_bits(embedding->into->length) & ~image) {
    const Literal *to = &embedding->into->body[i];
    if (!may_match(embedding, from, to))
      continue;
    VarSet mapped = 0;
    if (map_arguments(embedding, from, to, &mapped)) {
      bool whole = next + 1 == embedding->count;
      embedding->places[next] = (uint8_t)i;
      MatchAdvice advice = embedding->visit ? embedding->visit(embedding, next + 1, image | BIT(i))
                           : whole          ? MATCH_STOP
                                            : MATCH_CONTINUE;
      if (advice == MATCH_STOP || (advice == MATCH_CONTINUE && !whole &&
                                   place_literal(embedding, next + 1, image | BIT(i))))
        return true;
    }
    EACH_BIT (variable, mapped) {
      embedding->originals[embedding->images[variable]] = UNMAPPED;
      embedding->images[variable] = UNMAPPED;
    }
  }
  return false;
}

bool embedding_search(Embedding *embedding) {
  return embedding->count ? place_literal(embedding, 0, 0) : !embedding->visit;
}

bool rule_has_body(const Rule *rule, const Literal *body, size_t length) {
  Embedding embedding = {body, length, .into = rule};
  embedding_reset(&embedding, rule->head.arity);
  return length == rule->length && embedding_search(&embedding);
}

/* Colour refinement: each round hashes every variable with the literals that it is in. */
uint64_t rule_identity(const Rule *rule) {
  enum { ROUNDS = 3 };
  uint64_t colours[MAX_VARS], next[MAX_VARS], identity = 0;
  for (size_t v = 0; v < rule->variables; v++)
    next[v] = v < rule->head.arity ? v + 1 : 0;
  for (int round = 0; round < ROUNDS; round++) {
    memcpy(colours, next, rule->variables * sizeof *next);
    identity = rule_start(rule);
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
      uint64_t hash = hash_step(hash_step(1, literal->predicate), literal_number(literal));
      for (size_t i = 0; i < literal->arity; i++)
        hash = hash_step(hash, colours[literal->args[i]]);
      identity += hash_step(hash, 0);
      for (size_t i = 0; i < literal->arity; i++)
        next[literal->args[i]] += literal->args[i] < rule->head.arity ? 0 : hash_step(hash, i + 1);
    }
  }
  return identity;
}

void literals_renumber(Literal *literals, size_t count, size_t kept) {
  uint8_t numbers[WORD_BITS] = {0}, next = (uint8_t)kept; /* from 1 */
  for (Literal *literal = literals; literal < literals + count; literal++)
    for (uint8_t *arg = literal->args; arg < literal->args + literal->arity; arg++)
      if (*arg >= kept) {
        numbers[*arg] = numbers[*arg] ? numbers[*arg] : ++next;
        *arg = numbers[*arg] - 1;
      }
}
