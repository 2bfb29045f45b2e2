/* Finding columns by the names that users and models give. */
#include "source/table/table.h"

#include "base/hash.h"

KHASH_MAP_INIT_STR(uses, uint32_t)

/* The same for `Loan Amount`, `loan_amount` and `loanAmount`. Free it. */
static char *loose_name(const char *name) {
  char *folded = cell_folded(name), *to = folded;
  for (const char *c = folded; *c; c++)
    if (!strchr(" _-", *c) || is_digit(c[1]))
      *to++ = *c;
  *to = '\0';
  return folded;
}

static Column *find_loosely(const Table *table, const char *name) {
  Column *similar = NULL;
  size_t similars = 0;
  char *wanted = loose_name(name);
  VEC_EACH (column, table->columns) {
    char *loose = loose_name(column->name);
    if (!strcmp(loose, wanted)) {
      similar = column;
      similars++;
    }
    free(loose);
  }
  free(wanted);
  return similars == 1 ? similar : NULL;
}

Column *table_find(const Table *table, const char *name) {
  VEC_EACH (column, table->columns)
    if (!strcmp(column->name, name))
      return column;
  return find_loosely(table, name);
}

static bool shares_name(const Column *column, const char *name) {
  return column->shared_name && !strcmp(column->shared_name, name);
}

Column *table_require(Run *run, const Table *table, const char *name) {
  Column *found = table_find(table, name);
  if (found)
    return found;
  Nearest nearest = {.wanted = name};
  bool shared = false;
  VEC_EACH (column, table->columns) {
    nearest_offer(&nearest, column->name);
    shared |= shares_name(column, name);
  }
  if (shared)
    run_bad_input(run, table->path, 0,
                  "several columns are named '%s'; they are read as '%s (1)', '%s (2)' and so on",
                  name, name, name);
  else if (nearest.name)
    run_bad_input(run, table->path, 0, "no column is named '%s'; did you mean '%s'?", name,
                  nearest.name);
  else
    run_bad_input(run, table->path, 0, "no column is named '%s'; the columns run from '%s' to '%s'",
                  name, table->columns.items[0].name, VEC_LAST(table->columns).name);
  return NULL;
}

static bool append_named(const Table *table, const char *name, Numbers *found) {
  size_t before = found->count;
  for (uint32_t i = 0; i < table->columns.count; i++)
    if (shares_name(&table->columns.items[i], name))
      VEC_PUSH(*found, i);
  const Column *column = found->count == before ? table_find(table, name) : NULL;
  if (column)
    VEC_PUSH(*found, (uint32_t)(column - table->columns.items));
  return found->count > before;
}

/* A name may itself hold commas, so this takes the shortest run of pieces that names a column. */
static bool append_first_listed(Run *run, const Table *table, const char **names, Numbers *found) {
  const char *start = *names;
  for (const char *end = strchrnul(start, ',');; end = strchrnul(end + 1, ',')) {
    char *copy = allocated(strndup(start, (size_t)(end - start)));
    const char *name = trim_until(copy, strchr(copy, '\0'));
    bool named = append_named(table, name, found), last = !*end;
    if (!named && last) {
      *strchrnul(copy, ',') = '\0';
      table_require(run, table, name);
    }
    free(copy);
    *names = end + !last;
    if (named || last)
      return named;
  }
}

bool table_find_list(Run *run, const Table *table, const char *names, Numbers *found) {
  /* Otherwise a column `a,b` could not be named beside a column `a`. */
  const Column *whole = table_find(table, names);
  if (whole && !strcmp(whole->name, names))
    return append_named(table, names, found);
  while (*names)
    if (!append_first_listed(run, table, &names, found))
      return false;
  return true;
}

static uint32_t *uses_of(khash_t(uses) * uses, const char *name) {
  int fresh;
  khint_t place = kh_put(uses, uses, name, &fresh);
  if (fresh)
    kh_value(uses, place) = 0;
  return &kh_value(uses, place);
}

void table_number_repeats(Table *table) {
  khash_t(uses) *in_file = kh_init(uses), *numbered = kh_init(uses);
  VEC_EACH (column, table->columns)
    ++*uses_of(in_file, column->name);
  VEC_EACH (column, table->columns) {
    if (*uses_of(in_file, column->name) == 1)
      continue;
    column->shared_name = column->name;
    column->name = NULL;
    do {
      free(column->name);
      column->name =
          format_string("%s (%u)", column->shared_name, ++*uses_of(numbered, column->shared_name));
    } while (kh_get(uses, in_file, column->name) != kh_end(in_file));
  }
  kh_destroy(uses, in_file);
  kh_destroy(uses, numbered);
}

/* Ends the names at the first `=TYPE`, in place, and moves `rest` past that. */
static ColumnType cut_at_type(char **rest) {
  for (char *mark = *rest; (mark = strchr(mark, '=')); mark++) {
    char *end = strchrnul(mark, ','), after = *end;
    *end = '\0';
    ColumnType type = type_named(mark + 1 + strspn(mark + 1, " "));
    if (type != TYPE_ANY) {
      *mark = '\0';
      *rest = end + (after != '\0');
      return type;
    }
    *end = after;
  }
  return TYPE_ANY;
}

bool table_take_types(Table *table) {
  char *list = duplicate_string(table->run->options.types ? table->run->options.types : "");
  Numbers named = {0};
  bool taken = true;
  for (char *rest = list; taken && *rest; named.count = 0) {
    const char *names = rest;
    ColumnType type = cut_at_type(&rest);
    taken = type != TYPE_ANY && *names
                ? table_find_list(table->run, table, names, &named)
                : run_fail(table->run, LAKATOS_BAD_USAGE,
                           "--types takes COLUMN=number, text, date or time, not '%s'", names);
    VEC_EACH (index, named) {
      table->columns.items[*index].type = type;
      table->columns.items[*index].type_given = true;
    }
  }
  VEC_FREE(named);
  free(list);
  return taken;
}
