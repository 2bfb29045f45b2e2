"""Runs that end by themselves, where the proof is out of reach."""

import random

from support.product import InFolder, lakatos

IMPATIENT = ("--noisy", "--threads=1",
             "--tune=least_patience=100000000,patience=1,lasting_body_growth=90")
NOTE = "ended early: the program has stopped improving, and a proof would take"


def hopeless(targets=("f",)):
    """One literal explains most labels. The rest are noise, over a vast space of rules."""
    chance, things, links = random.Random(1), range(200), range(12)
    bias = "max_vars(8). max_body(12). body_pred(good,1).\n"
    bias += "".join(f"head_pred({target},1).\n" for target in targets)
    bias += "".join(f"body_pred(r{link},2).\n" for link in links)
    bk = "".join(f"good({thing}).\n" for thing in things if thing % 2)
    bk += "".join(f"r{link}({thing},{chance.choice(things)}).\n"
                  for link in links for thing in things for _ in range(chance.randrange(4)))
    exs = "".join(f"{'pos' if thing % 2 != (chance.random() < .2) else 'neg'}({target}({thing})).\n"
                  for target in targets for thing in things)
    return {"bias": bias, "bk": bk, "exs": exs}


class EarlyEnd(InFolder):
    def learn(self, *options, **shape):
        return self.report("learn", self.task(**hopeless(**shape)), *IMPATIENT, *options)

    def test_it_says_how_long_the_proof_would_take_and_repeats(self):
        report = self.learn("--verbose")
        self.assertEqual((report["status"], report["checked"]), ("heuristic", True))
        self.assertIn(NOTE, report["stderr"])
        self.assertIn("--timeout", report["stderr"])
        self.assertNotIn("warning", report["stderr"])
        self.assertLess(report["proof_share_done"], 0.01)
        self.assertGreater(report["proof_seconds_left"], report["seconds"])
        again = self.learn("--timeout=60", "--end-early")
        for field in ("status", "program", "proof_share_done"):
            self.assertEqual(again[field], report[field])

    def test_an_explicit_limit_is_used_up(self):
        self.assertEqual(self.learn("--timeout=1")["status"], "timeout")

    def test_each_fold_ends(self):
        report = self.learn("--folds=2")
        folds = report["cross_validation"]["folds"]
        self.assertEqual([run["status"] for run in (report, *folds)], ["heuristic"] * 3)

    def test_several_targets_and_ties(self):
        report = self.learn("--all-opt", targets=("f", "g"))
        self.assertEqual(report["status"], "heuristic")
        self.assertNotIn("optimal_programs", report)

    def test_the_popper_command_ends_too(self):
        done = lakatos("popper", self.task(**hopeless()), *IMPATIENT)
        self.assertEqual(done.returncode, 0)
        self.assertIn("SOLUTION", done.stdout)
        self.assertIn(NOTE, done.stderr)

    def test_a_proof_has_no_estimate(self):
        self.assertNotIn("proof_share_done", self.report("learn", self.task()))
