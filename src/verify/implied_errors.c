#include "verify/implied_errors.h"

#include "base/embed.h"
#include "base/hash.h"
#include "prolog/extension.h"
#include "source/typed_values.h"

#include <math.h>

EMBED_TEXT(implied_errors_source, "verify/implied_errors.pl");

static const char MODULE[] = "lakatos_implied";
/* The arguments of '$proved'. */
enum { HOW, END, ARGUMENTS };
/* Answers are asked for in growing numbers, as a visitor mostly needs few. */
enum { FIRST_ANSWERS = 256, ANSWER_GROWTH = 16, MOST_OUTPUTS = 1 << 16, MOST_SYMBOLS = 1 << 20 };

typedef struct {
  const Judge *judge;
  const Target *target;
  ImpliedErrorVisitor visit;
  void *data;
  bool stopped;
} ErrorWalk;

static bool prepare(const Judge *judge, const ImpliedNegatives *implied) {
  Terms *terms = judge->terms;
  Term lists[1 + MAX_ARITY] = {terms->nil};
  for (size_t i = 0; i < implied->arity; i++)
    lists[i] = term_list(terms, implied->values[i].items, implied->values[i].count, terms->nil);
  Term parts[] = {implied->name, term_integer(terms, implied->arity),
                  term_integer(terms, judge->inferences ? judge->inferences : JUDGE_INFERENCES),
                  term_compound(terms, term_atom(terms, "values"), lists, MAX(implied->arity, 1))};
  return (prolog_extend(judge->prolog, MODULE, implied_errors_source) &&
          prolog_ask(judge->prolog, MODULE, "prepare",
                     term_compound(terms, term_atom(terms, "target"), parts, COUNT_OF(parts)))) ||
         run_stopped(judge->run) ||
         run_fail(judge->run, LAKATOS_BAD_INPUT, "the implied negatives could not be checked");
}

/* With both declarations, an atom with a positive's inputs is left to the functional one. */
static bool is_error(const ImpliedNegatives *implied, const Term *args, bool by_inputs) {
  return is_implied_negative(implied, args) && (by_inputs || !row_set_has(&implied->asked, args));
}

/* Visits the errors that agree with `row` at the positions `given`. Returns whether the program
 * gave them all. */
static bool walk_group(ErrorWalk *walk, bool by_inputs, const Term *row, Mode given) {
  Terms *terms = walk->judge->terms;
  const ImpliedNegatives *implied = walk->target->implied;
  Term args[ARGUMENTS + MAX_ARITY] = {term_atom(terms, by_inputs ? "functional" : "closed_world"),
                                      term_variable(terms, 0)};
  for (uint32_t i = 0; i < implied->arity; i++)
    args[ARGUMENTS + i] = given >> i & 1 ? row[i] : term_variable(terms, 1 + i);
  CallLimits limits = {INT64_MAX / 4, FIRST_ANSWERS, MOST_SYMBOLS};
  for (size_t seen = 0, errors = 0;; limits.answers *= ANSWER_GROWTH) {
    FactTable found = {.name = term_atom(terms, "$proved"), .arity = ARGUMENTS + implied->arity};
    CallReport report = prolog_call(walk->judge->prolog, args, limits, &found, NULL);
    for (; seen < found.count && !walk->stopped; seen++) {
      const Term *answer = fact_table_row(&found, seen);
      if (is_error(implied, answer + ARGUMENTS, by_inputs))
        walk->stopped = !walk->visit(
            walk->data, (ImpliedError){walk->target, answer + ARGUMENTS,
                                       term_node(terms, answer[END])->integer, !errors++});
    }
    VEC_FREE(found.cells);
    walk->stopped |= run_stopped(walk->judge->run);
    if (walk->stopped || report.end != CALL_EXCEEDED || report.limit != LIMIT_ANSWERS ||
        (by_inputs && limits.answers >= MOST_OUTPUTS))
      return walk->stopped || report.end == CALL_FINISHED;
  }
}

/* In a fixed random order, so that the first errors are a fair sample. */
static Numbers shuffled(const Numbers *items) {
  Numbers copy = {0};
  VEC_APPEND(copy, items->items, items->count);
  random_shuffle(&(Random){0}, copy.items, copy.count);
  return copy;
}

static Term walk_target(ErrorWalk *walk) {
  const ImpliedNegatives *implied = walk->target->implied;
  Terms *terms = walk->judge->terms;
  Term unlisted = NO_TERM;
  Numbers positives = shuffled(&implied->asking), firsts = shuffled(&implied->values[0]);
  VEC_EACH (positive, positives)
    if (!walk->stopped &&
        !walk_group(walk, true, term_args(terms, *positive), implied->asked.positions))
      unlisted = *positive;
  if (!implied->arity)
    VEC_PUSH(firsts, NO_TERM);
  VEC_EACH (first, firsts)
    if (implied->closed_world && !walk->stopped && !walk_group(walk, false, first, 1))
      unlisted = term_compound(terms, implied->name, first, MIN(implied->arity, 1));
  VEC_FREE(positives);
  VEC_FREE(firsts);
  return unlisted;
}

Term each_implied_error(const Judge *judge, const Task *task, ImpliedErrorVisitor visit,
                        void *data) {
  ErrorWalk walk = {judge, .visit = visit, data};
  Term unlisted = NO_TERM;
  VEC_EACH (target, task->targets) {
    const ImpliedNegatives *implied = target->implied;
    walk.target = target;
    if (implied && !walk.stopped &&
        prolog_definition(judge->prolog, implied->name, implied->arity) &&
        prepare(judge, implied)) {
      Term own = walk_target(&walk);
      unlisted = unlisted ? unlisted : own;
    }
  }
  return unlisted;
}

static bool count_error(void *data, ImpliedError error) {
  Verdicts *verdicts = data;
  verdicts->implied_fp += !error.unfinished;
  verdicts->implied_unfinished += error.unfinished;
  return true;
}

bool judge_implied(const Judge *judge, const Task *task, Verdicts *verdicts) {
  verdicts->implied_unfinished += each_implied_error(judge, task, count_error, verdicts) != NO_TERM;
  return !run_stopped(judge->run);
}

typedef struct {
  Terms *terms;
  Numbers *negatives;
  size_t room;
  Confusion others;
} ErrorList;

static bool list_error(void *data, ImpliedError error) {
  ErrorList *list = data;
  const ImpliedNegatives *implied = error.target->implied;
  list->others.tn -= implied->closed_world ? 1 : error.starts_group;
  if (list->room) {
    list->room--;
    VEC_PUSH(*list->negatives,
             term_compound(list->terms, implied->name, error.args, implied->arity));
  } else
    ++*(error.unfinished ? &list->others.tn : &list->others.fp);
  return true;
}

/* A program with probabilities is ranked on every atom, and cannot be asked for its outputs. */
static Confusion append_implied(const Judge *judge, const Task *task, Labelled *examples) {
  ErrorList list = {judge->terms, &examples->negatives, .room = MOST_LISTED_NEGATIVES};
  if (judge_has_probabilities(judge)) {
    VEC_EACH (target, task->targets)
      if (target->implied && can_list_negatives(task, target, "probability/2 is scored on each"))
        list_implied_negatives(judge->terms, target->implied, &examples->negatives);
    return list.others;
  }
  VEC_EACH (target, task->targets)
    if (target->implied)
      list.others.tn += target->implied->closed_world
                            ? (long)fmin(count_closed_world(target->implied), 0x1p53)
                            : (long)target->implied->asking.count;
  if (each_implied_error(judge, task, list_error, &list))
    run_warn(judge->run, "the program throws or loops when it is asked for its outputs, so some "
                         "wrong ones may not be counted");
  list.others.tn = MAX(list.others.tn, 0);
  return list.others;
}

ImpliedExamples add_implied_examples(const Judge *judge, const Task *task, Labelled *examples) {
  ImpliedExamples implied = {task_implies_negatives(task), .listed = examples->negatives.count};
  implied.unjudged = append_implied(judge, task, examples);
  VEC_EACH (target, task->targets)
    implied.endless |=
        target->implied && target->implied->functional && !judge_has_probabilities(judge);
  return implied;
}

json_t *scores_with_implied(const Judge *judge, const Labelled *examples, Confusion counts,
                            ImpliedExamples implied) {
  confusion_add(&counts, implied.unjudged);
  json_t *scores = judge_scores(judge, examples, counts);
  Labelled listed = {.negatives = {examples->negatives.items, implied.listed}};
  Verdicts verdicts;
  if (implied.present && judge_examples(judge, &listed, &verdicts))
    json_object_set_new(scores, "implied",
                        json_pack("{sI sI sb}", "tn", (json_int_t)(counts.tn - verdicts.counts.tn),
                                  "fp", (json_int_t)(counts.fp - verdicts.counts.fp), "endless",
                                  implied.endless));
  return scores;
}
