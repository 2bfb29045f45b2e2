"""A finished run prints the same with any number of threads. These also run under TSan."""

import random
import re

from support.product import ROOT, InFolder, lakatos

CASES = ROOT / "tests/cases"


class Threads(InFolder):
    def printed(self, *arguments):
        runs = [lakatos("learn", *arguments, "--threads", count) for count in (1, 3)]
        for done in runs:
            self.assertEqual((done.returncode, done.stdout), (0, runs[0].stdout), done.stderr)
        return runs[0].stdout

    def test_a_flat_program_with_background_rules(self):
        chance = random.Random(3)
        marks = {(f"m{m}", n) for m in range(8) for n in range(60) if chance.random() < 0.4}
        edges = {(n, chance.randrange(60)) for n in [*range(60)] * 2}
        good = {a for a, b in edges
                if {("m0", a), ("m1", b)} <= marks or {("m2", b), ("m3", b)} <= marks}
        self.task(bias="head_pred(f,1). body_pred(edge,2). max_vars(3). max_body(4). "
                  + "".join(f"body_pred(m{m},1). body_pred(n{m},1). " for m in range(8)),
                  bk="".join(f"{m}({n}). " for m, n in sorted(marks))
                  + "".join(f"edge({a},{b}). " for a, b in sorted(edges))
                  + "".join(f"n{m}(X) :- m{m}(X), X >= 0. " for m in range(8)),
                  exs="".join(f"{'pos' if n in good else 'neg'}(f({n})). " for n in range(60)))
        self.assertIn("size 8,", self.printed(self.folder))

    def test_the_work_of_a_noisy_proof_is_the_same(self):
        """Ranks and checkpoints rely on that."""
        chance = random.Random(4)
        marks = {(m, n) for m in range(5) for n in range(90) if chance.random() < 0.5}
        edges = sorted({(n, chance.randrange(90)) for n in [*range(90)] * 2})
        good = {a for a, b in edges if {(0, a), (1, b), (2, b)} <= marks} ^ {3, 14, 15, 65}
        self.task(bias="head_pred(f,1). body_pred(edge,2). max_vars(3). max_body(5). "
                  + "".join(f"body_pred(m{m},1). " for m in range(5)),
                  bk="".join(f"m{m}({n}). " for m, n in sorted(marks))
                  + "".join(f"edge({a},{b}). " for a, b in edges),
                  exs="".join(f"{'pos' if n in good else 'neg'}(f({n})). " for n in range(90)))
        steps = {re.search(r"of the \d+ steps", lakatos(
            "learn", self.folder, "--noisy", "--stats", "--threads", count,
            "--tune=shortest_turn=5000,longest_turn=5000").stderr)[0] for count in (1, 2, 3)}
        self.assertEqual(len(steps), 1, steps)

    def test_noise_constants_and_folds(self):
        self.assertIn("5 folds", self.printed(ROOT / "examples/bridges", "--folds", 5))

    def test_recursion(self):
        self.assertIn("optimal", self.printed(CASES / "recursion/recursion-cyclic-graph"))

    def test_a_table(self):
        self.assertIn(":-", self.printed(ROOT / "examples/loans.csv"))

    def test_a_score_and_a_tree(self):
        for shape in ("score", "tree"):
            self.assertIn(":-", self.printed(ROOT / "examples/customers.csv", "--target", "status",
                                             "--model", shape))

    def test_a_join(self):
        self.assertIn("size 19,", self.printed(ROOT / "examples/toolkit", "--join"))
