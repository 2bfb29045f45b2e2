/* A clause's arguments: constants, types, directions, and Aleph's recall and depth.
 *
 * The body is read in its written order, as Prolog runs it. Where a literal has several modes, the
 * clause is allowed if some choice of them is, and the reason given is that of the choice that got
 * furthest. */
#include "base/numbers.h"
#include "verify/outline.h"

#include <math.h>

/* Choices of modes multiply, and a long clause that fails at its end would try them all. */
enum { MOST_CHOICES = 100000 };

typedef struct {
  Outline *outline;
  const OutlineClause *clause;
  const GoalReading **chosen; /* for the head, and then for each literal so far */
  size_t choices, furthest;
  char *reason;
} ModeCheck;

static const OutlineLiteral *literal_at(const OutlineClause *clause, size_t place) {
  return place ? &clause->body.items[place - 1] : &clause->head;
}

static const char *shown(const ModeCheck *check, Term term) {
  return outline_text(check->outline, check->clause, term);
}

/* Takes the reason, and returns false. */
static bool refuse(ModeCheck *check, size_t place, char *reason) {
  if (check->reason && place <= check->furthest)
    free(reason);
  else {
    free(check->reason);
    check->reason = reason;
    check->furthest = place;
  }
  return false;
}

static Mode needed_inputs(const OutlineLiteral *literal, const Signature *signature) {
  if (literal->negated)
    return (Mode)low_bits(signature->arity);
  if (signature->numerical)
    return signature->numerical == NUMERICAL_ADD ? 3 : 1;
  return signature->directed ? signature->inputs : 0;
}

static bool is_head_input(const OutlineClause *clause, Term variable) {
  const GoalReading *head = clause->head.readings.items;
  for (size_t i = 0; i < head->signature->arity; i++)
    if (head->args[i] == variable &&
        (!head->signature->directed || head->signature->inputs >> i & 1))
      return true;
  return false;
}

static bool is_bound_before(const OutlineClause *clause, size_t place, Term argument) {
  for (size_t earlier = 1; earlier < place; earlier++)
    if (!literal_at(clause, earlier)->negated &&
        numbers_have(&literal_at(clause, earlier)->variables, argument))
      return true;
  return !term_is_open(argument) || is_head_input(clause, argument);
}

static bool is_integer_type(const Terms *terms, Term type) {
  return type && (term_is(terms, type, "int", 0) || term_is(terms, type, "integer", 0) ||
                  term_is(terms, type, "element", 0));
}

static const char *learned_number_fault(const Terms *terms, const GoalReading *reading) {
  const Signature *signature = reading->signature;
  double number;
  if (!term_to_number(terms, reading->args[1], &number))
    return "must be a number";
  if (signature->bounds.given &&
      (number < signature->bounds.least || number > signature->bounds.most))
    return "is outside the declared bounds";
  bool is_rational = strchr(term_string(terms, reading->args[1]), 'r');
  if (is_integer_type(terms, signature->types[1]) && (is_rational || number != floor(number)))
    return "must be an integer, by its type";
  return NULL;
}

/* For a literal that passes a predicate of the program. */
static bool is_only_start_value(const Outline *outline, const OutlineLiteral *literal, Term value) {
  Terms *terms = outline->terms;
  return counted_constants_of(outline, literal) == 1 &&
         (value == terms->nil || value == term_integer(terms, 0) ||
          value == term_integer(terms, 1));
}

static const char *argument_fault(const ModeCheck *check, size_t place, size_t position) {
  const Outline *outline = check->outline;
  const GoalReading *reading = check->chosen[place];
  const Signature *signature = reading->signature;
  bool call = place && literal_at(check->clause, place)->called;
  Term argument = reading->args[position];
  if (signature->numerical && signature->numerical != NUMERICAL_ADD && position == 1)
    return learned_number_fault(outline->terms, reading);
  if (is_variable_term(outline->terms, argument))
    return !call && !signature->numerical && signature->must_be_constant >> position & 1
               ? "must be a constant, as its mode says #"
               : NULL;
  if (term_is_open(argument))
    return "must be a variable or a constant";
  if (call || signature->numerical)
    return "must be a variable";
  if (place && literal_at(check->clause, place)->callees.count &&
      !is_only_start_value(outline, literal_at(check->clause, place), argument))
    return "must be a variable, or the one constant of its literal and 0, 1 or []";
  if ((signature->may_be_constant | signature->must_be_constant) >> position & 1 ||
      is_base_example(outline, check->clause))
    return NULL;
  return outline->task->aleph ? "is a constant, which needs # in the mode"
                              : "is a constant, which needs magic_value_type or enable_constants";
}

static bool arguments_fit(ModeCheck *check, size_t place) {
  const OutlineLiteral *literal = literal_at(check->clause, place);
  const GoalReading *reading = check->chosen[place];
  for (size_t i = 0; i < reading->signature->arity; i++) {
    const char *fault = argument_fault(check, place, i);
    if (!fault && place && needed_inputs(literal, reading->signature) >> i & 1 &&
        !is_bound_before(check->clause, place, reading->args[i]))
      fault = "must be bound by the head's inputs or an earlier literal";
    if (fault)
      return refuse(check, place,
                    format_string("in %s, %s %s", shown(check, literal->goal),
                                  shown(check, reading->args[i]), fault));
  }
  return literal->variables.count || !reading->signature->arity || check->outline->task->aleph ||
         refuse(check, place, format_string("%s keeps no variable", shown(check, literal->goal)));
}

static bool type_fits(ModeCheck *check, size_t place, size_t position) {
  Term variable = check->chosen[place]->args[position];
  Term type = check->chosen[place]->signature->types[position];
  for (size_t earlier = 0; term_is_open(variable) && earlier <= place; earlier++) {
    const GoalReading *other = check->chosen[earlier];
    for (size_t i = 0; i < other->signature->arity; i++)
      if (other->args[i] == variable && !types_agree(other->signature->types[i], type))
        return refuse(check, place,
                      format_string("%s has the type %s in %s, but %s in %s",
                                    shown(check, variable),
                                    shown(check, other->signature->types[i]),
                                    shown(check, literal_at(check->clause, earlier)->goal),
                                    shown(check, type),
                                    shown(check, literal_at(check->clause, place)->goal)));
  }
  return true;
}

static bool recall_fits(ModeCheck *check, size_t place) {
  const GoalReading *reading = check->chosen[place];
  unsigned recall = reading->signature->recall, uses = 0;
  for (size_t other = 1; recall && other <= place; other++) {
    bool same = check->chosen[other]->signature == reading->signature;
    EACH_BIT (i, reading->signature->inputs)
      same &= check->chosen[other]->args[i] == reading->args[i];
    uses += same;
  }
  return uses <= recall ||
         refuse(
             check, place,
             format_string("%s is literal %u of its mode on the same inputs, and the recall is %u",
                           shown(check, literal_at(check->clause, place)->goal), uses, recall));
}

/* Whether the literal's inputs come from the head, or from literals of the layers before. */
static bool joins_layer(const ModeCheck *check, const size_t *layers, size_t place, size_t layer) {
  const OutlineClause *clause = check->clause;
  const GoalReading *reading = check->chosen[place];
  EACH_BIT (i, needed_inputs(literal_at(clause, place), reading->signature)) {
    bool known = is_bound_before(clause, 0, reading->args[i]);
    for (size_t other = 1; other <= clause->body.count; other++)
      known |= layers[other] && layers[other] < layer &&
               numbers_have(&literal_at(clause, other)->variables, reading->args[i]);
    if (!known)
      return false;
  }
  return true;
}

static bool depth_fits(ModeCheck *check) {
  size_t count = check->clause->body.count, depth = check->outline->task->limits.max_depth;
  size_t *layers = NEW(size_t, count + 1), deep = 1;
  for (size_t layer = 1; layer <= depth; layer++)
    for (size_t place = 1; place <= count; place++)
      if (!layers[place] && joins_layer(check, layers, place, layer))
        layers[place] = layer;
  while (deep <= count && layers[deep])
    deep++;
  free(layers);
  return !depth || deep > count ||
         refuse(
             check, count + 1,
             format_string("%s is more than %zu layers from the head, which the setting i forbids",
                           shown(check, literal_at(check->clause, deep)->goal), depth));
}

static bool choose_modes(ModeCheck *check, size_t place) {
  if (place > check->clause->body.count)
    return depth_fits(check);
  VEC_EACH (reading, literal_at(check->clause, place)->readings) {
    check->chosen[place] = reading;
    bool fits = arguments_fit(check, place) && recall_fits(check, place);
    for (size_t i = 0; i < reading->signature->arity; i++)
      fits = fits && type_fits(check, place, i);
    if (fits && choose_modes(check, place + 1))
      return true;
    if (++check->choices > MOST_CHOICES)
      break;
  }
  return false;
}

void check_modes(Outline *outline, const OutlineClause *clause) {
  ModeCheck check = {outline, clause, .chosen = NEW(const GoalReading *, clause->body.count + 1)};
  if (!choose_modes(&check, 0))
    violate(outline, clause, "%s", check.reason);
  free(check.reason);
  free(check.chosen);
}

static Term type_in_clause(const OutlineClause *clause, Term variable) {
  for (size_t place = 0; place <= clause->body.count; place++)
    VEC_EACH (reading, literal_at(clause, place)->readings)
      for (size_t i = 0; i < reading->signature->arity; i++)
        if (reading->args[i] == variable && reading->signature->types[i] != ANY_TYPE)
          return reading->signature->types[i];
  return ANY_TYPE;
}

static bool tells_more(const Signature *now, const Signature *before) {
  return now->inputs != before->inputs || now->directed != before->directed ||
         memcmp(now->types, before->types, sizeof now->types) != 0;
}

/* Returns whether this use of an invented predicate told anything new. */
static bool infer_from_use(const OutlineClause *clause, size_t place) {
  const OutlineLiteral *literal = literal_at(clause, place);
  Signature *signature = &literal->called->signature, before = *signature;
  for (size_t i = 0; i < signature->arity; i++) {
    Term argument = literal->readings.items->args[i];
    if (signature->types[i] == ANY_TYPE && term_is_open(argument))
      signature->types[i] = type_in_clause(clause, argument);
    if (place && !is_bound_before(clause, place, argument))
      signature->inputs &= ~(1U << i);
  }
  return tells_more(signature, &before);
}

static bool has_its_inputs(const OutlineClause *clause, size_t place, const GoalReading *reading) {
  EACH_BIT (i, needed_inputs(literal_at(clause, place), reading->signature))
    if (!is_bound_before(clause, place, reading->args[i]))
      return false;
  return true;
}

/* The same for a literal that passes it. It may count on the inputs of any reading that runs. */
static bool infer_from_passing(const OutlineClause *clause, size_t place, size_t parameter) {
  const OutlineLiteral *literal = literal_at(clause, place);
  Signature *signature = &literal->readings.items->passed[parameter]->signature,
            before = *signature;
  Mode given = 0;
  bool runs = false;
  VEC_EACH (reading, literal->readings) {
    const Signature *declared = &reading->form->parameters[parameter].passed;
    if (has_its_inputs(clause, place, reading)) {
      given |= declared->directed ? declared->inputs : ~0U;
      signature->directed |= declared->directed;
      runs = true;
    }
  }
  signature->inputs &= runs ? given : ~0U;
  return tells_more(signature, &before);
}

/* Hopper's predicates have the types that they are declared with, and no others. */
static bool infer_from_literal(const Outline *outline, const OutlineClause *clause, size_t place) {
  const OutlineLiteral *literal = literal_at(clause, place);
  if (literal->called)
    return literal->called->kind == DEFINES_INVENTED &&
           !is_hoppers_name(outline, literal->called) && infer_from_use(clause, place);
  bool changed = false;
  for (size_t i = 0; literal->callees.count && i < MOST_PARAMETERS; i++) {
    const Defined *passed = literal->readings.items->passed[i];
    changed |= passed && passed->kind == DEFINES_INVENTED && infer_from_passing(clause, place, i);
  }
  return changed;
}

/* An argument takes the type of any variable that stands there. Where the bias has directions, it
 * is an input if every call binds it. A clash then shows in check_modes(). */
void infer_invented_signatures(Outline *outline) {
  bool directed = false;
  VEC_EACH (signature, outline->task->signatures)
    directed |= signature->directed;
  VEC_EACH (defined, outline->predicates)
    if (defined->kind == DEFINES_INVENTED) {
      defined->signature.directed = directed;
      defined->signature.inputs = (Mode)low_bits(defined->signature.arity);
    }
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (clause, outline->clauses)
      for (size_t place = 0; clause->head.called && place <= clause->body.count; place++)
        changed |= infer_from_literal(outline, clause, place);
  }
}
