/* Dates and times of day, as milliseconds. A time without a zone is taken as it stands. */
#include "source/table/cell.h"

#include <strings.h>
#include <time.h>

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
enum { MONTHS = 12, LAST_YEAR = 9999, TM_YEAR_ZERO = 1900, LONGEST_PATTERN = 64 };

/* NaN if there is no such day. timegm() would accept 31 February, and takes five times as long. */
static double midnight_of(int year, int month, int day) {
  static const int DAYS_BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  enum { DAYS_BEFORE_1970 = 719162 };
  bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  if (year < 1 || month < 1 || month > MONTHS || day < 1 ||
      day > DAYS_BEFORE[month] - DAYS_BEFORE[month - 1] + (leap && month == 2))
    return NAN;
  int past = year - 1, days = 365 * past + past / 4 - past / 100 + past / 400;
  days += DAYS_BEFORE[month - 1] + (leap && month > 2) + day - 1;
  return (double)(days - DAYS_BEFORE_1970) * DAY;
}

/* Takes exactly `count` digits; -1 if there are fewer. */
static int take_digits(const char **text, size_t count) {
  int number = 0;
  for (; count; count--, ++*text) {
    if (!is_digit(**text))
      return -1;
    number = 10 * number + (**text - '0');
  }
  return number;
}

static bool take_word(const char **text, const char *word) {
  bool found = (**text | ' ') == (*word | ' ') && !strncasecmp(*text, word, strlen(word));
  *text += found ? strlen(word) : 0;
  return found;
}

static void skip_any(const char **text, const char *characters) {
  while (**text && strchr(characters, **text))
    ++*text;
}

static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};
static const char *const MONTH_NAMES[] = {"january",  "february", "march",  "april",     "may",
                                          "june",     "july",     "august", "september", "october",
                                          "november", "december", NULL};
/* As spreadsheets write them in German, French, Spanish, Italian, Portuguese and Dutch. */
static const char *const FOREIGN_MONTHS[] = {"janvier januari janeiro jänner enero gennaio",
                                             "février februari febrero febbraio fevereiro",
                                             "märz mrz mars marzo março maart mrt",
                                             "avril abril aprile",
                                             "maio mayo maggio mei",
                                             "juin junio junho giugno",
                                             "juillet julio julho luglio",
                                             "août agosto augustus",
                                             "septembre septiembre settembre setembro",
                                             "oktober octobre octubre ottobre outubro",
                                             "novembre noviembre novembro",
                                             "dezember décembre diciembre dicembre dezembro",
                                             NULL};

/* Of the word at the start, in bytes; 0 if it has fewer than three letters. */
static size_t name_length(const char *text) {
  enum { LATIN_LEAD = 0xC3 }; /* starts an accented letter in UTF-8 */
  size_t length = 0, letters = 0;
  for (; is_letter(text[length]) || ((uint8_t)text[length] == LATIN_LEAD && text[length + 1]);
       letters++)
    length += is_letter(text[length]) ? 1 : 2;
  return letters >= 3 ? length : 0;
}

/* Takes a name, whole or shortened, and returns its entry's number from 1; 0 for none. An entry may
 * have several, between spaces. */
static int take_name(const char **text, const char *const *names) {
  size_t length = name_length(*text);
  for (int i = 0; length && names[i]; i++)
    for (const char *name = names[i]; *name; name += strcspn(name, " "), name += *name == ' ')
      if (!strncasecmp(*text, name, length)) {
        *text += length;
        return i + 1;
      }
  return 0;
}

/* Passes the marks between two parts, and any word such as the `of` in 1st of May. */
static void skip_separator(const char **text, const char *marks) {
  skip_any(text, marks);
  if (!is_digit(**text) && (*text)[-1] == ' ' &&
      (take_word(text, "of ") || take_word(text, "de ") || take_word(text, "at ") ||
       take_word(text, "- ")))
    skip_any(text, " ");
}

/* The milliseconds in the digits after a second's point. Finer digits are dropped. */
static int take_fraction(const char **text) {
  int milliseconds = 0;
  for (int worth = 100; is_digit(**text); ++*text, worth /= 10)
    milliseconds += worth * (**text - '0');
  return milliseconds;
}

/* A `compact` one has no colons, as in 20240131T083000. */
static double take_clock(const char **text, bool compact) {
  int hour = take_digits(text, leading_digits(*text) == 1 ? 1 : 2);
  int minute = compact || take_word(text, ":") ? take_digits(text, 2) : -1;
  int second = (compact ? is_digit(**text) : take_word(text, ":")) ? take_digits(text, 2) : 0;
  int fraction = take_word(text, ".") || take_word(text, ",") ? take_fraction(text) : 0;
  skip_any(text, " ");
  take_word(text, "\u202F"); /* the narrow space that many programs put before AM */
  bool afternoon = take_word(text, "pm") || take_word(text, "p.m.");
  if (afternoon || take_word(text, "am") || take_word(text, "a.m."))
    hour = hour < 1 || hour > 12 ? -1 : hour % 12 + 12 * afternoon;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59)
    return NAN;
  return hour * HOUR + minute * MINUTE + second * SECOND + fraction;
}

/* Those of RFC 822, and others whose names have one meaning. */
static const struct {
  const char *name;
  int hours;
} ZONES[] = {{"Z", 0},    {"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5},
             {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"CET", 1},
             {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"JST", 9}};

/* How far the zone at the end of a cell is ahead of UTC; NaN if anything else stands there. */
static double zone_offset(const char *text) {
  skip_any(&text, " ");
  take_word(&text, "Uhr");
  for (size_t i = 0; *text && i < COUNT_OF(ZONES); i++)
    if (!strcasecmp(text, ZONES[i].name))
      return ZONES[i].hours * HOUR;
  if (!take_word(&text, "UTC"))
    take_word(&text, "GMT");
  if (*text != '+' && *text != '-')
    return *text ? NAN : 0;
  int sign = *text++ == '-' ? -1 : 1;
  int hours = take_digits(&text, leading_digits(text) == 1 ? 1 : 2);
  take_word(&text, ":");
  int minutes = *text ? take_digits(&text, 2) : 0;
  /* JavaScript and Java follow the offset with the zone's name. */
  bool ends = !*text || *text == '[' || !strncmp(text, " (", 2);
  return !ends || hours < 0 || hours > 23 || minutes < 0 || minutes > 59
             ? NAN
             : (double)(sign * (hours * HOUR + minutes * MINUTE));
}

/* A day, a month or a year, as it is written. */
typedef struct {
  int number;
  size_t digits;               /* 0 for a month's name */
  char mark;                   /* the character before it */
  bool is_foreign, is_quarter; /* a month's name; a quarter stands for its first month */
} DatePart;

static bool take_month(const char **text, DatePart *part) {
  part->is_quarter =
      (**text | ' ') == 'q' && (*text)[1] >= '1' && (*text)[1] <= '4' && !is_digit((*text)[2]);
  if (part->is_quarter) {
    part->number = 1 + 3 * ((*text)[1] - '1');
    *text += 2;
    return true;
  }
  part->number = take_name(text, MONTH_NAMES);
  part->is_foreign = !part->number;
  return part->number || (part->number = take_name(text, FOREIGN_MONTHS));
}

static bool take_part(const char **text, DatePart *part) {
  part->digits = leading_digits(*text);
  if (!part->digits)
    return take_month(text, part);
  if (part->digits > 4 || part->digits == 3 || (part->digits < 4 && (*text)[part->digits] == ':'))
    return false;
  part->number = take_digits(text, part->digits);
  static const char *const ENDINGS[] = {"st", "nd", "rd", "th", "年", "月", "日", "년", "월", "일"};
  for (size_t i = 0; (unsigned char)**text > '9' && i < COUNT_OF(ENDINGS); i++)
    take_word(text, ENDINGS[i]);
  return true;
}

static size_t take_parts(const char **text, DatePart parts[3]) {
  if (leading_digits(*text) == 8) {
    for (size_t i = 0; i < 3; i++)
      parts[i] = (DatePart){take_digits(text, i ? 2 : 4), i ? 2 : 4, .mark = '-'};
    return 3;
  }
  size_t count = 0;
  for (const char *next = *text; count < 3; *text = next, count++) {
    /* After 年 and its like, no mark is needed. The stop in janv.-19 ends a short name. */
    parts[count].mark = count && (next[-1] & 0x80 || !strncmp(next, ".-", 2)) ? '-' : *next;
    if (count)
      skip_separator(&next, "-/., ");
    if (!take_part(&next, &parts[count]))
      break;
  }
  return count;
}

/* Two digits of a year are read as POSIX has it: 69 to 99 fall before 2000. */
static double day_from(DatePart year, DatePart month, DatePart day) {
  enum { FIRST_SHORT_YEAR = 69 };
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || !day.digits || day.digits > 2)
    return NAN;
  int century = year.digits == 4 ? 0 : year.number < FIRST_SHORT_YEAR ? 2000 : 1900;
  return midnight_of(century + year.number, month.number, day.number);
}

/* 2019-04, 04/2019, Apr-19, April 2019 or 2019-Q2. The year must be near ours, as codes look much
 * the same.
 */
static double month_from(const DatePart *parts) {
  enum { EARLIEST = 1800, LATEST = 2200 };
  DatePart year = parts[parts[0].digits != 4], month = parts[parts[0].digits == 4];
  bool plausible = year.number >= EARLIEST && year.number <= LATEST &&
                   (!month.digits || (month.digits == 2 && strchr("-/", parts[1].mark)));
  bool as_excel = !parts[0].digits && !month.is_quarter && year.mark == '-' && year.digits == 2;
  return plausible || as_excel ? day_from(year, month, (DatePart){.number = 1, .digits = 1}) : NAN;
}

static void set_all(double days[CONVENTIONS], double day) {
  for (size_t order = 0; order < CONVENTIONS; order++)
    days[order] = day;
}

static void days_from(const DatePart *parts, double days[CONVENTIONS]) {
  DatePart first = parts[0], second = parts[1], third = parts[2];
  bool pairs = first.digits == 2 && second.digits == 2;
  bool one_mark = second.mark == third.mark && strchr("-/.", second.mark);
  bool version =
      second.mark == '.' && first.digits != 4 && third.digits != 4 && !pairs; /* 1.2.10 */
  if (!first.digits)
    set_all(days, second.digits && !first.is_quarter ? day_from(third, first, second) : NAN);
  else if (second.is_quarter || (second.digits && (!one_mark || version)))
    set_all(days, NAN);
  else if (first.digits == 4)
    set_all(days, day_from(first, second, third));
  else if (!second.digits)
    set_all(days, day_from(third, second, first));
  else {
    days[DAY_FIRST] = day_from(third, second, first);
    days[MONTH_FIRST] = day_from(third, first, second);
    days[YEAR_FIRST] = pairs ? day_from(first, second, third) : NAN;
  }
}

/* Only years of four digits sort as text. */
static bool finish_readings(Readings *readings, double time) {
  for (unsigned order = 0; order < CONVENTIONS; order++) {
    double value = readings->value[order] += time;
    if (value >= midnight_of(1, 1, 1) && value < midnight_of(LAST_YEAR + 1, 1, 1))
      readings->valid |= 1U << order;
  }
  return readings->valid;
}

/* Unix writes the year last, as in `Sep 25 11:07:12 UTC 2018`. `time` follows the day. */
static bool read_with_year_last(const char *day, const char *time, Readings *readings) {
  const char *year = strrchr(time, ' ');
  if (!year || year == time || leading_digits(year + 1) != 4 || year[5] || !strchr(time, ':'))
    return false;
  char *usual = format_string("%.*s%s%.*s", (int)(time - day), day, year, (int)(year - time), time);
  bool read = read_date(usual, readings);
  free(usual);
  return read;
}

bool read_date(const char *text, Readings *readings) {
  *readings = (Readings){0};
  bool has_weekday = take_name(&text, WEEKDAYS);
  skip_any(&text, has_weekday ? "., " : "");
  const char *start = text;
  DatePart parts[3] = {0};
  size_t count = take_parts(&text, parts);
  if (count < 2 || (count == 2 && *text))
    return count == 2 && has_weekday && read_with_year_last(start, text, readings);
  if (count == 2 && parts[0].is_foreign)
    readings->doubtful_month = (uint8_t)parts[0].number;
  if (count == 2)
    set_all(readings->value, month_from(parts));
  else
    days_from(parts, readings->value);
  bool compact = *text == 'T' && leading_digits(text + 1) > 2;
  skip_separator(&text, "T,._: ");
  double time = *text ? take_clock(&text, compact) : 0;
  return finish_readings(readings, time - zone_offset(text));
}

bool read_time(const char *text, Readings *readings) {
  *readings = (Readings){0};
  double time = take_clock(&text, false);
  return !*text && finish_readings(readings, time);
}

/* strptime()'s conversion for a run of one letter in Java's pattern. */
static char conversion_for(char letter, size_t run) {
  static const char JAVA[] = "yYMdDHkhKmsaEzZX", POSIX[] = "YYmdjHHIIMSpaZzz";
  const char *found = strchr(JAVA, letter);
  if ((letter | ' ') == 'y' && run == 2)
    return 'y';
  return letter == 'M' && run > 2 ? 'b' : found ? POSIX[found - JAVA] : '%';
}

/* Translates the pattern up to its milliseconds, which strptime() lacks, and passes those. */
static const char *translate_pattern(const char *pattern, char *format) {
  bool quoted = false;
  for (size_t run; *pattern && (quoted || *pattern != 'S'); pattern += run) {
    bool field = !quoted && is_letter(*pattern);
    run = field ? strspn(pattern, (char[]){*pattern, '\0'}) : 1;
    quoted ^= *pattern == '\'';
    if (field || *pattern == '%')
      *format++ = '%';
    if (*pattern != '\'')
      *format++ = field ? conversion_for(*pattern, run) : *pattern;
  }
  *format = '\0';
  return pattern;
}

bool read_by_pattern(const char *text, const char *pattern, Readings *readings) {
  struct tm fields = {.tm_year = 1970 - TM_YEAR_ZERO, .tm_mday = 1};
  char format[2 * LONGEST_PATTERN + 1];
  double time = 0;
  *readings = (Readings){0};
  if (strlen(pattern) > LONGEST_PATTERN)
    return false;
  for (; text && *pattern; pattern += strspn(pattern, "S")) {
    pattern = translate_pattern(pattern, format);
    text = strptime(text, format, &fields);
    time += text && *pattern ? take_fraction(&text) : 0;
  }
  time += fields.tm_hour * HOUR + fields.tm_min * MINUTE + fields.tm_sec * SECOND;
  set_all(readings->value,
          midnight_of(fields.tm_year + TM_YEAR_ZERO, fields.tm_mon + 1, fields.tm_mday));
  return text && !*text && finish_readings(readings, time - (double)fields.tm_gmtoff * SECOND);
}

double date_between(double low, double high) {
  static const double STEPS[] = {DAY, HOUR, 15 * MINUTE, MINUTE, SECOND, 1};
  for (const double *step = STEPS; step < STEPS + COUNT_OF(STEPS); step++) {
    double below = floor((low + high) / 2 / *step) * *step;
    double round = below >= low ? below : below + *step;
    if (round < high)
      return round + 0.0;
  }
  return low;
}

bool has_time_of_day(double date) { return fabs(fmod(date, DAY)) > 0; }

void date_write(Text *text, ColumnType type, double milliseconds) {
  time_t seconds = (time_t)floor(milliseconds / SECOND);
  int fraction = (int)(milliseconds - (double)seconds * SECOND);
  struct tm fields;
  gmtime_r(&seconds, &fields);
  if (type == TYPE_DATE)
    text_printf(text, "%04d-%02d-%02d", fields.tm_year + TM_YEAR_ZERO, fields.tm_mon + 1,
                fields.tm_mday);
  if (type == TYPE_TIME || has_time_of_day(milliseconds))
    text_printf(text, "%s%02d:%02d:%02d", type == TYPE_DATE ? " " : "", fields.tm_hour,
                fields.tm_min, fields.tm_sec);
  if (fraction)
    text_printf(text, ".%03d", fraction);
}
