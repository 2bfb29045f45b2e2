/* Trials that are dealt out to the ranks of an MPI job (sharing.h). */
#include "runtime/trials.h"

#include "base/hash.h"
#include "base/json.h"
#include "runtime/sharing.h"

typedef struct {
  Run *run;
  Trial *trials;
  size_t at_once;
} TrialBatch;

static void perform_trials(void *data, JobRange jobs, Bytes *bytes) {
  const TrialBatch *batch = data;
  trials_run(batch->run, batch->trials + jobs.first, jobs.count, batch->at_once);
  for (size_t i = jobs.first; i < jobs.first + jobs.count; i++) {
    const WorkOutcome *outcome = &batch->trials[i].outcome;
    const Result *result = &outcome->result;
    json_t *fields =
        allocated(json_pack("{sO* sb si si}", "fields", result->fields, "succeeded",
                            result->succeeded, "stop", outcome->stop, "error", outcome->error));
    char *json = allocated(json_dumps(fields, JSON_COMPACT));
    const char *texts[] = {json, result->text, outcome->error_message};
    for (size_t n = 0; n < COUNT_OF(texts); n++)
      bytes_add(bytes, texts[n] ? texts[n] : "", texts[n] ? strlen(texts[n]) + 1 : 1);
    free(json);
    json_decref(fields);
  }
}

static const char *take_string(const Bytes *bytes, size_t *at) {
  return bytes_take(bytes, at, strlen(bytes->items + *at) + 1);
}

static WorkOutcome read_outcome(const Bytes *bytes, size_t *at) {
  json_t *fields = allocated(json_loads(take_string(bytes, at), JSON_ALLOW_NUL, NULL));
  WorkOutcome outcome = {{duplicate_string(take_string(bytes, at)),
                          json_incref(json_object_get(fields, "fields")),
                          field_true(fields, "succeeded")},
                         (Stop)field_integer(fields, "stop"),
                         .error = (lakatos_error_t)field_integer(fields, "error")};
  outcome.error_message = duplicate_string(take_string(bytes, at));
  json_decref(fields);
  return outcome;
}

static void absorb_trials(void *data, const Parcels *parcels) {
  const TrialBatch *batch = data;
  VEC_EACH (parcel, *parcels)
    for (size_t i = 0, at = 0; !parcel->is_own && i < parcel->jobs.count; i++)
      batch->trials[parcel->jobs.first + i].outcome = read_outcome(&parcel->outcome, &at);
}

void trials_share(Run *run, Trial *trials, size_t count, size_t at_once) {
  const char *so_far = run->result.text ? run->result.text : "";
  if (run->sharing)
    share_batch(run, &(SharedBatch){&(TrialBatch){run, trials, at_once}, count,
                                    hash_bytes(so_far, strlen(so_far)), perform_trials,
                                    absorb_trials, .at_once = at_once});
  else
    trials_run(run, trials, count, at_once);
}
