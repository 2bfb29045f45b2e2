/* Learning from positives alone. How much a program entails is measured on atoms that could have
 * been examples but are not, and these take the place of the negatives. */
#ifndef LAKATOS_SEARCH_UNLABELLED_H
#define LAKATOS_SEARCH_UNLABELLED_H

#include "bias/task.h"

void unlabelled_substitute(Task *task);

#endif
