/* Starting SWI-Prolog, and lending each module's engine to one thread at a time. */
#include "prolog/engine.h"

#include "base/embed.h"
#include "runtime/threads.h"

#include <SWI-Stream.h>
#include <dlfcn.h>
#include <locale.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

EMBED_TEXT(prolog_support, "prolog/support.pl");

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static sem_t start_done;
static bool started;
static _Thread_local Prolog *current;

static bool load_source(const char *name, const char *source) {
  term_t args = PL_new_term_refs(2);
  return PL_put_string_chars(args, source) &&
         PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("open_string", 2, "system"), args) &&
         PL_put_variable(args) &&
         PL_unify_term(args, PL_FUNCTOR_CHARS, "load_files", 2, PL_CHARS, name, PL_LIST, 1,
                       PL_FUNCTOR_CHARS, "stream", 1, PL_TERM, args + 1) &&
         PL_call(args, NULL) &&
         PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("close", 1, "system"), args + 1);
}

static bool load_support(void) {
  return PL_register_foreign_in_module("lakatos", "take_answer", 1, engine_take_answer, 0) &&
         PL_register_foreign_in_module("lakatos", "file_source", 2, engine_file_source, 0) &&
         PL_register_foreign_in_module("lakatos", "held_fact", 2, engine_held_fact,
                                       PL_FA_NONDETERMINISTIC) &&
         load_source("lakatos", prolog_support);
}

/* SWI-Prolog's own plug-ins look for its symbols in the global scope, where a host that loaded us
 * with dlopen(), as Python does, has not put them. */
static void expose_symbols(void) {
  Dl_info library;
  if (dladdr((void *)PL_initialise, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

static ssize_t discard(void *handle, char *bytes, size_t length) {
  (void)handle;
  (void)bytes;
  return (ssize_t)length;
}

/* An engine's own streams are silent, but told/0 and the like go back to the process's. */
static bool initialise_silently(int count, char **arguments) {
  static IOFUNCTIONS silent;
  bool ready = PL_initialise(count, arguments);
  silent = *Soutput->functions;
  silent.write = discard;
  Soutput->functions = Serror->functions = &silent;
  return ready;
}

/* The thread that starts SWI-Prolog becomes its main thread, and must outlive every engine. */
static void *be_main_thread(void *unused) {
  static char *arguments[] = {"lakatos",  "-q", "--no-signals", "--sigalert=0", "--no-packs",
                              "--no-tty", "-f", "none",         "-F",           "none",
                              NULL};
  char *host_locale = strdup(setlocale(LC_ALL, NULL));
  expose_symbols();
  /* The host may have started SWI-Prolog itself, as janus and PySwip do. */
  bool ready = PL_is_initialised(NULL, NULL)
                   ? PL_thread_attach_engine(NULL) > 0
                   : initialise_silently(COUNT_OF(arguments) - 1, arguments);
  started = ready && load_support();
  if (host_locale)
    setlocale(LC_ALL, host_locale);
  free(host_locale);
  sem_post(&start_done);
  for (;;)
    pause();
  return unused;
}

static void start(void) {
  pthread_t thread;
  sem_init(&start_done, 0, 0);
  if (!thread_start(&thread, be_main_thread, NULL))
    return;
  pthread_detach(thread);
  while (sem_wait(&start_done))
    continue;
}

term_t engine_enter(Prolog *prolog, int count) {
  pthread_mutex_lock(&prolog->lock);
  PL_set_engine(prolog->engine, NULL);
  current = prolog;
  prolog->frame = PL_open_foreign_frame();
  prolog->variables.count = 0;
  prolog->symbols_left = SIZE_MAX;
  term_t args = PL_new_term_refs(count);
  if (prolog->module)
    PL_put_atom(args, prolog->module);
  return args;
}

void engine_leave(Prolog *prolog) {
  PL_clear_exception();
  PL_discard_foreign_frame(prolog->frame);
  PL_set_engine(NULL, NULL);
  pthread_mutex_unlock(&prolog->lock);
}

bool engine_call(const char *name, int arity, term_t args) {
  return PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                           PL_predicate(name, arity, "lakatos"), args);
}

Prolog *engine_current(void) { return current; }

bool prolog_start(void) {
  pthread_once(&start_once, start);
  return started;
}

bool prolog_is_started(void) { return started; }

Prolog *prolog_new(Run *run, Terms *terms) {
  PL_engine_t engine = prolog_start() ? engine_new_movable() : NULL;
  if (!engine) {
    run_fail(run, LAKATOS_SYSTEM, "SWI-Prolog could not start");
    return NULL;
  }
  Prolog *prolog = NEW(Prolog, 1);
  *prolog = (Prolog){.run = run, .terms = terms, .engine = engine};
  pthread_mutex_init(&prolog->lock, NULL);
  term_t module = engine_enter(prolog, 1);
  PL_changed_cwd();
  if (!engine_call("open_module", 1, module) || !PL_get_atom(module, &prolog->module))
    out_of_memory();
  PL_register_atom(prolog->module);
  engine_leave(prolog);
  return prolog;
}

void prolog_free(Prolog *prolog) {
  if (!prolog)
    return;
  engine_call("close_module", 1, engine_enter(prolog, 1));
  shared_end_turn(prolog);
  VEC_EACH (atom, prolog->atoms)
    if (*atom)
      PL_unregister_atom(*atom);
  PL_unregister_atom(prolog->module);
  engine_leave(prolog);
  PL_destroy_engine(prolog->engine);
  pthread_mutex_destroy(&prolog->lock);
  held_free(prolog);
  VEC_FREE(prolog->atoms);
  VEC_FREE(prolog->variables);
  VEC_FREE(prolog->stack);
  free(prolog);
}
