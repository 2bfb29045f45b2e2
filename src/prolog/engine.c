/* Starting SWI-Prolog, and lending its one engine to one thread at a time. */
#include "prolog/engine.h"

#include "base/embed.h"

#include <SWI-Stream.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

EMBED_TEXT(prolog_support, "prolog/support.pl");

/* Loads our own Prolog text, once, into a module that sees nothing of `user`. Asserting the
 * clauses takes a fifth of the time of load_files/2, and no background can expand them. */
static const char LOADER[] =
    "dynamic(lakatos:extended/1), "
    "assertz(lakatos:(extend(Module, _) :- extended(Module), !)), "
    "assertz(lakatos:(extend(Module, Source) :- "
    "    assertz(extended(Module)), set_module(Module:base(system)), open_string(Source, Stream), "
    "    repeat, read_term(Stream, Term, [module(Module)]), "
    "    (   Term == end_of_file -> !, close(Stream) "
    "    ;   Term = (:- Goal) -> Goal \\= module(_, _), once(Module:Goal), fail "
    "    ;   assertz(Module:Term), fail )))";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static bool started;
static atomic_bool user_is_taken;
static bool forked; /* SWI-Prolog remembers the process and directory of the parent */
static _Thread_local Prolog *current;

static bool load_support(void) {
  term_t loader = PL_new_term_ref();
  return PL_register_foreign_in_module("lakatos", "take_answer", 1, engine_take_answer, 0) &&
         PL_register_foreign_in_module("lakatos", "file_source", 2, engine_file_source, 0) &&
         PL_register_foreign_in_module("lakatos", "may_read", 1, engine_may_read, 0) &&
         PL_register_foreign_in_module("lakatos", "held_fact", 2, engine_held_fact,
                                       PL_FA_NONDETERMINISTIC) &&
         PL_chars_to_term(LOADER, loader) && PL_call(loader, NULL) &&
         engine_extend("lakatos", prolog_support);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): SWI-Prolog sets the type. */
static ssize_t read_nothing(void *handle, char *bytes, size_t length) {
  (void)handle, (void)bytes, (void)length;
  return 0;
}

static ssize_t discard(void *handle, char *bytes, size_t length) {
  (void)handle, (void)bytes;
  return (ssize_t)length;
}

static void note_fork(void) { forked = true; }

static void *initialise(void *unused) {
  static char *arguments[] = {"/lakatos", "-q", "--no-signals", "--sigalert=0", "--no-packs",
                              "--no-tty", "-f", "none",         "-F",           "none",
                              NULL};
  static IOFUNCTIONS silent;
  prefer_large_heap_pages();
  if (!PL_initialise(COUNT_OF(arguments) - 1, arguments))
    return unused;
  silent = *Soutput->functions;
  silent.read = read_nothing;
  silent.write = discard;
  Sinput->functions = Soutput->functions = Serror->functions = &silent;
  /* SWI-Prolog has taken up the user's locale. File names are UTF-8, and numbers have a point. */
  setlocale(LC_ALL, "C");
  setlocale(LC_CTYPE, "C.UTF-8");
  pthread_atfork(NULL, NULL, note_fork);
  started = load_support();
  PL_set_engine(NULL, NULL);
  return unused;
}

/* SWI-Prolog notes where the C stack ends when it starts, and aborts if it is later run below that
 * address, as it could be by another of our threads. So it starts on a stack below all others. */
static void start(void) {
  enum { LOW_ADDRESS = 1 << 28, LOW_STACK_BYTES = 8 << 20 };
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  void *stack = mmap((void *)LOW_ADDRESS, LOW_STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack == MAP_FAILED || pthread_attr_setstack(&attributes, stack, LOW_STACK_BYTES) ||
      pthread_create(&thread, &attributes, initialise, NULL))
    out_of_memory();
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

static bool ensure_started(void) {
  pthread_once(&start_once, start);
  return started;
}

bool prolog_is_started(void) { return started; }

term_t engine_enter(Prolog *prolog, int count) {
  pthread_mutex_lock(&lock);
  PL_set_engine(PL_ENGINE_MAIN, NULL);
  if (forked) {
    PL_changed_cwd();
    PL_set_prolog_flag("pid", PL_INTEGER | FF_FORCE, (intptr_t)getpid());
    forked = false;
  }
  current = prolog;
  prolog->frame = PL_open_foreign_frame();
  prolog->variables.count = prolog->blanks.count = 0;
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
  pthread_mutex_unlock(&lock);
}

bool engine_call(const char *name, int arity, term_t args) {
  return PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                           PL_predicate(name, arity, "lakatos"), args);
}

Prolog *engine_current(void) { return current; }

void prolog_preload(void (*warm_up)(void)) {
  static Prolog nobody;
  if (started || !ensure_started())
    return;
  engine_call("preload", 0, engine_enter(&nobody, 1));
  engine_leave(&nobody);
  user_is_taken = true;
  warm_up();
  user_is_taken = false;
}

Prolog *engine_open(Run *run, Terms *terms, const char *chooser) {
  if (!ensure_started()) {
    run_fail(run, LAKATOS_SYSTEM, "SWI-Prolog could not start");
    return NULL;
  }
  Prolog *prolog = NEW(Prolog, 1);
  *prolog = (Prolog){.run = run, .terms = terms, .dict_name = term_atom(terms, DICT_FUNCTOR)};
  term_t module = engine_enter(prolog, 1);
  if (!engine_call(chooser, 1, module) || !PL_get_atom(module, &prolog->module))
    out_of_memory();
  engine_leave(prolog);
  return prolog;
}

Prolog *prolog_new(Run *run, Terms *terms) {
  bool is_first = !atomic_exchange(&user_is_taken, true);
  return engine_open(run, terms, is_first ? "user_module" : "private_module");
}

void prolog_free(Prolog *prolog) {
  if (!prolog)
    return;
  held_free(prolog);
  VEC_FREE(prolog->sources);
  VEC_FREE(prolog->atoms);
  VEC_FREE(prolog->variables);
  VEC_FREE(prolog->stack);
  VEC_FREE(prolog->blanks);
  free(prolog);
}
