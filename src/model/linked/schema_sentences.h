/* The tables, links and cut-offs of a database's model, for its readers. */
#ifndef LAKATOS_MODEL_LINKED_SCHEMA_SENTENCES_H
#define LAKATOS_MODEL_LINKED_SCHEMA_SENTENCES_H

#include "model/linked/schema.h"

/*   tables      [{name, key, time}]; the first has the examples, and only it has a `key`
 *   links       [{from, name, to, many, columns: [[from, to]]}]
 *   computed    [{name, meaning, table}], with the table whose rows it sums up
 *   sentences   the same in English: one on the examples, one on each link, and then the rest */
json_t *schema_json(const Model *model);

#endif
