/* The confusion matrix of one yes-or-no question. */
#ifndef LAKATOS_BASE_METRICS_H
#define LAKATOS_BASE_METRICS_H

typedef struct {
  long tp, fn, tn, fp;
} Confusion;

static inline void confusion_add(Confusion *total, Confusion part) {
  *total = (Confusion){total->tp + part.tp, total->fn + part.fn, total->tn + part.tn,
                       total->fp + part.fp};
}

#endif
