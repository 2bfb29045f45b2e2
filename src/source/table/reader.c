/* Lines are cut out of a buffer in place, so a file of any length streams through it. */
#include "source/table/reader.h"

#include "runtime/file.h"

#include <errno.h>

enum { BLOCK = 1 << 18 };

/* Moves the unread bytes to the front, and appends a block. False if no more came. */
static bool refill(Reader *reader) {
  Text *buffer = &reader->buffer;
  size_t unread = buffer->count - reader->position, wanted = MAX(unread, BLOCK);
  VEC_RESERVE(*buffer, unread + wanted + 1);
  memmove(buffer->items, buffer->items + reader->position, unread);
  size_t added = fread(buffer->items + unread, 1, wanted, reader->stream);
  buffer->count = unread + added;
  buffer->items[buffer->count] = '\0';
  reader->position = 0;
  if (ferror(reader->stream))
    return run_bad_input(reader->run, reader->table->path, 0, "%s", strerror(errno));
  if (memchr(buffer->items + unread, '\0', added))
    return run_bad_input(reader->run, reader->table->path, 0,
                         "this is not UTF-8 text; save the table as CSV in UTF-8");
  return added > 0;
}

bool reader_open(Reader *reader) {
  reader->stream = file_open(reader->run, reader->table->path);
  if (!reader->stream || (!refill(reader) && reader->run->error))
    return false;
  const char *start = reader->buffer.items;
  reader->position = strncmp(start, "\xEF\xBB\xBF", 3) ? 0 : 3;
  reader->line_end = strchr(start, '\r') && !strchr(start, '\n') ? '\r' : '\n';
  return true;
}

void reader_close(Reader *reader) {
  if (reader->stream)
    fclose(reader->stream);
  VEC_EACH (value, reader->defaults)
    free(*value);
  VEC_FREE(reader->defaults);
  VEC_FREE(reader->cells);
  VEC_FREE(reader->buffer);
  VEC_FREE(reader->quoted);
}

char *reader_line(Reader *reader) {
  Text *buffer = &reader->buffer;
  char *end = strchrnul(buffer->items + reader->position, reader->line_end);
  for (bool more = true; !*end && more;) {
    more = refill(reader);
    end = strchrnul(buffer->items, reader->line_end);
  }
  char *line = buffer->items + reader->position;
  if (!*line || run_stopped(reader->run))
    return NULL;
  reader->position = (size_t)(end - buffer->items) + (*end != '\0');
  reader->line++;
  end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
  return line;
}

bool reader_check_text(Reader *reader, const char *text) {
  json_t *valid = json_string(text);
  json_decref(valid);
  return valid || READER_FAIL(reader, "this line is not UTF-8 text; save the table in UTF-8");
}

bool reader_add_column(Reader *reader, const char *name) {
  Table *table = reader->table;
  size_t number = table->columns.count + 1;
  VEC_PUSH(table->columns,
           (Column){.name = *name ? duplicate_string(name) : format_string("column %zu", number)});
  return reader_check_text(reader, name);
}

bool reader_check_width(Reader *reader) {
  size_t columns = reader->table->columns.count;
  while (reader->cells.count > columns && !*VEC_LAST(reader->cells))
    reader->cells.count--;
  return reader->cells.count == columns ||
         READER_FAIL(reader, "this row has %zu cell%s, but the header names %zu columns",
                     reader->cells.count, reader->cells.count == 1 ? "" : "s", columns);
}
