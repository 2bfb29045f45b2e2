/* Compression from text to text. Only the clauses that change are written anew. */
#include "rewrite/compress/compress.h"

#include "model/calibration.h"
#include "model/points.h"
#include "prolog/fast/plain_facts.h"
#include "prolog/prolog.h"
#include "runtime/file.h"
#include "verify/checker.h"

static bool is_declaration(const Terms *terms, Term clause) {
  static const char *const NAMES[] = {"table", "dynamic", "multifile", "discontiguous"};
  for (size_t i = 0; term_is(terms, clause, ":-", 1) && i < COUNT_OF(NAMES); i++)
    if (term_is(terms, *term_args(terms, clause), NAMES[i], 1))
      return true;
  return false;
}

/* False for a directive, a grammar rule and the like. */
static bool is_ordinary(const Terms *terms, const ProgramClause *clause) {
  Term name = term_name(terms, clause->head);
  return term_kind(terms, name) == TERM_ATOM &&
         prolog_name_status(term_string(terms, name), term_arity(terms, clause->head)) !=
             NAME_RESERVED;
}

/* Keeps only the ordinary clauses, and adds them to the program. Returns a list of the others that
 * may call a predicate. */
static Term take_ordinary(Terms *terms, Clauses *clauses, Program *program) {
  Term others = terms->nil;
  VEC_EACH (read, *clauses) {
    ProgramClause clause = clause_from_term(terms, read->term);
    if (is_ordinary(terms, &clause)) {
      clauses->items[program->clauses.count] = *read;
      VEC_PUSH(program->clauses, clause);
    } else if (!is_declaration(terms, read->term))
      others = term_list(terms, &read->term, 1, others);
  }
  clauses->count = program->clauses.count;
  return others;
}

/* A place in the source, as the reader counts and in bytes. */
typedef struct {
  const char *byte;
  size_t character;
} TextPlace;

/* Copies what it passes, unless `copy` is NULL. */
static void advance(TextPlace *place, size_t character, Text *copy) {
  const char *from = place->byte;
  for (; place->character < character && *place->byte; place->character++)
    while ((*++place->byte & 0xC0) == 0x80)
      ;
  if (copy)
    text_append(copy, from, (size_t)(place->byte - from));
}

static void replace_clause(Text *text, TextPlace *place, const Terms *terms, const Clause *old,
                           const ProgramClause *clause) {
  advance(place, old->start, text);
  advance(place, old->end, NULL);
  size_t blank = strspn(place->byte, " \t\r");
  if (clause->head)
    write_program_clause(text, terms, clause);
  else if (place->byte[blank] == '\n' && (!text->count || VEC_LAST(*text) == '\n'))
    advance(place, place->character + blank + 1, NULL);
}

/* `old` has what the program's first clauses were read from. */
static char *rewrite_source(Terms *terms, const Program *program, const Text *source,
                            const Clauses *old) {
  Text text = {0};
  TextPlace place = {text_string(source), 0};
  const ProgramClause *clauses = program->clauses.items;
  for (size_t i = 0; i < old->count; i++)
    if (clauses[i].goals != clause_from_term(terms, old->items[i].term).goals)
      replace_clause(&text, &place, terms, &old->items[i], &clauses[i]);
  /* What follows the last clause may be `end_of_file.` and text that Prolog never reads. */
  const char *end = strstr(place.byte, "\nend_of_file.");
  text_append(&text, place.byte, end ? (size_t)(end - place.byte) : strlen(place.byte));
  for (size_t i = old->count; i < program->clauses.count; i++)
    if (clauses[i].head) {
      text_add(&text, VEC_LAST(text) != '\n' ? "\n" : "");
      write_program_clause(&text, terms, &clauses[i]);
      text_add(&text, "\n");
    }
  text_add(&text, end ? end + 1 : "");
  return text_take(&text);
}

static Result result_of(char *program, json_t *fields, size_t before, size_t after) {
  json_object_update_new(fields, json_pack("{ss sI sI}", "program", program, "size_before",
                                           (json_int_t)before, "size", (json_int_t)after));
  return (Result){program, fields, true};
}

/* Prolog text to Prolog text, in which all that does not change stays as it was written. The result
 * has the fields `program`, `rules`, `size` and `size_before`. Errors name `path`. */
static bool compress_text(Run *run, const char *path, const Text *text, const Task *task,
                          Result *result) {
  Terms *terms = terms_new();
  Clauses clauses = {0};
  if (!prolog_read_text(run, terms, path, text, &clauses))
    return false;
  Program program = {0};
  Term pinned = take_ordinary(terms, &clauses, &program);
  size_t before = program_size(&program);
  compress_program(run, terms, &program, pinned, task);
  *result = result_of(rewrite_source(terms, &program, text, &clauses),
                      json_pack("{so}", "rules", program_json(terms, &program)), before,
                      program_size(&program));
  return true;
}

static bool compress_model_text(Run *run, const char *path, const Text *text, Result *result) {
  Model model = {0};
  if (!model_read_text(run, path, text, &model))
    return false;
  if (model_has_points(&model))
    return run_bad_input(run, path, 0,
                         "a model with points is read rule by rule, so it is not compressed; "
                         "`learn --max-literals N` gives a smaller one");
  size_t before = model_size(&model);
  bool calibrated = model_is_calibrated(&model);
  compress_model(run, &model);
  Text about = {0};
  json_t *fields = json_object();
  model_describe_size(&model, &about, fields);
  size_t after = model_size(&model);
  assert(after <= before);
  if (calibrated && after < before)
    run_warn(run, "the new rules have no probabilities; `lakatos calibrate` fits them on a table, "
                  "and `learn --compress` does both");
  *result = result_of(after < before ? model_write(&model, about.items, NULL) : text->items, fields,
                      before, after);
  return true;
}

void compress_file(Run *run, const char *path) {
  Text text = {0};
  Result result;
  if (file_read(run, path, &text) &&
      (model_recognise(text_string(&text)) ? compress_model_text(run, path, &text, &result)
                                           : compress_text(run, path, &text, NULL, &result))) {
    run_note(run, "size %ld, from %ld", field_integer(result.fields, "size"),
             field_integer(result.fields, "size_before"));
    run_publish(run, result);
  }
}

void compress_result(const Task *task) {
  Run *run = task->run;
  Result compressed, *learned = &run->result;
  if (run_stopped(run) || !json_object_get(learned->fields, "program")) {
    if (!run->error)
      run_warn(run, "the search did not end, so the program is not compressed");
    return;
  }
  Text text = {.items = learned->text, .count = strlen(learned->text)}, noted = {0};
  if (!compress_text(run, "the learned program", &text, task, &compressed))
    return;
  long size = field_integer(compressed.fields, "size");
  bool smaller = size < field_integer(compressed.fields, "size_before");
  /* Compression takes the background for plain relations, but a rule there may cut, or throw unless
   * another literal guards it. */
  if (smaller && task->prolog && !check_same_answers(task, learned->text, compressed.text)) {
    run_warn(run, "the program is not compressed: %s",
             run_stopped(run) ? "no time was left to check the result"
                              : "the background needs its literals in this order");
    return;
  }
  if (smaller)
    text_printf(&noted,
                "%% compressed to size %ld; the lines below are about the program as learned\n",
                size);
  text_add(&noted, compressed.text);
  json_object_set_new(compressed.fields, "program", json_string(noted.items));
  json_object_update_missing(compressed.fields, learned->fields);
  run_publish(run, (Result){text_take(&noted), compressed.fields, learned->succeeded});
}
