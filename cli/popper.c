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

typedef struct {
  double size, tp, fn, tn, fp;
} Score;

bool is_popper(const Subcommand *command) { return !strcmp(command->name, "popper"); }

void popper_defaults(lakatos_t *handle) {
  lakatos_set(handle, "timeout", "3600");
  lakatos_set(handle, "end-early", "true");
}

bool popper_succeeded(const lakatos_result_t *result) {
  const char *status = lakatos_result_string(result, "status");
  bool is_program =
      !isnan(lakatos_result_number(result, "tp")) && !lakatos_result_string(result, "model");
  return lakatos_result_succeeded(result) ||
         (is_program && (lakatos_result_number(result, "size") > 0 ||
                         !strcmp(status, "no_solution") || !strcmp(status, "heuristic")));
}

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
    bool padding = *at == ' ' && (strchr(", \n", at[-1]) || !strncmp(at, " :-", 3));
    if (isupper((unsigned char)*at) || *at == '_')
      printf("V%d", rename_variable(&renaming, at));
    else if (*at == '\n')
      fputs(at[-1] == ',' ? "" : " ", stdout);
    else if (!padding)
      fwrite(at, 1, token_length(at), stdout);
  }
  putchar('\n');
}

/* An indented line continues the one before. */
static const char *line_end(const char *line) {
  const char *end = line + strcspn(line, "\n");
  return end[0] && end[1] == ' ' ? line_end(end + 1) : end;
}

static const char *next_line(const char *line) {
  return line_end(line) + (*line_end(line) == '\n');
}

static void print_ratio(const char *name, double part, double whole) {
  if (whole > 0)
    printf("%s:%.2f ", name, part / whole);
  else
    printf("%s:n/a ", name);
}

static void open_block(const lakatos_result_t *result, Score score) {
  puts("********** SOLUTION **********");
  print_ratio("Precision", score.tp, score.tp + score.fp);
  print_ratio("Recall", score.tp, score.tp + score.fn);
  printf("TP:%.0f FN:%.0f TN:%.0f FP:%.0f Size:%.0f", score.tp, score.fn, score.tn, score.fp,
         score.size);
  const char *cost = lakatos_result_string(result, "cost_function");
  if (cost && !strcmp(cost, "mdl"))
    printf(" MDL:%.10g", lakatos_result_number(result, "cost"));
  putchar('\n');
}

static void close_block(void) { puts("******************************"); }

/* Declarations stay, since the rules may loop or fail to load without them. */
static void print_program(const char *line) {
  for (; *line; line = next_line(line))
    if (*line == ':')
      printf("%.*s\n", (int)(line_end(line) - line), line);
    else if (*line != '%' && *line != '\n')
      print_rule(line, line_end(line));
}

/* With --all-opt, each other program is a paragraph of comments that opens with its score. */
static void print_ties(const lakatos_result_t *result, const char *line) {
  while ((line = strstr(line, "\n\n% size "))) {
    line += 2;
    Score score = {0};
    sscanf(line, "%% size %lf, tp %lf, fn %lf, tn %lf, fp %lf", &score.size, &score.tp, &score.fn,
           &score.tn, &score.fp);
    open_block(result, score);
    for (const char *rule = next_line(line); *rule == '%'; rule = next_line(rule))
      print_rule(rule + strlen("% "), line_end(rule));
    close_block();
  }
}

void print_as_popper(const lakatos_result_t *result) {
  const char *program = lakatos_result_string(result, "program");
  Score score = {lakatos_result_number(result, "size"), lakatos_result_number(result, "tp"),
                 lakatos_result_number(result, "fn"), lakatos_result_number(result, "tn"),
                 lakatos_result_number(result, "fp")};
  if (isnan(score.tp)) /* a table's model, which has no such form */
    fputs(lakatos_result_text(result), stdout);
  else if (score.size == 0)
    puts("NO SOLUTION");
  else {
    open_block(result, score);
    print_program(program);
    close_block();
    print_ties(result, program);
  }
}
