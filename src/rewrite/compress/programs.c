/* Compression from text to text. Only the clauses that change are written anew. */
#include "rewrite/compress/compress.h"

#include "logic/write.h"
#include "prolog/fast/plain_facts.h"
#include "prolog/prolog.h"
#include "rewrite/compress/compression.h"
#include "runtime/file.h"

static bool is_declaration(const Terms *terms, Term clause) {
  static const char *const NAMES[] = {"table", "dynamic", "multifile", "discontiguous"};
  for (size_t i = 0; term_is(terms, clause, ":-", 1) && i < COUNT_OF(NAMES); i++)
    if (term_is(terms, *term_args(terms, clause), NAMES[i], 1))
      return true;
  return false;
}

/* Returns false for a directive, a grammar rule and the like. */
static bool add_clause(Theory *theory, Term clause) {
  const Terms *terms = theory->terms;
  bool has_body = term_is(terms, clause, ":-", 2);
  Term head = has_body ? *term_args(terms, clause) : clause, name = term_name(terms, head);
  if (term_kind(terms, name) != TERM_ATOM ||
      prolog_name_status(term_string(terms, name), term_arity(terms, head)) == NAME_RESERVED) {
    if (!is_declaration(terms, clause))
      freeze_mentioned(theory, clause);
    return false;
  }
  Numbers parts = {0};
  VEC_PUSH(parts, head);
  if (has_body)
    split_commas(terms, term_args(terms, clause)[1], &parts);
  theory_add_rule(theory, make_rule(theory, parts.items, parts.count));
  VEC_FREE(parts);
  return true;
}

static size_t theory_size(const Theory *theory) {
  size_t size = 0;
  VEC_EACH (rule, theory->rules)
    size += rule->term ? 1 + rule_length(theory, rule->term) : 0;
  return size;
}

static void write_rule(Text *text, const Theory *theory, Term rule) {
  write_clause(text, theory->terms, rule_head(theory, rule), rule_goals(theory, rule),
               rule_length(theory, rule));
}

/* A place in the source, as the reader counts and in bytes. */
typedef struct {
  const char *byte;
  size_t character;
} Cursor;

/* Copies what it passes, unless `copy` is NULL. */
static void advance(Cursor *cursor, size_t character, Text *copy) {
  const char *from = cursor->byte;
  for (; cursor->character < character && *cursor->byte; cursor->character++)
    while ((*++cursor->byte & 0xC0) == 0x80)
      ;
  if (copy)
    text_append(copy, from, (size_t)(cursor->byte - from));
}

static void replace_clause(Text *text, Cursor *cursor, const Theory *theory, const Clause *clause,
                           Term rule) {
  advance(cursor, clause->start, text);
  advance(cursor, clause->end, NULL);
  size_t blank = strspn(cursor->byte, " \t\r");
  if (rule)
    write_rule(text, theory, rule);
  else if (cursor->byte[blank] == '\n' && (!text->count || VEC_LAST(*text) == '\n'))
    advance(cursor, cursor->character + blank + 1, NULL);
}

/* `clauses` has those of the theory's first rules. */
static char *write_theory(const Theory *theory, const Text *source, const Clauses *clauses) {
  Text text = {0};
  Cursor cursor = {text_string(source), 0};
  for (size_t i = 0; i < clauses->count; i++)
    if (theory->rules.items[i].changed)
      replace_clause(&text, &cursor, theory, &clauses->items[i], theory->rules.items[i].term);
  /* What follows the last clause may be `end_of_file.` and text that Prolog never reads. */
  const char *end = strstr(cursor.byte, "\nend_of_file.");
  text_append(&text, cursor.byte, end ? (size_t)(end - cursor.byte) : strlen(cursor.byte));
  for (size_t i = clauses->count; i < theory->rules.count; i++) {
    if (!theory->rules.items[i].term)
      continue;
    text_add(&text, i == clauses->count && VEC_LAST(text) != '\n' ? "\n" : "");
    write_rule(&text, theory, theory->rules.items[i].term);
    text_add(&text, "\n");
  }
  text_add(&text, end ? end + 1 : "");
  return text_take(&text);
}

static json_t *rule_list(const Theory *theory, DescribeClause describe) {
  json_t *rules = json_array();
  VEC_EACH (rule, theory->rules) {
    if (!rule->term)
      continue;
    size_t length = rule_length(theory, rule->term);
    Term goals =
        term_list(theory->terms, rule_goals(theory, rule->term), length, theory->terms->nil);
    ProgramClause clause = {
        .head = rule_head(theory, rule->term), .goals = goals, .size = 1 + (unsigned)length};
    json_array_append_new(rules, describe(theory->terms, &clause));
  }
  return rules;
}

static Result result_of(char *program, json_t *fields, size_t before, size_t after) {
  json_object_update_new(fields, json_pack("{ss sI sI}", "program", program, "size_before",
                                           (json_int_t)before, "size", (json_int_t)after));
  return (Result){program, fields, true};
}

/* Prolog text to Prolog text, in which all that does not change stays as it was written. The result
 * has the fields `program`, `rules`, `size` and `size_before`. Errors name `path`. */
static bool compress_text(Run *run, const char *path, const Text *text, DescribeClause describe,
                          Result *result) {
  Theory theory;
  compression_init(&theory, run);
  Clauses clauses = {0};
  bool read = prolog_read_text(run, theory.terms, path, text, &clauses);
  if (read) {
    size_t kept = 0;
    VEC_EACH (clause, clauses)
      if (add_clause(&theory, clause->term))
        clauses.items[kept++] = *clause;
    clauses.count = kept;
    size_t before = theory_size(&theory);
    theory_compress(&theory);
    *result = result_of(write_theory(&theory, text, &clauses),
                        json_pack("{so}", "rules", rule_list(&theory, describe)), before,
                        theory_size(&theory));
  }
  VEC_FREE(clauses);
  compression_free(&theory);
  return read;
}

static bool compress_model_text(Run *run, const char *path, const Text *text, Result *result) {
  Model model = {0};
  bool read = model_read_text(run, path, text, &model);
  if (read) {
    size_t before = model_size(&model);
    compress_model(run, &model);
    Text about = {0};
    json_t *fields = json_object();
    model_describe_size(&model, &about, fields);
    size_t after = model_size(&model);
    *result = result_of(after < before ? model_write(&model, about.items, NULL)
                                       : duplicate_string(text->items),
                        fields, before, after);
    VEC_FREE(about);
  }
  model_free(&model);
  return read;
}

static long long figure(const Result *result, const char *field) {
  return json_integer_value(json_object_get(result->fields, field));
}

void compress_file(Run *run, const char *path, DescribeClause describe) {
  Text text = {0};
  Result result;
  if (file_read(run, path, &text) &&
      (model_recognise(text_string(&text)) ? compress_model_text(run, path, &text, &result)
                                           : compress_text(run, path, &text, describe, &result))) {
    run_note(run, "size %lld, from %lld", figure(&result, "size"), figure(&result, "size_before"));
    run_publish(run, result);
  }
  VEC_FREE(text);
}

void compress_result(Run *run, DescribeClause describe) {
  Result compressed, *learned = &run->result;
  if (run_stopped(run) || !json_object_get(learned->fields, "program")) {
    if (!run->error)
      run_warn(run, "the search did not end, so the program is not compressed");
    return;
  }
  Text text = {0};
  text_add(&text, learned->text);
  if (compress_text(run, "the learned program", &text, describe, &compressed)) {
    text.count = 0;
    if (figure(&compressed, "size") < figure(&compressed, "size_before"))
      text_printf(&text,
                  "%% compressed to size %lld; the lines below are about the program as learned\n",
                  figure(&compressed, "size"));
    text_add(&text, compressed.text);
    json_object_set_new(compressed.fields, "program", json_string(text.items));
    json_object_update_missing(compressed.fields, learned->fields);
    free(compressed.text);
    run_publish(run, (Result){text_take(&text), compressed.fields, learned->succeeded});
  }
  VEC_FREE(text);
}
