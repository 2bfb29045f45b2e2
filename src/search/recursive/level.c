#include "search/recursive/level.h"

#include "search/recursive/revision.h"

/* Nanoseconds for a step of the tabling, and to start a program. */
enum { STEP_WORK = 50, PROGRAM_WORK = 500 };

typedef struct LevelSearch {
  Driver driver;
  TestOrder order;
  FoundPrograms
      first; /* of the programs that end the search, the first so far in depth-first order */
  Reviser revisers[]; /* by thread */
} LevelSearch;

static SearchNode *expand(void *data, Turn *turn, const SearchNode *parent, size_t branch) {
  LevelSearch *search = data;
  Reviser *reviser = &search->revisers[turn->thread];
  reviser->turn = turn;
  reviser->tabling.steps = 0;
  ProgramNode *node = reviser_expand(reviser, (const ProgramNode *)parent, branch);
  turn->work += PROGRAM_WORK + STEP_WORK * reviser->tabling.steps;
  return (SearchNode *)node;
}

static void discard(const Bytes *findings) {
  BYTES_EACH (FoundProgram, finding, *findings)
    found_program_free(finding);
}

Level level_new(const Search *search, const GoalSet *goals, ProgramSpace programs, unsigned size) {
  const Options *options = &search->run->options;
  return (Level){programs,
                 goals,
                 &search->cost,
                 size,
                 options->max_literals ? MIN(options->max_literals, NOT_ALLOWED - 1)
                                       : NOT_ALLOWED - 1,
                 options->max_rules ? MIN(options->max_rules, MOST_RULES) : MOST_RULES,
                 .allows_errors = false};
}

static void level_start(Level *level) {
  Run *run = level->programs.space->task->run;
  size_t threads = (size_t)run->options.threads;
  LevelSearch *search = allocate_zeroed(1, sizeof *search + threads * sizeof *search->revisers);
  search->driver =
      (Driver){run, level->programs.space->database, search, expand, .discard = discard};
  search->order = test_order_new(level);
  for (size_t i = 0; i < threads; i++)
    reviser_init(&search->revisers[i], level, &search->order, i);
  driver_start(&search->driver, 1);
  level->search = search;
}

void level_stop(Level *level) {
  LevelSearch *search = level->search;
  if (!search)
    return;
  for (long i = 0; i < search->driver.run->options.threads; i++)
    reviser_free(&search->revisers[i]);
  found_programs_free(&search->first);
  VEC_FREE(search->order.goals);
  driver_free(&search->driver);
  free(search);
  level->search = NULL;
}

static void move_findings(FoundPrograms *to, FoundPrograms *from) {
  VEC_APPEND(*to, from->items, from->count);
  from->count = 0;
}

/* The jobs that are left after a turn has ended the search all come before it. */
static void gather(Level *level, FoundPrograms *findings) {
  LevelSearch *search = level->search;
  const Driver *driver = &search->driver;
  RUN_COUNT(driver->run, programs, driver->tally.nodes);
  level->cut |= driver->tally.cut;
  if (driver->final_findings < driver->findings.count)
    found_programs_free(&search->first);
  for (size_t at = 0; at < driver->findings.count;) {
    FoundPrograms *list = at < driver->final_findings ? findings : &search->first;
    VEC_PUSH(*list, *BYTES_TAKE(FoundProgram, &driver->findings, &at, 1));
  }
}

long level_run(Level *level, long work, Price bound, FoundPrograms *findings) {
  assert(!level->finished);
  long done = level->minimal_rules.search ? minimal_rules_list(&level->minimal_rules, work) : 0;
  if (level->minimal_rules.search)
    return done;
  if (!level->search)
    level_start(level);
  Driver *driver = &level->search->driver;
  const Database *database = level->programs.space->database;
  long calls_before = database_work(database);
  driver->bound = bound;
  do {
    done += driver_round(driver);
    gather(level, findings);
  } while (!driver_finished(driver) && !run_stopped(driver->run) && driver->bound == bound &&
           done + database_work(database) - calls_before < work);
  if (driver_finished(driver) || run_stopped(driver->run)) {
    level->finished = !run_stopped(driver->run);
    move_findings(findings, &level->search->first);
    level_stop(level);
  }
  return done;
}
