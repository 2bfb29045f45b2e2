/* The text of an Aleph or Progol file, as Prolog that can be loaded. */
#ifndef LAKATOS_SOURCE_ALEPH_ALEPH_TEXT_H
#define LAKATOS_SOURCE_ALEPH_ALEPH_TEXT_H

#include "base/text.h"

/* Every clause keeps its line, so that messages can name it. */
typedef struct {
  Text background, positives, negatives;
  bool has_examples;   /* it has a section for them, or is Progol's and lists some */
  bool has_modes;      /* it has a directive that only such a file would */
  size_t open_section; /* the line of a section of examples that never ends, or 0 */
} AlephText;

/* Progol's ? becomes a full stop, and the commands that would start Aleph or Progol go. Beside
 * a file of positives, a fact of a target is background even in Progol's syntax. */
AlephText aleph_text_split(const Text *text, bool has_example_files);
void aleph_text_free(AlephText *split);
/* Removes the :- before each of Progol's negative examples, in a file that holds nothing else. */
void aleph_text_strip_denials(Text *text);

#endif
