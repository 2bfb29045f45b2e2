#include "search/entangled.h"

#include "verify/judge.h"

static const Signature *find_entangled(const Search *search) {
  VEC_EACH (signature, search->task->signatures)
    if (signature->definition == HAS_RULES &&
        background_reaches_target(search->database, signature))
      return signature;
  return NULL;
}

static void list_atoms(const Examples *examples, Numbers *atoms) {
  VEC_EACH (example, *examples)
    for (uint32_t n = 0; n < example->weight; n++)
      VEC_PUSH(*atoms, example->atom);
}

static void rescore(Search *search) {
  const Task *task = search->task;
  Labelled examples = {0};
  VEC_EACH (target, task->targets) {
    list_atoms(&target->positives, &examples.positives);
    list_atoms(&target->negatives, &examples.negatives);
  }
  Source program = {.path = duplicate_string("the learned program")};
  write_program(&program.text, task->terms, &search->best.program);
  Judge judge;
  Verdicts verdicts = {0};
  if (judge_open(&judge, search->run, task, &program) &&
      judge_examples(&judge, &examples, &verdicts)) {
    Confusion score = search->best.score = verdicts.counts;
    search->price =
        cost_price(&search->cost, program_size(&search->best.program), score.fn, score.fp);
    memset(search->best.missed, 0, sizeof search->best.missed);
  }
  if (verdicts.unfinished)
    run_warn(search->run, "with the program loaded, %ld examples do not finish; the first %s",
             verdicts.unfinished, verdicts.cause.items);
  judge_close(&judge);
  source_free(&program);
  VEC_FREE(verdicts.cause);
  labelled_free(&examples);
}

void search_confirm_if_entangled(Search *search) {
  const Signature *entangled = run_stopped(search->run) ? NULL : find_entangled(search);
  if (!entangled)
    return;
  char *name = signature_text(search->task, entangled);
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
  rescore(search);
}
