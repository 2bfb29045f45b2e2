#include "report/scores.h"

static const struct {
  const char *field, *label;
  double (*of)(Confusion counts);
} FIGURES[] = {{"precision", "precision", confusion_precision},
               {"recall", "recall", confusion_recall},
               {"f1", "F1", confusion_f1},
               {"accuracy", "accuracy", confusion_accuracy},
               {"balanced_accuracy", "balanced accuracy", confusion_balanced_accuracy}};

void write_scores(Text *text, const char *margin, Confusion counts) {
  text_printf(text, "%s%-9s %10s %13s\n", margin, "", "entailed", "not entailed");
  text_printf(text, "%s%-9s %10ld %13ld\n", margin, "positive", counts.tp, counts.fn);
  text_printf(text, "%s%-9s %10ld %13ld\n", margin, "negative", counts.fp, counts.tn);
  for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
    text_printf(text, "%s%s %.3f", i ? ", " : margin, FIGURES[i].label, FIGURES[i].of(counts));
  text_add(text, "\n");
}

json_t *scores_json(Confusion counts) {
  json_t *fields =
      allocated(json_pack("{sI sI sI sI}", "tp", (json_int_t)counts.tp, "fn", (json_int_t)counts.fn,
                          "tn", (json_int_t)counts.tn, "fp", (json_int_t)counts.fp));
  for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
    json_object_set_new(fields, FIGURES[i].field, json_real(FIGURES[i].of(counts)));
  return fields;
}
