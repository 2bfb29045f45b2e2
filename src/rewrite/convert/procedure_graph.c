/* The decision procedure of a rule set, by order or by vote, as a graph. */
#include "base/numbers.h"
#include "rewrite/convert/converter.h"

Wire no_other_chosen(Graph *graph, const Decision *decision, size_t outcome) {
  size_t mark = graph->stack.count;
  for (size_t i = 0; i < decision->outcomes.count; i++)
    if (i != outcome)
      graph_push(graph, wire_not(decision->outcomes.items[i].chosen));
  return graph_pop_and(graph, mark);
}

/* The pending rules choose their outcome wherever no earlier rule chose another. */
static void apply_pending(Graph *graph, Decision *decision) {
  Wire *chosen = &decision->outcomes.items[decision->open].chosen;
  Wire free = no_other_chosen(graph, decision, decision->open);
  *chosen = decision->pending == WIRE_TRUE
                ? free
                : graph_or(graph, *chosen, graph_and(graph, decision->pending, free));
  decision->pending = WIRE_FALSE;
}

/* A test of a target asks what the earlier rules have set it to. */
static Wire test_wire(Converter *converter, const Condition *test) {
  Decision *decision = decision_on(converter, test);
  if (!decision)
    return input_for(converter, test);
  apply_pending(&converter->graph, decision);
  VEC_EACH (outcome, decision->outcomes)
    if (!strcmp(outcome->value, test->text))
      return outcome->chosen ^ test->negated;
  return WIRE_FALSE ^ test->negated;
}

static Wire body_wire(Converter *converter, const ListedRule *rule) {
  size_t mark = converter->graph.stack.count;
  VEC_EACH (test, rule->body)
    graph_push(&converter->graph, test_wire(converter, test));
  return graph_pop_and(&converter->graph, mark);
}

static void decide_in_order(Converter *converter) {
  Graph *graph = &converter->graph;
  Wire running = WIRE_TRUE;
  VEC_EACH (rule, converter->set.rules) {
    Wire body = body_wire(converter, rule), fires = graph_and(graph, body, running);
    VEC_EACH (head, rule->heads) {
      Decision *decision = decision_on(converter, head);
      size_t outcome = outcome_of(decision, head->text);
      if (outcome != decision->open)
        apply_pending(graph, decision);
      decision->open = outcome;
      decision->pending = graph_or(graph, decision->pending, fires);
    }
    running = rule->stops ? graph_and(graph, running, wire_not(body)) : running;
  }
  VEC_EACH (decision, converter->decisions)
    apply_pending(graph, decision);
}

static int heaviest_first(const void *a, const void *b) {
  const ListedRule *first = a, *second = b;
  return first->weight != second->weight ? COMPARE(second->weight, first->weight)
                                         : COMPARE(first->line, second->line);
}

typedef VEC(Vote) Votes;

/* Returns the outcome of the first default rule, which casts no vote; SIZE_MAX for none. */
static size_t gather_votes(Converter *converter, Decision *decision, Votes *votes) {
  size_t unopposed = SIZE_MAX;
  VEC_EACH (rule, converter->set.rules)
    VEC_EACH (head, rule->heads) {
      if (decision_on(converter, head) != decision)
        continue;
      size_t outcome = outcome_of(decision, head->text);
      if (rule->body.count || rule->weight)
        VEC_PUSH(votes[outcome],
                 (Vote){body_wire(converter, rule), rule->weight ? rule->weight : WEIGHT_UNIT});
      else if (unopposed == SIZE_MAX)
        unopposed = outcome;
    }
  return unopposed;
}

/* Whether `ours` outweigh `theirs` by the margin. A vote that they miss counts for us. */
static bool outweigh(Graph *graph, const Votes *ours, const Votes *theirs, int64_t margin,
                     Wire *result) {
  Votes both = {0};
  VEC_APPEND(both, ours->items, ours->count);
  VEC_EACH (vote, *theirs) {
    VEC_PUSH(both, (Vote){wire_not(vote->wire), vote->weight});
    margin += vote->weight;
  }
  bool built = graph_threshold(graph, both.items, both.count, margin, result);
  VEC_FREE(both);
  return built;
}

/* An outcome wins if it has a vote and beats each other. A tie goes to the earlier. */
static bool compare_votes(Graph *graph, Decision *decision, const Votes *votes) {
  Conclusion *outcomes = decision->outcomes.items;
  for (size_t i = 0; i < decision->outcomes.count; i++) {
    bool has_earlier = false;
    outcomes[i].chosen = votes[i].count ? WIRE_TRUE : WIRE_FALSE;
    for (size_t j = 0; votes[i].count && j < i; j++) {
      Wire wins;
      if (votes[j].count && !outweigh(graph, &votes[i], &votes[j], 1, &wins))
        return false;
      if (!votes[j].count)
        continue;
      outcomes[i].chosen = graph_and(graph, outcomes[i].chosen, wins);
      outcomes[j].chosen = graph_and(graph, outcomes[j].chosen, wire_not(wins));
      has_earlier = true;
    }
    /* Beating an earlier outcome takes a vote, so only the first must be asked for one. */
    if (!has_earlier && !outweigh(graph, &votes[i], &(Votes){0}, 1, &outcomes[i].chosen))
      return false;
  }
  return true;
}

static bool decide_by_vote(Converter *converter, Decision *decision) {
  Votes *votes = NEW(Votes, decision->outcomes.count);
  size_t unopposed = gather_votes(converter, decision, votes);
  bool built = compare_votes(&converter->graph, decision, votes);
  if (unopposed != SIZE_MAX)
    decision->outcomes.items[unopposed].chosen =
        no_other_chosen(&converter->graph, decision, unopposed);
  return built || CONVERTER_FAIL(converter, 0,
                                 "the vote on '%s' needs too many hidden features; round the "
                                 "weights to fewer digits, or use --as max",
                                 decision->column);
}

bool converter_decide(Converter *converter) {
  if (converter->reading == AS_MAX)
    VEC_SORT(converter->set.rules, heaviest_first);
  if (converter->reading != AS_VOTE) {
    decide_in_order(converter);
    return true;
  }
  VEC_EACH (decision, converter->decisions)
    if (!decide_by_vote(converter, decision))
      return false;
  return true;
}
