/* A model's file. Whatever is accepted must be accepted again once it is written. */
#include "harness.h"

#include "model/model.h"

void fuzz(Run *run, const Text *input) {
  Model model = {0}, again = {0};
  if (model_read_text(run, "input", input, &model)) {
    char *written = model_write(&model, "", NULL);
    REQUIRE(model_read_text(run, "written", &(Text){written, strlen(written), 0}, &again));
    free(written);
  }
  model_free(&model);
  model_free(&again);
}
