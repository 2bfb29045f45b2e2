/* Learns from a task held in memory, or from the folder given as an argument.
 *
 *     cc learn.c $(pkg-config --cflags --libs lakatos) -o learn */
#include <lakatos.h>
#include <stdio.h>
#include <string.h>

static const char *const FILES[][2] = {
    {"birds/bk.pl", "wings(robin). wings(bat). wings(ostrich). eggs(robin). eggs(ostrich). "
                    "eggs(frog)."},
    {"birds/exs.pl", "pos(bird(robin)). pos(bird(ostrich)). neg(bird(bat)). neg(bird(frog))."},
    {"birds/bias.pl", "head_pred(bird,1). body_pred(wings,1). body_pred(eggs,1)."}};

static void show_message(void *stream, lakatos_level_t level, const char *message) {
  fprintf(stream, "%s%s\n", level == LAKATOS_WARNING ? "warning: " : "", message);
}

static lakatos_result_t *learn(lakatos_t *handle, const char *path) {
  lakatos_on_message(handle, show_message, stderr);
  for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
    if (!lakatos_provide(handle, FILES[i][0], FILES[i][1], strlen(FILES[i][1])))
      return NULL;
  return lakatos_set(handle, "timeout", "10") ? lakatos_learn(handle, path) : NULL;
}

int main(int count, char **words) {
  lakatos_t *handle = lakatos_new();
  if (!handle)
    return 1;
  lakatos_result_t *result = learn(handle, count > 1 ? words[1] : "birds");
  bool learned = result && lakatos_result_succeeded(result);
  if (result)
    printf("%s, size %g\n%s", lakatos_result_string(result, "status"),
           lakatos_result_number(result, "size"), lakatos_result_text(result));
  else
    fprintf(stderr, "%s\n", lakatos_error_message(handle));
  lakatos_result_free(result);
  lakatos_free(handle);
  return !learned;
}
