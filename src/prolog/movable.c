/* An engine that any thread may run.
 *
 * SWI-Prolog notes where an engine's C stack ends when it first needs to know, and aborts if it is
 * later run below that address, as it would be by another of our threads. So each engine is made,
 * and first used, on a stack that lies below all others. */
#include "prolog/engine.h"

#include <sys/mman.h>

static const size_t LOW_STACK_BYTES = 4 << 20;
/* Far below where the system puts the stacks of threads. */
static const uintptr_t LOWEST_ADDRESS = 1U << 28, HIGHEST_ADDRESS = 1U << 31;

static pthread_mutex_t stack_lock = PTHREAD_MUTEX_INITIALIZER;
static void *low_stack;

static void *map_low_stack(void) {
  for (uintptr_t address = LOWEST_ADDRESS; address < HIGHEST_ADDRESS; address += LOWEST_ADDRESS) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *stack = mmap((void *)address, LOW_STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if ((uintptr_t)stack == address)
      return stack;
    if (stack != MAP_FAILED)
      munmap(stack, LOW_STACK_BYTES);
  }
  return NULL;
}

static void *create_and_use(void *unused) {
  (void)unused;
  PL_engine_t engine = PL_create_engine(NULL);
  if (!engine)
    return NULL;
  PL_set_engine(engine, NULL);
  engine_call("use_c_stack", 0, 0);
  PL_set_engine(NULL, NULL);
  return engine;
}

PL_engine_t engine_new_movable(void) {
  pthread_mutex_lock(&stack_lock);
  low_stack = low_stack ? low_stack : map_low_stack();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread;
  void *engine = NULL;
  if (low_stack && !pthread_attr_setstack(&attributes, low_stack, LOW_STACK_BYTES) &&
      !pthread_create(&thread, &attributes, create_and_use, NULL))
    pthread_join(thread, &engine);
  pthread_attr_destroy(&attributes);
  pthread_mutex_unlock(&stack_lock);
  return engine;
}
