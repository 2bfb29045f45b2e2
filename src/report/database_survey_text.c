/* What `check` prints for a database. */
#include "report/plain_text.h"

enum { WIDEST_NAME = 32 };

static void write_names(Text *text, const json_t *names, const char *between) {
  JSON_EACH (name, names)
    text_printf(text, "%s%s", name_index ? between : "", json_string_value(name));
}

static int characters_in(const char *name) {
  int count = 0;
  for (; *name; name++)
    count += (*name & 0xC0) != 0x80;
  return count;
}

/* Of the widest name, up to a limit. */
static int name_width(const json_t *named) {
  int width = 0;
  JSON_EACH (item, named)
    width = MAX(width, MIN(characters_in(field_text(item, "name")), WIDEST_NAME));
  return width;
}

static void write_padded_name(Text *text, const json_t *item, int width) {
  const char *name = field_text(item, "name");
  text_printf(text, "  %s%*s  ", name, MAX(width - characters_in(name), 0), "");
}

static void write_table(Text *text, const json_t *table) {
  long rows = field_integer(table, "rows");
  text_printf(text, "table %s: %ld row%s, ", field_text(table, "name"), rows, rows == 1 ? "" : "s");
  if (*field_text(table, "key_origin")) {
    text_add(text, "key ");
    write_names(text, json_object_get(table, "key"), "+");
    text_printf(text, " (%s)\n", field_text(table, "key_origin"));
  } else
    text_add(text, "no key\n");
  int width = name_width(json_object_get(table, "columns"));
  JSON_EACH (column, json_object_get(table, "columns")) {
    write_padded_name(text, column, width);
    text_printf(text, "%-6s  %s", field_text(column, "type"), field_text(column, "role"));
    if (field_integer(column, "missing"))
      text_printf(text, ", %ld missing", field_integer(column, "missing"));
    text_add(text, "\n");
  }
  text_add(text, "\n");
}

static void write_links(Text *text, const json_t *links) {
  text_add(text, json_array_size(links) ? "links:\n" : "links: none\n");
  JSON_EACH (link, links) {
    text_printf(text, "  %s.", field_text(link, "child"));
    write_names(text, json_object_get(link, "child_columns"), "+");
    text_printf(text, " = %s.", field_text(link, "parent"));
    write_names(text, json_object_get(link, "parent_columns"), "+");
    text_printf(text, " (%s): %ld linked", field_text(link, "origin"),
                field_integer(link, "linked"));
    if (field_integer(link, "dangling"))
      text_printf(text, ", %ld dangling", field_integer(link, "dangling"));
    text_add(text, "\n");
  }
}

static const json_t *target_table(const json_t *survey) {
  JSON_EACH (table, json_object_get(survey, "tables"))
    if (!strcmp(field_text(table, "name"), field_text(survey, "target_table")))
      return table;
  return NULL;
}

static size_t count_dates(const json_t *table) {
  size_t dates = 0;
  JSON_EACH (column, json_object_get(table, "columns"))
    dates += !strcmp(field_text(column, "type"), "date");
  return dates;
}

static void write_cut_off(Text *text, const json_t *table, const json_t *target) {
  const char *time = field_text(table, "time");
  if (*time && target)
    text_printf(text, "visible where %s is before %s.%s", time, field_text(target, "name"),
                field_text(target, "time"));
  else if (*time)
    text_printf(text, "visible where %s is before the target's time", time);
  else if (!count_dates(table))
    text_add(text, "always visible, as it has no date");
  else
    text_add(text, target ? "always visible, as --time says" : "--time must name one of its dates");
  if (field_integer(table, "rows_without_time"))
    text_printf(text, "; never where it is missing (%ld)",
                field_integer(table, "rows_without_time"));
  text_add(text, "\n");
}

static void write_cut_offs(Text *text, const json_t *survey) {
  const json_t *tables = json_object_get(survey, "tables");
  if (!field_true(survey, "timed")) {
    text_add(text, "\ncut-offs: none, so every linked row is always visible\n");
    return;
  }
  text_add(text, "\ncut-offs:\n");
  JSON_EACH (table, tables)
    if (field_true(table, "reached")) {
      write_padded_name(text, table, name_width(tables));
      write_cut_off(text, table, target_table(survey));
    }
}

static void write_unused(Text *text, const json_t *survey) {
  bool first = true;
  JSON_EACH (table, json_object_get(survey, "tables"))
    if (!field_true(table, "reached")) {
      text_printf(text, "%s%s", first ? "no link reaches: " : ", ", field_text(table, "name"));
      first = false;
    }
  text_add(text, first ? "" : "\n");
  if (json_array_size(json_object_get(survey, "left_out"))) {
    text_add(text, "not read: ");
    write_names(text, json_object_get(survey, "left_out"), ", ");
    text_add(text, "\n");
  }
}

void write_database_survey(Text *text, const json_t *survey) {
  JSON_EACH (table, json_object_get(survey, "tables"))
    write_table(text, table);
  write_links(text, json_object_get(survey, "links"));
  write_unused(text, survey);
  write_cut_offs(text, survey);
}
