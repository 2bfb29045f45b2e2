/* The tables that a database's model reads, and the links that it follows. */
#include "report/html.h"

static void write_link(Text *page, const json_t *link) {
  const char *from = field_text(link, "from"), *to = field_text(link, "to");
  html_printf(page,
              "<tr><td><span class=\"tag\">%s</span></td><td>%s</td><td>%s "
              "<span class=\"tag\">%s</span></td><td><code>",
              from, field_text(link, "name"), field_true(link, "many") ? "many of" : "one of", to);
  JSON_EACH (pair, json_object_get(link, "columns"))
    html_printf(page, "%s%s.%s = %s.%s", pair_index ? ", " : "", from,
                json_string_value(json_array_get(pair, 0)), to,
                json_string_value(json_array_get(pair, 1)));
  text_add(page, "</code></td></tr>\n");
}

void write_schema_section(Text *page, const json_t *data) {
  const json_t *schema = json_object_get(data, "schema");
  if (!schema)
    return;
  const json_t *links = json_object_get(schema, "links");
  text_add(page, "<h2>Tables</h2>\n<p>");
  /* The table of links says what the sentences between the first and the rest do. */
  JSON_EACH (sentence, json_object_get(schema, "sentences"))
    if (!sentence_index || sentence_index > json_array_size(links))
      html_printf(page, "%s\n", json_string_value(sentence));
  text_add(page, "</p>\n");
  if (!json_array_size(links))
    return;
  text_add(page,
           "<table class=\"links\"><tr><th>From</th><th>Link</th><th>To</th><th>Where</th></tr>\n");
  JSON_EACH (link, links)
    write_link(page, link);
  text_add(page, "</table>\n");
}
