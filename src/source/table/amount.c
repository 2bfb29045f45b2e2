/* Numbers as programs, spreadsheets and accountants write them. */
#include "source/table/cell.h"

#include <strings.h>
#include <utf8proc.h>

enum { LONGEST_AMOUNT = 64 };

/* A double holds every integer of EXACT_DIGITS digits, so dividing one by a power of ten rounds
 * once, just as strtod() does. */
static const double POWERS[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static double finite_decimal(const char *text) {
  char *end;
  double number = strtod(text, &end);
  return *end || end == text || !isfinite(number) ? NAN : number;
}

double plain_number(const char *text, uint8_t *decimals) {
  const char *first = text + (*text == '-'), *c = first;
  uint64_t digits = 0;
  for (; is_digit(*c); c++)
    digits = 10 * digits + (uint64_t)(*c - '0');
  size_t whole = (size_t)(c - first), fraction = 0;
  if (!whole || (*first == '0' && whole > 1))
    return NAN;
  if (*c == '.' && is_digit(c[1]))
    for (c++; is_digit(*c); c++, fraction++)
      digits = 10 * digits + (uint64_t)(*c - '0');
  if (*c || whole + fraction > EXACT_DIGITS) {
    *decimals = NO_FIXED_DECIMALS;
    /* Adding zero turns -0 into 0, which Prolog tells apart. */
    return fraction && (!*c || (*c | ' ') == 'e') ? finite_decimal(text) + 0.0 : NAN;
  }
  *decimals = (uint8_t)fraction;
  double size = (double)digits / POWERS[fraction];
  return first == text ? size : digits ? -size : NAN;
}

static int32_t next_character(const char **text) {
  utf8proc_int32_t character;
  utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &character);
  *text += MAX(length, 1);
  return character;
}

/* The ASCII character that a typographic or full-width one stands for, or 0. */
static char ascii_for(int32_t character) {
  enum { FIRST_WIDE = 0xFF01, LAST_WIDE = 0xFF5E, MINUS = 0x2212, DASH = 0x2013, QUOTE = 0x2019 };
  if (character >= FIRST_WIDE && character <= LAST_WIDE)
    return (char)(character - FIRST_WIDE + '!');
  if (character == MINUS || character == DASH)
    return '-';
  if (character == QUOTE)
    return '\'';
  return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS ? ' ' : '\0';
}

static const char *with_ascii_marks(const char *text, char *copy) {
  char *to = copy;
  while (*text) {
    const char *start = text;
    int32_t character = next_character(&text);
    char ascii = ascii_for(character);
    /* Amounts in Arabic and Hebrew carry unseen marks for the direction of writing. */
    if (utf8proc_category(character) != UTF8PROC_CATEGORY_CF)
      to = ascii ? mempcpy(to, &ascii, 1) : mempcpy(to, start, (size_t)(text - start));
  }
  *to = '\0';
  return copy;
}

static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

/* The codes of ISO 4217 that are in wide use. */
static const char CODES[] =
    "AED AFN AMD AOA ARS AUD AZN BAM BDT BGN BHD BND BOB BRL BWP BYN CAD CDF CHF CLP CNY COP CRC "
    "CZK DKK DOP DZD EGP ETB EUR FJD GBP GEL GHS GTQ HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD "
    "JOD JPY KES KGS KHR KRW KWD KZT LAK LBP LKR LYD MAD MDL MGA MKD MMK MNT MUR MWK MXN MYR MZN "
    "NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RMB RON RSD RUB RWF SAR SDG SEK "
    "SGD THB TND TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND XAF XCD XOF XPF YER ZAR ZMW";
static const char *const NAMES[] = {"kr.", "kr",  "Fr.", "Rs.", "Rs",  "Rp", "RM",  "R ",
                                    "S/",  "TL",  "KSh", "zł",  "Kč",  "Ft", "lei", "руб.",
                                    "руб", "грн", "лв.", "د.إ", "ر.س", "円", "元",  "원"};

char *currency_words(void) {
  Text words = {0};
  text_printf(&words, " %s ", CODES);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    text_printf(&words, "%s ", NAMES[i]);
  return text_take(&words);
}

static bool starts_with_currency_code(const char *text) {
  return is_capital(text[0]) && is_capital(text[1]) && is_capital(text[2]) && !is_letter(text[3]) &&
         memmem(CODES, sizeof CODES, text, 3);
}

/* The length of the currency that starts the text, as in €, US$, CHF or kr; 0 if there is none. */
static size_t currency_length(const char *text) {
  const char *symbol = text;
  while (symbol < text + 3 && is_capital(*symbol))
    symbol++;
  if (*symbol && utf8proc_category(next_character(&symbol)) == UTF8PROC_CATEGORY_SC)
    return (size_t)(symbol - text);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (*text == *NAMES[i] && !strncmp(text, NAMES[i], strlen(NAMES[i])))
      return is_letter(text[strlen(NAMES[i])]) ? 0 : strlen(NAMES[i]);
  return starts_with_currency_code(text) ? 3 : 0;
}

/* What stands before and after the digits. */
typedef struct {
  int signs, opened, closed;
  bool negative;
  Readings *readings;
} Affixes;

static void take_unit(Readings *readings, const char *unit, size_t length) {
  if (!*readings->unit)
    *(char *)mempcpy(readings->unit, unit, length) = '\0';
}

static const char *pass_affixes(const char *text, Affixes *affixes, bool before) {
  while (*text && !is_digit(*text)) {
    size_t length = 1;
    if (*text == '-' || (before && (*text == '+' || *text == '('))) {
      affixes->signs++;
      affixes->negative = *text != '+';
      affixes->opened += *text == '(';
    } else if (*text == ')' && !before)
      affixes->closed++;
    else if (*text == '%' || (*text != ' ' && (length = currency_length(text))))
      take_unit(affixes->readings, text, length);
    else if (!length)
      break;
    text += length;
  }
  return text;
}

/* Whether the rest of a cell is a unit of measure. A lone letter, as in 12B, rather makes a code.
 */
static bool take_measure(const char *word, Readings *readings) {
  size_t length = strlen(word);
  if (*readings->unit || length >= UNIT_BYTES || strpbrk(word, " 0123456789") ||
      (!is_letter(*word) && (unsigned char)*word < 0x80) || (length == 1 && word[-1] != ' '))
    return false;
  take_unit(readings, word, length);
  return readings->is_measure = true;
}

/* Passes the digits and the marks among them, and any exponent. */
static const char *pass_digits(const char *text) {
  while (is_digit(*text) || (*text && strchr(".,' ", *text) && is_digit(text[1])))
    text++;
  text += *text == '.' || *text == ',';
  size_t sign = *text && (text[1] == '+' || text[1] == '-');
  bool exponent = (*text | ' ') == 'e' && is_digit(text[1 + sign]);
  return exponent ? text + 1 + sign + leading_digits(text + 1 + sign) : text;
}

/* The end of the whole part. Its groups have three digits, but in India only the last has. */
static const char *pass_groups(const char *text, char decimal_mark) {
  size_t lead = leading_digits(text);
  const char *first = text + lead, *end = first;
  if (!lead || lead > 3 || *text == '0' || !*first || *first == decimal_mark ||
      !strchr(".,' ", *first))
    return first;
  while (lead < 3 && *end == ',' && leading_digits(end + 1) == 2)
    end += 3;
  const char *threes = end;
  while (*end == *first && leading_digits(end + 1) == 3)
    end += 4;
  return end > threes ? end : first;
}

static double value_with(const char *text, const char *end, char decimal_mark) {
  char plain[LONGEST_AMOUNT + 1], *to = plain;
  for (const char *whole_end = pass_groups(text, decimal_mark); text < whole_end; text++)
    if (is_digit(*text))
      *to++ = *text;
  if (text < end && *text != decimal_mark && (*text | ' ') != 'e')
    return NAN;
  for (; text < end; text++)
    *to++ = *text == decimal_mark ? '.' : *text;
  *to = '\0';
  uint8_t decimals;
  double number = plain_number(plain, &decimals);
  return isnan(number) ? finite_decimal(plain) : number;
}

static void add_reading(Readings *readings, unsigned convention, double size, bool negative) {
  readings->value[convention] = (negative ? -size : size) + 0.0;
  readings->valid |= (unsigned)!isnan(size) << convention;
}

/* Takes the letter of $520K, $1.2M or $3B. Without a currency before them, such are often codes. */
static double take_scale(const char **end, const Readings *readings) {
  char letter = **end;
  double scale = letter == 'k' || letter == 'K' ? 1e3
                 : letter == 'M'                ? 1e6
                 : letter == 'B'                ? 1e9
                                                : 1;
  if (scale == 1 || !*readings->unit || *readings->unit == '%' || ((*end)[1] && (*end)[1] != ')'))
    return 1;
  ++*end;
  return scale;
}

/* To the cent, as 1.1 times a million is not exactly 1,100,000 in binary. */
static double scaled(double size, double scale) {
  return scale == 1 ? size : round(size * scale * 100) / 100;
}

/* Infinity, or the dash that the accounting format shows for zero, as in `$ -`. */
static bool read_without_digits(const char *rest, const Affixes *affixes) {
  bool infinite = !strcasecmp(rest, "inf") || !strcasecmp(rest, "infinity") || !strcmp(rest, "∞");
  bool zero = !*rest && *affixes->readings->unit && affixes->negative;
  if (affixes->opened || affixes->signs > 1 || !(infinite || zero))
    return false;
  add_reading(affixes->readings, DECIMAL_POINT, zero ? 0 : INFINITY, affixes->negative);
  add_reading(affixes->readings, DECIMAL_COMMA, zero ? 0 : INFINITY, affixes->negative);
  return true;
}

bool read_amount(const char *text, Readings *readings) {
  char copy[LONGEST_AMOUNT + 1];
  *readings = (Readings){0};
  if (strlen(text) > LONGEST_AMOUNT)
    return false;
  Affixes affixes = {.readings = readings};
  const char *digits =
      pass_affixes(cell_is_ascii(text) ? text : with_ascii_marks(text, copy), &affixes, true);
  if (!is_digit(digits[*digits == '.' || *digits == ',']))
    return read_without_digits(digits, &affixes);
  const char *end = pass_digits(digits);
  /* In 12,- and 12.-- the dash stands for the cents, and is no sign. */
  const char *after = end + (is_digit(end[-1]) ? 0 : strspn(end, "-"));
  double scale = take_scale(&after, readings);
  const char *rest = pass_affixes(after, &affixes, false);
  bool dash_after = memchr(after, '-', (size_t)(rest - after));
  if (affixes.signs > 1 || affixes.opened != affixes.closed ||
      (*rest && (dash_after || !take_measure(rest, readings))))
    return false;
  add_reading(readings, DECIMAL_POINT, scaled(value_with(digits, end, '.'), scale),
              affixes.negative);
  add_reading(readings, DECIMAL_COMMA, scaled(value_with(digits, end, ','), scale),
              affixes.negative);
  return readings->valid;
}

double cell_number(const char *text, bool decimal_comma) {
  Readings readings;
  if (!read_amount(text, &readings) || readings.is_measure)
    return NAN;
  return readings.value[readings.valid >> decimal_comma & 1 ? decimal_comma : !decimal_comma];
}
