/* lakatos structure: a rule set, or a model, as an equivalent model or tree. */
#include "model/points.h"
#include "model/simplify.h"
#include "model/table_commands.h"
#include "model/tree/table_tree.h"
#include "rewrite/convert/converter.h"
#include "runtime/file.h"

/* Makes each class an output, and appends its concept. Among labels, a no needs none. */
static void add_outputs(Converter *converter, const Decision *decision, Numbers *classes) {
  Graph *graph = &converter->graph;
  for (size_t i = 0; i < decision->outcomes.count; i++) {
    const Conclusion *outcome = &decision->outcomes.items[i];
    if (i == decision->fallback && decision->is_label && converter->decisions.count > 1)
      continue;
    VEC_PUSH(*classes, model_class(&converter->set.model, decision->column, outcome->value));
    VEC_PUSH(graph->outputs,
             i == decision->fallback ? no_other_chosen(graph, decision, i) : outcome->chosen);
  }
}

static void build_model(Converter *converter) {
  Numbers classes = {0};
  VEC_EACH (decision, converter->decisions)
    add_outputs(converter, decision, &classes);
  Emitter emitter;
  emitter_open(&emitter, &converter->set.model, &converter->graph, &converter->meanings, false);
  for (size_t i = 0; i < classes.count; i++)
    emitter_offer(&emitter, i, classes.items[i]);
  for (size_t i = 0; i < classes.count; i++)
    emitter_define(&emitter, i, classes.items[i], &(Conditions){0});
  emitter_close(&emitter);
  model_simplify(&converter->set.model, NULL);
  model_number_concepts(&converter->set.model);
}

static void publish(Run *run, const char *path, Model *model, Text *about) {
  json_t *fields = json_object();
  bool exhaustive;
  if (run->options.tree && !derive_tree(run, path, model, &exhaustive))
    return;
  if (run->options.tree)
    text_add(about, exhaustive
                        ? "As a tree: the search for a smaller one was exhaustive.\n"
                        : "As a tree: the smallest found; --effort allows a longer search.\n");
  model_describe_size(model, about, fields);
  char *program = model_write(model, about->items, NULL);
  json_object_set_new(fields, "program", json_string(program));
  run_publish(run, (Result){program, fields, true});
}

/* A model is declarative already, so it can only become a tree. */
static void model_to_tree(Run *run, const char *path, const Text *text) {
  Model model = {0};
  Text about = {0};
  if (!model_read_text(run, path, text, &model))
    return;
  text_printf(&about, "Equivalent to a model of size %zu.\n", model_size(&model));
  if (!run->options.tree || run->options.as >= 0)
    run_bad_input(run, path, 0, "this is a model, which takes --tree and no --as");
  else if (model_has_points(&model))
    run_bad_input(run, path, 0, "--tree takes rules, and this model adds up points");
  else
    publish(run, path, &model, &about);
}

void rules_to_model(Run *run, const char *path) {
  static const char *const READINGS[] = {"the first that fires decides",
                                         "the heaviest that fires decides",
                                         "the greatest total weight decides"};
  Converter converter = {0};
  Text text = {0}, about = {0};
  if (!file_read(run, path, &text))
    return;
  if (model_recognise(text_string(&text)))
    model_to_tree(run, path, &text);
  else if (rule_set_read(run, path, &text, &converter.set) && converter_prepare(&converter) &&
           converter_decide(&converter)) {
    build_model(&converter);
    text_printf(&about, "Equivalent to %zu rules, of which %s.\n", converter.set.rules.count,
                READINGS[converter.reading]);
    publish(run, path, &converter.set.model, &about);
  }
}
