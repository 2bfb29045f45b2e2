#include "verify/outline.h"

#include "base/numbers.h"
#include "logic/write.h"

static void collect_variables(const Terms *terms, Term term, Numbers *variables) {
  if (is_variable_term(terms, term))
    numbers_include(variables, term);
  for (size_t i = 0; term_is_open(term) && i < term_arity(terms, term); i++)
    collect_variables(terms, term_args(terms, term)[i], variables);
}

Defined *outline_defined(const Outline *outline, Term name, size_t arity) {
  size_t place = functor_index_find(&outline->by_functor, name, arity);
  return place == NO_FUNCTOR ? NULL : &outline->predicates.items[place];
}

static void add_defined(Outline *outline, Defined defined) {
  functor_index_add(&outline->by_functor, defined.name, defined.signature.arity,
                    outline->predicates.count);
  VEC_PUSH(outline->predicates, defined);
}

static Defined *find_defined(const Outline *outline, Term goal) {
  return outline_defined(outline, term_name(outline->terms, goal),
                         term_arity(outline->terms, goal));
}

/* Variable i of the pattern takes args[i]. No pattern repeats a variable. */
static bool match_pattern(const Terms *terms, Term pattern, Term term, Term *args) {
  if (is_variable_term(terms, pattern)) {
    args[term_node(terms, pattern)->integer] = term;
    return true;
  }
  bool matches = term_name(terms, pattern) == term_name(terms, term) &&
                 term_arity(terms, pattern) == term_arity(terms, term);
  for (size_t i = 0; matches && i < term_arity(terms, pattern); i++)
    matches = match_pattern(terms, term_args(terms, pattern)[i], term_args(terms, term)[i], args);
  return matches;
}

static bool read_arithmetic(const Terms *terms, Term goal, Numerical kind, Term *args) {
  static const char *const OPERATORS[] = {[NUMERICAL_GEQ] = ">=",
                                          [NUMERICAL_LEQ] = "=<",
                                          [NUMERICAL_ADD] = "+",
                                          [NUMERICAL_MULT] = "*"};
  if (kind == NUMERICAL_ADD || kind == NUMERICAL_MULT) {
    if (!term_is(terms, goal, "is", 2))
      return false;
    args[2] = term_args(terms, goal)[0];
    goal = term_args(terms, goal)[1];
  }
  if (!term_is(terms, goal, OPERATORS[kind], 2))
    return false;
  memcpy(args, term_args(terms, goal), 2 * sizeof *args);
  return true;
}

static bool read_as(const Terms *terms, Term goal, Term name, GoalReading *reading) {
  const Signature *signature = reading->signature;
  if (signature->unfolded)
    return match_pattern(terms, signature->unfolded, goal, reading->args);
  if (signature->numerical && read_arithmetic(terms, goal, signature->numerical, reading->args))
    return true;
  if (term_name(terms, goal) != name || term_arity(terms, goal) != signature->arity)
    return false;
  memcpy(reading->args, term_args(terms, goal), signature->arity * sizeof *reading->args);
  return true;
}

/* The task's signatures for goals that pass predicates are the search's, and are not trusted. */
static void find_readings(Outline *outline, Term goal, OutlineLiteral *literal) {
  literal->called = find_defined(outline, goal);
  if (literal->called) {
    GoalReading reading = {.signature = &literal->called->signature};
    if (read_as(outline->terms, goal, literal->called->name, &reading))
      VEC_PUSH(literal->readings, reading);
    VEC_PUSH(literal->callees, literal->called);
    return;
  }
  read_higher_order(outline, goal, literal);
  const Task *task = outline->task;
  for (size_t i = task->targets.count; i < task->signatures.count; i++) {
    const Signature *signature = &task->signatures.items[i];
    GoalReading reading = {.signature = signature};
    if (signature->in_body && !signature->declared_as &&
        read_as(outline->terms, goal, signature->name, &reading))
      VEC_PUSH(literal->readings, reading);
  }
}

/* One of Aleph's modes may itself be a negation, so the whole goal is tried first. */
static OutlineLiteral read_literal(Outline *outline, Term goal) {
  OutlineLiteral literal = {.goal = goal};
  find_readings(outline, goal, &literal);
  literal.negated = !literal.readings.count && term_is(outline->terms, goal, "\\+", 1);
  if (literal.negated)
    find_readings(outline, *term_args(outline->terms, goal), &literal);
  collect_variables(outline->terms, goal, &literal.variables);
  return literal;
}

static bool is_declared_goal(Outline *outline, Term goal) {
  OutlineLiteral literal = {0};
  find_readings(outline, goal, &literal);
  bool declared = literal.readings.count;
  VEC_FREE(literal.readings);
  VEC_FREE(literal.callees);
  return declared;
}

/* A join calls a recursive part as once(Part(...)), on the arguments of its own head. */
static void note_recursive_part(const Outline *outline, const OutlineClause *clause, Term goal) {
  const Task *task = outline->task;
  Defined *called = find_defined(outline, goal), *target = outline->predicates.items;
  if (task->run->options.join && task->limits.recursion && task->targets.count == 1 &&
      clause->head.called == target && called && called != target &&
      called->signature.arity == target->signature.arity &&
      !memcmp(term_args(outline->terms, goal), term_args(outline->terms, clause->head.goal),
              target->signature.arity * sizeof goal))
    *called = (Defined){called->name, DEFINES_PART, .signature = target->signature};
}

static void read_body(Outline *outline, OutlineClause *clause, Term body) {
  const Terms *terms = outline->terms;
  for (; term_is(terms, body, ",", 2) && !is_declared_goal(outline, body);
       body = term_args(terms, body)[1])
    read_body(outline, clause, term_args(terms, body)[0]);
  if (term_is(terms, body, "once", 1) && !is_declared_goal(outline, body)) {
    note_recursive_part(outline, clause, *term_args(terms, body));
    read_body(outline, clause, *term_args(terms, body));
  } else
    VEC_PUSH(clause->body, read_literal(outline, body));
}

static bool share_own_variable(const OutlineClause *clause, const OutlineLiteral *a,
                               const OutlineLiteral *b) {
  VEC_EACH (variable, a->variables)
    if (numbers_have(&b->variables, *variable) && !numbers_have(&clause->head.variables, *variable))
      return true;
  return false;
}

static void merge_parts(OutlineClause *clause, size_t kept, size_t merged) {
  VEC_EACH (literal, clause->body)
    literal->part = literal->part == merged ? kept : literal->part;
}

static void find_parts(OutlineClause *clause) {
  OutlineLiteral *body = clause->body.items;
  for (size_t i = 0; i < clause->body.count; i++)
    body[i].part = i;
  for (size_t i = 0; i < clause->body.count; i++)
    for (size_t j = 0; j < i; j++)
      if (body[i].part != body[j].part && share_own_variable(clause, &body[i], &body[j]))
        merge_parts(clause, MIN(body[i].part, body[j].part), MAX(body[i].part, body[j].part));
}

static Term head_of(const Terms *terms, Term clause) {
  return term_is(terms, clause, ":-", 2) ? *term_args(terms, clause) : clause;
}

static bool is_directive(const Terms *terms, Term clause) {
  return term_is(terms, clause, ":-", 1) || term_is(terms, clause, "?-", 1);
}

static OutlineClause read_clause(Outline *outline, const Clause *source, size_t index) {
  const Terms *terms = outline->terms;
  Term head = head_of(terms, source->term);
  OutlineClause clause = {source, index, .head = read_literal(outline, head)};
  if (head != source->term)
    read_body(outline, &clause, term_args(terms, source->term)[1]);
  VEC_APPEND(clause.variables, clause.head.variables.items, clause.head.variables.count);
  VEC_EACH (literal, clause.body)
    VEC_EACH (variable, literal->variables)
      numbers_include(&clause.variables, *variable);
  find_parts(&clause);
  return clause;
}

/* A head that is neither a target nor free to be invented gets no entry. */
static void list_predicates(Outline *outline, const Clauses *clauses) {
  const Task *task = outline->task;
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    add_defined(outline, (Defined){signature->name, DEFINES_TARGET, .signature = *signature});
  }
  VEC_EACH (clause, *clauses) {
    Term head = head_of(task->terms, clause->term), name = term_name(task->terms, head);
    uint32_t arity = term_arity(task->terms, head);
    if (!is_directive(task->terms, clause->term) && !find_defined(outline, head) &&
        !task_signature(task, name, arity) && arity <= MAX_ARITY)
      add_defined(outline,
                  (Defined){name, DEFINES_INVENTED, .signature = {.name = name, .arity = arity}});
  }
}

static void close_calls(Outline *outline) {
  Defined *predicates = outline->predicates.items;
  size_t count = outline->predicates.count;
  VEC(Defined *) callers = {0};
  VEC_EACH (clause, outline->clauses)
    VEC_EACH (literal, clause->body)
      for (size_t i = 0; clause->head.called && i < literal->callees.count; i++) {
        Defined *caller = clause->head.called;
        if (!caller->reaches) {
          caller->reaches = NEW(bool, count);
          VEC_PUSH(callers, caller);
        }
        caller->reaches[literal->callees.items[i] - predicates] = true;
      }
  VEC_EACH (through, callers)
    VEC_EACH (from, callers)
      for (size_t to = 0; defined_reaches(outline, *from, *through) && to < count; to++)
        (*from)->reaches[to] |= (*through)->reaches[to];
  VEC_FREE(callers);
}

/* Targets that can share nothing are groups of their own, as is each recursive part. */
static void assign_groups(Outline *outline) {
  bool apart = !outline->task->limits.invention && !task_invents_arguments(outline->task);
  VEC_EACH (defined, outline->predicates)
    apart &= !(defined->kind == DEFINES_TARGET && defined->signature.in_body);
  outline->groups = 1;
  VEC_EACH (owner, outline->predicates) {
    bool later_target = owner->kind == DEFINES_TARGET && owner != outline->predicates.items;
    if (owner->kind != DEFINES_PART && !(later_target && apart))
      continue;
    owner->group = outline->groups++;
    if (!owner->reaches)
      continue;
    VEC_EACH (other, outline->predicates)
      if (other->kind == DEFINES_INVENTED && defined_reaches(outline, owner, other))
        other->group = owner->group;
  }
}

Outline outline_new(const Task *task, const Clauses *clauses, Violations *violations) {
  Outline outline = {task, task->terms, .violations = violations};
  list_predicates(&outline, clauses);
  for (size_t i = 0; i < clauses->count; i++)
    if (!is_directive(task->terms, clauses->items[i].term))
      VEC_PUSH(outline.clauses, read_clause(&outline, &clauses->items[i], i));
  close_calls(&outline);
  assign_groups(&outline);
  return outline;
}

static void literal_free(OutlineLiteral *literal) {
  VEC_FREE(literal->readings);
  VEC_FREE(literal->callees);
  VEC_FREE(literal->variables);
}

void outline_free(Outline *outline) {
  VEC_EACH (clause, outline->clauses) {
    literal_free(&clause->head);
    VEC_EACH (literal, clause->body)
      literal_free(literal);
    VEC_FREE(clause->body);
    VEC_FREE(clause->variables);
  }
  VEC_EACH (defined, outline->predicates)
    free(defined->reaches);
  VEC_FREE(outline->clauses);
  VEC_FREE(outline->predicates);
  functor_index_free(&outline->by_functor);
  arena_free(&outline->arena);
}

void violate(Outline *outline, const OutlineClause *clause, const char *format, ...) {
  Text reason = {0};
  TEXT_FORMAT(&reason, format);
  VEC_PUSH(*outline->violations,
           (Violation){clause ? clause->index : WHOLE_PROGRAM, text_take(&reason)});
}

static const char *keep_text(Outline *outline, Text *text) {
  enum { LONGEST = 200 };
  text_shorten(text, LONGEST);
  const char *kept = arena_string(&outline->arena, text_string(text), text->count);
  VEC_FREE(*text);
  return kept;
}

const char *outline_text(Outline *outline, const OutlineClause *clause, Term term) {
  Text text = {0};
  write_named_term(&text, outline->terms, term, clause->source->names);
  return keep_text(outline, &text);
}

const char *outline_indicator(Outline *outline, Term name, size_t arity) {
  Text text = {0};
  write_indicator(&text, outline->terms, name, arity);
  return keep_text(outline, &text);
}
