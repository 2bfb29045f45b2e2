/* Deduction and abduction. */
#include "api/commands.h"

#include "api/explain_row.h"
#include "explain/deduction.h"
#include "model/table_commands.h"
#include "report/explanation.h"

enum { TASK, ATOM, PROGRAM };

static void publish_proof(const Judge *judge, Term atom) {
  json_t *tree = explain_atom(judge, atom), *holds = json_object_get(tree, "holds");
  if (!tree)
    return;
  Text text = {0};
  text_printf(&text, "%s %s.\n\n", field_text(tree, "goal"),
              json_is_null(holds)   ? "is undecided"
              : json_is_true(holds) ? "follows"
                                    : "does not follow");
  write_explanation(&text, tree);
  json_t *fields = json_pack("{ss sO so}", "atom", field_text(tree, "goal"), "follows", holds,
                             "explanation", tree);
  run_publish(judge->run, (Result){text_take(&text), allocated(fields), json_is_true(holds)});
}

static void publish_abduction(const Judge *judge, Term atom) {
  json_t *answer = abduce_atom(judge, atom);
  if (!answer)
    return;
  Text text = {0};
  write_abduction(&text, answer);
  bool found = json_array_size(json_object_get(answer, "sets"));
  run_publish(judge->run, (Result){text_take(&text), answer, found});
}

static void reason(Run *run, const char *const *arguments, void (*publish)(const Judge *, Term)) {
  Judge judge;
  bool opened = deduction_open(&judge, run, arguments[TASK], arguments[PROGRAM]);
  Term atom = opened ? read_atom(&judge, arguments[ATOM]) : NO_TERM;
  if (atom)
    publish(&judge, atom);
  deduction_close(&judge);
}

/* With --row, the task is a model and the atom is a table. */
void command_explain(Run *run, const char *const *arguments) {
  if (run->options.row && !arguments[PROGRAM])
    explain_row(run, arguments[TASK], arguments[ATOM]);
  else if (run->options.row || is_table_path(run, arguments[TASK]) ||
           (strchr(arguments[ATOM], '.') && is_table_path(run, arguments[ATOM])))
    run_fail(run, LAKATOS_BAD_USAGE, "a table's row is explained by `explain MODEL TABLE --row N`");
  else
    reason(run, arguments, publish_proof);
}

void command_abduce(Run *run, const char *const *arguments) {
  reason(run, arguments, publish_abduction);
}
