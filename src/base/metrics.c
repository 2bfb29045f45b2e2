#include "base/metrics.h"

static double ratio(long part, long whole) { return whole ? (double)part / (double)whole : 0; }

void confusion_add(Confusion *total, Confusion part) {
  total->tp += part.tp;
  total->fn += part.fn;
  total->tn += part.tn;
  total->fp += part.fp;
}

double confusion_precision(Confusion counts) { return ratio(counts.tp, counts.tp + counts.fp); }

double confusion_recall(Confusion counts) { return ratio(counts.tp, counts.tp + counts.fn); }

double confusion_f1(Confusion counts) {
  return ratio(2 * counts.tp, 2 * counts.tp + counts.fn + counts.fp);
}

double confusion_accuracy(Confusion counts) {
  return ratio(counts.tp + counts.tn, counts.tp + counts.fn + counts.tn + counts.fp);
}

double confusion_balanced_accuracy(Confusion counts) {
  long positives = counts.tp + counts.fn, negatives = counts.tn + counts.fp;
  double recalls = ratio(counts.tp, positives) + ratio(counts.tn, negatives);
  return positives && negatives ? recalls / 2 : recalls;
}
