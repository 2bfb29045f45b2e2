/* The confusion matrix of one yes-or-no question, and the figures that follow from it. */
#ifndef LAKATOS_BASE_METRICS_H
#define LAKATOS_BASE_METRICS_H

typedef struct {
  long tp, fn, tn, fp;
} Confusion;

void confusion_add(Confusion *total, Confusion part);

/* A figure whose denominator is zero is 0. */
double confusion_precision(Confusion counts);
double confusion_recall(Confusion counts);
double confusion_f1(Confusion counts);
double confusion_accuracy(Confusion counts);
/* The mean recall of the positives and the negatives, or of whichever there are. */
double confusion_balanced_accuracy(Confusion counts);

#endif
