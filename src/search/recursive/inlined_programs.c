#include "search/recursive/inlined_programs.h"

#include "search/recursive/needless_inventions.h"

/* Its work repays itself many times, and what the other does meanwhile is mostly thrown away. */
enum { TIMES_THE_WEIGHT = 4 };

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const InlinedPrograms *inlined = strategy->state;
  bool wanted = !inlined->ended && inlined->least < inlined->inventing_level->size &&
                inlined->least < largest_outline(inlined->spaces->search->task);
  strategy->weight = wanted ? TIMES_THE_WEIGHT * inlined->inventing->weight : 0;
}

static void open_level(InlinedPrograms *inlined) {
  ProgramSpace programs = inlined->space->programs;
  programs.smallest_caller = 0;
  programs.need_rules = inlined->goals->need_rules;
  Level *level = &inlined->level;
  *level = level_new(inlined->spaces->search, inlined->goals, programs, inlined->least);
  level->most_rules = MOST_RULES;
  level->most_size = NOT_ALLOWED - 1;
  level->is_relaxed = true;
  level->minimal_rules = minimal_rules_new(&level->programs, level->size);
  inlined->open = true;
}

void inlined_programs_free(InlinedPrograms *inlined) {
  level_stop(&inlined->level);
  minimal_rules_free(&inlined->level.minimal_rules);
  inlined->open = false;
}

/* A rule cannot hold more than MAX_VARS variables, so larger sizes would have limits after all. */
static bool has_room_for_variables(const Space *space, unsigned size) {
  return task_head_arity(space->task) + (size - 1) * (MAX(space->widest_literal, 1) - 1) <=
         MAX_VARS;
}

static long take_turn(Strategy *strategy) {
  InlinedPrograms *inlined = strategy->state;
  const Space *space = inlined->space->programs.space;
  if (!space) {
    long steps = program_spaces_build(inlined->spaces, inlined->space);
    inlined->ended = inlined->space->too_wide;
    return steps;
  }
  inlined->ended = !has_room_for_variables(space, inlined->least);
  if (inlined->ended)
    return 0;
  if (!inlined->open)
    open_level(inlined);
  Level *level = &inlined->level;
  long steps = level_run(level, space->task->run->tuning.exact_turn, NO_PRICE, &(FoundPrograms){0});
  inlined->ended = level->may_fit;
  if (level->finished || level->may_fit)
    inlined_programs_free(inlined);
  inlined->least += level->finished && !level->may_fit;
  return steps;
}

/* A negated call cannot be inlined. */
void inlined_programs_add(Scheduler *scheduler, InlinedPrograms *inlined, ProgramSpaces *spaces,
                          const GoalSet *goals, const Strategy *inventing,
                          const Level *inventing_level) {
  Narrowing narrowing = scheduler->space->narrowing;
  if (narrowing.negation || !inventions_may_be_rewritten(scheduler->space) ||
      !pruning_on(scheduler->search->run, PRUNE_INLINING) || !goals->need_rules)
    return;
  narrowing.max_vars = MAX_VARS;
  narrowing.max_body = MAX_BODY;
  narrowing.unbounded = true;
  *inlined =
      (InlinedPrograms){SMALLEST_RULE, spaces,    program_spaces_add(spaces, narrowing, false),
                        goals,         inventing, .inventing_level = inventing_level};
  scheduler_add(scheduler, (Strategy){"inlined programs", inventing->subspaces, .state = inlined,
                                      review, take_turn, .stage = inventing->stage});
}
