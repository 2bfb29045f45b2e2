#include "api/warm_start.h"

#include "api/commands.h"
#include "prolog/prolog.h"

#include <sys/mman.h>

static atomic_bool *prolog_wanted; /* shared with the workers */

bool warm_start_enable(void) {
  void *shared =
      mmap(NULL, sizeof *prolog_wanted, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  prolog_wanted = shared == MAP_FAILED ? NULL : shared;
  return prolog_wanted;
}

void warm_start_note_use(void) {
  if (prolog_wanted && prolog_is_started())
    *prolog_wanted = true;
}

/* A first task binds symbols, loads our Prolog modules and has SWI-Prolog index its own predicates.
 * Doing one here spares each worker that. */
static void warm_up(void) {
  static char *const FILES[][2] = {{"/warm-up/bias.pl", "head_pred(f,1). body_pred(p,1)."},
                                   {"/warm-up/bk.pl", "q(a). p(X) :- q(X)."},
                                   {"/warm-up/exs.pl", "pos(f(a)). neg(f(b))."}};
  Options options;
  options_init(&options);
  options.threads = 1;
  Run *run = run_new(&options);
  for (size_t i = 0; i < COUNT_OF(FILES); i++)
    VEC_PUSH(run->files, (ProvidedFile){FILES[i][0], FILES[i][1], strlen(FILES[i][1])});
  command_learn(run, (const char *[]){"/warm-up", NULL});
}

void warm_start_if_wanted(void) {
  if (prolog_wanted && *prolog_wanted)
    prolog_preload(warm_up);
}
