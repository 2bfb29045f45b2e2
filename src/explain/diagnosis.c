#include "explain/diagnosis.h"

#include "explain/causes.h"
#include "explain/empty_program.h"
#include "explain/variant.h"

#include <math.h>

static const double FRACTION_OF_RUN = 0.25, FRACTION_OF_LIMIT = 0.8;
/* The share of the time limit that a search without a fit leaves to the trials. */
static const double LEAST_RESERVE = 0.05, MOST_RESERVE = 0.1;
/* After the empty program, a trial learns from noisy examples, which takes far longer. */
static const double NOISY_TRIALS_FACTOR = 10, NOISY_RESERVE = 0.2;

static bool is_unfit(const Search *search) {
  return search->cost.kind == COST_FIT && confusion_errors(search->best.score);
}

/* Nothing is kept where no trial could even load the task in that time. */
static double reserve_seconds(const Run *run) {
  double limit = run->options.timeout;
  double seconds = fmin(fmax(run->options.diagnose, LEAST_RESERVE * limit), MOST_RESERVE * limit);
  return run->options.diagnose > 0 && 2 * trial_setup_seconds(run) < seconds ? seconds : 0;
}

static double noisy_trial_seconds(const Run *run) {
  return NOISY_TRIALS_FACTOR * run->options.diagnose;
}

void reserve_for_diagnosis(const Search *search) {
  Run *run = search->run;
  double seconds = is_unfit(search) || search_gave_up_positives(search) ? reserve_seconds(run) : 0;
  if (seconds > 0 && !is_unfit(search))
    seconds = fmin(noisy_trial_seconds(run), NOISY_RESERVE * run->options.timeout);
  run_reserve(run, seconds);
}

static size_t count_missed(const Solution *best) {
  size_t count = 0;
  while (count < COUNT_OF(best->missed) && best->missed[count])
    count++;
  return count;
}

static int compare_atoms(const void *a, const void *b, void *terms) {
  return term_compare(terms, *(const Term *)a, *(const Term *)b);
}

static void find_missed(const Search *search, json_t *findings) {
  Solution sorted = search->best, *best = &sorted;
  size_t named = count_missed(best);
  qsort_r(best->missed, named, sizeof *best->missed, compare_atoms, search->task->terms);
  Text text = {0};
  if (search->status == NO_SOLUTION)
    text_printf(&text, "the best program within max_vars(%u) and max_body(%u)",
                search->task->limits.max_vars, search->task->limits.max_body);
  else
    text_add(&text, "the best program so far");
  /* Only a full list can have been cut short; otherwise the rest are repeats. */
  size_t total = named == COUNT_OF(best->missed) ? (size_t)best->score.fn : named;
  if (best->score.fn)
    add_finding(findings, "uncovered", "%s misses %ld of %ld positives%s%s", text.items,
                best->score.fn, best->score.tp + best->score.fn, named ? ": " : "",
                list_brief(search->task->terms, best->missed, named, total).text);
  find_obstacles(search->database, best->missed, named, findings);
}

static void advise_on_stop(const Search *search, bool reached_reserve, json_t *findings) {
  if (reached_reserve || search->run->stop == STOP_TIMEOUT)
    add_finding(findings, "timeout",
                "the space within max_vars(%u) and max_body(%u) was not exhausted; use --noisy if "
                "labels may be wrong, raise these limits if a rule needs more, and otherwise add "
                "types and directions or raise --timeout",
                search->task->limits.max_vars, search->task->limits.max_body);
}

static double trial_seconds(const Run *run) {
  double wanted = fmax(run->options.diagnose, FRACTION_OF_RUN * run_seconds(run));
  return run_stopped(run) || run->options.diagnose == 0
             ? 0
             : fmin(wanted, FRACTION_OF_LIMIT * run_seconds_left(run));
}

/* A bias may have hundreds of useless predicates, which must not bury the rest. */
static void note_from(Run *run, const json_t *findings, size_t first) {
  size_t alike = 0;
  for (size_t i = first; i < json_array_size(findings); i++) {
    const json_t *finding = json_array_get(findings, i), *next = json_array_get(findings, i + 1);
    if (++alike <= MOST_NAMED)
      run_note(run, "  - %s", field_text(finding, "message"));
    if (!strcmp(field_text(finding, "kind"), field_text(next, "kind")))
      continue;
    if (alike > MOST_NAMED)
      run_note(run, "  - and %zu more like that, which --json lists", alike - MOST_NAMED);
    alike = 0;
  }
  run_amend(run, "diagnosis", json_deep_copy(findings));
}

static void explain_failure(const Search *search, const char *path, bool reached_reserve) {
  Run *run = search->run;
  json_t *findings = allocated(json_array());
  find_task_problems(search->database, findings);
  find_missed(search, findings);
  advise_on_stop(search, reached_reserve, findings);
  run_note(run, search->status == NO_SOLUTION ? "no program fits the examples:"
                                              : "no program was found that fits the examples:");
  note_from(run, findings, 0);
  size_t known = json_array_size(findings);
  double seconds = trial_seconds(run);
  if (seconds > 0)
    find_remedies(search->task, path, seconds, findings);
  note_from(run, findings, known);
}

static void explain_empty_program(const Search *search) {
  Run *run = search->run;
  json_t *findings = allocated(json_array());
  find_useful_options(
      search, fmin(noisy_trial_seconds(run), FRACTION_OF_LIMIT * run_seconds_left(run)), findings);
  if (json_array_size(findings)) {
    run_note(run, "no rule was found that saves more errors than it has literals:");
    note_from(run, findings, 0);
  }
  json_decref(findings);
}

void diagnose(const Search *search, const char *path) {
  Run *run = search->run;
  run_reserve(run, 0);
  bool reached_reserve =
      run_resume(run) && search->status != OPTIMAL && search->status != NO_SOLUTION;
  if (!run->error && is_unfit(search))
    explain_failure(search, path, reached_reserve);
  else if (!run->error && search_gave_up_positives(search))
    explain_empty_program(search);
  if (reached_reserve)
    run_stop(run, STOP_TIMEOUT);
}
