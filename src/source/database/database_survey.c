/* What was found in a database, as JSON. docs/database-sources.md lists the fields. */
#include "source/database/loading.h"

#include "base/json.h"
#include "base/numbers.h"

static const char *const ORIGINS[] = {"declared", "inferred", "given"};

static json_t *column_names(const DatabaseTable *table, const Numbers *columns) {
  json_t *names = json_array();
  VEC_EACH (column, *columns)
    json_array_append_new(names, json_string(column_at(table, *column)->name));
  return names;
}

static const char *role_of(const RelationalDatabase *database, const DatabaseTable *table,
                           uint32_t column) {
  const SourceColumn *source = &table->sources.items[column];
  uint32_t index = index_of(database, table);
  if (!may_be_key(database, index, column))
    return column_at(table, column)->is_target ? "target" : "weights";
  if ((int)column == table->time)
    return "time";
  if (numbers_have(&table->attributes, column))
    return "attribute";
  if (is_linking(database, index, column))
    return "link";
  if (source->is_keyed)
    return "key";
  if (source->is_ignored || source->is_reference)
    return "ignored";
  if (!table->is_reached)
    return "not reached";
  if (source->has_blobs)
    return "blob";
  if (source->copies_target)
    return "copy of target";
  if (source->is_identifier)
    return "identifier";
  return is_later_date(database, table, column) ? "later date" : "empty";
}

static json_t *column_survey(const RelationalDatabase *database, const DatabaseTable *table,
                             uint32_t index) {
  const Column *column = column_at(table, index);
  const SourceColumn *source = &table->sources.items[index];
  bool has_values = column->keep && (column->numbers.count || column->values.count);
  size_t missing = 0;
  for (size_t row = 0; row < table->table->rows; row++)
    missing += source->is_keyed ? !source->keys.items[row].bits
                                : isnan(column_number(column, row)) && !column_code(column, row);
  bool was_read = source->is_keyed || (column->keep && !source->has_blobs);
  return allocated(json_pack("{ss ss? ss so}", "name", column->name, "type",
                             has_values ? type_name(column->type) : NULL, "role",
                             role_of(database, table, index), "missing",
                             was_read ? json_integer((json_int_t)missing) : json_null()));
}

static json_t *table_survey(const RelationalDatabase *database, const DatabaseTable *table) {
  json_t *columns = json_array();
  for (uint32_t c = 0; c < table->sources.count; c++)
    json_array_append_new(columns, column_survey(database, table, c));
  return allocated(
      json_pack("{ss sI so ss? ss? sI sb so}", "name", table->name, "rows",
                (json_int_t)table->table->rows, "key", column_names(table, &table->key),
                "key_origin", table->key.count ? ORIGINS[table->key_origin] : NULL, "time",
                table->time == NO_COLUMN ? NULL : column_at(table, (size_t)table->time)->name,
                "rows_without_time", (json_int_t)table->timeless, "reached", table->is_reached,
                "columns", columns));
}

static json_t *link_survey(const RelationalDatabase *database, const ForeignKey *link) {
  const DatabaseTable *child = &database->tables.items[link->child];
  const DatabaseTable *parent = &database->tables.items[link->parent];
  json_int_t linked = 0;
  for (size_t row = 0; row < child->table->rows; row++)
    linked += link->parent_rows[row] != NO_ROW;
  return allocated(json_pack("{ss so ss so ss sI sI}", "child", child->name, "child_columns",
                             column_names(child, &link->child_columns), "parent", parent->name,
                             "parent_columns", column_names(parent, &link->parent_columns),
                             "origin", ORIGINS[link->origin], "linked", linked, "dangling",
                             (json_int_t)link->dangling));
}

static bool is_timed(const RelationalDatabase *database) {
  bool timed = false;
  VEC_EACH (table, database->tables) {
    Numbers dates = date_columns(table);
    timed |= table->time != NO_COLUMN || (!has_target(database) && dates.count);
    VEC_FREE(dates);
  }
  return timed && !times_are_off(database);
}

json_t *database_survey(const RelationalDatabase *database) {
  const DatabaseTable *target = &database->tables.items[database->target];
  json_t *tables = json_array(), *links = json_array(), *left_out = json_array();
  VEC_EACH (table, database->tables)
    json_array_append_new(tables, table_survey(database, table));
  VEC_EACH (link, database->foreign_keys)
    json_array_append_new(links, link_survey(database, link));
  VEC_EACH (name, database->left_out)
    json_array_append_new(left_out, json_string(*name));
  return allocated(
      json_pack("{ss? so sb so so so}", "target_table", has_target(database) ? target->name : NULL,
                "targets", column_names(target, &database->target_columns), "timed",
                is_timed(database), "tables", tables, "links", links, "left_out", left_out));
}
