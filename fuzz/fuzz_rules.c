/* Weighted rule sets, decision lists and JRip's output. */
#include "harness.h"

#include "rewrite/convert/rule_set.h"

void fuzz(Run *run, const Text *input) {
  RuleSet set;
  REQUIRE(rule_set_read(run, "input", input, &set) == !run->error);
  rule_set_free(&set);
}
