/* What every strategy shares: the task, and the best program so far. */
#ifndef LAKATOS_SEARCH_SEARCH_H
#define LAKATOS_SEARCH_SEARCH_H

#include "base/metrics.h"
#include "search/cost.h"
#include "source/examples.h"
#include "space/space.h"

typedef struct {
  Program program;
  Confusion score;
  Term missed[5];  /* for a diagnosis: the first positives that it misses, and then NO_TERM */
  long implied_fp; /* the part of score.fp that no file lists; score.tn has only listed ones */
} Solution;

enum { MOST_OPTIMA = 100 };
/* The choices of --search. */
enum { SEARCH_EXACT, SEARCH_HEURISTIC };

/* HEURISTIC: the search ended by itself, without a proof. */
typedef enum { UNFINISHED, OPTIMAL, NO_SOLUTION, HEURISTIC } SearchStatus;

typedef struct Search {
  Run *run;
  Task *task;
  Database *database;
  Cost cost;
  Labelled examples; /* those that the counts are of */
  Solution best;
  Price price;       /* of `best`; NO_PRICE before the first offer */
  Price lower_bound; /* on the price; that of a program that fits is its size */
  SearchStatus status;
  bool ended_early;   /* the last scheduler gave up a proof that was out of reach */
  bool checked;       /* `best` has been through the checker */
  VEC(Solution) ties; /* with --all-opt, the other optimal programs */
  bool all_ties;      /* there are no more */
  Text proviso;       /* the limits that a proof is relative to, if any beyond the bias */
  struct Functional *functional;           /* set while --functional-test applies */
  struct Counterexamples *counterexamples; /* set while the bias implies negatives */
  bool is_branch;    /* it has only some of the programs, so its bounds are not the task's */
  bool must_restart; /* the strategies have not seen some of those that matter */
  struct FunctionSearch *functions; /* kept from one scheduler to the next */
  long earlier_work;                /* of the schedulers before this one */
  struct Search *whole;             /* set in the search for one target of several (per_target.h) */
  /* Called when `best` improves, and at the end. */
  void (*report)(const struct Search *search);
} Search;

static inline void solution_note_missed(Solution *solution, Term positive) {
  size_t at = 0;
  while (at < COUNT_OF(solution->missed) && solution->missed[at])
    at++;
  if (at < COUNT_OF(solution->missed))
    solution->missed[at] = positive;
}

/* Adds a copy of the solution for other targets. */
void solution_add(Solution *sum, const Solution *part);

/* Learns the task's program. Free the search afterwards. */
void search_run(Search *search, Task *task, void (*report)(const Search *search));
void search_free(Search *search);
/* For a search that starts again, on other examples or with other predicates. */
void search_renew_database(Search *search);

/* Takes the solution, and keeps it if it costs less than the best and is within --max-rules and
 * --max-literals. Adds the declarations that the targets need. False if it breaks those bounds. */
bool search_offer(Search *search, Solution solution);
/* Takes a solution that costs the same as the best, and lists it. False if the list is full. */
bool search_offer_tie(Search *search, Solution solution);
/* Ends the listing. The list holds some form of `best` too, so its first replaces `best`, unless
 * that has invented predicates. */
void search_settle_ties(Search *search);
void search_forget_ties(Search *search);
/* Puts a program in the task's own words, with the declarations that the targets need. */
void search_finish_program(const Search *search, Program *program);
void search_add_declarations(const Search *search, Program *program);
void search_bound(Search *search, Price lower_bound);
/* Drops the lower bound, and any proof, with a warning that gives the reason. */
void search_withdraw_proof(Search *search, const char *reason);
/* Names a limit that the proof is relative to. */
PRINTF_LIKE(2) void search_add_proviso(Search *search, const char *format, ...);
/* The best price, and the lower bound, as users count them. */
double search_shown_cost(const Search *search);
double search_shown_bound(const Search *search);

static inline long confusion_errors(Confusion score) { return score.fn + score.fp; }
static inline Price search_to_beat(const Search *search) {
  return cost_to_beat(&search->cost, search->price);
}
/* What the best program's errors cost. */
static inline Price search_error_price(const Search *search) {
  return cost_price(&search->cost, 0, search->best.score.fn, search->best.score.fp);
}

#endif
