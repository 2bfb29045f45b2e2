#include "source/database/name_stems.h"

#include "source/table/cell.h"

typedef VEC(char *) NameWords;

/* Lists of words have a space before and after each. */
static const char ID_WORDS[] = " id key uuid guid fk pk sk ";
static const char CODE_WORDS[] = " no nr num number code cd ref ";
static const char TABLE_WORDS[] = " tbl tb dim fact fct stg ";
static const char RELATIVES[] = " parent previous prev next reply replyto inreplyto predecessor "
                                "successor mother father spouse sire dam ";
static const char SUPERIORS[] = " manager mgr boss supervisor mentor reportsto referrer ";
static const char ROLES[] = " sender receiver recipient owner author creator buyer seller payer "
                            "payee assignee reporter reviewer approver follower followee friend ";
static const char PEOPLE[] =
    " user person employee emp staff customer client member worker agent player student ";

static bool is_listed(const char *list, const char *word) {
  size_t length = strlen(word);
  for (const char *at = list; length && (at = strstr(at + 1, word));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c & 0x80; }

/* As in `orderId`, `IDClient` and `team1`. */
static bool starts_word(const char *c) {
  bool before_lower = is_letter(c[1]) && !is_upper(c[1]);
  return is_digit(*c) != is_digit(c[-1]) || (is_upper(*c) && (!is_upper(c[-1]) || before_lower));
}

static NameWords split_words(const char *name) {
  NameWords words = {0};
  for (const char *end; *name; name = end) {
    end = name + 1;
    if (!is_in_word(*name))
      continue;
    while (is_in_word(*end) && !starts_word(end))
      end++;
    VEC_PUSH(words, allocated(strndup(name, (size_t)(end - name))));
    for (char *c = VEC_LAST(words); *c; c++)
      *c = is_upper(*c) ? (char)(*c | ' ') : *c;
  }
  return words;
}

/* Gives a noun and its plural the same form, which need not be a word: `categori`, `statu`. */
static void drop_plural(char *stem) {
  enum { SHORTEST = 2 };
  size_t length = strlen(stem);
  if (!strcmp(stem, "people"))
    memcpy(stem, "person", length);
  while (length > SHORTEST && strchr("se", stem[length - 1]))
    stem[--length] = '\0';
  if (length > SHORTEST && stem[length - 1] == 'y')
    stem[length - 1] = 'i';
}

static char *stem_of(char *const *words, size_t count, bool with_digits) {
  Text joined = {0};
  for (size_t i = 0; i < count; i++)
    text_add(&joined, with_digits || !is_digit(*words[i]) ? words[i] : "");
  char *stem = text_take(&joined);
  drop_plural(stem);
  return stem;
}

static bool ends_with(const char *word, const char *ending) {
  size_t length = strlen(word), size = strlen(ending);
  return length > size && !strcmp(word + length - size, ending);
}

/* Takes the words. Those from `first` up to `end` are the name's own. */
static NameStem finish_stem(NameWords *words, size_t first, size_t end, IdMark mark) {
  NameStem name = {mark, .stem = words->count ? stem_of(words->items + first, end - first, true)
                                              : duplicate_string("")};
  for (size_t i = first; i < end; i++)
    if (!is_digit(*words->items[i]))
      VEC_PUSH(name.endings, stem_of(words->items + i, end - i, false));
  const char *last = end > first ? words->items[end - 1] : "";
  name.is_plural =
      !mark && ends_with(last, "s") && !ends_with(last, "ss") && !ends_with(last, "us");
  name.is_agent = end > first + 1 && !strcmp(last, "by");
  VEC_EACH (word, *words)
    free(*word);
  VEC_FREE(*words);
  return name;
}

static IdMark mark_of(const char *word) {
  return is_listed(ID_WORDS, word)     ? MARKED_AS_ID
         : is_listed(CODE_WORDS, word) ? MARKED_AS_CODE
                                       : UNMARKED;
}

/* Cuts the mark off the word. */
static bool cut_mark(char *word) {
  static const char *const ENDINGS[] = {"id", "key", "no", "num", "number", "code"};
  for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
    if (ends_with(word, ENDINGS[i])) {
      word[strlen(word) - strlen(ENDINGS[i])] = '\0';
      return true;
    }
  return false;
}

/* The mark may come first, as in `id_client`. What follows a later one only tells columns apart, as
 * in `team_id_home`. */
NameStem column_stem(const char *name) {
  NameWords words = split_words(name);
  size_t first = 0, end = words.count;
  IdMark mark = UNMARKED;
  while (end && is_digit(*words.items[end - 1]))
    end--;
  for (; first < end && mark_of(words.items[first]) == MARKED_AS_ID; first++)
    mark = MARKED_AS_ID;
  for (size_t i = end; i > first; i--) {
    IdMark own = mark_of(words.items[i - 1]);
    if (own == MARKED_AS_ID || (own && i == end)) {
      mark = MAX(mark, own);
      end = i - 1;
    }
  }
  if (!mark && end && cut_mark(words.items[end - 1]))
    mark = MARKED_IN_WORD;
  /* Some schemas start every column with its table's initials, as in `o_custkey`. */
  if (mark && end > first + 1 && strlen(words.items[first]) <= 2 &&
      !is_digit(*words.items[first + 1]))
    first++;
  return finish_stem(&words, first, mark ? end : words.count, mark);
}

NameStem table_stem(const char *name) {
  NameWords words = split_words(name);
  size_t first = words.count > 1 && is_listed(TABLE_WORDS, *words.items);
  return finish_stem(&words, first, words.count, UNMARKED);
}

void name_stem_free(NameStem *name) {
  VEC_EACH (ending, name->endings)
    free(*ending);
  VEC_FREE(name->endings);
  free(name->stem);
}

NameMatch match_names(const NameStem *column, const NameStem *thing) {
  enum { SHORTEST_ABBREVIATION = 3 };
  if (!*column->stem || !*thing->stem)
    return NAMES_DIFFER;
  if (!strcmp(column->stem, thing->stem))
    return NAME_IS_SAME;
  VEC_EACH (ending, column->endings)
    if (!strcmp(*ending, thing->stem))
      return ending == column->endings.items ? NAME_IS_SAME : NAME_ENDS_ALIKE;
  size_t length = strlen(column->stem);
  bool is_shorter = length >= SHORTEST_ABBREVIATION && !strncmp(column->stem, thing->stem, length);
  for (size_t i = 1; i < thing->endings.count; i++)
    is_shorter |= !strcmp(column->stem, thing->endings.items[i]);
  return is_shorter && column->mark ? NAME_IS_SHORTER : NAMES_DIFFER;
}

static bool ends_in_listed(const NameStem *name, const char *list) {
  NameWords words = split_words(list);
  bool found = false;
  VEC_EACH (word, words) {
    drop_plural(*word);
    VEC_EACH (ending, name->endings)
      found |= !strcmp(*ending, *word);
    free(*word);
  }
  VEC_FREE(words);
  return found;
}

bool names_relative(const NameStem *column) {
  return !column->is_plural && ends_in_listed(column, RELATIVES);
}

bool names_superior(const NameStem *column) {
  return !column->is_plural && ends_in_listed(column, SUPERIORS);
}

bool names_person(const NameStem *column) {
  return column->is_agent || names_superior(column) ||
         (!column->is_plural && ends_in_listed(column, ROLES));
}

bool holds_people(const NameStem *table) { return ends_in_listed(table, PEOPLE); }
