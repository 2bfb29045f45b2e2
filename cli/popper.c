/* Popper's result block, which scripts parse, made from the program that `learn` prints. */
#include "cli.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LETTERS = 26, MOST_VARIABLES = 4096 };

/* Popper numbers a rule's variables as they first appear, and names singletons too. */
typedef struct {
  int numbers[MOST_VARIABLES]; /* from 1, by the place of our name in A, B, ... Z, A1, ... */
  int count;
} Renaming;

bool is_popper(const Subcommand *command) { return !strcmp(command->name, "popper"); }

void popper_defaults(lakatos_t *handle) { lakatos_set(handle, "timeout", "3600"); }

static size_t token_length(const char *at) {
  size_t length = 1;
  if (*at == '\'' || *at == '"') {
    while (at[length] != *at)
      if (at[length] != '\\')
        length++;
      else /* The escape \x1f\ ends in a backslash of its own. */
        length += at[length + 1] == 'x' ? strcspn(at + length + 1, "\\") + 2 : 2;
    return length + 1;
  }
  while ((isalnum((unsigned char)*at) || *at == '_') &&
         (isalnum((unsigned char)at[length]) || at[length] == '_'))
    length++;
  return length;
}

static int rename_variable(Renaming *renaming, const char *name) {
  size_t round = 0;
  for (const char *digit = name + 1; isdigit((unsigned char)*digit); digit++)
    round = 10 * round + (size_t)(*digit - '0');
  size_t place = round * LETTERS + (size_t)(*name - 'A');
  if (*name == '_' || place >= MOST_VARIABLES)
    return renaming->count++;
  if (!renaming->numbers[place])
    renaming->numbers[place] = ++renaming->count;
  return renaming->numbers[place] - 1;
}

static void print_rule(const char *line, const char *end) {
  Renaming renaming = {0};
  for (const char *at = line; at < end; at += token_length(at)) {
    bool padding = *at == ' ' && (at[-1] == ',' || !strncmp(at, " :- ", 4));
    if (isupper((unsigned char)*at) || *at == '_')
      printf("V%d", rename_variable(&renaming, at));
    else if (!padding)
      fwrite(at, 1, token_length(at), stdout);
  }
  putchar('\n');
}

/* Declarations stay, since the rules may loop or fail to load without them. */
static void print_program(const char *program) {
  for (const char *line = program, *end; *line; line = end + (*end == '\n')) {
    end = line + strcspn(line, "\n");
    if (*line == ':')
      printf("%.*s\n", (int)(end - line), line);
    else if (*line != '%' && line < end)
      print_rule(line, end);
  }
}

static void print_ratio(const char *name, double part, double whole) {
  if (whole > 0)
    printf("%s:%.2f ", name, part / whole);
  else
    printf("%s:n/a ", name);
}

static void print_score(const lakatos_result_t *result) {
  double tp = lakatos_result_number(result, "tp"), fn = lakatos_result_number(result, "fn");
  double tn = lakatos_result_number(result, "tn"), fp = lakatos_result_number(result, "fp");
  double size = lakatos_result_number(result, "size");
  print_ratio("Precision", tp, tp + fp);
  print_ratio("Recall", tp, tp + fn);
  printf("TP:%.0f FN:%.0f TN:%.0f FP:%.0f Size:%.0f", tp, fn, tn, fp, size);
  const char *cost = lakatos_result_string(result, "cost_function");
  if (cost && !strcmp(cost, "mdl"))
    printf(" MDL:%.10g", lakatos_result_number(result, "cost"));
  putchar('\n');
}

void print_as_popper(const lakatos_result_t *result) {
  if (isnan(lakatos_result_number(result, "tp"))) { /* a table's model, which has no such form */
    fputs(lakatos_result_text(result), stdout);
    return;
  }
  if (lakatos_result_number(result, "size") == 0) {
    puts("NO SOLUTION");
    return;
  }
  puts("********** SOLUTION **********");
  print_score(result);
  print_program(lakatos_result_string(result, "program"));
  puts("******************************");
}
