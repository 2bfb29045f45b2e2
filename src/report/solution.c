#include "report/solution.h"

static const struct {
  const char *name, *meaning;
} STATUSES[] = {
    [UNFINISHED] = {NULL, "the best found before the search stopped; not proved"},
    [OPTIMAL] = {"optimal", "optimal: no program in the space is smaller"},
    [NO_SOLUTION] = {"no_solution", "no program in the space fits; this one covers the most"}};

static json_t *rule_list(const Search *search) {
  json_t *rules = json_array();
  VEC_EACH (clause, search->best.program.clauses) {
    Text text = {0};
    write_program_clause(&text, search->task->terms, clause);
    json_array_append_new(rules, json_pack("{ss si}", "text", text.items, "size", clause->size));
    VEC_FREE(text);
  }
  return rules;
}

void publish_solution(const Search *search) {
  const Solution *best = &search->best;
  Confusion score = best->score;
  unsigned size = program_size(&best->program);
  long bound = search->status == OPTIMAL ? size : search->lower_bound;
  Text text = {0};
  text_printf(&text, "%% %s\n", STATUSES[search->status].meaning);
  if (search->proviso.count && search->status != UNFINISHED)
    text_printf(&text, "%% %s\n", search->proviso.items);
  text_printf(&text, "%% size %u, tp %ld, fn %ld, tn %ld, fp %ld\n", size, score.tp, score.fn,
              score.tn, score.fp);
  write_program(&text, search->task->terms, &best->program);
  declare_encoding(&text);
  json_t *fields = allocated(json_pack(
      "{ss ss? si sI sI sI sI sI so sf}", "program", text.items, "status",
      STATUSES[search->status].name, "size", size, "tp", (json_int_t)score.tp, "fn",
      (json_int_t)score.fn, "tn", (json_int_t)score.tn, "fp", (json_int_t)score.fp, "lower_bound",
      (json_int_t)bound, "rules", rule_list(search), "seconds", run_seconds(search->run)));
  if (search->proviso.count)
    json_object_set_new(fields, "proviso", json_string(search->proviso.items));
  run_publish(search->run, (Result){text_take(&text), fields, !confusion_errors(score)});
}

void publish_nothing(Run *run) {
  static const char TEXT[] = "% stopped before the task was loaded\n";
  json_t *fields = json_pack("{ss sn si si si si si s[]}", "program", TEXT, "status", "size", 0,
                             "tp", 0, "fn", 0, "tn", 0, "fp", 0, "rules");
  run_publish(run, (Result){duplicate_string(TEXT), allocated(fields), false});
}

void note_stats(Run *run) {
#define COUNTER(field, label) run_note(run, "%12ld    %s", (long)run->stats.field, label);
#define TIMER(field, label)                                                                        \
  run_note(run, "%12.1f ms %s", 1e-3 * (double)run->stats.field##_microseconds, label);
#include "base/stats.def"
  run_note(run, "%12.1f ms in all", 1e3 * run_seconds(run));
}
