#include "search/invention/sketch.h"

/* The nanoseconds to visit a call or a row, and to load a sketch. */
enum { VISIT_WORK = 5, LOAD_WORK = 100 };

static Word *new_set(Specification *specification, size_t members) {
  size_t words = bitset_words(members);
  specification->listing->work += 1 + (long)words / 2;
  return memset(arena_allocate(&specification->arena, words + 1, sizeof(Word)), 0,
                words * sizeof(Word));
}

static void open_layer(Specification *specification, CallSet *calls) {
  specification->open = calls;
  specification->words = bitset_words(calls->count);
  specification->layers[specification->depth] =
      (SketchLayer){.proved = new_set(specification, calls->count)};
}

static Word *rule_rows(Specification *specification, const ListedTest *rule) {
  Word *rows = new_set(specification, rule->scope->rows);
  conjunction_rows(specification->listing, rule->scope, rule->conjunction, rows);
  return rows;
}

static void load_edges(Specification *specification, const Sketch *sketch) {
  const Scope *scope = sketch->rule.scope;
  const Word *rows = rule_rows(specification, &sketch->rule);
  BITSET_EACH (row, rows, bitset_words(scope->rows))
    VEC_PUSH(specification->edges, (CallEdge){sketch->pattern->calls[row], scope->owners[row]});
  specification->recurses = true;
}

/* A recursive rule is its predicate's first. */
static void load_layers(Specification *specification, const Sketch *sketch) {
  if (sketch->kind == SKETCH_START) {
    specification->depth = specification->edges.count = 0;
    specification->recurses = false;
    open_layer(specification, specification->sample->calls);
    return;
  }
  load_layers(specification, sketch->earlier);
  SketchLayer *layer = &specification->layers[specification->depth];
  if (sketch->kind == SKETCH_RULE) {
    bitset_or(layer->proved, layer->proved, sketch->rule.extension, specification->words);
    return;
  }
  if (sketch->kind == SKETCH_RECURSION)
    load_edges(specification, sketch);
  else {
    layer->caller = sketch;
    layer->rows = rule_rows(specification, &sketch->rule);
    specification->depth++;
  }
  open_layer(specification, sketch->pattern->callee);
}

/* Adds what the recursive rule proves from these calls. Calls were found from the top down, so the
 * last edges mostly fire first. */
static void close_set(Specification *specification, Word *calls) {
  for (bool grew = specification->recurses; grew;) {
    grew = false;
    for (size_t i = specification->edges.count; i--;) {
      CallEdge edge = specification->edges.items[i];
      if (bitset_has(calls, edge.from) && !bitset_has(calls, edge.to)) {
        bitset_add(calls, edge.to);
        grew = true;
      }
    }
    specification->listing->work += 2 * (long)specification->edges.count;
  }
}

/* Visits the rows of a call that pass the caller's tests. */
#define EACH_ROW(row, layer, call)                                                                 \
  for (size_t row##_end = (layer)->caller->rule.scope->starts[(call) + 1],                         \
              (row) = bitset_next((layer)->rows, bitset_words(row##_end),                          \
                                  (layer)->caller->rule.scope->starts[call]);                      \
       (row) < row##_end; (row) = bitset_next((layer)->rows, bitset_words(row##_end), (row) + 1))

static bool holds(const Specification *specification, const SketchLayer *layer, size_t call,
                  const Word *extension) {
  specification->listing->work += VISIT_WORK;
  if (!layer->caller)
    return bitset_has(extension, call);
  if (bitset_has(layer->proved, call))
    return true;
  const CallPattern *pattern = layer->caller->pattern;
  EACH_ROW(row, layer, call) {
    const uint32_t *asked = pattern->calls + row * pattern->count, *end = asked + pattern->count;
    while (asked < end &&
           holds(specification, layer + 1, *asked, extension) != layer->caller->negated)
      asked++;
    if (asked == end)
      return true;
  }
  return false;
}

/* Notes what follows without a choice: a call that must fail fails on each row, and one that must
 * hold, and has one row, holds there. */
static void require(Specification *specification, const SketchLayer *layer, size_t call,
                    bool value) {
  specification->listing->work += VISIT_WORK;
  if (!layer->caller) {
    bitset_add(value ? specification->must : specification->must_not, call);
    return;
  }
  const CallPattern *pattern = layer->caller->pattern;
  size_t rows = 0;
  if (value)
    EACH_ROW(row, layer, call)
  if (++rows > 1)
    return;
  if (bitset_has(layer->proved, call) || (!value && pattern->count > 1))
    return;
  EACH_ROW(row, layer, call)
  for (size_t i = 0; i < pattern->count; i++)
    require(specification, layer + 1, pattern->calls[row * pattern->count + i],
            value != layer->caller->negated);
}

static bool is_right(const Specification *specification, size_t example, const Word *extension) {
  return holds(specification, specification->layers, example, extension) ==
         (example < specification->sample->positives);
}

static Word *own_calls(const Specification *specification) {
  return specification->layers[specification->depth].proved;
}

/* Each example is judged by the extensions that suit it best and worst. */
static bool sort_examples(Specification *specification, const Word *least, const Word *most,
                          Price allowance) {
  const SketchSample *sample = specification->sample;
  bool rises = true;
  for (size_t i = 0; i < specification->depth; i++)
    rises ^= specification->layers[i].caller->negated;
  specification->want_more.count = specification->want_fewer.count = 0;
  specification->certain = 0;
  for (uint32_t i = 0; i < sample->calls->count && specification->certain < allowance; i++) {
    bool wants_more = rises == (i < sample->positives);
    Numbers *doubtful = wants_more ? &specification->want_more : &specification->want_fewer;
    if (!is_right(specification, i, wants_more ? most : least))
      specification->certain += sample->prices[i];
    else if (!is_right(specification, i, wants_more ? least : most))
      VEC_PUSH(*doubtful, i);
  }
  return specification->certain < allowance;
}

bool specification_load(Specification *specification, const Sketch *sketch, Price allowance) {
  const SketchSample *sample = specification->sample;
  specification->listing->work += LOAD_WORK;
  arena_clear(&specification->arena);
  load_layers(specification, sketch);
  size_t count = specification->open->count, words = specification->words;
  specification->must = new_set(specification, count);
  specification->must_not = new_set(specification, count);
  for (size_t i = 0; i < sample->calls->count; i++)
    if (sample->prices[i] >= allowance)
      require(specification, specification->layers, i, i < sample->positives);
  Word *least = specification->extension = new_set(specification, count);
  Word *most = new_set(specification, count);
  close_set(specification, own_calls(specification));
  bitset_or(least, specification->must, own_calls(specification), words);
  close_set(specification, least);
  bitset_fill(most, count);
  bitset_minus(most, most, specification->must_not, words);
  return bitset_subset(least, most, words) && sort_examples(specification, least, most, allowance);
}

void specification_free(Specification *specification) {
  VEC_FREE(specification->want_more);
  VEC_FREE(specification->want_fewer);
  VEC_FREE(specification->edges);
  arena_free(&specification->arena);
}

/* Adds the errors of the working extension. An example that ends the count is tried first next. */
static Price count_errors(Specification *specification, Numbers *examples, Price errors,
                          Price allowance) {
  for (size_t i = 0; i < examples->count && errors < allowance; i++) {
    uint32_t example = examples->items[i];
    if (is_right(specification, example, specification->extension))
      continue;
    errors += specification->sample->prices[example];
    if (errors >= allowance) {
      memmove(examples->items + 1, examples->items, i * sizeof example);
      *examples->items = example;
    }
  }
  return errors;
}

static bool is_forbidden(const Specification *specification, const Word *calls) {
  size_t w = 0;
  while (w < specification->words && !(calls[w] & specification->must_not[w]))
    w++;
  specification->listing->work += 2 + (long)w;
  return w < specification->words;
}

static bool leaves_a_need(const Specification *specification, const Word *calls) {
  const Word *own = own_calls(specification);
  size_t w = 0;
  while (w < specification->words && !(specification->must[w] & ~calls[w] & ~own[w]))
    w++;
  specification->listing->work += 2 + (long)w;
  return w < specification->words;
}

/* Sets the working extension to what the predicate proves with one more rule. */
static const Word *add_calls(Specification *specification, const Word *calls) {
  bitset_or(specification->extension, calls, own_calls(specification), specification->words);
  specification->listing->work += VISIT_WORK + (long)specification->words / 2;
  close_set(specification, specification->extension);
  return specification->extension;
}

Price specification_errors(Specification *specification, const Word *extension, Price allowance) {
  if (is_forbidden(specification, extension) ||
      (!specification->recurses && leaves_a_need(specification, extension)))
    return allowance;
  extension = add_calls(specification, extension);
  if (specification->recurses &&
      (is_forbidden(specification, extension) || leaves_a_need(specification, extension)))
    return allowance;
  Price errors =
      count_errors(specification, &specification->want_more, specification->certain, allowance);
  return count_errors(specification, &specification->want_fewer, errors, allowance);
}

bool specification_admits(Specification *specification, const Word *extension, Price allowance) {
  if (is_forbidden(specification, extension) ||
      is_forbidden(specification, add_calls(specification, extension)))
    return false;
  bitset_or(specification->extension, specification->extension, specification->must,
            specification->words);
  return count_errors(specification, &specification->want_fewer, specification->certain,
                      allowance) < allowance;
}

bool specification_reachable(Specification *specification, const Word *calls, Price allowance) {
  if (leaves_a_need(specification, calls))
    return false;
  add_calls(specification, calls);
  bitset_minus(specification->extension, specification->extension, specification->must_not,
               specification->words);
  return count_errors(specification, &specification->want_more, specification->certain, allowance) <
         allowance;
}

/* Adds the open predicate's calls that this one may lead to. */
static void reach(const Specification *specification, const SketchLayer *layer, size_t call,
                  Word *reached) {
  specification->listing->work += VISIT_WORK;
  if (!layer->caller)
    bitset_add(reached, call);
  else if (!bitset_has(layer->proved, call))
    EACH_ROW(row, layer, call)
  for (size_t i = 0, count = layer->caller->pattern->count; i < count; i++)
    reach(specification, layer + 1, layer->caller->pattern->calls[row * count + i], reached);
}

uint64_t specification_state(Specification *specification, Word *useful) {
  size_t words = specification->words;
  const Word *own = own_calls(specification);
  Word *relevant = specification->extension;
  uint64_t examples = (uint64_t)specification->certain;
  memcpy(useful, specification->must, words * sizeof *useful);
  VEC_EACH (example, specification->want_more) {
    reach(specification, specification->layers, *example, useful);
    examples += hash_bytes(example, sizeof *example);
  }
  if (specification->recurses)
    bitset_fill(useful, specification->open->count);
  memcpy(relevant, useful, words * sizeof *useful);
  VEC_EACH (example, specification->want_fewer)
    reach(specification, specification->layers, *example, relevant);
  bitset_and(relevant, relevant, own, words);
  bitset_minus(useful, useful, own, words);
  bitset_minus(useful, useful, specification->must_not, words);
  return hash_step(hash_bytes(relevant, words * sizeof *relevant), examples);
}

static void add_calls_to_draft(const Space *space, const CallPattern *pattern, size_t callee,
                               Draft *draft) {
  for (size_t call = 0; call < pattern->count; call++) {
    Literal literal = {.predicate = callee, .arity = pattern->arity};
    memcpy(literal.args, pattern->args[call], pattern->arity);
    Draft shorter = *draft;
    Move move = literal_move(&shorter, literal);
    draft_extend(space, &shorter, &move, draft);
  }
}

/* Returns the number of the next invention. */
static size_t add_drafts(const Listing *listing, const Sketch *sketch, size_t first,
                         Drafts *drafts) {
  if (sketch->kind == SKETCH_START)
    return first;
  size_t next = add_drafts(listing, sketch->earlier, first, drafts);
  Draft draft;
  conjunction_draft(listing->space, sketch->rule.scope, sketch->rule.conjunction, &draft);
  Literal *head = &draft.rule.head;
  if (next > first)
    head->predicate = listing->invented[next - 1][head->arity][0];
  const CallPattern *pattern = sketch->pattern;
  if (sketch->kind == SKETCH_RECURSION)
    add_calls_to_draft(listing->space, pattern, head->predicate, &draft);
  else if (sketch->kind == SKETCH_CALLER)
    add_calls_to_draft(listing->space, pattern,
                       listing->invented[next++][pattern->arity][sketch->negated], &draft);
  VEC_PUSH(*drafts, draft);
  return next;
}

void sketch_drafts(const Listing *listing, const Sketch *sketch, size_t first_invented,
                   Drafts *drafts) {
  add_drafts(listing, sketch, first_invented, drafts);
}
