/* The hub deals out the jobs of each batch as ranks ask for them, and gathers their parcels
 * (runtime/ranks.h). It has no part in how messages travel, so that bench/ranks/ can drive it too.
 */
#ifndef LAKATOS_MPI_HUB_H
#define LAKATOS_MPI_HUB_H

#include "runtime/ranks.h"

/* What is for every rank goes down a tree, in which each passes it on to this many. */
enum { BROADCAST_FANOUT = 8 };

/* No rank on another machine can wake a relay, so it naps between looks, for a fraction of the time
 * that it has been idle. In seconds. */
static inline double relay_nap(double idle) { return MAX(40e-6, MIN(idle / 32, 4e-3)); }

typedef struct {
  void *data;
  void (*grant)(void *data, size_t rank, const Bytes *message);
  void (*end_batch)(void *data, const Bytes *parcels); /* they are for every rank */
  size_t ranks;
  struct HubState *state;
} Hub;

/* For a hub whose other fields are set. */
void hub_start(Hub *hub);
void hub_free(Hub *hub);
/* Takes the bytes of a RANK_REQUEST. */
void hub_take_request(Hub *hub, size_t rank, const Bytes *message);
/* The rank will send nothing more, so others get the jobs that it holds. */
void hub_lose_rank(Hub *hub, size_t rank);
bool hub_has_open_batch(const Hub *hub);

#endif
