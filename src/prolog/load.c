/* Program text into Prolog, either to run or as data. */
#include "prolog/engine.h"

#include "base/hash.h"
#include "runtime/file.h"

#include <ctype.h>
#include <limits.h>

enum { MOST_WARNINGS = 10 };

typedef bool (*PutText)(Prolog *prolog, const Text *text, term_t string);

static bool put_whole(Prolog *prolog, const Text *text, term_t string) {
  (void)prolog;
  return PL_unify_chars(string, PL_STRING | REP_UTF8, text->count, text_string(text));
}

static bool put_without_facts(Prolog *prolog, const Text *text, term_t string) {
  Text rest = {0};
  hold_facts(prolog, text, &rest);
  bool put = put_whole(prolog, &rest, string);
  VEC_FREE(rest);
  return put;
}

foreign_t engine_file_source(term_t file, term_t source) {
  Prolog *prolog = engine_current();
  char *path = duplicate_string(prolog_text(file));
  Text text = {0};
  bool read = file_read(prolog->run, path, &text) &&
              check_program_text(prolog->run, path, &text, MAX_TERM_DEPTH) &&
              put_without_facts(prolog, &text, source);
  VEC_FREE(text);
  free(path);
  return read;
}

/* The background's own paths start at whatever directory it has changed to. */
foreign_t engine_may_read(term_t file) {
  const Prolog *prolog = engine_current();
  char path[PATH_MAX];
  if (!prolog || !prolog->run || !realpath(prolog_text(file), path))
    return true;
  file_digest_input(prolog->run, path);
  return file_check_input(prolog->run, path);
}

/* Reports a list of problem(Fatal, File, Line, Text). */
static bool report_problems(Prolog *prolog, term_t problems) {
  term_t problem = PL_new_term_ref(), part = PL_new_term_refs(4);
  for (size_t warnings = 0; PL_get_list(problems, problem, problems);) {
    int fatal = true, line = 0;
    bool whole = true;
    for (size_t i = 0; i < 4; i++)
      whole = whole && PL_get_arg(i + 1, problem, part + i);
    whole = whole && PL_get_bool(part, &fatal) && PL_get_integer(part + 2, &line);
    if (!whole || fatal)
      return run_bad_input(prolog->run, prolog_text(part + 1), line, "%s", prolog_text(part + 3));
    if (warnings++ < MOST_WARNINGS)
      run_warn(prolog->run, "%s:%d: %s", prolog_text(part + 1), line, prolog_text(part + 3));
  }
  return true;
}

/* Calls goal(Module, Path, Text, Problems, ...), and reports the problems. */
static bool call_on_source(Prolog *prolog, const char *goal, int arity, const char *path,
                           const Text *text, PutText put, term_t call) {
  bool done = check_program_text(prolog->run, path, text, MAX_TERM_DEPTH) &&
              PL_put_chars(call + 1, PL_ATOM | REP_UTF8, (size_t)-1, path) &&
              put(prolog, text, call + 2) && engine_call(goal, arity, call);
  return done ? report_problems(prolog, call + 3)
              : !run_stopped(prolog->run) &&
                    run_bad_input(prolog->run, path, 0, "SWI-Prolog could not read this file");
}

static bool has_rational(const char *text) {
  for (const char *at = text; *at && (at = strchr(at + 1, 'r'));)
    if (isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
      return true;
  return strstr(text, "rational") || strstr(text, "rdiv");
}

static bool is_new_source(Prolog *prolog, const char *path, const Text *text) {
  uint64_t hash =
      XXH3_64bits_withSeed(text_string(text), text->count, XXH3_64bits(path, strlen(path)));
  VEC_EACH (loaded, prolog->sources)
    if (*loaded == hash)
      return false;
  VEC_PUSH(prolog->sources, hash);
  return true;
}

static bool consult(Prolog *prolog, const char *path, const Text *text, PutText put) {
  if (!is_new_source(prolog, path, text))
    return true;
  char *activity = format_string("loading %s, or running its directives", path);
  run_begin_activity(prolog->run, activity);
  free(activity);
  bool loaded = call_on_source(prolog, "load_text", 4, path, text, put, engine_enter(prolog, 4));
  if (loaded && has_rational(text_string(text)))
    engine_call("guard_rationals", 0, 0);
  engine_leave(prolog);
  run_end_activity(prolog->run);
  return loaded;
}

bool prolog_consult(Prolog *prolog, const char *path, const Text *text) {
  return consult(prolog, path, text, put_without_facts);
}

bool prolog_consult_own(Prolog *prolog, const char *name, const Text *text) {
  return consult(prolog, name, text, put_whole);
}

static bool take_clauses(Prolog *prolog, const char *path, term_t list, Clauses *clauses) {
  term_t entry = PL_new_term_ref(), part = PL_new_term_ref();
  while (PL_get_list(list, entry, list)) {
    int line = 0;
    prolog->variables.count = 0;
    Term term = PL_get_arg(1, entry, part) && PL_get_integer(part, &line)
                    ? term_from_prolog(prolog, entry)
                    : NO_TERM;
    if (!term)
      return run_bad_input(
          prolog->run, path, line,
          "this clause holds thousands of variables, or is nested more than %d deep",
          MAX_TERM_DEPTH);
    const Term *parts = term_args(prolog->terms, term);
    VEC_PUSH(*clauses,
             (Clause){parts[1], parts[2], line, term_node(prolog->terms, parts[3])->integer,
                      term_node(prolog->terms, parts[4])->integer});
    PL_reset_term_refs(part + 1);
  }
  return true;
}

bool prolog_read(Prolog *prolog, const char *path, const Text *text, Clauses *clauses) {
  term_t call = engine_enter(prolog, 5);
  bool read = call_on_source(prolog, "read_text", 5, path, text, put_whole, call) &&
              take_clauses(prolog, path, call + 4, clauses);
  engine_leave(prolog);
  return read;
}

bool prolog_read_text(Run *run, Terms *terms, const char *path, const Text *text,
                      Clauses *clauses) {
  Prolog *prolog = engine_open(run, terms, "data_module");
  bool read = prolog && prolog_read(prolog, path, text, clauses);
  prolog_free(prolog);
  return read;
}
