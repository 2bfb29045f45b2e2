/* Lines are cut out of a buffer in place, so a file of any length streams through it. */
#include "source/table/reader.h"

#include "runtime/file.h"

#include <errno.h>
#include <zlib.h>

enum { BLOCK = 1 << 18, LOOKAHEAD = 1 << 14 };

typedef struct Gzip {
  z_stream stream;
  bool inside_member; /* a file may be several that were compressed apart and then joined */
  unsigned char input[BLOCK];
} Gzip;

static bool refuse_file(const Reader *reader, const char *cause) {
  return run_bad_input(reader->run, reader->table->path, 0, "%s", cause);
}

static size_t read_compressed(Reader *reader, char *bytes, size_t wanted) {
  Gzip *gzip = reader->gzip;
  z_stream *stream = &gzip->stream;
  stream->next_out = (unsigned char *)bytes;
  stream->avail_out = (unsigned)wanted;
  while (stream->avail_out) {
    if (!stream->avail_in) {
      stream->next_in = gzip->input;
      stream->avail_in = (unsigned)fread(gzip->input, 1, BLOCK, reader->stream);
    }
    if (!stream->avail_in && !gzip->inside_member)
      break;
    int status = inflate(stream, Z_NO_FLUSH);
    gzip->inside_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
      inflateReset(stream);
    else if (status != Z_OK) {
      refuse_file(reader, "this gzip file is damaged or cut short");
      break;
    }
  }
  return wanted - stream->avail_out;
}

/* Moves the unread bytes to the front, and appends a block. */
static bool read_block(Reader *reader) {
  enum { LARGEST_BLOCK = 1 << 30 };
  Text *buffer = &reader->buffer;
  size_t unread = buffer->count - reader->position, wanted = MIN(MAX(unread, BLOCK), LARGEST_BLOCK);
  VEC_RESERVE(*buffer, unread + wanted + 1);
  memmove(buffer->items, buffer->items + reader->position, unread);
  size_t added = reader->gzip ? read_compressed(reader, buffer->items + unread, wanted)
                              : fread(buffer->items + unread, 1, wanted, reader->stream);
  buffer->count = unread + added;
  buffer->items[buffer->count] = '\0';
  reader->position = 0;
  reader->drained = added < wanted;
  return ferror(reader->stream) ? refuse_file(reader, strerror(errno)) : !reader->run->error;
}

static bool check_no_nul(const Reader *reader) {
  const char *start = reader->buffer.items, *nul = memchr(start, '\0', reader->buffer.count);
  return !nul || run_bad_input(reader->run, reader->table->path, reader->line + line_at(start, nul),
                               "this is not UTF-8 text: it holds a NUL byte. Save the table as CSV "
                               "in UTF-8");
}

static bool starts_with_bytes(const Reader *reader, const char *bytes) {
  return !strncmp(reader->buffer.items, bytes, strlen(bytes));
}

/* The block that was read is compressed, so it becomes the input. */
static bool start_gzip(Reader *reader) {
  enum { GZIP_HEADER = 16 };
  Gzip *gzip = reader->gzip = NEW(Gzip, 1);
  gzip->stream.next_in = memcpy(gzip->input, reader->buffer.items, reader->buffer.count);
  gzip->stream.avail_in = (unsigned)reader->buffer.count;
  reader->buffer.count = 0;
  return inflateInit2(&gzip->stream, MAX_WBITS + GZIP_HEADER) == Z_OK
             ? read_block(reader)
             : run_fail(reader->run, LAKATOS_NO_MEMORY, "out of memory");
}

/* Advice about the encoding would not help with these. */
static bool check_not_binary(const Reader *reader) {
  static const char OTHER[] = "this file is compressed, and only gzip is read; unpack it first";
  static const char *const KINDS[][2] = {
      {"PK\3\4", "this is a workbook or a zip archive; save it as CSV, or unzip it"},
      {"\xD0\xCF\x11\xE0", "this is an Excel workbook; save it as CSV"},
      {"PAR1\x15", "this is a Parquet file; save it as CSV"},
      {"BZh91AY", OTHER},
      {"\xFD"
       "7zXZ",
       OTHER},
      {"\x28\xB5\x2F\xFD", OTHER}};
  for (size_t i = 0; i < COUNT_OF(KINDS); i++)
    if (starts_with_bytes(reader, KINDS[i][0]))
      return refuse_file(reader, KINDS[i][1]);
  return check_no_nul(reader);
}

/* A report is made afterwards, from the table read again. */
static bool check_rereadable(const Reader *reader) {
  const Options *options = &reader->run->options;
  return !(options->report || options->dot) || ftell(reader->stream) >= 0 ||
         refuse_file(reader, "a pipe can be read only once, and --report and --dot read the table "
                             "again; save it to a file");
}

bool reader_open(Reader *reader, const char *path) {
  reader->stream = file_open(reader->run, path);
  if (!reader->stream || !check_rereadable(reader) || !read_block(reader) ||
      (starts_with_bytes(reader, "\x1F\x8B") && !start_gzip(reader)) || !check_not_binary(reader))
    return false;
  const char *start = reader->buffer.items;
  reader->position = starts_with_bytes(reader, "\xEF\xBB\xBF") ? 3 : 0;
  reader->line_end = strchr(start, '\r') && !strchr(start, '\n') ? '\r' : '\n';
  return true;
}

void reader_close(Reader *reader) {
  if (reader->stream)
    fclose(reader->stream);
  if (reader->gzip)
    inflateEnd(&reader->gzip->stream);
  free(reader->gzip);
  VEC_EACH (value, reader->defaults)
    free(*value);
  VEC_FREE(reader->defaults);
  VEC_FREE(reader->cells);
  VEC_FREE(reader->places);
  VEC_FREE(reader->buffer);
  VEC_FREE(reader->quoted);
}

char *reader_line(Reader *reader) {
  Text *buffer = &reader->buffer;
  char *end = strchrnul(reader_ahead(reader), reader->line_end);
  while (!reader->drained && buffer->items + buffer->count - end < LOOKAHEAD) {
    if (!read_block(reader) || !check_no_nul(reader))
      return NULL;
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

bool reader_check_width(Reader *reader) {
  size_t columns = reader->table->columns.count;
  while (reader->cells.count > columns && !*VEC_LAST(reader->cells))
    reader->cells.count--;
  return reader->cells.count == columns ||
         READER_FAIL(reader, "this row has %zu cell%s, but the header names %zu columns",
                     reader->cells.count, reader->cells.count == 1 ? "" : "s", columns);
}
