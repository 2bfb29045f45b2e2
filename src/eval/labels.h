/* The labels of the targets' examples, by their arguments. */
#ifndef LAKATOS_EVAL_LABELS_H
#define LAKATOS_EVAL_LABELS_H

#include "logic/term.h"

typedef enum { UNLABELLED, LABEL_POSITIVE, LABEL_NEGATIVE } Label;

typedef struct Labels Labels;

Labels *labels_new(void);
void labels_free(Labels *labels);
/* The arguments must outlast the labels. */
void labels_set(Labels *labels, size_t predicate, const Term *args, size_t arity, Label label);
Label label_of(const Labels *labels, size_t predicate, const Term *args, size_t arity);

#endif
