#include "search/search.h"

#include "prolog/plain.h"
#include "search/fit.h"

static void declare_targets(const Task *task, Program *program) {
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    Directive directive = {DECLARE_REDEFINED, signature->name, signature->arity};
    if (prolog_name_status(term_string(task->terms, signature->name), signature->arity) ==
        NAME_RESERVED)
      VEC_PUSH(program->directives, directive);
    /* Loading a second file of clauses would otherwise wipe the background's. */
    bool defined = program_defines(program, task->terms, signature->name, signature->arity);
    directive.kind = defined ? DECLARE_MULTIFILE : DECLARE_DYNAMIC;
    if (defined == (signature->definition != UNDEFINED))
      VEC_PUSH(program->directives, directive);
  }
}

static void show_progress(const Search *search) {
  run_progress(search->run, program_size(&search->best.program), (double)search->lower_bound,
               confusion_errors(search->best.score));
}

void search_offer(Search *search, Solution solution) {
  const Solution *best = &search->best;
  long gain = confusion_errors(best->score) - confusion_errors(solution.score);
  bool first = !(best->score.tp + best->score.fn);
  if (!first &&
      (gain < 0 || (!gain && program_size(&solution.program) >= program_size(&best->program)))) {
    program_free(&solution.program);
    return;
  }
  declare_targets(search->task, &solution.program);
  program_free(&search->best.program);
  search->best = solution;
  show_progress(search);
  search->report(search);
}

void search_bound(Search *search, long lower_bound) {
  search->lower_bound = MAX(search->lower_bound, lower_bound);
  show_progress(search);
}

void search_run(Search *search, Task *task, void (*report)(const Search *search)) {
  Run *run = task->run;
  double start = run_seconds(run);
  *search = (Search){.run = run, .task = task, .database = database_new(task), .report = report};
  RUN_TIME(run, prepare, start);
  search_for_fit(search);
  if (search->best.score.tp + search->best.score.fn)
    report(search);
}

void search_free(Search *search) {
  program_free(&search->best.program);
  VEC_FREE(search->proviso);
  database_free(search->database);
}
