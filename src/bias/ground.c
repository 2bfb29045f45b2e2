/* Forward chaining with counters, and the alternating fixpoint on top of it. An atom is marked
 * with the number of the evaluation, so nothing is cleared, and only the rules touched cost time.
 */
#include "bias/ground.h"

void ground_index(GroundProgram *program) {
  uint32_t *starts = program->starts = NEW(uint32_t, program->atoms + 3);
  program->occurrences = NEW(Occurrence, program->literals.count);
  for (int filling = 0; filling < 2; filling++) {
    for (uint32_t r = 0; r < program->rules.count; r++) {
      const GroundRule *rule = &program->rules.items[r];
      bool spontaneous = rule->bound <= 0;
      for (size_t i = rule->first; i < rule->first + rule->count; i++) {
        WeightedLiteral part = program->literals.items[i];
        if (part.literal < 0)
          spontaneous = true;
        else if (filling)
          program->occurrences[starts[part.literal + 1]++] = (Occurrence){r, part.weight};
        else
          starts[part.literal + 2]++;
      }
      if (filling && spontaneous)
        VEC_PUSH(program->spontaneous, r);
    }
    for (size_t atom = 1; !filling && atom < program->atoms + 3; atom++)
      starts[atom] += starts[atom - 1];
  }
}

void ground_free(GroundProgram *program) {
  VEC_FREE(program->rules);
  VEC_FREE(program->literals);
  VEC_FREE(program->spontaneous);
  free(program->starts);
  free(program->occurrences);
}

enum { SURE, POSSIBLE };

typedef struct {
  const GroundProgram *program;
  GroundScratch *scratch;
  int side;
  uint32_t other_clock; /* of the set that `not` consults; 0 while nothing is known of it */
} Chaining;

static void conclude(const Chaining *chaining, uint32_t atom) {
  GroundScratch *scratch = chaining->scratch;
  uint32_t *mark = &scratch->derived_at[chaining->side][atom];
  if (*mark != scratch->clock)
    VEC_PUSH(scratch->queue, atom);
  *mark = scratch->clock;
}

static void support(const Chaining *chaining, uint32_t index, int64_t weight) {
  GroundScratch *scratch = chaining->scratch;
  const GroundRule *rule = &chaining->program->rules.items[index];
  if (scratch->fired_at[index] != scratch->clock)
    scratch->weight[index] = 0;
  scratch->fired_at[index] = scratch->clock;
  scratch->weight[index] += weight;
  if (scratch->weight[index] >= rule->bound && (chaining->side == POSSIBLE || !rule->optional))
    conclude(chaining, rule->head);
}

static int64_t negative_weight(const Chaining *chaining, const GroundRule *rule) {
  const uint32_t *other = chaining->scratch->derived_at[!chaining->side];
  int64_t weight = 0;
  for (size_t i = rule->first; i < rule->first + rule->count; i++) {
    WeightedLiteral part = chaining->program->literals.items[i];
    uint32_t atom = (uint32_t)-part.literal;
    if (part.literal < 0 &&
        (chaining->other_clock ? other[atom] != chaining->other_clock : chaining->side == POSSIBLE))
      weight += part.weight;
  }
  return weight;
}

/* Returns whether a contradiction follows. The queue is left holding all that does. */
static bool chain(const Chaining *chaining, const Numbers *inputs) {
  const GroundProgram *program = chaining->program;
  GroundScratch *scratch = chaining->scratch;
  if (!scratch->clock || scratch->clock == UINT32_MAX) {
    ground_scratch_free(scratch);
    scratch->fired_at = NEW(uint32_t, program->rules.count);
    scratch->weight = NEW(int64_t, program->rules.count);
    scratch->derived_at[SURE] = NEW(uint32_t, program->atoms + 1);
    scratch->derived_at[POSSIBLE] = NEW(uint32_t, program->atoms + 1);
  }
  scratch->clock++;
  scratch->queue.count = 0;
  VEC_EACH (atom, *inputs)
    conclude(chaining, *atom);
  VEC_EACH (rule, program->spontaneous)
    support(chaining, *rule, negative_weight(chaining, &program->rules.items[*rule]));
  for (size_t next = 0; next < scratch->queue.count; next++) {
    uint32_t atom = scratch->queue.items[next];
    for (size_t i = program->starts[atom]; i < program->starts[atom + 1]; i++)
      support(chaining, program->occurrences[i].rule, program->occurrences[i].weight);
  }
  return scratch->derived_at[chaining->side][CONTRADICTION] == scratch->clock;
}

bool ground_surely_violated(const GroundProgram *program, GroundScratch *scratch,
                            const Numbers *inputs, const Numbers *possible) {
  if (possible)
    chain(&(Chaining){program, scratch, POSSIBLE, 0}, possible);
  return chain(&(Chaining){program, scratch, SURE, possible ? scratch->clock : 0}, inputs);
}

GroundVerdict ground_decide(const GroundProgram *program, GroundScratch *scratch,
                            const Numbers *inputs) {
  uint32_t possible_clock = 0;
  for (size_t sure = SIZE_MAX;;) {
    if (chain(&(Chaining){program, scratch, SURE, possible_clock}, inputs))
      return GROUND_VIOLATED;
    if (sure == scratch->queue.count)
      return GROUND_UNDECIDED;
    sure = scratch->queue.count;
    chain(&(Chaining){program, scratch, POSSIBLE, scratch->clock}, inputs);
    if (sure == scratch->queue.count)
      return GROUND_CONSISTENT;
    possible_clock = scratch->clock;
  }
}

void ground_scratch_free(GroundScratch *scratch) {
  free(scratch->fired_at);
  free(scratch->weight);
  free(scratch->derived_at[SURE]);
  free(scratch->derived_at[POSSIBLE]);
  VEC_FREE(scratch->queue);
  *scratch = (GroundScratch){0};
}
