"""lakatos test, and learn --folds."""

import csv
import math
import random
from collections import Counter
from statistics import mean

from support.product import InFolder, counts, lakatos
from support.tables import TableCase

RULE = "f(A) :- p(A,B), q(B).\n"


class Test(InFolder):
    def score(self, program, path=None):
        return self.report("test", path or self.folder, self.write("program.pl", program))

    def test_counts_figures_and_each_rule(self):
        self.task(exs="pos(f(a)). pos(f(a)). pos(f(b)). pos(f(d)). neg(f(c)). neg(f(e)).")
        report = self.score("f(A) :- p(A,B), good(B).\nf(A) :- p(A,_), A \\== a.\ngood(x).\n")
        self.assertEqual((counts(report), report["size"]), ((3, 1, 1, 1), 7))
        figures = [report[name] for name in ("precision", "recall", "f1", "balanced_accuracy")]
        self.assertEqual(figures, [0.75, 0.75, 0.75, 0.625])
        coverage = [(rule["line"], rule.get("tp"), rule.get("fp")) for rule in report["rules"]]
        self.assertEqual(coverage, [(1, 2, 0), (2, 1, 1), (3, None, None)])

    def test_held_out_examples_use_their_own_background_if_there_is_one(self):
        self.task()
        self.write("test/exs.pl", "pos(f(a)). pos(f(new)). neg(f(c)).")
        self.assertEqual(counts(self.score(RULE, self.folder / "test")), (1, 1, 1, 0))
        self.write("test/bk.pl", "p(new,x). p(a,x). p(c,x). q(x).")
        self.assertEqual(counts(self.score(RULE, self.folder / "test")), (2, 0, 0, 1))
        self.assertIn("held-out", self.score(RULE)["stderr"])

    def test_held_out_examples_of_an_aleph_task(self):
        self.write("t.b", ":- modeh(1,f(#a)).\np(a,x). q(x).")
        self.write("test/t.f", "f(a). f(b).")
        self.write("test/t.n", "f(c).")
        self.assertEqual(counts(self.score(RULE, self.folder / "test")), (1, 1, 1, 0))

    def test_loops_and_errors_are_not_entailed_and_are_reported(self):
        self.task()
        report = self.score("f(a) :- f(a).\nf(b) :- missing.\nf(c).")
        self.assertEqual((counts(report), report["unfinished"]), ((0, 2, 0, 1), 2))
        self.assertIn("f(a) took more than", report["stderr"])

    def test_an_empty_program_entails_nothing(self):
        self.task()
        report = self.score("")
        self.assertEqual((counts(report), report["stderr"]), ((0, 2, 1, 0), ""))

    def test_bad_input(self):
        program = self.write("program.pl", RULE + "f(A :- q(A).\n")
        self.assert_refused(lakatos("test", self.folder, program), "holds no task")
        self.assert_refused(lakatos("test", self.task(), program), "program.pl:2:")
        self.assert_refused(lakatos("test", self.folder, self.folder / "none.pl"), "none.pl")


class Folds(InFolder):
    def test_folds_are_stratified_and_repeat(self):
        self.task(bk="".join(f"p({n},{n % 3}). " for n in range(30)) + "q(0).",
                  exs="".join(f"{'neg' if n % 3 else 'pos'}(f({n})). " for n in range(30)))
        one, two = (self.report("learn", self.folder, "--folds", 5, "--threads", n) for n in (1, 2))
        self.assertEqual(one["cross_validation"], two["cross_validation"])
        self.assertEqual([counts(fold) for fold in one["cross_validation"]["folds"]],
                         [(2, 0, 4, 0)] * 5)
        self.assertEqual((counts(one), one["size"]), ((10, 0, 20, 0), 3))

    def test_a_fold_is_not_learned_from(self):
        """Each positive has a predicate to itself, so nothing carries over to one unseen."""
        self.task(bias="head_pred(f,1). " + "".join(f"body_pred(is{n},1). " for n in range(4)),
                  bk="".join(f"is{n}({n}). " for n in range(4)),
                  exs="".join(f"pos(f({n})). neg(f({n + 9})). " for n in range(4)))
        report = self.report("learn", self.folder, "--folds", 2)
        self.assertEqual(counts(report), (4, 0, 4, 0))
        self.assertEqual(counts(report["cross_validation"]), (0, 4, 4, 0))

    def test_every_fold_sees_the_modules_that_the_background_loads(self):
        self.write("numbers.pl", ":- module(numbers, [p/2, q/1]).\n"
                   "p(N,R) :- between(0,29,N), R is N mod 3.\nq(0).\n")
        self.task(bk=":- use_module(numbers).",
                  exs="".join(f"{'neg' if n % 3 else 'pos'}(f({n})). " for n in range(30)))
        report = self.report("learn", self.folder, "--folds", 3)
        self.assertEqual(counts(report["cross_validation"]), (10, 0, 20, 0))

    def test_too_few_examples(self):
        self.assert_refused(lakatos("learn", self.task(), "--folds", 4), "too few for 4 folds")


class Probabilities(TableCase):
    def table(self, name, seed, count, classes):
        """The class follows a and b, with noise; c and d are irrelevant."""
        rng = random.Random(seed)
        rows = [[round(rng.random(), 3) for _ in "abcd"] for _ in range(count)]
        planted = [classes[(a > 0.6) * (1 + (b > 0.5)) % len(classes)] for a, b, _, _ in rows]
        truth = [rng.choice(classes) if rng.random() < 0.2 else y for y in planted]
        labelled = [[*row, y] for row, y in zip(rows, truth)]
        return self.write(name, [[*"abcd", "y"], *labelled]), truth

    def test_auc_and_log_loss_follow_from_the_scores_of_predict(self):
        for classes in ["p", "q"], ["p", "q", "r"]:
            model = self.learn(self.table("t.csv", 1, 400, classes)[0], effort=0.05)[0]
            table, truth = self.table("new.csv", 2, 4500, classes)
            lines = list(csv.DictReader(self.output("predict", model, table, "--scores").split()))
            areas = []
            for value in classes:
                own, others = (Counter(float(line[f"p({value})"]) for line, y in zip(lines, truth)
                                       if (y == value) == wanted) for wanted in (True, False))
                wins = sum(m * n * ((p > q) + (p == q) / 2)
                           for p, m in own.items() for q, n in others.items())
                areas.append(wins / own.total() / others.total())
            report = self.report("test", table, model)
            self.assertAlmostEqual(report["auc"], mean(areas))
            self.assertAlmostEqual(report["log_loss"], -mean(
                math.log(float(line[f"p({y})"])) for line, y in zip(lines, truth)))
            self.assertIn(f"AUC {report['auc']:.4f}, log loss", self.output("test", table, model))

    def test_no_auc_without_probabilities_or_a_second_class(self):
        model = self.learn(self.table("t.csv", 1, 400, ["p", "q"])[0], effort=0.05)[0]
        table = self.write("one.csv", "a,b,c,d,y\n0.1,0.2,0.3,0.4,p\n")
        self.assertEqual({"auc", "log_loss"} & set(self.report("test", table, model)), {"log_loss"})
        model.write_text(model.read_text().partition("%% Probabilities")[0])
        self.assertEqual({"auc", "log_loss"} & set(self.report("test", table, model)), set())

    def test_folds_find_the_planted_conditions_again(self):
        table = self.table("t.csv", 3, 900, ["p", "q"])[0]
        model, report = self.learn(table, "--folds", 3, effort=0.05)
        held = report["cross_validation"]
        self.assertEqual({(each["condition"][0], each["folds"]) for each in held["conditions"]},
                         {("a", 3), ("b", 3)})
        self.assertRegex(model.read_text(), r"%   3 of 3: a is above 0\.[56]")
        self.assertTrue(0.7 < held["auc"] < 0.9 and 0.25 < held["log_loss"] < 0.45, held)

    def test_a_condition_that_one_fold_holds_out_does_not_recur_there(self):
        rows = [["common", "rare", "y", "w"]] + [[i % 2, 0, i % 2, 1] for i in range(60)]
        table = self.write("t.csv", rows + [[0, 1, 1, 50]])
        held = self.learn(table, "--folds", 3, "--weights", "w", "--target", "y", effort=0.05)[1]
        self.assertEqual([(each["condition"].split()[0], each["folds"])
                          for each in held["cross_validation"]["conditions"]],
                         [("common", 3), ("rare", 2)])
