/* Learns a small task many times through the C API, while one call in a hundred times out in an
 * endless loop. Fails unless the host's memory, threads and descriptors stay flat.
 *
 *     bench_endurance [CALLS] */
#include <lakatos.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STUCK_EVERY = 100, REPORTS = 10, ALLOWED_KILOBYTES = 256 };

typedef struct {
  long kilobytes, threads, descriptor_slots;
} Usage;

static Usage usage(void) {
  Usage now = {0};
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status)) {
    sscanf(line, "RssAnon: %ld", &now.kilobytes);
    sscanf(line, "Threads: %ld", &now.threads);
    sscanf(line, "FDSize: %ld", &now.descriptor_slots);
  }
  if (status)
    fclose(status);
  return now;
}

static bool provide(lakatos_t *handle, const char *path, const char *text) {
  return lakatos_provide(handle, path, text, strlen(text));
}

static bool learn(bool stuck) {
  lakatos_t *handle = lakatos_new();
  bool ready = handle && lakatos_set(handle, "timeout", stuck ? "0.05" : "60") &&
               provide(handle, "t/bias.pl", "head_pred(f,1). body_pred(p,1).") &&
               provide(handle, "t/exs.pl", "pos(f(a)). neg(f(b)).") &&
               provide(handle, "t/bk.pl", stuck ? ":- repeat, fail." : "p(X) :- X == a.");
  lakatos_result_t *result = ready ? lakatos_learn(handle, "t") : NULL;
  bool expected =
      result && !strcmp(lakatos_result_string(result, "status"), stuck ? "timeout" : "optimal");
  if (!expected && handle)
    fprintf(stderr, "%s\n", result ? lakatos_result_json(result) : lakatos_error_message(handle));
  lakatos_result_free(result);
  lakatos_free(handle);
  return expected;
}

int main(int count, char **words) {
  long step = (count > 1 ? strtol(words[1], NULL, 10) : 10000) / REPORTS;
  Usage first = {0}, last = {0};
  puts("| Calls | Memory, kB | Threads | Descriptor slots |\n|---|---|---|---|");
  for (long call = 1; call <= step * REPORTS; call++) {
    if (!learn(call % STUCK_EVERY == 0))
      return 2;
    if (call % step)
      continue;
    last = usage();
    first = call == step ? last : first;
    printf("| %ld | %ld | %ld | %ld |\n", call, last.kilobytes, last.threads,
           last.descriptor_slots);
    fflush(stdout);
  }
  return !last.threads || last.kilobytes > first.kilobytes + ALLOWED_KILOBYTES ||
         last.threads > first.threads || last.descriptor_slots > first.descriptor_slots;
}
