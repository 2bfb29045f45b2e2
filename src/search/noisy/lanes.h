/* A depth-first search that can pause, and that runs on all threads with the same result.
 *
 * A fixed number of lanes each hold a stack. In one round every lane takes about the same number of
 * counted steps, seeing nothing of the others. Between rounds, idle lanes take over branches from
 * busy ones, and the caller gathers what the lanes found, in their order. */
#ifndef LAKATOS_SEARCH_NOISY_LANES_H
#define LAKATOS_SEARCH_NOISY_LANES_H

#include "runtime/run.h"

enum { LANES = 32 };

/* The first member of a search's node, which is one block from malloc() and never changes. */
typedef struct {
  size_t branches;
  atomic_int holders;
} Fork;

typedef struct {
  size_t lane, worker;
  long steps;
} Turn;

/* Returns the node that a branch leads to, or NULL if it has no branches. */
typedef Fork *(*Descend)(void *data, Turn *turn, const Fork *parent, size_t branch);

typedef struct {
  Fork *fork;
  size_t next, end;
} Frame;
typedef VEC(Frame) Frames;

typedef struct {
  Run *run;
  Descend descend;
  void *data;
  Frames stacks[LANES];
  long steps[LANES];
} Lanes;

/* Takes ownership of the root, which may be NULL. */
void lanes_add_root(Lanes *lanes, Fork *root);
/* Returns the steps taken. */
long lanes_round(Lanes *lanes);
bool lanes_finished(const Lanes *lanes);
void lanes_free(Lanes *lanes);

#endif
