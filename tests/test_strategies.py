"""Options that choose among the strategies must not change what is proved."""

import random

from support.product import InFolder, rules

SLACK = [("--max-rules", 5), ("--max-literals", 20), ("--all-opt",)]


class Strategies(InFolder):
    def test_slack_options_keep_the_program_and_its_search(self):
        pick = random.Random(1)
        points = [(pick.randrange(10000), pick.randrange(10000)) for _ in range(60)]
        task = self.task(
            "head_pred(f,1). body_pred(x,2). body_pred(y,2). max_vars(3). max_body(4).\n"
            "numerical_pred(geq,2). numerical_pred(leq,2). type(f,(e,)). type(x,(e,real)).\n"
            "type(y,(e,real)). type(geq,(real,real)). type(leq,(real,real)).\n",
            "".join(f"x(e{n},{x}). y(e{n},{y}).\n" for n, (x, y) in enumerate(points)),
            "".join(f"{'pos' if x > 3700 and y < 6200 else 'neg'}(f(e{n})).\n"
                    for n, (x, y) in enumerate(points)))
        for options in [(), *SLACK]:
            report = self.report("learn", task, "--stats", *options)
            self.assertEqual((report["status"], report["size"]), ("optimal", 5))
            self.assertIn("steps of column generation", report["stderr"])
            self.assertNotIn("steps of the heuristic", report["stderr"])

    def test_a_guarded_literal_survives_a_bound(self):
        task = self.task("head_pred(f,1). body_pred(num,1). body_pred(big,1). max_vars(1).",
                         "num(1). num(5). num(6). big(X) :- X > 3.",
                         "pos(f(5)). pos(f(6)). neg(f(1)). neg(f(a)).")
        for options in SLACK:
            self.assertEqual(rules(self.report("learn", task, *options)),
                             ["f(A) :- num(A), big(A)."])

    def test_a_proof_covers_joins_among_calling_targets(self):
        task = self.task("head_pred(f,1). head_pred(g,1). body_pred(f,1). body_pred(p,1).\n"
                         "body_pred(q,1). max_vars(1). max_body(1).",
                         "p(a). p(b). q(a). q(c).",
                         "".join(f"pos({t}(a)). neg({t}(b)). neg({t}(c)). " for t in "fg"))
        report = self.report("learn", task, "--join")
        self.assertEqual((report["status"], rules(report)),
                         ("optimal", ["f(A) :- p(A), q(A).", "g(A) :- f(A)."]))

    def test_positives_alone_with_recursion(self):
        task = self.task("head_pred(f,2). body_pred(e,2). enable_recursion.\n"
                         "max_vars(3). max_body(2).",
                         "".join(f"e({n},{n + 1}).\n" for n in range(12)),
                         "".join(f"pos(f({n},{n + 1})).\n" for n in range(12)))
        self.assertEqual(rules(self.report("learn", task, "--cost", "positive")),
                         ["f(A,B) :- e(A,B)."])
