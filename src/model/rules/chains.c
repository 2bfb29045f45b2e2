#include "model/rules/chains.h"

#include "runtime/sharing.h"
#include "runtime/threads.h"

typedef struct {
  Run *run;
  const Problem *problem;
  AnnealingChain *chains;
} ChainRound;

/* Followed by the gates, wires and outputs of the best graph. */
typedef struct {
  double cost;
  size_t gates, wires, outputs;
} ChainEnding;

static void run_chain(void *data, size_t index, size_t worker) {
  (void)worker;
  const ChainRound *round = data;
  AnnealingChain *chain = &round->chains[index];
  Circuit circuit;
  circuit_init(&circuit, round->problem, chain->goals, &chain->best);
  circuit.random.state = chain->seed;
  anneal(round->run, &circuit, chain->work, &chain->best, &chain->cost);
  circuit_free(&circuit);
}

static void perform_chains(void *data, JobRange jobs, Bytes *bytes) {
  ChainRound round = *(const ChainRound *)data;
  round.chains += jobs.first;
  parallel_for(round.run, jobs.count, run_chain, &round);
  for (const AnnealingChain *chain = round.chains; chain < round.chains + jobs.count; chain++) {
    const Graph *best = &chain->best;
    ChainEnding ending = {chain->cost, best->gates.count, best->wires.count, best->outputs.count};
    bytes_add(bytes, &ending, sizeof ending);
    bytes_add(bytes, best->gates.items, ending.gates * sizeof(Gate));
    bytes_add(bytes, best->wires.items, ending.wires * sizeof(Wire));
    bytes_add(bytes, best->outputs.items, ending.outputs * sizeof(Wire));
  }
}

static void read_chain(AnnealingChain *chain, const Bytes *bytes, size_t *at) {
  const ChainEnding *ending = BYTES_TAKE(ChainEnding, bytes, at, 1);
  const Gate *gates = BYTES_TAKE(Gate, bytes, at, ending->gates);
  const Wire *wires = BYTES_TAKE(Wire, bytes, at, ending->wires);
  const Wire *outputs = BYTES_TAKE(Wire, bytes, at, ending->outputs);
  chain->cost = ending->cost;
  graph_reset(&chain->best, chain->best.first_gate - 1);
  VEC_APPEND(chain->best.gates, gates, ending->gates);
  VEC_APPEND(chain->best.wires, wires, ending->wires);
  VEC_APPEND(chain->best.outputs, outputs, ending->outputs);
}

static void absorb_chains(void *data, const Parcels *parcels) {
  const ChainRound *round = data;
  VEC_EACH (parcel, *parcels)
    for (size_t i = 0, at = 0; !parcel->is_own && i < parcel->jobs.count; i++)
      read_chain(&round->chains[parcel->jobs.first + i], &parcel->outcome, &at);
}

static uint64_t round_state(const ChainRound *round, size_t count) {
  const Problem *problem = round->problem;
  size_t size = problem->words * sizeof(Word);
  uint64_t hash = 0;
  VEC_EACH (signal, problem->signals)
    hash = hash_step(hash, hash_bytes(signal->rows, size));
  VEC_EACH (goal, problem->goals)
    hash = hash_step(hash, hash_bytes(goal->wanted, size));
  for (size_t i = 0; i < count; i++)
    hash = hash_step(hash, round->chains[i].seed + round->chains[i].work);
  return hash;
}

void run_chains(Run *run, const Problem *problem, AnnealingChain *chains, size_t count) {
  ChainRound round = {run, problem, chains};
  if (run->sharing && chains->work >= (uint64_t)run->tuning.shared_round)
    share_batch(run, &(SharedBatch){&round, count, round_state(&round, count), perform_chains,
                                    absorb_chains, .at_once = (size_t)run->options.threads});
  else
    parallel_for(run, count, run_chain, &round);
}
