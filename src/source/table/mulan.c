/* Mulan lists a table's labels in an XML file: NAME.xml or labels.xml, beside NAME.arff. */
#include "source/table/reader.h"

#include "runtime/file.h"

#include <expat.h>

typedef struct {
  Table *table;
  VEC(Column *) labels;
  bool foreign; /* it names a column that the table lacks, so it describes another table */
} MulanLabels;

static void start_element(void *data, const char *element, const char **attributes) {
  MulanLabels *listing = data;
  for (; !strcmp(element, "label") && *attributes; attributes += 2)
    if (!strcmp(attributes[0], "name")) {
      VEC_PUSH(listing->labels, table_find(listing->table, attributes[1]));
      listing->foreign |= !VEC_LAST(listing->labels);
    }
}

static bool read_listing(Run *run, const char *path, Table *table) {
  Text text = {0};
  MulanLabels listing = {.table = table};
  XML_Parser parser = allocated(XML_ParserCreate(NULL));
  XML_SetUserData(parser, &listing);
  XML_SetStartElementHandler(parser, start_element);
  bool read = file_read(run, path, &text) &&
              (XML_Parse(parser, text_string(&text), (int)text.count, true) == XML_STATUS_OK ||
               run_bad_input(run, path, XML_GetCurrentLineNumber(parser), "%s",
                             XML_ErrorString(XML_GetErrorCode(parser))));
  for (size_t i = 0; !listing.foreign && i < listing.labels.count; i++)
    listing.labels.items[i]->label = true;
  XML_ParserFree(parser);
  VEC_FREE(listing.labels);
  VEC_FREE(text);
  return read;
}

bool mulan_mark_labels(Run *run, Table *table) {
  const char *path = table->path, *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *ending = strcasestr(name, ".arff");
  const char *dot = ending ? ending : strrchr(name, '.'), *dash = strrchr(name, '-');
  /* Mulan's own splits are NAME-train.arff and NAME-test.arff. */
  char *listings[] = {format_string("%.*s.xml", (int)((dot ? dot : name) - path), path),
                      format_string("%.*s.xml", (int)((dash ? dash : name) - path), path),
                      format_string("%.*slabels.xml", (int)(name - path), path)};
  size_t found = 0;
  while (found < COUNT_OF(listings) && !file_exists(run, listings[found]))
    found++;
  bool read = found == COUNT_OF(listings) || read_listing(run, listings[found], table);
  for (size_t i = 0; i < COUNT_OF(listings); i++)
    free(listings[i]);
  return read;
}
