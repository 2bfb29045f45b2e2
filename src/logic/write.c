#include "logic/write.h"

#include <inttypes.h>

enum { LETTERS = 26, ARGUMENT_PRIORITY = 999, NEGATION_PRIORITY = 900, DICT_VALUE_PRIORITY = 199 };

typedef struct {
  const char *name;
  int priority;
  bool chains_left;
} Operator;

static const Operator OPERATORS[] = {{"=", 700, false},    {"\\=", 700, false}, {"==", 700, false},
                                     {"\\==", 700, false}, {"<", 700, false},   {">", 700, false},
                                     {"=<", 700, false},   {">=", 700, false},  {"=:=", 700, false},
                                     {"=\\=", 700, false}, {"is", 700, false},  {"+", 500, true},
                                     {"-", 500, true},     {"*", 400, true},    {"/", 400, true},
                                     {",", 1000, false},   {"->", 1050, false}, {";", 1100, false}};

/* Atoms that need brackets beside an operator, because they are operators themselves. */
static const char OPERATOR_WORDS[] =
    " dynamic discontiguous initialization meta_predicate module_transparent multifile public "
    "volatile thread_local thread_initialization table tnot is as mod rem div rdiv divmod tdiv "
    "xor ";

typedef struct {
  Text *text;
  const Terms *terms;
  Numbers uses; /* of each variable; empty outside a clause */
  Numbers names;
  size_t named;
  Term given_names;
} Writer;

static bool is_plain(const char *name, size_t length) {
  bool plain = *name >= 'a' && *name <= 'z';
  for (const char *at = name; plain && at < name + length; at++)
    plain = ((*at | ' ') >= 'a' && (*at | ' ') <= 'z') || (*at >= '0' && *at <= '9') || *at == '_';
  return plain;
}

static void write_quoted(Text *text, const char *bytes, size_t length, char quote) {
  text_append(text, &quote, 1);
  for (const char *at = bytes; at < bytes + length; at++) {
    unsigned char byte = (unsigned char)*at;
    if (*at == quote || *at == '\\')
      text_printf(text, "\\%c", *at);
    else if (byte < ' ' || byte == 0x7F)
      text_printf(text, "\\x%x\\", byte);
    else
      text_append(text, at, 1);
  }
  text_append(text, &quote, 1);
}

static void write_name(Text *text, const char *name, size_t length) {
  if (is_plain(name, length))
    text_append(text, name, length);
  else
    write_quoted(text, name, length, '\'');
}

void write_atom(Text *text, const char *name) { write_name(text, name, strlen(name)); }

void write_variable(Text *text, size_t number) {
  text_append(text, &(char){(char)('A' + number % LETTERS)}, 1);
  if (number >= LETTERS)
    text_printf(text, "%zu", number / LETTERS);
}

static const char *given_name(const Terms *terms, Term names, size_t number) {
  LIST_EACH (named, terms, names) {
    const Term *pair = term_args(terms, *named);
    if ((size_t)term_node(terms, pair[1])->integer == number)
      return term_string(terms, pair[0]);
  }
  return "_";
}

static void write_numbered(Writer *writer, size_t number) {
  if (writer->given_names)
    text_add(writer->text, given_name(writer->terms, writer->given_names, number));
  else if (!writer->uses.count)
    write_variable(writer->text, number);
  else if (writer->uses.items[number] == 1)
    text_add(writer->text, "_");
  else {
    uint32_t *name = &writer->names.items[number];
    *name = *name ? *name : (uint32_t)++writer->named;
    write_variable(writer->text, *name - 1);
  }
}

static void write_any(Writer *writer, Term term, int priority);

static bool is_cons(const Terms *terms, Term term) {
  return term_name(terms, term) == terms->cons && term_arity(terms, term) == 2;
}

static void write_list(Writer *writer, Term list) {
  const Terms *terms = writer->terms;
  for (const char *mark = "["; is_cons(terms, list); mark = ",") {
    text_add(writer->text, mark);
    write_any(writer, term_args(terms, list)[0], ARGUMENT_PRIORITY);
    list = term_args(terms, list)[1];
  }
  if (list != terms->nil) {
    text_add(writer->text, "|");
    write_any(writer, list, ARGUMENT_PRIORITY);
  }
  text_add(writer->text, "]");
}

bool atom_may_be_operator(const char *name) {
  char *word = format_string(" %s ", name);
  bool may = strstr(OPERATOR_WORDS, word) || !name[strspn(name, "+-*/\\^<>=~:.?@#&$,;|")];
  free(word);
  return may;
}

static void write_operand(Writer *writer, Term term, int priority) {
  bool bracket = false;
  if (term_kind(writer->terms, term) == TERM_ATOM) {
    const char *name = term_string(writer->terms, term);
    bracket = atom_may_be_operator(name) || !is_plain(name, strlen(name));
  }
  text_add(writer->text, bracket ? "(" : "");
  write_any(writer, term, priority);
  text_add(writer->text, bracket ? ")" : "");
}

static void write_infix(Writer *writer, const Operator *infix, const Term *args, int priority) {
  bool bracket = infix->priority > priority, comma = *infix->name == ',';
  text_add(writer->text, bracket ? "(" : "");
  write_operand(writer, args[0], infix->priority - !infix->chains_left);
  text_printf(writer->text, comma ? "%s " : " %s ", infix->name);
  write_operand(writer, args[1], infix->priority - !comma);
  text_add(writer->text, bracket ? ")" : "");
}

static void write_dict(Writer *writer, const Term *parts) {
  const Terms *terms = writer->terms;
  write_any(writer, parts[0], 0);
  text_add(writer->text, "{");
  for (Term rest = parts[1]; is_cons(terms, rest); rest = term_args(terms, rest)[1]) {
    const Term *pair = term_args(terms, *term_args(terms, rest));
    text_add(writer->text, rest == parts[1] ? "" : ",");
    write_any(writer, pair[0], 0);
    text_add(writer->text, ": ");
    write_any(writer, pair[1], DICT_VALUE_PRIORITY);
  }
  text_add(writer->text, "}");
}

static void write_compound(Writer *writer, Term term, int priority) {
  const Terms *terms = writer->terms;
  const TermNode *node = term_node(terms, term);
  for (const Operator *infix = OPERATORS; infix < OPERATORS + COUNT_OF(OPERATORS); infix++)
    if (term_is(terms, term, infix->name, 2)) {
      write_infix(writer, infix, node->args, priority);
      return;
    }
  if (term_is(terms, term, "\\+", 1) && priority >= NEGATION_PRIORITY) {
    text_add(writer->text, "\\+ ");
    write_operand(writer, node->args[0], NEGATION_PRIORITY);
    return;
  }
  write_any(writer, node->name, 0);
  for (size_t i = 0; i < node->length; i++) {
    text_add(writer->text, i ? "," : "(");
    write_any(writer, node->args[i], ARGUMENT_PRIORITY);
  }
  text_add(writer->text, ")");
}

static void write_any(Writer *writer, Term term, int priority) {
  const TermNode *node = term_node(writer->terms, term);
  Text *text = writer->text;
  switch (node->kind) {
  case TERM_ATOM:
    write_name(text, node->text, node->length);
    break;
  case TERM_STRING:
    write_quoted(text, node->text, node->length, '"');
    break;
  case TERM_INTEGER:
    text_printf(text, "%" PRId64, node->integer);
    break;
  case TERM_FLOAT:
    text_add_float(text, node->real);
    break;
  case TERM_VARIABLE:
    write_numbered(writer, (size_t)node->integer);
    break;
  case TERM_COMPOUND:
    if (is_cons(writer->terms, term))
      write_list(writer, term);
    else if (term_is(writer->terms, term, DICT_FUNCTOR, 2))
      write_dict(writer, node->args);
    else
      write_compound(writer, term, priority);
    break;
  default:
    text_add(text, node->text);
  }
}

void write_term(Text *text, const Terms *terms, Term term) {
  write_any(&(Writer){.text = text, .terms = terms}, term, ARGUMENT_PRIORITY);
}

void write_named_term(Text *text, const Terms *terms, Term term, Term names) {
  write_any(&(Writer){.text = text, .terms = terms, .given_names = names}, term, ARGUMENT_PRIORITY);
}

static void count_uses(Writer *writer, Term term) {
  while (term_is_open(term)) {
    const TermNode *node = term_node(writer->terms, term);
    if (node->kind == TERM_VARIABLE) {
      while (writer->uses.count <= (size_t)node->integer) {
        VEC_PUSH(writer->uses, 0);
        VEC_PUSH(writer->names, 0);
      }
      writer->uses.items[node->integer]++;
      return;
    }
    for (size_t i = 0; i + 1 < node->length; i++)
      count_uses(writer, node->args[i]);
    term = node->args[node->length - 1];
  }
}

void write_clause(Text *text, const Terms *terms, Term head, const Term *goals, size_t count,
                  const char *space) {
  Writer writer = {.text = text, .terms = terms};
  count_uses(&writer, head);
  for (size_t i = 0; i < count; i++)
    count_uses(&writer, goals[i]);
  write_operand(&writer, head, ARGUMENT_PRIORITY);
  for (size_t i = 0; i < count; i++) {
    text_add(text, i ? "," : " :-");
    text_add(text, space);
    write_operand(&writer, goals[i], ARGUMENT_PRIORITY);
  }
  text_add(text, ".");
  VEC_FREE(writer.uses);
  VEC_FREE(writer.names);
}

void write_clause_parts(Text *texts, const Terms *terms, Term head, Term body, const Term *parts,
                        size_t count) {
  Writer writer = {.terms = terms};
  count_uses(&writer, head);
  count_uses(&writer, body);
  for (size_t i = 0; i < count; i++) {
    writer.text = &texts[i];
    write_any(&writer, parts[i], ARGUMENT_PRIORITY);
  }
  VEC_FREE(writer.uses);
  VEC_FREE(writer.names);
}

void write_indicator(Text *text, const Terms *terms, Term name, size_t arity) {
  write_operand(&(Writer){.text = text, .terms = terms}, name, 0);
  text_printf(text, "/%zu", arity);
}

void declare_encoding(Text *program) {
  VEC_EACH (byte, *program)
    if ((unsigned char)*byte > 0x7F) {
      Text declared = {0};
      text_printf(&declared, ":- encoding(utf8).\n%s", program->items);
      VEC_FREE(*program);
      *program = declared;
      return;
    }
}
