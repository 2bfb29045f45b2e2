#include "report/plain_text.h"

static const struct {
  const char *reason, *phrase;
} PHRASES[] = {{"fact", "a fact"},
               {"builtin", "built in"},
               {"holds", "holds"},
               {"sum", "the sum over:"},
               {"calls", "by its calls:"},
               {"negation", "holds: it has no proof"},
               {"above", "proved above"},
               {"omitted", "holds; its proof is not shown"},
               {"fails", "fails"},
               {"no_fact", "fails: no such fact"},
               {"undefined", "fails: nothing defines this predicate"},
               {"contradicted", "fails, because:"},
               {"throws", "throws "},
               {"endless", "does not finish"},
               {"mismatch", "its head does not match"},
               {"unreached", "not reached: an earlier rule cuts, throws or loops"}};

static const char *phrase_of(const char *reason) {
  for (size_t i = 0; i < COUNT_OF(PHRASES); i++)
    if (!strcmp(PHRASES[i].reason, reason))
      return PHRASES[i].phrase;
  return "";
}

static void write_line(Text *text, const json_t *node) {
  const char *goal = field_text(node, "goal"), *rule = field_text(node, "rule");
  const char *phrase = phrase_of(field_text(node, "reason")), *file = field_text(node, "file");
  text_add(text, goal);
  if (*rule)
    text_printf(text, "%s %s", *goal ? "  by" : "rule", rule);
  if (*file) {
    const char *slash = strrchr(file, '/');
    text_printf(text, "  (%s:%ld)", slash ? slash + 1 : file, field_integer(node, "line"));
  }
  if (*phrase)
    text_printf(text, "  %% %s%s", phrase, field_text(node, "error"));
  if (*field_text(node, "cell"))
    text_printf(text, ": %s is %s", field_true(node, "computed") ? "it" : "the cell",
                field_text(node, "cell"));
  text_add(text, "\n");
}

static void write_tree(Text *text, const json_t *node, const char *margin) {
  write_line(text, node);
  const json_t *steps = json_object_get(node, "steps");
  JSON_EACH (step, steps) {
    bool last = step_index + 1 == json_array_size(steps);
    char *deeper = format_string("%s%s", margin, last ? "   " : "│  ");
    text_printf(text, "%s%s", margin, last ? "└─ " : "├─ ");
    write_tree(text, step, deeper);
    free(deeper);
  }
}

void write_explanation(Text *text, const json_t *tree) {
  write_tree(text, tree, "");
  if (json_object_get(tree, "probability"))
    text_printf(text, "%% probability %.4g\n", field_real(tree, "probability"));
}

static void write_abduction_limit(Text *text, const json_t *answer) {
  const char *status = field_text(answer, "status");
  long size = field_integer(answer, "complete_up_to");
  if (!strcmp(status, "max_facts"))
    text_printf(text, "%% Sets of more than %ld facts were not tried; see --max-facts.\n", size);
  else if (!strcmp(status, "max_sets"))
    text_add(text, "% There are more; see --max-sets and --abducible.\n");
  else if (!strcmp(status, "work_limit"))
    text_printf(text,
                "%% The search was given up among the sets of size %ld; see --inferences and "
                "--abducible.\n",
                size + 1);
}

void write_abduction(Text *text, const json_t *answer) {
  const json_t *sets = json_object_get(answer, "sets");
  const char *atom = field_text(answer, "atom");
  if (!json_array_size(sets))
    text_printf(text, "%% No set of facts was found that makes %s follow.\n", atom);
  else if (!json_array_size(json_array_get(sets, 0))) {
    text_printf(text, "%% %s follows already.\n", atom);
    return;
  } else
    text_printf(text, "%% %s would follow from any one of these lines:\n", atom);
  JSON_EACH (set, sets) {
    JSON_EACH (fact, set)
      text_printf(text, "%s%s.", fact_index ? " " : "", json_string_value(fact));
    text_add(text, "\n");
  }
  if (field_true(answer, "new_individuals"))
    text_add(text, "% some_1 and the like stand for individuals that the rules leave open.\n");
  if (field_true(answer, "numbers_chosen"))
    text_add(text, "% Where a rule only bounds a number, one value is shown.\n");
  write_abduction_limit(text, answer);
}
