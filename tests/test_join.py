"""Big rules, through the command line."""

import re
import subprocess
from itertools import combinations
from random import Random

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


class WithOtherFeatures(InFolder):
    UNARY = "head_pred(f,1). body_pred(p,1). body_pred(q,1). body_pred(r,1).\n"
    FACTS = "p(a). p(b). q(a). q(c). r(a). r(b). r(c)."
    EXAMPLES = "pos(f(a)). neg(f(b)). neg(f(c)).\n"

    def size(self, bias, bk=FACTS, exs=EXAMPLES, *options, status="optimal"):
        report = self.report("learn", self.task(bias, bk, exs), "-j", "--timeout", 30, *options,
                             status=int(status == "no_solution"))
        self.assertEqual(report["status"], status)
        self.assertNotIn("warning", report["stderr"])
        return report["size"]

    def test_an_idle_part_does_not_escape_a_constraint(self):
        apart = ":- body_literal(C,p,_,_), body_literal(C,q,_,_)."
        self.size(self.UNARY + "max_vars(1). max_body(2).\n" + apart, status="no_solution")

    def test_constraints_on_literals_hold_for_a_big_rule(self):
        """Against every set of tools, each of which is a part with a variable of its own."""
        bk = "".join(f"has(all,t{n}). k{n}(t{n}).\n" for n in range(5))
        uses = "body_literal(C,k{},_,_)".format
        for seed in range(20):
            random = Random(seed)
            lacking = [set(random.sample(range(5), random.choice([1, 2, 2]))) for _ in range(4)]
            a, b, c = random.sample(range(5), 3)
            constraint, allows = random.choice([
                (f":- {uses(a)}, {uses(b)}.", lambda kinds: not {a, b} <= kinds),
                (f":- {uses(a)}, {uses(b)}, not {uses(c)}.",
                 lambda kinds: c in kinds or not {a, b} <= kinds),
                (f":- clause(C), not {uses(a)}.", lambda kinds: a in kinds),
                (":- clause(C), #count{V : body_literal(C,has,_,V)} > 2.",
                 lambda kinds: len(kinds) < 3)])
            sizes = [1 + 2 * count for count in range(1, 6)
                     for kinds in map(set, combinations(range(5), count))
                     if allows(kinds) and all(kinds & gap for gap in lacking)]
            bias = """head_pred(f,1). body_pred(has,2). max_vars(2). max_body(2). type(f,(kit,)).
                      type(has,(kit,tool)). body_pred(K,1) :- type(K,(tool,)).
                      type((k0;k1;k2;k3;k4),(tool,)).\n"""
            kits = "".join(f"has(no{i},t{n}).\n" for i, gap in enumerate(lacking)
                           for n in range(5) if n not in gap)
            exs = "pos(f(all)).\n" + "".join(f"neg(f(no{i})).\n" for i in range(4))
            size = self.size(bias + constraint, bk + kits, exs, "--diagnose=0",
                             status="optimal" if sizes else "no_solution")
            self.assertEqual(size, min(sizes, default=0), seed)

    def test_a_big_rule_with_calls_may_meet_a_constraint_on_the_program(self):
        bias = self.UNARY + """head_pred(g,1). body_pred(f,1). max_vars(1). max_body(1).
                               :- not body_literal(_,r,_,_)."""
        exs = self.EXAMPLES + self.EXAMPLES.replace("f(", "g(")
        self.assertEqual(self.size(bias, self.FACTS, exs), 6)

    def test_a_bound_on_size_does_not_bound_a_part(self):
        bias = """head_pred(f,1). body_pred(p,1). body_pred(e,2). body_pred(m,1).
                  max_vars(2). max_body(2). :- body_size(_,2)."""
        facts = "p(a). p(b). e(a,x). e(b,y). e(c,x). m(x)."
        self.assertEqual(self.size(bias, facts), 4)

    def test_a_big_rule_may_match_a_metarule(self):
        bias = self.UNARY + 'max_body(1). metarule("P(A) :- Q(A), R(A), S(A)").'
        self.assertEqual(self.size(bias), 4)

    def test_types_agree_across_parts(self):
        bias = self.UNARY + "max_vars(1). max_body(1). type(p,(s,)). type(q,(t,))."
        report = self.report("learn", self.task(bias, self.FACTS, self.EXAMPLES), "-j", status=1)
        self.assertEqual(report["status"], "no_solution")

    def test_a_part_guards_another(self):
        bias = "head_pred(f,1). max_vars(1). max_body(1).\n" + "".join(
            f"body_pred({name},1). " for name in ("num", "big", "odd", "small"))
        bk = "num(X) :- number(X). big(X) :- X > 3. odd(X) :- X mod 2 =:= 1. small(X) :- X < 8."
        exs = "pos(f(5)). pos(f(7)). neg(f(3)). neg(f(6)). neg(f(9)). neg(f(z))."
        for search in ([], ["--search", "exact"]):
            report = self.report("learn", self.task(bias, bk, exs), "-j", *search)
            self.assertEqual((report["status"], report["size"]), ("optimal", 5))

    def test_a_target_calls_a_big_rule(self):
        bias = self.UNARY + "head_pred(g,1). body_pred(f,1). max_vars(1). max_body(1)."
        exs = self.EXAMPLES + self.EXAMPLES.replace("f(", "g(")
        self.assertEqual(self.size(bias, self.FACTS, exs), 5)

    def test_a_recursive_rule_may_be_big(self):
        bias = """head_pred(f,1). body_pred(stop,1). body_pred(ok,1). body_pred(next,2).
                  enable_recursion. max_vars(2). max_body(2)."""
        bk = "stop(0). stop(10).\n" + "".join(f"ok({n}).\n" for n in (1, 2, 3, 4, 5, 12, 13))
        bk += "".join(f"next({n + 1},{n}).\n" for n in (0, 1, 2, 3, 4, 10, 11, 12))
        exs = "".join(f"pos(f({n})). " for n in range(6)) + "neg(f(11)). neg(f(12)). neg(f(13))."
        self.assertEqual(self.size(bias, bk, exs), 6)

    def test_constraints_judge_a_rule_with_a_recursive_part_whole(self):
        bias = """head_pred(f,1). body_pred((stop;p;q;r;s;t),1). body_pred(next,2).
                  enable_recursion. max_vars(2). max_body(2). direction(f,(in,)).
                  direction(next,(in,out)). direction((stop;p;q;r;s;t),(in,))."""
        chains = [*range(1, 9), *range(21, 29)]
        bk = "stop(0).\n" + "".join(f"next({n},{n - 1}).\n" for n in chains)
        for name, more in zip("pqrst", ((3, 4), (6, 7), (4, 6), (3, 6), (3, 4, 7))):
            marked = (1, 2, 5, 8, *more)
            bk += "".join(f"{name}({n}).\n" for n in chains if n % 20 in marked)
        exs = "".join(f"{'pos' if n in (1, 2, 5, 8) else 'neg'}(f({n})). " for n in chains)
        apart = ":- body_literal(C,P,1,_), body_literal(C,Q,1,_), (P,Q) = ((p;t),q; t,s)."
        self.assertEqual(self.size(bias, bk, exs), 9)
        report = self.report("learn", self.task(bias + apart, bk, exs), "-j")
        self.assertEqual((report["size"], report["checked"]), (10, True))

    def test_a_recursive_part_is_proved_and_counts_its_rules(self):
        bias = """head_pred(f,1). body_pred(stop,1). body_pred(even,1). body_pred(next,2).
                  enable_recursion. max_vars(2). max_body(2). direction(f,(in,)).
                  direction(next,(in,out)). direction(stop,(in,)). direction(even,(in,))."""
        chains = [*range(1, 9), *range(21, 29)]
        bk = "stop(0).\n" + "".join(f"next({n},{n - 1}).\n" for n in chains)
        marked = (1, 2, 5, 8, 21, 22, 25, 28)
        bk += "".join(f"even({n}).\n" for n in marked)
        exs = "".join(f"{'pos' if n in marked[:4] else 'neg'}(f({n})). " for n in chains)
        self.assertEqual(self.size(bias, bk, exs), 8)
        report = self.report("learn", self.task(bias, bk, exs), "-j", "--max-rules", 2,
                             "--timeout", 1, status=1)
        self.assertLessEqual(len(report["rules"]), 2)
        self.assertGreater(report["tp"], 0)
