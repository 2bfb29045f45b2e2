/* An option is obeyed, or gets a message. The command line refuses one that its command never
 * reads, but a handle keeps its options from one command to the next, and much depends on the
 * input. */
#include "api/commands.h"

#include "model/table_commands.h"
#include "source/database/relational.h"

static const char FOR_TASKS[] =
    "noisy cost all-opt search join max-vars no-pruning functional-test max-depth max-growth "
    "max-steps tune diagnose inferences ex-file bk-file bias-file";
static const char FOR_TABLES[] =
    "target ignore structure weights all-columns types decimal dates header positive";
static const char FOR_DATABASES[] = "link time";
static const char FOR_RULES[] = "join max-depth max-growth max-steps diagnose";

static bool has_word(const char *words, const char *word) {
  size_t length = strlen(word);
  for (const char *at = words; (at = strstr(at, word)); at += length)
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}

/* NULL if it is read. */
static const char *reason_to_ignore(const Run *run, const char *name, const char *command,
                                    const char *input) {
  bool takes_both = has_word("learn test explain check", command);
  bool is_database = input && is_database_path(run, input);
  bool is_table = !strcmp(command, "explain") ? run->options.row : is_table_path(run, input);
  if (!is_database && has_word(FOR_DATABASES, name))
    return "it is for databases";
  if (takes_both && is_database && (has_word(FOR_TASKS, name) || !strcmp(name, "suggest-bias")))
    return "it is for tasks, and this is a database";
  is_table |= is_database;
  if (takes_both && has_word(is_table ? FOR_TASKS : FOR_TABLES, name))
    return is_table ? "it is for tasks, and this is a table"
                    : "it is for tables, and this is a task";
  bool has_rules = run->options.model <= SHAPE_RULES;
  if (takes_both && !is_table && has_rules && !strcmp(name, "effort"))
    return "on a task it is for a score or a tree";
  if (!strcmp(command, "learn") && !has_rules && has_word(FOR_RULES, name))
    return "it is for --model rules";
  if (!strcmp(name, "tasks"))
    return "it is for learn_many";
  if (!strcmp(name, "diagnose") && run->options.folds)
    return "there is no diagnosis with --folds";
  if (!strcmp(name, "rules") && run->options.suggest_bias)
    return "--suggest-bias prints the bias alone";
  return NULL;
}

void warn_of_unread_options(Run *run, const char *command, const char *input) {
  const lakatos_option_t *option;
  for (size_t i = 0; (option = options_describe(i)); i++) {
    if (*option->commands == '*' || options_is_default(&run->options, i))
      continue;
    const char *reason = reason_to_ignore(run, option->name, command, input);
    if (!has_word(option->commands, command))
      run_warn(run, "--%s is ignored: %s does not take it", option->name, command);
    else if (reason)
      run_warn(run, "--%s is ignored: %s", option->name, reason);
  }
}
