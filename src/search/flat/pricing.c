/* A pricing pass on the parallel driver. */
#include "search/flat/pricing.h"

#include "search/flat/pricer.h"

struct PricingPass {
  Pricing *pricing;
  Driver driver;
  Prices prices; /* lowered for each proposal, so that the next is a different one */
  PassResult result, turn_results[TURN_SLOTS];
  long most_nodes;
  Pricer pricers[]; /* by thread */
};

static void start_turn(void *data, const Turn *turn) {
  PricingPass *pass = data;
  pricer_set_prices(&pass->pricers[turn->thread], &pass->prices);
}

static SearchNode *expand(void *data, Turn *turn, const SearchNode *parent, size_t branch) {
  PricingPass *pass = data;
  Pricer *pricer = &pass->pricers[turn->thread];
  pricer->turn = turn;
  pricer->result = &pass->turn_results[turn->slot];
  pricer->solver.work = 0;
  const Numbers *starts = space_starts(pricer->space, pass->pricing->head);
  BodyNode *node = parent ? child_node(pricer, (const BodyNode *)parent, branch)
                          : root_node(pricer, starts->items[branch]);
  turn->work += pricer->solver.work;
  return (SearchNode *)node;
}

PricingPass *pass_new(Pricing *pricing) {
  Run *run = pricing->space->task->run;
  size_t threads = (size_t)run->options.threads;
  PricingPass *pass = allocate_zeroed(1, sizeof *pass + threads * sizeof *pass->pricers);
  *pass =
      (PricingPass){pricing,
                    {run, pass, expand, start_turn, .counterexamples = pricing->counterexamples},
                    pricing->prices,
                    .most_nodes = INT64_MAX};
  pricing->counterexamples = (Numbers){0};
  for (size_t i = 0; i < threads; i++)
    pricer_init(&pass->pricers[i], pricing);
  driver_start(&pass->driver, space_starts(pricing->space, pricing->head)->count);
  RUN_COUNT(run, passes, 1);
  return pass;
}

/* A pass that has found a rule proves nothing, and only goes on a little for better ones. */
static void note_proposal(PricingPass *pass, const Proposal *proposal) {
  prices_lower(&pass->prices, proposal->cover, rule_size(&proposal->rule));
  const Tuning *tuning = &pass->driver.run->tuning;
  long nodes = pass->result.nodes;
  pass->most_nodes = MIN(pass->most_nodes, nodes + nodes * tuning->percent_after_find / 100 +
                                               tuning->nodes_after_find);
  pass->driver.unrepeatable = true;
}

static void gather(PricingPass *pass, PassResult *turn) {
  RUN_COUNT(pass->driver.run, nodes, turn->nodes);
  pass->result.nodes += turn->nodes;
  pass->result.cut |= turn->cut;
  VEC_EACH (proposal, turn->proposals) {
    VEC_PUSH(pass->result.proposals, *proposal);
    if (!pass->pricing->exhaustive)
      note_proposal(pass, proposal);
  }
  turn->nodes = 0;
  turn->proposals.count = 0;
}

long pass_run(PricingPass *pass, long work) {
  const Database *database = pass->pricing->space->database;
  long done = 0, calls_before = database_work(database);
  while (!pass_finished(pass) && done + database_work(database) - calls_before < work) {
    done += driver_round(&pass->driver);
    for (size_t slot = 0; slot < pass->driver.turns; slot++)
      gather(pass, &pass->turn_results[slot]);
  }
  return done;
}

bool pass_finished(const PricingPass *pass) {
  return driver_finished(&pass->driver) || pass->result.nodes > pass->most_nodes ||
         run_stopped(pass->driver.run);
}

PassResult pass_end(PricingPass *pass) {
  PassResult result = pass->result;
  const Numbers *counterexamples = &pass->driver.counterexamples;
  VEC_APPEND(pass->pricing->counterexamples, counterexamples->items, counterexamples->count);
  for (long i = 0; i < pass->driver.run->options.threads; i++)
    pricer_free(&pass->pricers[i]);
  for (size_t slot = 0; slot < TURN_SLOTS; slot++)
    VEC_FREE(pass->turn_results[slot].proposals);
  driver_free(&pass->driver);
  free(pass);
  return result;
}
