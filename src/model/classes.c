#include "model/classes.h"

#include "base/numbers.h"

/* Weights count rows, but they may also be a survey's, in thousands. So a table never counts as
 * more rows than it has, or than this if that is more. */
static const double MOST_ROWS_STOOD_FOR = 4096;
/* Weights with fractions count nothing, and only say what matters. But a short table of them may
 * sum up a long one, so it can count as this many. */
static const double MOST_ROWS_SUMMED_UP = 256;

static int by_value(const void *a, const void *b) {
  return strverscmp(((const TargetClass *)a)->value, ((const TargetClass *)b)->value);
}

static int by_rarity(const void *a, const void *b) {
  double first = ((const TargetClass *)a)->weight, second = ((const TargetClass *)b)->weight;
  return first != second ? COMPARE(first, second) : by_value(a, b);
}

/* The yes of a column that holds nothing but a yes and its no; otherwise NULL. */
static const char *yes_of(const Column *column) {
  const char *first = column->values.items[0], *yes = no_for(first) ? first : yes_for(first);
  VEC_EACH (value, column->values)
    if (!yes || (strcmp(*value, yes) != 0 && strcmp(*value, no_for(yes)) != 0))
      return NULL;
  return yes;
}

static double weight_of(const Dataset *dataset, const Word *rows) {
  double weight = 0;
  BITSET_EACH (row, rows, bitset_words(dataset->table->rows))
    weight += dataset->weights ? dataset->weights[row] : 1;
  return weight;
}

static void add_class(TargetClasses *target, const Dataset *dataset, const char *value,
                      const Word *training, size_t words) {
  size_t rows = dataset->table->rows;
  TargetClass class = {value, target->classes.count, NEW(Word, words), 0};
  column_test(target->column, rows, &(Condition){.kind = IS_TEXT, .text = value}, class.rows);
  bitset_and(class.rows, class.rows, training, bitset_words(rows));
  target->weight += class.weight = weight_of(dataset, class.rows);
  VEC_PUSH(target->classes, class);
}

TargetClasses target_classes_new(const Run *run, const Dataset *dataset, size_t target,
                                 const Word *training, size_t words) {
  TargetClasses found = {.column = dataset_target(dataset, target)};
  const char *yes = yes_of(found.column), *positive = run->options.positive;
  for (size_t i = 0; i < (yes ? 2 : found.column->values.count); i++)
    add_class(&found, dataset,
              !yes ? found.column->values.items[i]
              : i  ? no_for(yes)
                   : yes,
              training, words);
  if (!yes) {
    VEC_SORT(found.classes, by_value);
    for (size_t i = 0; i < found.classes.count; i++)
      found.classes.items[i].place = i;
    VEC_SORT(found.classes, by_rarity);
  }
  for (size_t i = 0; positive && i < found.classes.count; i++)
    if (!strcmp(found.classes.items[i].value, positive)) {
      found.positive = i;
      found.named = true;
    }
  found.is_label = yes && dataset->targets.count > 1 && !found.positive;
  return found;
}

void target_classes_free(TargetClasses *target) {
  VEC_EACH (class, target->classes)
    free(class->rows);
  VEC_FREE(target->classes);
}

static bool check_positive_class(Run *run, const Dataset *dataset) {
  Nearest nearest = {.wanted = run->options.positive};
  for (size_t t = 0; nearest.wanted && t < dataset->targets.count; t++)
    VEC_EACH (value, dataset_target(dataset, t)->values) {
      if (!strcmp(*value, nearest.wanted))
        return true;
      nearest_offer(&nearest, *value);
    }
  const Column *first = dataset_target(dataset, 0);
  return !nearest.wanted ||
         run_fail(run, LAKATOS_BAD_USAGE, "--positive '%s' is no class of %s; %s '%s'%s",
                  nearest.wanted, dataset->targets.count > 1 ? "any target" : first->name,
                  nearest.name ? "did you mean" : "one is",
                  nearest.name ? nearest.name : first->values.items[0], nearest.name ? "?" : "");
}

/* An entry of --class-weights. */
typedef struct {
  const char *name;
  int length;
  double weight;
} ClassWeight;

/* A name may hold commas and = signs, so an entry ends only after = and a number. */
static bool next_class_weight(const char **list, ClassWeight *entry) {
  for (const char *sign = *list; sign && (sign = strchr(sign, '=')); sign++) {
    char *end;
    *entry = (ClassWeight){*list, (int)(sign - *list), strtod(sign + 1, &end)};
    if (end > sign + 1 && (!*end || *end == ',')) {
      *list = end + strspn(end, ", ");
      return true;
    }
  }
  return false;
}

/* By its value, or as `TARGET = VALUE`. */
static bool names_class(ClassWeight entry, const Column *target, const char *value) {
  char *name = format_string("%.*s", entry.length, entry.name);
  char *whole = format_string("%s = %s", target->name, value);
  bool named = !strcmp(name, value) || !strcmp(name, whole);
  free(name);
  free(whole);
  return named;
}

static bool check_class_weights(Run *run, const Dataset *dataset) {
  const char *rest = run->options.class_weights;
  bool valid = true;
  for (ClassWeight entry; valid && next_class_weight(&rest, &entry);) {
    bool known = false;
    for (size_t t = 0; t < dataset->targets.count; t++)
      VEC_EACH (value, dataset_target(dataset, t)->values)
        known |= names_class(entry, dataset_target(dataset, t), *value);
    if (!known)
      return run_fail(run, LAKATOS_BAD_USAGE, "--class-weights names '%.*s', which is no class",
                      entry.length, entry.name);
    valid = entry.weight >= 1e-9 && entry.weight <= 1e9;
  }
  return (valid && (!rest || !*rest)) ||
         run_fail(run, LAKATOS_BAD_USAGE,
                  "--class-weights takes CLASS=W between commas, with each W from 1e-9 to 1e9");
}

bool check_class_options(Run *run, const Dataset *dataset) {
  const Options *options = &run->options;
  bool has_classes = false;
  for (size_t t = 0; t < dataset->targets.count; t++)
    has_classes |= !target_is_quantity(dataset_target(dataset, t));
  if (!has_classes && (weighs_classes(options) || options->positive))
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--balanced, --class-weights, --fn-weight, --fp-weight and --positive "
                    "are about classes, and "
                    "'%s' is a number; pass --types '%s=text' if its values are classes",
                    dataset_target(dataset, 0)->name, dataset_target(dataset, 0)->name);
  return check_positive_class(run, dataset) && check_class_weights(run, dataset);
}

static void weigh_classes(const Options *options, const TargetClasses *target, size_t rows,
                          double *weights) {
  VEC_EACH (class, target->classes) {
    bool positive = class == &target->classes.items[target->positive];
    double given = positive ? options->fn_weight : options->fp_weight;
    double factor = (given ? given : 1) / (options->balanced ? class->weight : 1);
    const char *rest = options->class_weights;
    for (ClassWeight entry; next_class_weight(&rest, &entry);)
      factor *= names_class(entry, target->column, class->value) ? entry.weight : 1;
    BITSET_EACH (row, class->rows, bitset_words(rows))
      weights[row] *= factor;
  }
}

/* Kish's effective size: as many rows of equal weight would hold the same evidence. */
static double effective_rows(const Dataset *dataset, const double *weights) {
  double total = 0, squares = 0;
  for (size_t row = 0; row < dataset->table->rows; row++) {
    total += weights[row];
    if (weights[row])
      squares += weights[row] * weights[row] / (dataset->weights ? dataset->weights[row] : 1);
  }
  return squares ? total * total / squares : 0;
}

/* How many rows' evidence the table's own weights are. */
static double rows_stood_for(const double *weights, size_t rows) {
  double count = 0, total = 0, squares = 0;
  bool whole = true;
  for (size_t row = 0; row < rows; row++) {
    count += weights[row] > 0;
    total += weights[row];
    squares += weights[row] * weights[row];
    whole &= weights[row] == floor(weights[row]);
  }
  return whole ? fmax(count, fmin(total, MOST_ROWS_STOOD_FOR))
               : fmax(total * total / squares, fmin(total, MOST_ROWS_SUMMED_UP));
}

double *training_weights(const Run *run, const Dataset *dataset, const Word *training,
                         const TargetClasses *target) {
  size_t rows = dataset->table->rows;
  double *weights = NEW(double, rows), given = 0, total = 0;
  BITSET_EACH (row, training, bitset_words(rows))
    if (!target || column_code(target->column, row))
      given += weights[row] = dataset->weights ? dataset->weights[row] : 1;
  double stood_for = rows_stood_for(weights, rows);
  if (target)
    weigh_classes(&run->options, target, rows, weights);
  for (size_t row = 0; row < rows; row++)
    total += weights[row];
  /* A row that counts for more because its class is rare is still one row's evidence. */
  double scale = stood_for / given * effective_rows(dataset, weights) / total;
  bool plain = true;
  for (size_t row = 0; row < rows; row++)
    if (weights[row])
      plain &= fabs((weights[row] *= scale) - 1) < 1e-9;
  if (!plain)
    return weights;
  free(weights);
  return NULL;
}

double class_recall(const Dataset *dataset, const Model *model, const Coverage *coverage,
                    const ModelTarget *target, const TargetClass *class) {
  double found = 0;
  BITSET_EACH (row, class->rows, bitset_words(dataset->table->rows)) {
    const char *value = target_value(model, target, coverage_class(coverage, model, target, row));
    if (value && !strcmp(value, class->value))
      found += dataset->weights ? dataset->weights[row] : 1;
  }
  return found / class->weight;
}

void advise_on_rare_classes(Run *run, const Dataset *dataset, const Model *model,
                            const Coverage *coverage) {
  bool advised = weighs_classes(&run->options) || run_stopped(run);
  for (size_t t = 0; t < dataset->targets.count && !advised; t++) {
    if (model->targets.items[t].kind == NUMERIC)
      continue;
    TargetClasses target =
        target_classes_new(run, dataset, t, dataset->labelled, bitset_words(dataset->table->rows));
    double rare = 2 * RARE_SHARE * target.weight / (double)target.classes.count;
    VEC_EACH (class, target.classes) {
      if (advised || !class->weight || class->weight >= rare)
        continue;
      double recall = class_recall(dataset, model, coverage, &model->targets.items[t], class);
      advised = recall < 0.5;
      if (advised)
        run_note(run,
                 "'%s = %s' is rare (%.1f%% of the rows), and the rules miss %.0f%% of it; to find "
                 "more at the cost of false alarms, pass --balanced or --fn-weight",
                 target.column->name, class->value, 100 * class->weight / target.weight,
                 100 * (1 - recall));
    }
    target_classes_free(&target);
  }
}
