/* Learns from one input many times through the C API: bench_calls PATH CALLS THREADS */
#include <lakatos.h>
#include <stdio.h>
#include <stdlib.h>

static bool learn_repeatedly(lakatos_t *handle, const char *path, long calls) {
  for (long call = 1; call <= calls; call++) {
    lakatos_result_t *result = lakatos_learn(handle, path);
    if (!result)
      return false;
    if (call == calls)
      puts(lakatos_result_json(result));
    lakatos_result_free(result);
  }
  return true;
}

int main(int count, char **words) {
  if (count != 4) {
    fputs("usage: bench_calls PATH CALLS THREADS\n", stderr);
    return 2;
  }
  lakatos_t *handle = lakatos_new();
  if (!handle)
    return 2;
  bool ran = lakatos_set(handle, "threads", words[3]) &&
             learn_repeatedly(handle, words[1], strtol(words[2], NULL, 10));
  if (!ran)
    fprintf(stderr, "%s\n", lakatos_error_message(handle));
  lakatos_free(handle);
  return ran ? 0 : 2;
}
