#include "verify/judge.h"

#include "logic/write.h"
#include "runtime/file.h"
#include "source/readers.h"
#include "verify/scores.h"

bool judge_load(Judge *judge, const char *path, bool aleph) {
  Source source = {0};
  if (!judge->prolog)
    judge->prolog = prolog_new(judge->run, judge->terms);
  bool loaded = judge->prolog && source_read(judge->run, duplicate_string(path), &source) &&
                (aleph ? consult_aleph(judge->run, judge->prolog, &source)
                       : prolog_consult(judge->prolog, path, &source.text));
  source_free(&source);
  return loaded;
}

static bool load_program(Judge *judge, const Source *program) {
  return prolog_consult(judge->prolog, program->path, &program->text) &&
         prolog_read(judge->prolog, program->path, &program->text, &judge->clauses);
}

bool judge_open(Judge *judge, Run *run, const Task *task, const Source *program) {
  *judge = (Judge){.run = run, .terms = task->terms};
  return judge_load(judge, task->background_path, task->aleph) && load_program(judge, program);
}

/* A target may have the name of a library's predicate. Asking about it has imported that one, which
 * a program could not then replace, as it can in a user's Prolog. */
static void forget_autoloaded_targets(const Task *task) {
  Terms *terms = task->terms;
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    Term args[] = {signature->name, term_integer(terms, signature->arity)};
    if (signature->definition == UNDEFINED)
      prolog_prove(task->prolog, term_compound(terms, term_atom(terms, "abolish"), args, 2),
                   JUDGE_INFERENCES, &(CallEnd){0}, NULL);
  }
}

bool judge_take_over(Judge *judge, const Task *task, const Source *program) {
  *judge = (Judge){.run = task->run, .terms = task->terms, .prolog = task->prolog};
  if (!task->prolog)
    return judge_open(judge, task->run, task, program);
  forget_autoloaded_targets(task);
  return load_program(judge, program);
}

static bool read_popper_examples(Judge *judge, const char *folder, Labelled *examples) {
  Source source;
  const char *given = judge->run->options.ex_file;
  char *path = given ? duplicate_string(given) : path_join(folder, "exs.pl");
  bool read = source_read(judge->run, path, &source) &&
              (scan_examples(judge->run, judge->terms, &source, examples) ||
               consult_examples(judge->run, judge->terms, judge->prolog, &source, examples));
  source_free(&source);
  return read;
}

static bool read_examples(Judge *judge, const TaskPlace *place, bool held_out, Labelled *examples) {
  if (!place->aleph)
    return read_popper_examples(judge, place->path, examples);
  ExampleFiles files = {0};
  bool read =
      read_aleph_examples(judge->run, judge->terms, judge->prolog, place->path, held_out, &files);
  example_files_list(&files, examples);
  example_files_free(&files);
  return read;
}

bool judge_open_path(Judge *judge, const char *path, const Source *program, bool held_out,
                     Labelled *examples) {
  TaskPlace own = {0}, background = {0};
  bool opened = examples_locate(judge->run, path, &own, &background) &&
                judge_load(judge, background.path, background.aleph) &&
                read_examples(judge, &own, held_out, examples) && load_program(judge, program);
  free(own.path);
  free(background.path);
  return opened && (examples->positives.count || examples->negatives.count ||
                    run_bad_input(judge->run, path, 0, "there is no example to test on"));
}

void judge_close(Judge *judge) {
  prolog_free(judge->prolog);
  judge->prolog = NULL;
  VEC_FREE(judge->clauses);
}

static Term pair(Terms *terms, const char *name, Term left, Term right) {
  return term_compound(terms, term_atom(terms, name), (Term[]){left, right}, 2);
}

static Term clause_head(const Terms *terms, Term clause) {
  return term_is(terms, clause, ":-", 2) ? *term_args(terms, clause) : clause;
}

/* The goal that proves an example by this clause, or by any if it is NO_TERM. */
static Term goal_for(Terms *terms, Term example, Term clause) {
  if (!clause)
    return example;
  Term head = clause_head(terms, clause), matched = pair(terms, "=", head, example);
  return head == clause ? matched : pair(terms, ",", matched, term_args(terms, clause)[1]);
}

static long most_inferences(const Judge *judge) {
  return judge->inferences ? judge->inferences : JUDGE_INFERENCES;
}

static void note_unfinished(const Judge *judge, Verdicts *verdicts, Term example, CallEnd end,
                            const Text *error) {
  if (verdicts->unfinished++)
    return;
  verdicts->first_unfinished = example;
  if (end == CALL_THREW)
    text_printf(&verdicts->cause, "threw %.200s", text_string(error));
  else
    text_printf(&verdicts->cause, "took more than %ld steps", most_inferences(judge));
}

static bool entailed(const Judge *judge, Term example, Term clause, Verdicts *verdicts) {
  Terms *terms = judge->terms;
  CallEnd end;
  Text error = {0};
  bool proved = prolog_prove(judge->prolog, goal_for(terms, example, clause),
                             most_inferences(judge), &end, &error);
  /* A program with no clause for the example leaves it undefined, which is failure. */
  if (end == CALL_EXCEEDED ||
      (end == CALL_THREW &&
       prolog_definition(judge->prolog, term_name(terms, example), term_arity(terms, example))))
    note_unfinished(judge, verdicts, example, end, &error);
  VEC_FREE(error);
  return proved;
}

/* Returns how many are wrong, and keeps the first of them. */
static long count_wrong(const Judge *judge, const Numbers *examples, bool positive, Term clause,
                        Verdicts *verdicts) {
  const Terms *terms = judge->terms;
  Term name = clause ? term_name(terms, clause_head(terms, clause)) : NO_TERM;
  Term *kept = positive ? verdicts->missed : verdicts->wrongly_entailed;
  long wrong = 0;
  for (size_t i = 0; i < examples->count && !run_stopped(judge->run); i++) {
    Term example = examples->items[i];
    bool proved = (!clause || term_name(terms, example) == name) &&
                  entailed(judge, example, clause, verdicts);
    if (proved != positive && wrong++ < MISTAKES_KEPT)
      kept[wrong - 1] = example;
  }
  return wrong;
}

static Verdicts judge_all(const Judge *judge, Term clause, const Labelled *examples) {
  Verdicts verdicts = {0};
  long fn = count_wrong(judge, &examples->positives, true, clause, &verdicts);
  long fp = count_wrong(judge, &examples->negatives, false, clause, &verdicts);
  verdicts.counts = (Confusion){(long)examples->positives.count - fn, fn,
                                (long)examples->negatives.count - fp, fp};
  return verdicts;
}

bool judge_examples(const Judge *judge, const Labelled *examples, Verdicts *verdicts) {
  *verdicts = judge_all(judge, NO_TERM, examples);
  return !run_stopped(judge->run);
}

Confusion judge_clause(const Judge *judge, Term clause, const Labelled *examples) {
  Verdicts verdicts = judge_all(judge, clause, examples);
  VEC_FREE(verdicts.cause);
  return verdicts.counts;
}

bool judge_has_probabilities(const Judge *judge) {
  VEC_EACH (clause, judge->clauses)
    if (term_is(judge->terms, clause_head(judge->terms, clause->term), "probability", 2))
      return true;
  return false;
}

/* By its first answer. False unless that is a number from 0 to 1. */
static bool probability_of(const Judge *judge, Term example, double *probability) {
  enum { MOST_SYMBOLS = 1 << 26 };
  Terms *terms = judge->terms;
  FactTable answers = {.name = term_atom(terms, "probability"), .arity = 2};
  prolog_call(judge->prolog, (Term[]){example, term_variable(terms, 0)},
              (CallLimits){most_inferences(judge), 1, MOST_SYMBOLS}, &answers, NULL);
  bool known = answers.count && term_to_number(terms, answers.cells.items[1], probability);
  VEC_FREE(answers.cells);
  return known && *probability >= 0 && *probability <= 1;
}

static bool rank_examples(const Judge *judge, const Numbers *examples, bool positive,
                          json_t *target) {
  VEC_EACH (example, *examples) {
    double probability;
    if (!probability_of(judge, *example, &probability)) {
      Text text = {0};
      write_term(&text, judge->terms, *example);
      if (!run_stopped(judge->run))
        run_warn(judge->run, "there is no AUC, as probability/2 gives %.200s no number from 0 to 1",
                 text.items);
      VEC_FREE(text);
      return false;
    }
    scores_rank(target, "positive", probability, positive, !positive);
    scores_rank(target, "negative", 1 - probability, !positive, positive);
  }
  return true;
}

json_t *judge_scores(const Judge *judge, const Labelled *examples, Confusion counts) {
  json_t *scores = task_scores(counts);
  json_t *target = json_array_get(json_object_get(scores, "targets"), 0);
  if (judge_has_probabilities(judge) &&
      !(rank_examples(judge, &examples->positives, true, target) &&
        rank_examples(judge, &examples->negatives, false, target)))
    json_object_del(target, "ranks");
  return scores;
}
