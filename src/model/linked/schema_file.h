/* The clauses of a model's file that give its schema: facts for the tables and links, and a rule of
 * computed/3 for each aggregate. */
#ifndef LAKATOS_MODEL_LINKED_SCHEMA_FILE_H
#define LAKATOS_MODEL_LINKED_SCHEMA_FILE_H

#include "model/linked/schema.h"
#include "model/model_parser.h"

/* schema_write.c: nothing for a table's model. */
void schema_write(Text *text, const Model *model);
/* A list of {name, text, size}. */
json_t *computed_columns_json(const Model *model);

/* schema_read.c */
bool is_schema_clause(const Terms *terms, Term clause);
/* Once the columns' facts are read. A file with no such clause gets no schema. */
bool schema_read(ModelParser *parser, const Clauses *clauses);

/* aggregate_read.c: one rule of computed/3, once the tables and links are read. */
bool aggregate_read(ModelParser *parser, Term head, Term body);

#endif
