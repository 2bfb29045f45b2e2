/* Backgrounds that reach beyond their own module, into what all of SWI-Prolog shares: named
 * modules, `user`, flag/3, the recorded database, the working directory.
 *
 * Commands with such a background take turns, and each turn ends by undoing its changes
 * (shared.pl). They are told by their words, so a false alarm costs a wait and nothing else. */
#include "prolog/engine.h"

#include "base/embed.h"

#include <ctype.h>
#include <unistd.h>

EMBED_TEXT(prolog_shared, "prolog/shared.pl");

enum { POLL_MICROSECONDS = 500 };

static const char *const SHARING[] = {
    "module(", "use_module(", "reexport(", "flag(",     "set_flag(", "get_flag(",
    "gensym(", "recorda(",    "recordz(",  "recorded(", "chdir(",    "working_directory("};

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static const Run *turn_holder; /* a whole command, since its trials wait for one another */
static size_t turn_takers;

static bool is_word_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

static bool is_sharing_word(const char *word, const char *end) {
  if (*end == ':')
    return islower((unsigned char)*word) &&
           (is_word_byte(end[1]) || end[1] == '(' || end[1] == '\'');
  if (*end != '(' || !strncmp(end + 1, "library(", strlen("library(")))
    return false;
  for (size_t i = 0; i < COUNT_OF(SHARING); i++)
    if (*word == *SHARING[i] && !strncmp(word, SHARING[i], (size_t)(end - word) + 1))
      return true;
  return false;
}

static bool may_share(const char *text) {
  for (const char *word = text, *at = text; *at; at++)
    if (!is_word_byte(*at)) {
      if (at > word && is_sharing_word(word, at))
        return true;
      word = at + 1;
    }
  return false;
}

static bool try_turn(const Run *run) {
  while (run->parent)
    run = run->parent;
  pthread_mutex_lock(&turn_lock);
  bool taken = !turn_takers || turn_holder == run;
  if (taken && !turn_takers++) {
    turn_holder = run;
    engine_extend("lakatos_shared", prolog_shared);
    engine_call("remember_shared", 0, 0);
  }
  pthread_mutex_unlock(&turn_lock);
  return taken;
}

bool shared_take_turn(Prolog *prolog, const Text *text) {
  if (prolog->has_turn || !may_share(text_string(text)))
    return true;
  while (!(prolog->has_turn = try_turn(prolog->run)) && !run_stopped(prolog->run))
    usleep(POLL_MICROSECONDS);
  return prolog->has_turn;
}

void shared_end_turn(Prolog *prolog) {
  if (!prolog->has_turn)
    return;
  pthread_mutex_lock(&turn_lock);
  if (!--turn_takers)
    engine_call("restore_shared", 0, 0);
  pthread_mutex_unlock(&turn_lock);
}
