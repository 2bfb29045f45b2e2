#include "model/linked/schema_sentences.h"

#include "model/sentences.h"

static void end_sentence(json_t *fields, Text *sentence) {
  text_add(sentence, ".");
  field_append(fields, "sentences", json_taking(sentence));
}

static void write_cell_name(Text *text, const char *table, const char *column) {
  char *name = format_string("%s.%s", table, column);
  write_plain_name(text, name);
  free(name);
}

static void add_examples(json_t *fields, const Schema *schema) {
  json_t *table = json_array_get(json_object_get(fields, "tables"), 0);
  json_object_set_new(table, "key", json_array());
  Text sentence = {0};
  text_add(&sentence, "Each example is a row of ");
  write_plain_name(&sentence, schema->tables.items->name);
  VEC_EACH (column, schema->key) {
    text_add(&sentence, column == schema->key.items ? ", known by its " : " and ");
    write_plain_name(&sentence, *column);
    field_append(table, "key", json_string(*column));
  }
  end_sentence(fields, &sentence);
}

static void add_link(json_t *fields, const Schema *schema, const Link *link) {
  const char *from = schema->tables.items[link->from].name,
             *to = schema->tables.items[link->to].name;
  json_t *added = allocated(json_pack("{ss ss ss sb}", "from", from, "name", link->name, "to", to,
                                      "many", link->to_many));
  Text sentence = {0};
  text_add(&sentence, "For a row of ");
  write_plain_name(&sentence, from);
  text_add(&sentence, ", ");
  write_plain_name(&sentence, link->name);
  text_add(&sentence, link->to_many ? " means the rows of " : " means the row of ");
  write_plain_name(&sentence, to);
  for (size_t i = 0; i < link->from_columns.count; i++) {
    const char *own = link->from_columns.items[i], *other = link->to_columns.items[i];
    text_add(&sentence, i ? " and whose " : " whose ");
    write_plain_name(&sentence, other);
    text_add(&sentence, " is its ");
    write_plain_name(&sentence, own);
    field_append(added, "columns", json_pack("[ss]", own, other));
  }
  field_append(fields, "links", added);
  end_sentence(fields, &sentence);
}

static bool is_reached(const Schema *schema, uint32_t table) {
  VEC_EACH (link, schema->links)
    if (link->to == table)
      return true;
  return false;
}

static void add_cut_off(json_t *fields, const Model *model, uint32_t index) {
  const SchemaTable *tables = model->schema->tables.items, *table = &tables[index];
  Text sentence = {0};
  text_add(&sentence, "An example sees a linked row of ");
  write_plain_name(&sentence, table->name);
  text_add(&sentence, " only if ");
  write_cell_name(&sentence, table->name, name_in_table(model, index, table->time));
  text_add(&sentence, " is earlier than its own ");
  write_plain_name(&sentence, name_in_table(model, 0, tables->time));
  end_sentence(fields, &sentence);
}

static void add_visibility(json_t *fields, const Model *model) {
  const Schema *schema = model->schema;
  Text always = {0};
  for (uint32_t i = 0; i < schema->tables.count; i++)
    if (is_reached(schema, i) && schema->tables.items[i].time != NO_TIME)
      add_cut_off(fields, model, i);
    else if (is_reached(schema, i)) {
      text_add(&always, always.count ? ", " : "An example sees every linked row of ");
      write_plain_name(&always, schema->tables.items[i].name);
      text_add(&always, i ? "" : " other than itself");
    }
  if (always.count)
    end_sentence(fields, &always);
}

/* The learner names a column by its meaning, so only one that was named by hand needs a sentence.
 */
static void add_computed(json_t *fields, const Model *model, const Aggregate *aggregate) {
  const Schema *schema = model->schema;
  const char *name = model->columns.items[aggregate->column];
  Text meaning = {0}, sentence = {0};
  write_aggregate_phrase(&meaning, model, aggregate);
  if (strcmp(name, meaning.items) != 0) {
    write_plain_name(&sentence, name);
    text_printf(&sentence, " means the %s", meaning.items);
    end_sentence(fields, &sentence);
  }
  uint32_t table = table_of_row(schema, &aggregate->join, subject_row(model, aggregate));
  field_append(fields, "computed",
               json_pack("{ss so ss}", "name", name, "meaning", json_taking(&meaning), "table",
                         schema->tables.items[table].name));
}

json_t *schema_json(const Model *model) {
  const Schema *schema = model->schema;
  json_t *fields = allocated(json_pack("{s[] s[] s[]}", "tables", "links", "computed"));
  for (uint32_t i = 0; i < schema->tables.count; i++) {
    uint32_t time = schema->tables.items[i].time;
    field_append(fields, "tables",
                 json_pack("{ss ss?}", "name", schema->tables.items[i].name, "time",
                           time == NO_TIME ? NULL : name_in_table(model, i, time)));
  }
  add_examples(fields, schema);
  VEC_EACH (link, schema->links)
    add_link(fields, schema, link);
  add_visibility(fields, model);
  VEC_EACH (aggregate, schema->aggregates)
    add_computed(fields, model, aggregate);
  return fields;
}
