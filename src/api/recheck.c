/* A worker that is killed cannot check the last program that it published. So the host asks another
 * to, which loads the task again, and publishes the program as the first would have. */
#include "api/commands.h"

#include "prolog/prolog.h"
#include "report/solution.h"
#include "search/confirm.h"
#include "search/unlabelled.h"
#include "verify/checker.h"

enum { PATH, RESULT };

/* The command is late already, so a load that takes too long is not waited for. */
static const double LOADING_GRACE = 0.01;

static void keep_if_table(const Terms *terms, Term goal, Program *program) {
  if (!term_is(terms, goal, "table", 1))
    return;
  const Term *indicator = term_args(terms, *term_args(terms, goal));
  uint32_t arity = (uint32_t)term_node(terms, indicator[1])->integer;
  if (program_defines(program, terms, indicator[0], arity))
    VEC_PUSH(program->directives, (Directive){DECLARE_TABLE, indicator[0], arity});
}

static bool read_program(Search *search, const char *printed) {
  Terms *terms = search->task->terms;
  Program *program = &search->best.program;
  Text text = {0};
  Clauses clauses = {0};
  text_add(&text, printed);
  if (!prolog_read_text(search->run, terms, "the learned program", &text, &clauses))
    return false;
  VEC_EACH (clause, clauses)
    if (!term_is(terms, clause->term, ":-", 1))
      VEC_PUSH(program->clauses, clause_from_term(terms, clause->term));
  /* The other declarations follow from the clauses. */
  VEC_EACH (clause, clauses)
    if (term_is(terms, clause->term, ":-", 1))
      keep_if_table(terms, *term_args(terms, clause->term), program);
  search_add_declarations(search, program);
  return true;
}

void command_recheck(Run *run, const char *const *arguments) {
  run_limit_time(run, 1e-3 * (double)run->tuning.recheck_milliseconds);
  run->grace = LOADING_GRACE;
  run->is_repeat = true;
  json_t *fields = allocated(json_loads(arguments[RESULT], JSON_ALLOW_NUL, NULL));
  Task *task = task_read(run, arguments[PATH]);
  Search search = {.run = run, .task = task};
  if (!task || !cost_of_task(task, &search.cost) ||
      !read_program(&search, field_text(fields, "program")))
    return;
  if (search.cost.kind == COST_POSITIVE)
    unlabelled_substitute(task);
  search.examples = task_labelled(task);
  restore_figures(&search, fields);
  run->grace = WINDING_UP_SECONDS;
  run->is_repeat = false;
  search_confirm(&search);
  publish_solution(&search);
  json_object_update_missing(run->result.fields, fields);
  run_amend(run, "seconds", json_real(field_real(fields, "seconds") + run_seconds(run)));
}
