"""Each folder cases/FAMILY/NAME is a task, and its expect.json says what learning it must give.

    outcome     "solved" (exit status 0, and optimal), "unsolved" (1) or "error" (2)
    flags       more words for the command line
    mentions    what stderr must say, in any letter case
    size        the program's size; or max_size, a bound on it
    max_errors  the training errors allowed, if any
    rules       the rules, with the goals of each in alphabetical order

SWI-Prolog must agree with the reported counts, and a program must be right on test/exs.pl.
"""

import json
from pathlib import Path

from support.product import InFolder, counts, lakatos

EXIT_STATUS = {"solved": 0, "unsolved": 1, "error": 2}


def in_order(rule):
    head, body = rule["text"].removesuffix(".").split(" :- ")
    return f"{head} :- {', '.join(sorted(body.split(', ')))}."


class Cases(InFolder):
    def check(self, case):
        expected = json.loads((case / "expect.json").read_text(encoding="utf-8"))
        done = lakatos("learn", case, "--json", *expected.get("flags", []))
        self.assertEqual(done.returncode, EXIT_STATUS[expected["outcome"]], done.stderr)
        for words in expected.get("mentions", []):
            self.assertIn(words.lower(), done.stderr.lower())
        if expected["outcome"] == "error":
            return
        report = json.loads(done.stdout)
        program = self.write("program.pl", report["program"])
        judged = self.report("test", case, program)
        self.assertEqual((counts(judged), judged["size"], judged["unfinished"]),
                         (counts(report), report["size"], 0))
        if expected["outcome"] == "solved":
            self.check_solution(report, expected)
        if expected["outcome"] == "solved" and (case / "test").exists():
            held_out = self.report("test", case / "test", program)
            self.assertEqual((held_out["fn"], held_out["fp"], held_out["unfinished"]), (0, 0, 0))

    def check_solution(self, report, expected):
        self.assertEqual(report["status"], "optimal")
        self.assertLessEqual(report["fn"] + report["fp"], expected.get("max_errors", 0))
        if "size" in expected:
            self.assertEqual(report["size"], expected["size"])
        else:
            self.assertLessEqual(report["size"], expected["max_size"])
        if "rules" in expected:
            self.assertCountEqual(map(in_order, report["rules"]), expected["rules"])


for path in sorted(Path(__file__).parent.glob("cases/*/*/expect.json")):
    name = f"test_{path.parts[-3]}_{path.parts[-2]}".replace("-", "_")
    setattr(Cases, name, lambda self, case=path.parent: self.check(case))
