#include "hub.h"

typedef struct {
  JobRequest request; /* its last */
  bool waits;
  JobRange held;
} HubClient;

typedef struct HubState {
  JobRequest batch; /* as rank 0 opened it */
  bool is_open;
  VEC(bool) is_dealt; /* by job */
  size_t next;        /* no job before this is undealt */
  size_t undealt, unfinished;
  Bytes parcels;
  size_t logged; /* the bytes of those that rank 0 has had for its log */
  HubClient clients[];
} HubState;

void hub_start(Hub *hub) {
  hub->state = allocate_zeroed(1, sizeof(HubState) + hub->ranks * sizeof(HubClient));
}

void hub_free(Hub *hub) {
  VEC_FREE(hub->state->is_dealt);
  VEC_FREE(hub->state->parcels);
  free(hub->state);
}

bool hub_has_open_batch(const Hub *hub) { return hub->state->is_open; }

static bool is_in_step(const HubState *state, const JobRequest *request) {
  return state->is_open && request->batch == state->batch.batch &&
         request->signature == state->batch.signature;
}

static void set_dealt(HubState *state, JobRange jobs, bool dealt) {
  for (size_t i = jobs.first; i < jobs.first + jobs.count; i++) {
    state->undealt += (size_t)state->is_dealt.items[i] - dealt;
    state->is_dealt.items[i] = dealt;
  }
}

/* Guided self-scheduling: a grant is half of a fair share of what is left, so that grants are few,
 * and the ranks still finish together. Neighbouring jobs also tend to need the same nodes. */
static void serve(Hub *hub, size_t rank) {
  HubState *state = hub->state;
  HubClient *client = &state->clients[rank];
  const JobRequest *request = &client->request;
  if (!client->waits || !state->undealt || !is_in_step(state, request))
    return;
  size_t each = MAX(1, state->undealt / (2 * hub->ranks * request->threads));
  size_t most = MIN(each * request->threads, request->most);
  while (state->is_dealt.items[state->next])
    state->next++;
  JobRange jobs = {(uint32_t)state->next, 0};
  while (jobs.count < most && jobs.first + jobs.count < state->batch.jobs &&
         !state->is_dealt.items[jobs.first + jobs.count])
    jobs.count++;
  set_dealt(state, jobs, true);
  client->waits = false;
  client->held = jobs;
  Bytes message = {0};
  bytes_add(&message, &jobs, sizeof jobs);
  if (request->keeps_log) {
    VEC_APPEND(message, state->parcels.items + state->logged, state->parcels.count - state->logged);
    state->logged = state->parcels.count;
  }
  hub->grant(hub->data, rank, &message);
  VEC_FREE(message);
}

static void serve_all(Hub *hub) {
  for (size_t rank = 0; rank < hub->ranks; rank++)
    serve(hub, rank);
}

static void open_batch(Hub *hub, const JobRequest *request) {
  HubState *state = hub->state;
  state->batch = *request;
  state->is_open = true;
  state->next = state->logged = state->parcels.count = state->is_dealt.count = 0;
  state->undealt = state->unfinished = request->jobs;
  while (state->is_dealt.count < request->jobs)
    VEC_PUSH(state->is_dealt, false);
  for (size_t rank = 0; rank < hub->ranks; rank++)
    state->clients[rank].held = (JobRange){0};
}

void hub_take_request(Hub *hub, size_t rank, const Bytes *message) {
  HubState *state = hub->state;
  size_t at = 0;
  const JobRequest *request = BYTES_TAKE(JobRequest, message, &at, 1);
  bool opens = !rank && request->batch > state->batch.batch;
  if (opens)
    open_batch(hub, request);
  state->clients[rank] = (HubClient){*request, .waits = true};
  if (!is_in_step(state, request))
    return;
  while (at < message->count) {
    const ParcelHeader *parcel = parcel_take(message, &at);
    parcel_copy(&state->parcels, parcel);
    set_dealt(state, parcel->jobs, true);
    state->unfinished -= parcel->jobs.count;
  }
  if (!state->unfinished || !request->most) {
    state->is_open = false;
    hub->end_batch(hub->data, &state->parcels);
  } else if (opens)
    serve_all(hub);
  else
    serve(hub, rank);
}

void hub_lose_rank(Hub *hub, size_t rank) {
  HubState *state = hub->state;
  set_dealt(state, state->clients[rank].held, false);
  state->clients[rank] = (HubClient){0};
  state->next = 0;
  serve_all(hub);
}
