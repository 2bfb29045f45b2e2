#include "source/infer_types.h"

/* Columns are numbered from 1, so that 0 is no column. */
static uint32_t column_number(size_t signature, size_t position) {
  return (uint32_t)(signature * MAX_ARITY + position + 1);
}

static uint32_t representative(uint32_t *merged_into, uint32_t column) {
  while (merged_into[column]) {
    uint32_t next = merged_into[column];
    merged_into[column] = merged_into[next] ? merged_into[next] : next;
    column = next;
  }
  return column;
}

static void merge_by_value(const FactTable *facts, size_t signature, uint32_t *first_column,
                           uint32_t *merged_into) {
  for (size_t cell = 0; cell < facts->count * facts->arity; cell++) {
    uint32_t *first = &first_column[facts->cells.items[cell] & ~TERM_OPEN];
    uint32_t own = representative(merged_into, column_number(signature, cell % facts->arity));
    *first = *first ? representative(merged_into, *first) : own;
    if (*first != own)
      merged_into[MAX(*first, own)] = MIN(*first, own);
  }
}

void infer_types(Terms *terms, Signature *signatures, size_t count) {
  uint32_t *first_column = NEW(uint32_t, terms->count);
  uint32_t *merged_into = NEW(uint32_t, column_number(count, 0));
  Term *names = NEW(Term, column_number(count, 0));
  for (size_t i = 0; i < count; i++)
    if (signatures[i].facts)
      merge_by_value(signatures[i].facts, i, first_column, merged_into);
  for (size_t i = 0, named = 0; i < count; i++) {
    const FactTable *facts = signatures[i].facts;
    for (size_t position = 0; facts && facts->count && position < facts->arity; position++) {
      Term *name = &names[representative(merged_into, column_number(i, position))];
      if (!*name) {
        char *text = format_string("t%zu", ++named);
        *name = term_atom(terms, text);
        free(text);
      }
      signatures[i].types[position] = *name;
    }
  }
  free(names);
  free(merged_into);
  free(first_column);
}
