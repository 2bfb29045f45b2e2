/* A task's score or tree as IF/THEN sentences. Its tests are the background's own predicates, which
 * keep their Prolog form. */
#include "logic/write.h"
#include "model/parts/part_clauses.h"
#include "model/score/probability_table.h"
#include "rewrite/export/export.h"

enum { DEEPEST_NODE = 200 };

/* A test in words: each of the terms follows its own words, and `words` ends it. */
typedef struct {
  Terms *terms;
  VEC(char *) before;
  Numbers parts;
  Text words;
} TestPhrase;

typedef struct {
  Terms *terms;
  Clauses clauses;
  bool *used; /* for take_split_clause() */
  Text text;
} TaskProse;

static void add_part(TestPhrase *phrase, Term part) {
  VEC_PUSH(phrase->before, duplicate_string(text_string(&phrase->words)));
  VEC_PUSH(phrase->parts, part);
  VEC_FREE(phrase->words);
}

static void add_goal(TestPhrase *phrase, Term goal, const char *space);

static void add_bracketed(TestPhrase *phrase, const char *words, Term goal) {
  bool several = term_is(phrase->terms, goal, ",", 2);
  text_printf(&phrase->words, "%s%s", words, several ? "(" : "");
  add_goal(phrase, goal, " ");
  text_add(&phrase->words, several ? ")" : "");
}

/* `space` goes before each AND. */
static void add_goal(TestPhrase *phrase, Term goal, const char *space) {
  const Terms *terms = phrase->terms;
  const Term *args = term_args(terms, goal);
  if (term_is(terms, goal, ",", 2)) {
    add_goal(phrase, args[0], space);
    text_printf(&phrase->words, "%sAND ", space);
    add_goal(phrase, args[1], space);
  } else if (term_is(terms, goal, "once", 1))
    add_goal(phrase, *args, space);
  else if (term_is(terms, goal, "\\+", 1))
    add_bracketed(phrase, "NOT ", *args);
  else if (term_is(terms, goal, "aggregate_all", 4) && term_is(terms, *args, "count", 0)) {
    add_part(phrase, args[3]);
    text_add(&phrase->words, " counts each ");
    add_part(phrase, args[1]);
    add_bracketed(phrase, " for which ", args[2]);
  } else
    add_part(phrase, goal);
}

static void write_test(TaskProse *prose, Term atom, Term test, const char *space) {
  TestPhrase phrase = {.terms = prose->terms};
  add_goal(&phrase, test, space);
  Text *parts = NEW(Text, phrase.parts.count);
  write_test_parts(parts, prose->terms, atom, test, phrase.parts.items, phrase.parts.count);
  for (size_t i = 0; i < phrase.parts.count; i++) {
    text_printf(&prose->text, "%s%s", phrase.before.items[i], text_string(&parts[i]));
    free(phrase.before.items[i]);
    VEC_FREE(parts[i]);
  }
  text_add(&prose->text, text_string(&phrase.words));
  free(parts);
  VEC_FREE(phrase.before);
  VEC_FREE(phrase.parts);
  VEC_FREE(phrase.words);
}

static void write_target(TaskProse *prose, const char *before, Term atom, const char *after) {
  text_add(&prose->text, before);
  write_test(prose, atom, atom, "");
  text_add(&prose->text, after);
}

static bool same_predicate(const Terms *terms, Term a, Term b) {
  return term_name(terms, a) == term_name(terms, b) && term_arity(terms, a) == term_arity(terms, b);
}

static void write_points_rules(TaskProse *prose, Term atom) {
  const Terms *terms = prose->terms;
  PointsHead read;
  VEC_EACH (clause, prose->clauses) {
    bool has_body = term_is(terms, clause->term, ":-", 2);
    Term head = has_body ? *term_args(terms, clause->term) : clause->term;
    if (!read_points_head(terms, head, &read) || !same_predicate(terms, read.atom, atom))
      continue;
    if (has_body) {
      text_printf(&prose->text, "\nRule %ld\n  IF ", read.number);
      write_test(prose, read.atom, term_args(terms, clause->term)[1], "\n  ");
    }
    text_printf(&prose->text, has_body ? "\n  THEN %+ld\n" : "\nSTART WITH %+ld\n", read.points);
  }
}

static void write_subtree(TaskProse *prose, Term goal, int depth) {
  SplitClause split;
  text_printf(&prose->text, "%*s", 2 * depth, "");
  if (depth < DEEPEST_NODE &&
      take_split_clause(prose->terms, &prose->clauses, goal, prose->used, &split)) {
    text_add(&prose->text, "IF ");
    write_test(prose, split.atom, split.test, " ");
    text_add(&prose->text, "\n");
    write_subtree(prose, split.yes, depth + 1);
    text_printf(&prose->text, "%*sOTHERWISE\n", 2 * depth, "");
    write_subtree(prose, split.no, depth + 1);
    return;
  }
  bool is_leaf = term_is(prose->terms, goal, "=", 2);
  text_printf(&prose->text, "%s the probability %s ", depth ? "THEN" : "ALWAYS",
              is_leaf ? "is" : "comes from");
  write_term(&prose->text, prose->terms, is_leaf ? term_args(prose->terms, goal)[1] : goal);
  text_add(&prose->text, "\n");
}

/* From the clause `Atom :- Value, Value > Threshold`. */
static void write_decision(TaskProse *prose, Term atom, const char *value) {
  const Terms *terms = prose->terms;
  VEC_EACH (clause, prose->clauses) {
    const Term *sides = term_args(terms, clause->term);
    if (!term_is(terms, clause->term, ":-", 2) || !same_predicate(terms, *sides, atom) ||
        !term_is(terms, sides[1], ",", 2) || !term_is(terms, term_args(terms, sides[1])[1], ">", 2))
      continue;
    text_printf(&prose->text, "\nIF the %s is above ", value);
    write_term(&prose->text, terms, term_args(terms, term_args(terms, sides[1])[1])[1]);
    write_target(prose, " THEN ", atom, "\n");
  }
}

static void write_model(TaskProse *prose, ProbabilityClause model) {
  text_add(&prose->text, prose->text.count ? "\n" : "");
  if (model.unit > 0) {
    write_target(prose, "This score predicts ", model.atom,
                 ". Add up the points of every rule that applies, in any order.\n"
                 "A rule applies once if it holds for any values of its other letters.\n");
    write_points_rules(prose, model.atom);
    write_decision(prose, model.atom, "total");
    text_add(&prose->text, "\n");
    write_totals_table(&prose->text, "", table_around_even_odds(model.unit, 0));
    return;
  }
  write_target(prose, "This tree predicts ", model.atom,
               ". Follow each line that holds into the lines below it.\n"
               "A line holds if it does for any values of its other letters.\n\n");
  write_subtree(prose, model.body, 0);
  write_decision(prose, model.atom, "probability");
}

char *export_task_sentences(Run *run, const char *path, const Text *file) {
  TaskProse prose = {.terms = terms_new()};
  ProbabilityClause model;
  bool read = prolog_read_text(run, prose.terms, path, file, &prose.clauses);
  prose.used = NEW(bool, prose.clauses.count + 1);
  VEC_EACH (clause, prose.clauses)
    if (read && read_probability_clause(prose.terms, clause->term, &model))
      write_model(&prose, model);
  if (read && !prose.text.count)
    run_bad_input(run, path, 0, "this is no model, score or tree: no rule defines probability/2");
  free(prose.used);
  VEC_FREE(prose.clauses);
  terms_free(prose.terms);
  return prose.text.count ? text_take(&prose.text) : NULL;
}
