#include "model/model.h"

#include "base/numbers.h"
#include "model/linked/schema.h"
#include "model/points.h"

static const char CLASS_MARK[] = " = ", INVENTED[] = "concept";

const char *model_string(Model *model, const char *string) {
  return arena_string(&model->strings, string, strlen(string));
}

uint32_t model_column(Model *model, const char *name) {
  for (uint32_t i = 0; i < model->columns.count; i++)
    if (!strcmp(model->columns.items[i], name))
      return i;
  VEC_PUSH(model->columns, model_string(model, name));
  return (uint32_t)model->columns.count - 1;
}

static int target_index(Model *model, const char *column) {
  VEC_EACH (target, model->targets)
    if (!strcmp(target->column, column))
      return (int)(target - model->targets.items);
  VEC_PUSH(model->targets, (ModelTarget){.column = model_string(model, column)});
  return (int)model->targets.count - 1;
}

/* In a class's name, each = of the column is doubled, so the first mark is the real one. */
static void make_class(Model *model, uint32_t index, const char *mark) {
  Concept *predicate = &model->concepts.items[index];
  Text column = {0};
  for (const char *c = predicate->name; c < mark; c += c[0] == '=' && c[1] == '=' ? 2 : 1)
    text_append(&column, c, 1);
  predicate->target = target_index(model, text_string(&column));
  predicate->value = mark + strlen(CLASS_MARK);
  VEC_PUSH(model->targets.items[predicate->target].classes, index);
  VEC_FREE(column);
}

static uint32_t add_concept(Model *model, const char *name) {
  uint32_t index = (uint32_t)model->concepts.count;
  VEC_PUSH(model->concepts, (Concept){.name = model_string(model, name), .target = NO_TARGET});
  const char *mark = strstr(VEC_LAST(model->concepts).name, CLASS_MARK);
  if (mark)
    make_class(model, index, mark);
  return index;
}

uint32_t model_concept(Model *model, const char *name) {
  for (size_t i = model->concepts.count; i--;)
    if (!model->concepts.items[i].awards.count && !strcmp(model->concepts.items[i].name, name))
      return (uint32_t)i;
  return add_concept(model, name);
}

uint32_t model_class(Model *model, const char *column, const char *value) {
  Text name = {0};
  for (const char *c = column; *c; c++)
    text_append(&name, *c == '=' ? "==" : c, *c == '=' ? 2 : 1);
  text_printf(&name, "%s%s", CLASS_MARK, value);
  uint32_t index = model_concept(model, name.items);
  VEC_FREE(name);
  return index;
}

uint32_t model_invent(Model *model) {
  size_t length = strlen(INVENTED);
  for (; model->names_seen < model->concepts.count; model->names_seen++) {
    const char *name = model->concepts.items[model->names_seen].name;
    if (!strncmp(name, INVENTED, length))
      model->last_number = MAX(model->last_number, (uint32_t)strtoul(name + length, NULL, 10));
  }
  char *name = format_string("%s%zu", INVENTED, model->last_number + 1);
  uint32_t index = add_concept(model, name);
  free(name);
  return index;
}

ModelRule *model_add_rule(Model *model, uint32_t predicate, const Condition *body, size_t count) {
  ModelRule rule = {.support = -1, .right = -1};
  model->calibration = NULL;
  VEC_APPEND(rule.body, body, count);
  VEC_EACH (condition, rule.body)
    condition_keep(condition, &model->strings);
  VEC_PUSH(model->concepts.items[predicate].rules, rule);
  return &VEC_LAST(model->concepts.items[predicate].rules);
}

#define BEING_PLACED UINT32_MAX

static const Concept *place(Model *model, uint32_t index) {
  Concept *predicate = &model->concepts.items[index];
  if (predicate->layer)
    return predicate->layer == BEING_PLACED ? predicate : NULL;
  predicate->layer = BEING_PLACED;
  uint32_t below = 0;
  VEC_EACH (rule, predicate->rules)
    VEC_EACH (condition, rule->body) {
      if (condition->kind != IS_CONCEPT)
        continue;
      const Concept *cycle = place(model, condition->subject);
      if (cycle)
        return cycle;
      const Concept *used = &model->concepts.items[condition->subject];
      below = MAX(below, used->layer - used->is_choice);
    }
  predicate->layer = below + 1;
  VEC_PUSH(model->order, index);
  return NULL;
}

static int by_layer(const void *a, const void *b, void *concepts) {
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  const Concept *one = (Concept *)concepts + i, *other = (Concept *)concepts + j;
  /* A choice shares the layer of its user, and comes before it. */
  uint32_t first = 2 * one->layer - one->is_choice, second = 2 * other->layer - other->is_choice;
  return first != second ? COMPARE(first, second) : COMPARE(i, j);
}

static const Concept *place_all(Model *model) {
  const Concept *cycle = NULL;
  model->outputs = 0;
  VEC_EACH (target, model->targets) {
    target->first_output = model->outputs;
    model->outputs += target->kind == BY_RULES ? 0 : MAX(target->classes.count, 1);
    VEC_EACH (class, target->classes)
      cycle = cycle ? cycle : place(model, *class);
  }
  for (uint32_t i = 0; !cycle && i < model->concepts.count; i++)
    if (model->concepts.items[i].awards.count || is_risk_factor(&model->concepts.items[i]))
      cycle = place(model, i);
  return cycle;
}

const Concept *model_arrange(Model *model) {
  model->order.count = model->printed.count = 0;
  VEC_EACH (predicate, model->concepts)
    predicate->layer = 0;
  const Concept *cycle = place_all(model);
  if (cycle)
    return cycle;
  if (model->order.count)
    qsort_r(model->order.items, model->order.count, sizeof *model->order.items, by_layer,
            model->concepts.items);
  VEC_EACH (index, model->order)
    if (!model->concepts.items[*index].is_choice && !model->concepts.items[*index].awards.count)
      VEC_PUSH(model->printed, *index);
  for (uint32_t i = 0; i < model->concepts.count; i++)
    if (model->concepts.items[i].awards.count)
      VEC_PUSH(model->printed, i);
  return NULL;
}

void model_number_concepts(Model *model) {
  size_t numbers[2] = {0};
  VEC_EACH (index, model->order) {
    Concept *own = &model->concepts.items[*index];
    char *name =
        format_string("%s%zu", own->is_choice ? "choice" : INVENTED, numbers[own->is_choice] + 1);
    if (is_invented(own) && !is_risk_factor(own)) {
      own->name = model_string(model, name);
      numbers[own->is_choice]++;
    }
    free(name);
  }
}

/* Part of the model format: a pair may be added, and none removed. */
static const char *const ANSWERS[][2] = {
    {"1", "0"},    {"1.0", "0.0"}, {"true", "false"}, {"True", "False"}, {"TRUE", "FALSE"},
    {"yes", "no"}, {"Yes", "No"},  {"YES", "NO"},     {"y", "n"},        {"Y", "N"}};

static const char *other_answer(const char *answer, size_t side) {
  for (size_t i = 0; i < COUNT_OF(ANSWERS); i++)
    if (!strcmp(ANSWERS[i][side], answer))
      return ANSWERS[i][!side];
  return NULL;
}

const char *no_for(const char *yes) { return other_answer(yes, 0); }
const char *yes_for(const char *no) { return other_answer(no, 1); }

const char *target_otherwise(const Model *model, const ModelTarget *target) {
  return target->classes.count == 1 ? no_for(model->concepts.items[*target->classes.items].value)
                                    : NULL;
}

const char *target_value(const Model *model, const ModelTarget *target, int index) {
  if (index < 0)
    return NULL;
  return (size_t)index < target->classes.count
             ? model->concepts.items[target->classes.items[index]].value
             : target_otherwise(model, target);
}

size_t model_rule_size(const Model *model, const ModelRule *rule) {
  size_t size = 1;
  VEC_EACH (condition, rule->body)
    size += choice_in(model, condition) ? choice_in(model, condition)->rules.count : 1;
  return size;
}

size_t model_size(const Model *model) {
  size_t size = points_fixed_size(model);
  VEC_EACH (index, model->printed)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      size += model_rule_size(model, rule);
  for (size_t i = 0; model->schema && i < model->schema->aggregates.count; i++)
    size += aggregate_size(&model->schema->aggregates.items[i]);
  return size;
}

void model_free(Model *model) {
  VEC_EACH (predicate, model->concepts) {
    VEC_EACH (rule, predicate->rules)
      VEC_FREE(rule->body);
    VEC_FREE(predicate->rules);
    VEC_FREE(predicate->awards);
  }
  VEC_EACH (target, model->targets)
    VEC_FREE(target->classes);
  VEC_EACH (profile, model->profiles)
    VEC_FREE(profile->values);
  schema_free(model->schema);
  VEC_FREE(model->profiles);
  VEC_FREE(model->columns);
  VEC_FREE(model->concepts);
  VEC_FREE(model->targets);
  VEC_FREE(model->base);
  VEC_FREE(model->order);
  VEC_FREE(model->printed);
  arena_free(&model->strings);
}
