"""lakatos test, and learn --folds."""

from support.product import InFolder, counts, lakatos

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
