"""Big rules, through the command line."""

import re
import subprocess
from itertools import combinations

from support.product import ROOT, InFolder, counts, rules

# The join table of "Learning big logical rules by joining small rules": examples and size.
TABLE = {"p1": ("e1 n3", 2), "p2": ("e2 n3", 2), "p3": ("e1 e2 n1 n2", 3),
         "p4": ("e1 e2 n1 n3", 5), "p5": ("e1 e2 n2 n3", 5)}


def chain(name, covered, size):
    """A part of exactly this size: a path from every example, whose last link only some pass."""
    links = [f"{name}_{step}" for step in range(size)]
    bias = "".join(f"body_pred({link},2). type({link},({f'{name}t{step}' if step else 'x'},"
                   f"{name}t{step + 1})). direction({link},(in,out)).\n"
                   for step, link in enumerate(links))
    facts = "".join(f"{link}({example}{'_' * step},{example}{'_' * (step + 1)}).\n"
                    for step, link in enumerate(links)
                    for example in (covered if link == links[-1] else "e1 e2 n1 n2 n3").split())
    return bias, facts


class Joins(InFolder):
    def slides_task(self):
        parts = [chain(name, *row) for name, row in TABLE.items()]
        bias = "head_pred(f,1). type(f,(x,)). direction(f,(in,)). max_vars(6). max_body(5).\n"
        return self.task(bias + "".join(part[0] for part in parts),
                         "".join(part[1] for part in parts),
                         "pos(f(e1)). pos(f(e2)). neg(f(n1)). neg(f(n2)). neg(f(n3)).")

    def joins(self, *options):
        report = self.report("learn", self.slides_task(), "-j", *options)
        self.assertEqual(report["status"], "optimal")
        return report["size"], sorted(sorted(set(re.findall(r"p\d", rule)))
                                      for rule in rules(report))

    def holds_in_prolog(self, task, report, goal):
        program = self.write("learned/program.pl", report["program"])
        done = subprocess.run(["swipl", "-g", goal, "-t", "halt", task / "bk.pl", program],
                              capture_output=True, text=True, timeout=60)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_two_small_joins_beat_the_single_one(self):
        self.assertEqual(self.joins(), (2 + 5 + 5, [["p1", "p3"], ["p2", "p3"]]))
        self.assertEqual(self.joins("--max-rules", 1), (1 + 13, [["p3", "p4", "p5"]]))

    def test_a_rule_may_outgrow_the_limits(self):
        report = self.report("learn", ROOT / "examples/toolkit", "--join")
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 19, (6, 0, 12, 0)))

    def test_a_long_rule_fails_without_backtracking(self):
        kinds = range(20)
        kits = {"all": kinds} | {f"no{gap}": [k for k in kinds if k != gap] for gap in kinds}
        background = "".join(f"has({kit},t{kind}_{copy}).\n" for kit, held in kits.items()
                             for kind in held for copy in range(4))
        background += "".join(f"k{kind}(t{kind}_{copy}).\n" for kind in kinds for copy in range(4))
        bias = "head_pred(f,1). body_pred(has,2). max_vars(2). max_body(2).\n"
        task = self.task(bias + "".join(f"body_pred(k{kind},1).\n" for kind in kinds), background,
                         "pos(f(all)).\n" + "".join(f"neg(f(no{gap})).\n" for gap in kinds))
        report = self.report("learn", task, "-j")
        self.assertEqual((report["status"], report["size"]), ("optimal", 41))
        self.holds_in_prolog(task, report, "f(all), forall((between(0,19,N), atom_concat(no,N,K)),"
                                           "call_with_inference_limit(\\+ f(K), 5000, !))")

    def test_a_recursive_part_becomes_an_invented_predicate(self):
        words = [[*"x" * gap, *letters, "x"] for size in range(4) for gap in range(4)
                 for chosen in combinations("abc", size) for letters in {chosen, chosen[::-1]}]
        signs = ("pos" if {"a", "b"} <= set(word) else "neg" for word in words)
        bias = """head_pred(f,1). body_pred(head,2). body_pred(tail,2). body_pred(a,1).
                  body_pred(b,1). direction(f,(in,)). direction(head,(in,out)).
                  direction(tail,(in,out)). direction(a,(in,)). direction(b,(in,)).
                  enable_recursion. max_vars(2). max_body(2). max_clauses(2)."""
        task = self.task(bias, "head([H|_],H). tail([_|T],T). a(a). b(b). inv1(taken).",
                         "".join(f"{sign}(f({word})).\n" for sign, word in zip(signs, words)))
        report = self.report("learn", task, "-j")
        self.assertEqual((report["status"], report["size"]), ("heuristic", 15))
        self.holds_in_prolog(task, report, "f([c,b,c,c,c,c,c,a]), \\+ f([a,a,c]), inv1(taken)")
