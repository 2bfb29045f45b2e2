/* Terms to and from SWI-Prolog. Lists are walked in a loop, so their length is not depth. */
#include "prolog/engine.h"

#include "base/hash.h"

/* Finding a variable among the others takes linear time. */
enum { MOST_VARIABLES = 2000 };

static Term *recent_slot(Prolog *prolog, atom_t atom) {
  return &prolog->recent[(hash_step(0, atom) >> 32) % COUNT_OF(prolog->recent)];
}

static atom_t atom_of(Prolog *prolog, Term term) {
  while (prolog->atoms.count <= term)
    VEC_PUSH(prolog->atoms, 0);
  atom_t *atom = &prolog->atoms.items[term];
  const TermNode *node = term_node(prolog->terms, term);
  if (!*atom)
    *atom = PL_new_atom_mbchars(REP_UTF8, node->length, node->text);
  *recent_slot(prolog, *atom) = term;
  return *atom;
}

static bool put_variable(Prolog *prolog, size_t number, term_t result) {
  while (prolog->variables.count <= number)
    VEC_PUSH(prolog->variables, PL_new_term_ref());
  return PL_unify(result, prolog->variables.items[number]);
}

static bool put_blank(Prolog *prolog, Term blank, term_t result) {
  VEC_EACH (sent, prolog->blanks)
    if (sent->blank == blank)
      return PL_unify(result, sent->variable);
  VEC_PUSH(prolog->blanks, (SentBlank){blank, PL_copy_term_ref(result)});
  return true;
}

static bool relate_dict(term_t dict, term_t tag, term_t pairs) {
  term_t call = PL_new_term_refs(3);
  return PL_put_term(call, dict) && PL_put_term(call + 1, tag) && PL_put_term(call + 2, pairs) &&
         engine_call("dict_pairs", 3, call);
}

static bool put_dict(Prolog *prolog, const Term *parts, term_t result) {
  term_t made = PL_new_term_refs(3);
  return term_to_prolog(prolog, parts[0], made + 1) && term_to_prolog(prolog, parts[1], made + 2) &&
         relate_dict(made, made + 1, made + 2) && PL_unify(result, made);
}

static bool put_constant(Prolog *prolog, Term term, term_t result) {
  const TermNode *node = term_node(prolog->terms, term);
  switch (node->kind) {
  case TERM_ATOM:
    return PL_unify_atom(result, atom_of(prolog, term));
  case TERM_NIL:
    return PL_unify_nil(result);
  case TERM_STRING:
    return PL_unify_chars(result, PL_STRING | REP_UTF8, node->length, node->text);
  case TERM_INTEGER:
    return PL_unify_int64(result, node->integer);
  case TERM_FLOAT:
    return PL_unify_float(result, node->real);
  case TERM_BLANK:
    return put_blank(prolog, term, result);
  case TERM_VARIABLE:
    return put_variable(prolog, (size_t)node->integer, result);
  default: {
    term_t number = PL_new_term_ref();
    return PL_chars_to_term(node->text, number) && PL_unify(result, number);
  }
  }
}

bool term_to_prolog(Prolog *prolog, Term term, term_t result) {
  if (term_kind(prolog->terms, term) != TERM_COMPOUND)
    return put_constant(prolog, term, result);
  term_t rest = PL_copy_term_ref(result), argument = PL_new_term_ref();
  for (const TermNode *node; (node = term_node(prolog->terms, term))->kind == TERM_COMPOUND;) {
    if (node->name == prolog->dict_name && node->length == 2)
      return put_dict(prolog, node->args, rest);
    if (!PL_unify_functor(rest, PL_new_functor(atom_of(prolog, node->name), node->length)))
      return false;
    for (size_t i = 1; i < node->length; i++)
      if (!PL_get_arg(i, rest, argument) || !term_to_prolog(prolog, node->args[i - 1], argument))
        return false;
    if (!PL_get_arg(node->length, rest, rest))
      return false;
    term = node->args[node->length - 1];
  }
  return put_constant(prolog, term, rest);
}

const char *prolog_text(term_t source) {
  char *text;
  return PL_get_chars(source, &text, CVT_ATOMIC | CVT_WRITE | REP_UTF8 | BUF_STACK) ? text : "";
}

static Term get_text(Prolog *prolog, TermKind kind, term_t source) {
  char *text;
  size_t length;
  return PL_get_nchars(source, &length, &text, CVT_ATOMIC | REP_UTF8 | BUF_DISCARDABLE)
             ? term_text(prolog->terms, kind, text, length)
             : NO_TERM;
}

/* Each digit counts as a symbol, since a number that took one step to compute may take minutes to
 * write and to read again. */
static Term get_numeral(Prolog *prolog, term_t source) {
  enum { DIGITS_PER_CELL = 19, CELLS_AROUND_DIGITS = 3 };
  term_t call = PL_new_term_refs(3);
  size_t cells = 0;
  if (!PL_put_term(call, source) || !engine_call("$term_size", 3, call) ||
      !PL_get_size_ex(call + 2, &cells))
    return NO_TERM;
  size_t digits = (cells - CELLS_AROUND_DIGITS) * DIGITS_PER_CELL;
  if (digits > prolog->symbols_left)
    return NO_TERM;
  prolog->symbols_left -= digits;
  return get_text(prolog, TERM_NUMERAL, source);
}

/* Most atoms that come back were just sent. We hold those, so no other atom has their handle. */
static Term get_atom(Prolog *prolog, term_t source) {
  atom_t atom;
  Term sent = PL_get_atom(source, &atom) ? *recent_slot(prolog, atom) : NO_TERM;
  return sent && prolog->atoms.items[sent] == atom ? sent : get_text(prolog, TERM_ATOM, source);
}

static Term get_variable(Prolog *prolog, term_t source) {
  bool is_delayed = PL_is_attvar(source);
  if ((is_delayed && !prolog->takes_answer) || prolog->variables.count > MOST_VARIABLES)
    return NO_TERM;
  prolog->dropped_a_goal |= is_delayed;
  VEC_EACH (sent, prolog->blanks)
    if (prolog->takes_answer && !PL_compare(sent->variable, source))
      return sent->blank;
  uint32_t number = 0;
  while (number < prolog->variables.count && PL_compare(prolog->variables.items[number], source))
    number++;
  if (number == prolog->variables.count)
    VEC_PUSH(prolog->variables, PL_copy_term_ref(source));
  return term_variable(prolog->terms, number);
}

static Term get_any(Prolog *prolog, term_t source, size_t depth);

static bool push(Prolog *prolog, term_t source, size_t depth) {
  Term term = get_any(prolog, source, depth + 1);
  VEC_PUSH(prolog->stack, term);
  return term;
}

static Term get_list(Prolog *prolog, term_t source, size_t depth) {
  size_t base = prolog->stack.count;
  term_t rest = PL_copy_term_ref(source), item = PL_new_term_ref();
  bool fits = PL_skip_list(source, 0, NULL) != PL_CYCLIC_TERM;
  while (fits && PL_get_list(rest, item, rest))
    fits = push(prolog, item, depth);
  fits = fits && push(prolog, rest, depth);
  size_t count = prolog->stack.count - base - 1;
  const Term *items = prolog->stack.items + base;
  prolog->stack.count = base;
  return fits ? term_list(prolog->terms, items, count, items[count]) : NO_TERM;
}

static Term get_compound(Prolog *prolog, term_t source, size_t depth) {
  size_t base = prolog->stack.count, arity = 0;
  atom_t name;
  term_t part = PL_new_term_ref();
  bool fits = PL_get_name_arity(source, &name, &arity) && arity && PL_put_atom(part, name) &&
              PL_term_type(part) == PL_ATOM && push(prolog, part, depth);
  for (size_t i = 1; fits && i <= arity; i++)
    fits = PL_get_arg(i, source, part) && push(prolog, part, depth);
  prolog->stack.count = base;
  if (!fits)
    return NO_TERM;
  const Term *parts = prolog->stack.items + base;
  return term_compound(prolog->terms, parts[0], parts + 1, arity);
}

static Term get_dict(Prolog *prolog, term_t source, size_t depth) {
  term_t found = PL_new_term_refs(2);
  Term parts[2] = {NO_TERM, NO_TERM};
  if (relate_dict(source, found, found + 1) && (parts[0] = get_any(prolog, found, depth + 1)))
    parts[1] = get_any(prolog, found + 1, depth + 1);
  return parts[1] ? term_compound(prolog->terms, prolog->dict_name, parts, 2) : NO_TERM;
}

static Term get_any(Prolog *prolog, term_t source, size_t depth) {
  if (!prolog->symbols_left || depth > MAX_TERM_DEPTH)
    return NO_TERM;
  prolog->symbols_left--;
  int64_t integer;
  double real;
  switch (PL_term_type(source)) {
  case PL_VARIABLE:
    return get_variable(prolog, source);
  case PL_ATOM:
    return get_atom(prolog, source);
  case PL_NIL:
    return prolog->terms->nil;
  case PL_STRING:
    return get_text(prolog, TERM_STRING, source);
  case PL_INTEGER:
  case PL_RATIONAL:
    return PL_get_int64(source, &integer) ? term_integer(prolog->terms, integer)
                                          : get_numeral(prolog, source);
  case PL_FLOAT:
    return PL_get_float(source, &real) ? term_float(prolog->terms, real) : NO_TERM;
  case PL_LIST_PAIR:
    return get_list(prolog, source, depth);
  case PL_DICT:
    return get_dict(prolog, source, depth);
  case PL_TERM:
    return get_compound(prolog, source, depth);
  default:
    return NO_TERM;
  }
}

Term term_from_prolog(Prolog *prolog, term_t source) { return get_any(prolog, source, 0); }
