/* A pricing pass on the parallel driver. */
#include "search/flat/pricing.h"

#include "search/flat/pricer.h"

struct PricingPass {
  Pricing *pricing;
  Driver driver;
  VEC(Prices) prices; /* by version: lowered for each proposal, so that the next is different */
  PassResult result;
  long most_nodes;
  Pricer pricers[]; /* by thread */
};

static void start_turn(void *data, const Turn *turn) {
  PricingPass *pass = data;
  pricer_set_prices(&pass->pricers[turn->thread], &pass->prices.items[turn->version]);
}

static SearchNode *expand(void *data, Turn *turn, const SearchNode *parent, size_t branch) {
  PricingPass *pass = data;
  Pricer *pricer = &pass->pricers[turn->thread];
  pricer->turn = turn;
  pricer->solver.work = 0;
  const Numbers *starts = space_starts(pricer->space, pass->pricing->head);
  SearchNode *node = pass->pricing->bottom ? subset_node(pricer, parent, branch)
                     : parent ? (SearchNode *)child_node(pricer, (const BodyNode *)parent, branch)
                              : (SearchNode *)root_node(pricer, starts->items[branch]);
  turn->work += pricer->solver.work;
  return node;
}

PricingPass *pass_new(Pricing *pricing) {
  Run *run = pricing->space->task->run;
  size_t threads = (size_t)run->options.threads;
  PricingPass *pass = allocate_zeroed(1, sizeof *pass + threads * sizeof *pass->pricers);
  *pass = (PricingPass){pricing,
                        {run, pricing->space->database, pass, expand, start_turn,
                         .counterexamples = pricing->counterexamples},
                        .most_nodes = INT64_MAX};
  VEC_PUSH(pass->prices, pricing->prices);
  pricing->counterexamples = (Numbers){0};
  for (size_t i = 0; i < threads; i++)
    pricer_init(&pass->pricers[i], pricing);
  if (pricing->bottom) {
    memset(pricing->priced_as, 0, pricing->positives.count * sizeof(Word));
    for (size_t i = 0; i < pricing->prices.count; i++)
      pricing->priced_as[pricing->prices.positives[i]] = BIT(i);
  }
  driver_start(&pass->driver, pricing->bottom ? pricing->bottom->tables.count
                                              : space_starts(pricing->space, pricing->head)->count);
  RUN_COUNT(run, passes, 1);
  return pass;
}

/* A pass that has found a rule proves nothing, and only goes on a little for better ones. */
static void note_proposal(PricingPass *pass, const Proposal *proposal) {
  Prices lowered = VEC_LAST(pass->prices);
  prices_lower(&lowered, proposal->cover, rule_size(&proposal->rule));
  VEC_PUSH(pass->prices, lowered);
  pass->driver.version++;
  const Tuning *tuning = &pass->driver.run->tuning;
  long nodes = pass->result.nodes;
  pass->most_nodes = MIN(pass->most_nodes, nodes + nodes * tuning->percent_after_find / 100 +
                                               tuning->nodes_after_find);
}

static void gather(PricingPass *pass) {
  const Driver *driver = &pass->driver;
  RUN_COUNT(driver->run, nodes, driver->tally.nodes);
  pass->result.nodes += driver->tally.nodes;
  pass->result.cut |= driver->tally.cut;
  BYTES_EACH (const Proposal, proposal, driver->findings) {
    VEC_PUSH(pass->result.proposals, *proposal);
    if (!pass->pricing->exhaustive)
      note_proposal(pass, proposal);
  }
}

long pass_run(PricingPass *pass, long work) {
  const Database *database = pass->pricing->space->database;
  long done = 0, calls_before = database_work(database);
  while (!pass_finished(pass) && done + database_work(database) - calls_before < work) {
    done += driver_round(&pass->driver);
    gather(pass);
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
  VEC_FREE(pass->prices);
  driver_free(&pass->driver);
  free(pass);
  return result;
}
