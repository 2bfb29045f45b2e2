/* A folder with a CSV or TSV file for each table. Python provides its frames as such a folder in
 * memory, but in ARFF, which leaves nothing about the layout to be guessed. */
#include "source/database/connection.h"

#include "runtime/file.h"
#include "runtime/threads.h"
#include "source/readers.h"
#include "source/table/reader.h"

#include <strings.h>

static size_t without_ending(const char *name, size_t length, const char *ending) {
  size_t size = strlen(ending);
  return length > size && !strncasecmp(name + length - size, ending, size) ? length - size : length;
}

static bool is_frame(const Run *run, const char *path) {
  return file_provided(run, path) && without_ending(path, strlen(path), ".arff") < strlen(path);
}

/* The length of the table's name in a file's; 0 if it holds none. Hidden files hold none, and nor
 * do the locks that Excel leaves. */
static size_t name_length(const Run *run, const char *folder, const char *file) {
  char *path = path_join(folder, file);
  bool from_frame = is_frame(run, path);
  free(path);
  if (from_frame)
    return strlen(file) - strlen(".arff");
  size_t unpacked = without_ending(file, strlen(file), ".gz");
  size_t length =
      MIN(without_ending(file, unpacked, ".csv"), without_ending(file, unpacked, ".tsv"));
  return length < unpacked && *file != '.' && strncmp(file, "~$", 2) != 0 ? length : 0;
}

bool is_table_folder(const Run *run, const char *path) {
  FileNames files = folder_list(run, path);
  bool has_table = false;
  VEC_EACH (file, files)
    has_table |= name_length(run, path, *file) > 0;
  file_names_free(&files);
  return has_table && !is_task_folder(run, path);
}

/* The sqlite3 program saves a table without rows as a file without a header. */
static bool describe(const RelationalDatabase *database, DatabaseTable *table) {
  FILE *stream = file_open(database->run, table->file);
  if (!stream)
    return false;
  int first;
  while ((first = getc(stream)) == '\n' || first == '\r')
    continue;
  bool is_empty = feof(stream);
  fclose(stream);
  TableUse use = database->use;
  table->table = is_empty ? table_new(database->run, table->file, use)
                          : table_open(database->run, table->file, use, NULL);
  if (table->table && is_frame(database->run, table->file)) {
    free(table->table->path);
    table->table->path = table_path(database, table);
    table->table->quotes_text = table->table->has_question_marks = false;
  }
  return table->table;
}

typedef struct {
  RelationalDatabase *database;
  const Numbers *tables;
} FolderReading;

static bool take_row(RowIntake *intake, const Reader *reader) {
  VEC_EACH (column, intake->wanted) {
    const char *cell = reader->cells.items[*column];
    if (!intake_text(intake, *column, cell, strlen(cell)))
      return false;
  }
  return intake_end_row(intake, reader->table->separator ? reader->row_line : 0);
}

/* The reader checks each row against the columns, so those that the caller added are hidden. */
static bool next_row(DatabaseTable *table) {
  Reader *reader = table->table->reader;
  size_t width = table->table->columns.count;
  table->table->columns.count = table->source_width;
  bool found = reader && reader->next_row(reader);
  table->table->columns.count = width;
  return found && (!reader->sparse || READER_FAIL(reader, "a database has no sparse rows"));
}

static void read_table(void *data, size_t index, size_t worker) {
  (void)worker;
  const FolderReading *reading = data;
  DatabaseTable *table = &reading->database->tables.items[reading->tables->items[index]];
  RowIntake intake = intake_start(table);
  while (next_row(table) && take_row(&intake, table->table->reader))
    continue;
  intake_finish(&intake);
}

static bool read_tables(RelationalDatabase *database, const Numbers *tables) {
  parallel_for(database->run, tables->count, read_table, &(FolderReading){database, tables});
  return !run_stopped(database->run);
}

static bool add_file(RelationalDatabase *database, const char *folder, const char *file) {
  char *name = allocated(strndup(file, name_length(database->run, folder, file))),
       *path = path_join(folder, file);
  bool usable = *name && file_exists(database->run, path);
  VEC_EACH (other, database->tables)
    if (usable && !strcmp(other->name, name))
      usable = run_bad_input(database->run, folder, 0, "both %s and %s hold the table '%s'",
                             other->file, path, name);
  if (usable && file_check_input(database->run, path))
    database_add_table(database, name)->file = duplicate_string(path);
  free(name);
  free(path);
  return !run_stopped(database->run);
}

bool folder_connect(RelationalDatabase *database, const char *path) {
  static Connection connection = {.describe = describe, .read = read_tables};
  database->connection = &connection;
  FileNames files = folder_list(database->run, path);
  bool added = true;
  VEC_EACH (file, files)
    added = added && add_file(database, path, *file);
  file_names_free(&files);
  return added;
}
