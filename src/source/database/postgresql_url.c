/* Keeps the password of a URL out of everything but the connection.
 *
 * A worker replaces each URL among its arguments before any command sees it, so no message, model
 * or report can repeat the password. Only database_url() gives it back. */
#include "source/database/connection.h"

static const char UNCLEAR[] = "...";

typedef struct {
  char *shown;
  const char *whole;
} HiddenUrl;

/* It belongs to the process, which serves one command. */
static VEC(HiddenUrl) hidden;

/* What follows `scheme://`; NULL if the text is no URL. */
static const char *after_scheme(const char *text) {
  const char *end = text;
  while (is_letter(*end) || is_digit(*end) || (*end && strchr("+:", *end)))
    end++;
  return end > text + 1 && end[-1] == ':' && !strncmp(end, "//", 2) ? end + 2 : NULL;
}

bool is_url(const char *path) { return after_scheme(path); }

static bool ports_are_numbers(const char *hosts) {
  for (const char *c = hosts; *c && !strchr("/?", *c); c++) {
    if (*c == '[')
      c += strcspn(c, "]/?") - 1;
    else if (*c == ':' && !strchr(",/?", c[1 + leading_digits(c + 1)]))
      return false;
  }
  return true;
}

/* Outside the value of a parameter, an @ shows that a password went on past a raw / or @. */
static bool has_stray_at(const char *hosts) {
  bool in_query = false, in_value = false;
  for (const char *c = hosts; *c; c++) {
    in_query |= *c == '?';
    in_value = in_query && *c != '&' && (in_value || *c == '=');
    if (*c == '@' && !in_value)
      return true;
  }
  return false;
}

/* The URL is cut as libpq cuts it. Where that may put a piece of the password elsewhere, only the
 * scheme is shown. */
static char *without_password(const char *url) {
  const char *user = after_scheme(url), *mark = user + strcspn(user, "@/");
  const char *hosts = *mark == '@' ? mark + 1 : user;
  int scheme = (int)(user - url), name = hosts == user ? 0 : (int)strcspn(user, ":@");
  bool starts_query = memchr(user, '?', (size_t)name) ||
                      memmem(user, (size_t)(hosts - user), "password=", strlen("password="));
  if (starts_query || !ports_are_numbers(hosts) || has_stray_at(hosts))
    return format_string("%.*s%s", scheme, url, UNCLEAR);
  return format_string("%.*s%s%.*s", scheme + name, url, name ? "@" : "",
                       (int)strcspn(hosts, "?&; "), hosts);
}

const char *hide_password(const char *argument) {
  if (!is_url(argument))
    return argument;
  VEC_PUSH(hidden, (HiddenUrl){without_password(argument), argument});
  return VEC_LAST(hidden).shown;
}

const char *database_url(const char *shown) {
  if (!strcmp(after_scheme(shown), UNCLEAR))
    return NULL;
  VEC_EACH (url, hidden)
    if (!strcmp(url->shown, shown))
      return url->whole;
  return shown;
}
