/* What the readers of SQLite and PostgreSQL share. */
#include "source/database/connection.h"

#include <dlfcn.h>

bool load_sql_library(Run *run, const char *file, const char *package,
                      const LibraryFunction *functions, size_t count) {
  void *library = dlopen(file, RTLD_LAZY), *found = library;
  for (size_t i = 0; found && i < count; i++) {
    found = dlsym(library, functions[i].name);
    memcpy(functions[i].pointer, &found, sizeof found);
  }
  return found || run_fail(run, LAKATOS_BAD_INPUT, "this database needs the package %s: %s",
                           package, dlerror());
}

static void add_sql_name(Text *text, const char *name) {
  text_add(text, "\"");
  for (; *name; name++)
    text_append(text, *name == '"' ? "\"\"" : name, 1 + (*name == '"'));
  text_add(text, "\"");
}

void add_table_name(Text *text, const DatabaseTable *table) {
  if (table->schema) {
    add_sql_name(text, table->schema);
    text_add(text, ".");
  }
  add_sql_name(text, table->name);
}

void add_select(Text *text, const DatabaseTable *table, const Numbers *columns) {
  text_add(text, columns->count ? "SELECT " : "SELECT 1");
  VEC_EACH (column, *columns) {
    text_add(text, column == columns->items ? "" : ", ");
    add_sql_name(text, table->sources.items[*column].name);
  }
  text_add(text, " FROM ");
  add_table_name(text, table);
}
