#include "runtime/overflow.h"

#include "runtime/run.h"

#include <errno.h>
#include <signal.h>

enum { HANDLER_STACK_BYTES = 64 << 10 };

static struct sigaction before_segv, before_abort;
static pthread_once_t install_once = PTHREAD_ONCE_INIT;

/* The handler's stack lies at the top of the thread's own, which tells where the guard is. */
static bool is_exhaustion(int number, const void *address) {
  int cause = errno;
  stack_t own;
  if (sigaltstack(NULL, &own) || own.ss_size != HANDLER_STACK_BYTES + sizeof(void *))
    return false;
  uintptr_t below = (uintptr_t)own.ss_sp - (uintptr_t)address;
  return number == SIGABRT ? cause == ENOMEM
                           : below > STACK_BYTES / 2 && below < STACK_BYTES + STACK_GUARD_BYTES;
}

static void on_fault(int number, siginfo_t *about, void *context) {
  if (is_exhaustion(number, about->si_addr) && run_entered())
    run_out_of_memory();
  const struct sigaction *previous = number == SIGABRT ? &before_abort : &before_segv;
  if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN) {
    sigaction(number, previous, NULL);
    raise(number);
  } else if (previous->sa_flags & SA_SIGINFO)
    previous->sa_sigaction(number, about, context);
  else
    previous->sa_handler(number);
}

static void install(void) {
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &before_segv);
  sigaction(SIGABRT, &action, &before_abort);
}

void *run_with_overflow_guard(void *(*body)(void *), void *data) {
  /* The odd size tells our threads from the host's. */
  char handler_stack[HANDLER_STACK_BYTES + sizeof(void *)];
  stack_t before;
  pthread_once(&install_once, install);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &before);
  void *result = body(data);
  sigaltstack(&before, NULL);
  return result;
}
