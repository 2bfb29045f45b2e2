#include "search/noisy/lanes.h"

#include "runtime/threads.h"

/* A step is a few nanoseconds. A round must dwarf the cost of waking the threads. */
enum { STEPS_PER_TURN = 30000, STEPS_PER_NODE = 20 };

static void push(Frames *stack, Fork *fork, size_t next, size_t end) {
  fork->holders++;
  VEC_PUSH(*stack, (Frame){fork, next, end});
}

static void pop(Frames *stack) {
  Fork *fork = stack->items[--stack->count].fork;
  if (!--fork->holders)
    free(fork);
}

static void enter(Frames *stack, Fork *fork) {
  if (fork) {
    atomic_init(&fork->holders, 0);
    push(stack, fork, 0, fork->branches);
  }
  while (stack->count && VEC_LAST(*stack).next == VEC_LAST(*stack).end)
    pop(stack);
}

void lanes_add_root(Lanes *lanes, Fork *root) { enter(&lanes->stacks[0], root); }

static void take_turn(void *data, size_t lane, size_t worker) {
  Lanes *lanes = data;
  Frames stack = lanes->stacks[lane];
  Turn turn = {lane, worker, 0};
  while (stack.count && turn.steps < STEPS_PER_TURN && !run_stopped(lanes->run)) {
    Frame *top = &VEC_LAST(stack);
    turn.steps += STEPS_PER_NODE;
    enter(&stack, lanes->descend(lanes->data, &turn, top->fork, top->next++));
  }
  lanes->stacks[lane] = stack;
  lanes->steps[lane] = turn.steps;
}

/* The frame nearest the root that can spare a branch, and of those the one with most. */
static Frame *richest_frame(Lanes *lanes) {
  Frame *richest = NULL;
  size_t shallowest = SIZE_MAX;
  for (Frames *stack = lanes->stacks; stack < lanes->stacks + LANES; stack++)
    for (size_t depth = 0; depth < stack->count && depth <= shallowest; depth++) {
      Frame *frame = &stack->items[depth];
      size_t left = frame->end - frame->next;
      if (left > (depth + 1 == stack->count) &&
          (!richest || depth < shallowest || left > richest->end - richest->next))
        richest = frame, shallowest = depth;
    }
  return richest;
}

static void share_work(Lanes *lanes) {
  for (Frames *idle = lanes->stacks; idle < lanes->stacks + LANES; idle++) {
    Frame *frame = idle->count ? NULL : richest_frame(lanes);
    if (frame) {
      size_t middle = (frame->next + frame->end) / 2;
      push(idle, frame->fork, middle, frame->end);
      frame->end = middle;
    }
  }
}

long lanes_round(Lanes *lanes) {
  share_work(lanes);
  parallel_for(lanes->run, LANES, take_turn, lanes);
  long steps = 0;
  for (size_t lane = 0; lane < LANES; lane++)
    steps += lanes->steps[lane];
  return steps;
}

bool lanes_finished(const Lanes *lanes) {
  for (size_t lane = 0; lane < LANES; lane++)
    if (lanes->stacks[lane].count)
      return false;
  return true;
}

void lanes_free(Lanes *lanes) {
  for (Frames *stack = lanes->stacks; stack < lanes->stacks + LANES; stack++) {
    while (stack->count)
      pop(stack);
    VEC_FREE(*stack);
  }
}
