#include "report/solution.h"

#include "bias/implied_negatives.h"

#include <math.h>

static const struct {
  const char *name, *meaning;
} STATUSES[] = {
    [UNFINISHED] = {NULL, "the best found before the search stopped; not proved"},
    [OPTIMAL] = {"optimal", "optimal: no program in the space is smaller"},
    [NO_SOLUTION] = {"no_solution", "no program in the space fits; this one covers the most"},
    [HEURISTIC] = {"heuristic", "the best that the search found; not proved"}};

/* A score or a tree is judged on the implied negatives that were listed for it, which are only some
 * of a function's. */
static double count_judged_negatives(const Task *task) {
  if (task->run->options.model <= SHAPE_RULES)
    return count_implied_negatives(task);
  size_t listed = 0;
  VEC_EACH (target, task->targets)
    listed += target->added_negatives;
  return (double)listed;
}

static void write_score(Text *text, const Search *search, const Solution *solution, size_t size) {
  Confusion score = solution->score;
  text_printf(text, "%% size %zu, tp %zu, fn %zu, ", size, score.tp, score.fn);
  if (search->cost.kind == COST_POSITIVE)
    text_printf(text, "entails %zu of %zu unlabelled atoms\n", score.fp, score.fp + score.tn);
  else
    text_printf(text, "tn %zu, fp %zu\n", score.tn, score.fp - solution->implied_fp);
  double implied = count_judged_negatives(search->task);
  if (isinf(implied))
    text_printf(text, "%% proves %ld of the implied negatives\n", solution->implied_fp);
  else if (task_implies_negatives(search->task))
    text_printf(text, "%% proves %ld of the %.0f implied negatives%s\n", solution->implied_fp,
                implied,
                isinf(count_implied_negatives(search->task)) ? " over the typed values" : "");
}

void write_verdict(Text *text, const Search *search, size_t size) {
  bool fits = search->cost.kind == COST_FIT, proved = search->status == OPTIMAL;
  text_printf(text, "%% %s\n",
              proved && !fits ? "optimal: no program in the space costs less"
                              : STATUSES[search->status].meaning);
  if (!search->checked && size)
    text_add(text, "% the run ended before it was checked; `lakatos test` checks it\n");
  if (search->proviso.count && search->status != UNFINISHED)
    text_printf(text, "%% %s\n", search->proviso.items);
  write_score(text, search, &search->best, size);
}

static void write_status(Text *text, const Search *search) {
  write_verdict(text, search, program_size(&search->best.program));
  if (search->cost.kind == COST_FIT)
    return;
  double cost = search_shown_cost(search), bound = search_shown_bound(search);
  const char *name = cost_name(search->cost.kind);
  text_printf(text, "%% cost %.10g (%s%s)", cost, strchr(name, ',') ? "the first term of " : "",
              name);
  if (search->status != OPTIMAL)
    text_printf(text, ", lower bound %.10g, gap %.10g", bound, cost - bound);
  text_add(text, "\n");
}

static json_t *json_figure(double value) {
  return fabs(value) < 0x1p62 && value == (double)(json_int_t)value
             ? json_integer((json_int_t)value)
             : json_real(value);
}

static void add_cost(json_t *fields, const Search *search) {
  double cost = search_shown_cost(search), bound = search_shown_bound(search);
  json_object_set_new(fields, "lower_bound", json_figure(bound));
  if (search->cost.kind == COST_FIT)
    return;
  json_object_set_new(fields, "cost_function", json_string(cost_name(search->cost.kind)));
  json_object_set_new(fields, "cost", json_figure(cost));
  json_object_set_new(fields, "gap", json_figure(cost - bound));
}

/* JSON has no infinity, so the time is null where no proof can come. */
static void add_estimate(json_t *fields, ProofEstimate estimate) {
  if (estimate.share_done >= 0)
    json_object_update_new(fields,
                           json_pack("{sf so?}", "proof_share_done", estimate.share_done,
                                     "proof_seconds_left", json_real(estimate.seconds_left)));
}

/* The other optimal programs are comments, so that the file still loads as one program. */
static void write_ties(Text *text, const Search *search) {
  text_printf(text, "\n%% %s%zu optimal program%s\n", search->all_ties ? "" : "at least ",
              search->ties.count + 1, search->ties.count ? "s; the others follow" : "");
  VEC_EACH (tie, search->ties) {
    text_add(text, "\n");
    write_score(text, search, tie, program_size(&tie->program));
    VEC_EACH (clause, tie->program.clauses) {
      text_add(text, "% ");
      write_program_clause(text, search->task->terms, clause);
      text_add(text, "\n");
    }
  }
}

static void append_program(json_t *list, const Search *search, const Solution *solution) {
  Text text = {0};
  write_program(&text, search->task->terms, &solution->program);
  json_array_append_new(list, json_string(text_string(&text)));
  VEC_FREE(text);
}

static void add_ties(json_t *fields, const Search *search) {
  json_t *programs = json_array();
  append_program(programs, search, &search->best);
  VEC_EACH (tie, search->ties)
    append_program(programs, search, tie);
  json_object_set_new(fields, "optimal_programs", programs);
  json_object_set_new(fields, "all_listed", json_boolean(search->all_ties));
}

/* Unlabelled atoms are not negatives. */
static void add_unlabelled(json_t *fields, Confusion score) {
  json_object_update_new(fields, json_pack("{si si sI sI}", "tn", 0, "fp", 0, "entailed",
                                           (json_int_t)score.fp, "unlabelled",
                                           (json_int_t)score.fp + (json_int_t)score.tn));
}

json_t *solution_fields(const Search *search, const char *program, size_t size, json_t *rules) {
  Confusion score = search->best.score;
  score.fp -= search->best.implied_fp;
  json_t *fields = allocated(
      json_pack("{ss ss? sb sI sI sI sI sI so sf}", "program", program, "status",
                STATUSES[search->status].name, "checked", search->checked, "size", (json_int_t)size,
                "tp", (json_int_t)score.tp, "fn", (json_int_t)score.fn, "tn", (json_int_t)score.tn,
                "fp", (json_int_t)score.fp, "rules", rules, "seconds", run_seconds(search->run)));
  double implied = count_judged_negatives(search->task);
  if (task_implies_negatives(search->task))
    json_object_update_new(fields,
                           json_pack("{sI so}", "implied_fp", (json_int_t)search->best.implied_fp,
                                     "implied_negatives",
                                     isinf(implied) ? json_null() : json_figure(implied)));
  return fields;
}

void restore_figures(Search *search, const json_t *fields) {
  Solution *best = &search->best;
  long entailed = field_integer(fields, "entailed");
  best->implied_fp = field_integer(fields, "implied_fp");
  best->score =
      (Confusion){field_integer(fields, "tp"), field_integer(fields, "fn"),
                  field_integer(fields, "tn") + field_integer(fields, "unlabelled") - entailed,
                  field_integer(fields, "fp") + entailed + best->implied_fp};
  search->price =
      cost_price(&search->cost, program_size(&best->program), best->score.fn, best->score.fp);
  double unit = search->cost.kind == COST_FIT ? 1 : (double)search->cost.unit;
  search->lower_bound = llround(field_real(fields, "lower_bound") * unit);
}

void publish_solution(const Search *search) {
  const Solution *best = &search->best;
  Confusion score = best->score;
  bool lists_ties = search->run->options.all_opt && search->status == OPTIMAL;
  Text text = {0};
  write_status(&text, search);
  write_program(&text, search->task->terms, &best->program);
  if (lists_ties)
    write_ties(&text, search);
  declare_encoding(&text);
  json_t *fields = solution_fields(search, text.items, program_size(&best->program),
                                   program_json(search->task->terms, &best->program));
  add_cost(fields, search);
  add_estimate(fields, search->run->estimate);
  if (lists_ties)
    add_ties(fields, search);
  if (search->cost.kind == COST_POSITIVE)
    add_unlabelled(fields, score);
  if (search->proviso.count)
    json_object_set_new(fields, "proviso", json_string(search->proviso.items));
  bool solved = search->cost.kind != COST_FIT || !confusion_errors(score);
  run_publish(search->run, (Result){text_take(&text), fields, solved});
}

void publish_nothing(Run *run) {
  static const char TEXT[] = "% stopped before the task was loaded\n";
  json_t *fields = json_pack("{ss sn sb si si si si si s[]}", "program", TEXT, "status", "checked",
                             false, "size", 0, "tp", 0, "fn", 0, "tn", 0, "fp", 0, "rules");
  run_publish(run, (Result){duplicate_string(TEXT), allocated(fields), false});
}

void note_stats(Run *run) {
#define COUNTER(field, label) run_note(run, "%12ld    %s", (long)run->stats.field, label);
#define TIMER(field, label)                                                                        \
  run_note(run, "%12.1f ms %s", 1e-3 * (double)run->stats.field##_microseconds, label);
#include "runtime/stats.def"
  run_note(run, "%12.1f ms in all", 1e3 * run_seconds(run));
#define PRUNING(rule, name)                                                                        \
  run_note(run, "%12ld    pruned by " name, (long)run->stats.pruned[PRUNE_##rule]);
#include "runtime/pruning.def"
}
