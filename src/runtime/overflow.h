/* A library may overflow its thread's stack on a very deep term, or abort when an allocation fails.
 * Either is running out of memory: the thread stops its run and waits for ever, and the supervisor
 * returns the best result so far. */
#ifndef LAKATOS_RUNTIME_OVERFLOW_H
#define LAKATOS_RUNTIME_OVERFLOW_H

/* The guard is wide enough that no frame steps over it. */
enum { STACK_BYTES = 32 << 20, STACK_GUARD_BYTES = 1 << 20 };

/* Runs the whole body of a thread whose stack has those sizes. The first call installs a handler
 * for SIGSEGV and SIGABRT, which passes every other fault to the handler that was there before. */
void *run_with_overflow_guard(void *(*body)(void *), void *data);

#endif
