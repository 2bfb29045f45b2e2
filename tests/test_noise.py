"""Costs that allow errors, through the command line."""

import random
from itertools import product

from support.product import ROOT, InFolder, counts, lakatos, rules

CHURN = ROOT / "examples/churn"


def facts(name, rows):
    return "".join(f"{name}({row}).\n" for row in rows)


def examples(positives, negatives):
    return facts("pos", (f"f({row})" for row in positives)) + facts(
        "neg", (f"f({row})" for row in negatives))


def unary_bias(*names):
    return "head_pred(f,1).\n" + "".join(f"body_pred({name},1).\n" for name in names)


class Costs(InFolder):
    def scored_alike(self, task, report):
        program = self.write("learned/program.pl", report["program"])
        done = lakatos("test", task, program)
        self.assertNotEqual(done.returncode, 2, done.stderr)
        self.assertEqual(counts(self.report("test", task, program, status=done.returncode)),
                         counts(report))

    def test_wrong_labels_are_paid_for(self):
        report = self.report("learn", CHURN, "-n")
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 7, (43, 8, 67, 2)))
        self.assertEqual((report["cost"], report["lower_bound"], report["gap"]), (17, 17, 0))
        self.scored_alike(CHURN, report)

    def test_bounds_on_the_program(self):
        for bound in (("--max-rules", 1), ("--max-literals", 3)):
            report = self.report("learn", CHURN, "-n", *bound)
            self.assertEqual((report["status"], report["cost"]), ("optimal", 28))

    def test_a_bound_may_leave_no_program_that_fits(self):
        task = self.task(unary_bias("p", "q"), "p(a). p(b). q(c).", examples("abc", "d"))
        report = self.report("learn", task, "--max-rules", 1, status=1)
        self.assertEqual((report["status"], rules(report)), ("no_solution", ["f(A) :- p(A)."]))
        self.assertEqual(self.report("learn", task, "--max-rules", 2)["size"], 4)

    def test_balance_lets_a_rare_class_pay_for_a_rule(self):
        task = self.task(unary_bias("p"), facts("p", range(9)), examples(range(4), range(4, 100)))
        self.assertEqual(rules(self.report("learn", task, "-n")), [])
        report = self.report("learn", task, "--balanced")
        self.assertEqual(rules(report), ["f(A) :- p(A)."])
        self.assertAlmostEqual(report["cost"], 2 + 5 * 100 / (2 * 96), places=2)

    def test_ranked_costs_take_no_weights(self):
        self.assert_refused(lakatos("learn", CHURN, "--cost", "fn,fp", "--balanced"), "--balanced")

    def test_the_heuristic_proves_nothing(self):
        report = self.report("learn", CHURN, "-n", "--search", "heuristic")
        self.assertEqual((report["status"], report["cost"]), ("heuristic", 17))
        self.assertEqual(report["gap"], 17 - report["lower_bound"])

    def test_positives_alone_prefer_the_precise_rule(self):
        background = facts("animal", range(60)) + facts("bird", range(15))
        task = self.task(unary_bias("animal", "bird"), background, examples(range(12), []))
        report = self.report("learn", task, "--cost", "positive")
        self.assertEqual(rules(report), ["f(A) :- bird(A)."])
        self.assertEqual((report["entailed"], report["unlabelled"], report["fp"]), (3, 48, 0))

    def test_the_bound_is_a_size_where_the_limits_leave_no_fit(self):
        task = self.task(unary_bias(*"pq"), "p(a). q(b).", examples("ab", "n"))
        report = self.report("learn", task, "--max-rules", 1, status=1)
        self.assertEqual((report["status"], report["lower_bound"]), ("no_solution", 2))

    def test_the_heuristic_passes_a_half_bound_value_between_literals(self):
        # `row` leaves a square's column open, and `marked` fails on some such squares.
        bias = ("head_pred(f,1). body_pred(row,2). body_pred(marked,1). max_vars(2)."
                "direction((f;marked),(in,)). direction(row,(in,out)).")
        rows = [[f"s({x},{y})" for x in xs for y in range(6)] for xs in ((0, 2), (1, 3))]
        for marked in ("marked([0,_]). marked([2,_]).", "marked([X,_]) :- X mod 2 =:= 0."):
            task = self.task(bias, f"row(s(X,_),[X,_]).\n{marked}\n", examples(*rows))
            report = self.report("learn", task, "--noisy", "--search", "heuristic")
            self.assertEqual(rules(report), ["f(A) :- row(A,B), marked(B)."])

    def test_every_optimal_program_is_listed_once(self):
        background = "p(a). p(x). q(a). q(y). r(b). r(x). s(b). s(y). t(b). t(z)."
        report = self.report("learn", self.task(unary_bias(*"pqrst"), background,
                                                examples("ab", "n")), "--all-opt")
        listed = [sorted(program.splitlines()) for program in report["optimal_programs"]]
        wanted = [[f"f(A) :- {a}(A).", f"f(A) :- {b}(A)."] for a, b in product("pq", "rst")]
        self.assertEqual((sorted(listed), report["all_listed"]), (wanted, True))
        self.scored_alike(self.folder, report)

    def test_predicates_that_always_hold_tie_with_each_other(self):
        task = self.task(unary_bias(*"pq"), "p(a). q(a).", examples("a", ""))
        report = self.report("learn", task, "--all-opt")
        self.assertCountEqual(map(str.strip, report["optimal_programs"]),
                              ["f(A) :- p(A).", "f(A) :- q(A)."])

    def test_the_list_of_optimal_programs_has_a_limit(self):
        names = [f"p{i}" for i in range(22)]
        background = "".join(f"p{i}({'ab'[i % 2]}). p{i}({i}).\n" for i in range(22))
        report = self.report("learn", self.task(unary_bias(*names), background,
                                                examples("ab", "n")), "--all-opt")
        self.assertEqual((len(set(report["optimal_programs"])), report["all_listed"]), (100, False))

    def test_constants_thresholds_and_negation(self):
        rows = list(product(("red", "blue"), range(12), (0, 1)))
        background = "".join(f"colour({i},{colour}). weight({i},{weight}). {f'worn({i}).' * worn}\n"
                             for i, (colour, weight, worn) in enumerate(rows))
        good = {i for i, (colour, weight, worn) in enumerate(rows)
                if colour == "red" and weight > 2 and not worn} ^ {30}
        bias = """head_pred(f,1). body_pred(colour,2). body_pred(weight,2). body_pred(worn,1).
                  type(f,(item,)). type(colour,(item,hue)). type(weight,(item,int)).
                  type(worn,(item,)). magic_value_type(hue). numerical_pred(geq,2).
                  type(geq,(int,int)). enable_negation. max_vars(2). max_body(4)."""
        task = self.task(bias, background, examples(good, set(range(48)) - good))
        report = self.report("learn", task, "-n")
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 5, (9, 1, 38, 0)))
        self.scored_alike(task, report)

    def test_constants_in_the_head(self):
        positives = [f"{i},{'even' if i % 2 == 0 else 'odd'}" for i in range(12)]
        negatives = [f"{i},{'odd' if i % 2 == 0 else 'even'}" for i in range(1, 12)]
        bias = "head_pred(f,2). body_pred(e,1). body_pred(o,1). enable_constants. max_vars(2)."
        task = self.task(bias, facts("e", range(0, 12, 2)) + facts("o", range(1, 12, 2)),
                         examples(positives + ["0,odd"], negatives))
        self.assertEqual(rules(self.report("learn", task, "-n")),
                         ["f(A,even) :- e(A).", "f(A,odd) :- o(A)."])

    def test_bounds_count_the_rules_of_all_targets(self):
        bias = "head_pred(f,1). head_pred(g,1). body_pred(p,1). body_pred(q,1)."
        positives = examples(range(4), [9]) + facts("pos", (f"g({i})" for i in range(4, 9)))
        task = self.task(bias, facts("p", range(4)) + facts("q", range(4, 9)), positives)
        self.assertEqual(self.report("learn", task, "-n")["size"], 4)
        self.assertEqual(rules(self.report("learn", task, "-n", "--max-rules", 1)),
                         ["g(A) :- q(A)."])

    def test_recursion(self):
        lists = [list(items) for size in (1, 2, 3, 4) for items in product("ab", repeat=size)]
        good = [items for items in lists if ("a" in items) != (items == list("abab"))]
        bias = """head_pred(f,1). body_pred(head,2). body_pred(tail,2). body_pred(is_a,1).
                  direction(f,(in,)). direction(head,(in,out)). direction(tail,(in,out)).
                  direction(is_a,(in,)). enable_recursion. max_vars(2). max_body(2)."""
        bad = [items for items in lists if items not in good] + [["c"] * n for n in range(12)]
        task = self.task(bias, "head([H|_],H). tail([_|T],T). is_a(a).", examples(good, bad))
        report = self.report("learn", task, "-n")
        self.assertEqual((report["status"], report["cost"]), ("optimal", 7))
        self.scored_alike(task, report)

    def test_threads_do_not_change_the_program(self):
        draw = random.Random(1)
        names = [f"p{i}" for i in range(8)]
        holds = {name: {i for i in range(300) if draw.random() < 0.5} for name in names}
        true = holds["p0"] & holds["p1"] | holds["p2"] & holds["p3"] & holds["p4"]
        good = {i for i in range(300) if (i in true) != (draw.random() < 0.2)}
        task = self.task(unary_bias(*names), "".join(facts(*pair) for pair in holds.items()),
                         examples(good, set(range(300)) - good))
        one, many = (self.report("learn", task, "-n", "--threads", n) for n in (1, 5))
        self.assertEqual((one["status"], one["program"]), ("optimal", many["program"]))


class Pruning(InFolder):
    def test_each_rule_fires_and_keeps_the_cost(self):
        draw = random.Random(2)
        rows = [(draw.randrange(20), draw.randrange(20)) for _ in range(60)]
        good = {i for i, (x, y) in enumerate(rows) if (x > 6 and y < 14) != (i % 12 == 0)}
        task = self.task(
            "head_pred(f,1). body_pred(x,2). body_pred(y,2). max_vars(3). max_body(4).\n"
            "numerical_pred(geq,2). numerical_pred(leq,2). type(f,(row,)).\n"
            "type(P,(row,int)) :- body_pred(P,2). type(P,(int,int)) :- numerical_pred(P,2).",
            "".join(f"x({i},{x}). y({i},{y}).\n" for i, (x, y) in enumerate(rows)),
            examples(good, set(range(60)) - good))
        learn = ("learn", task, "--noisy", "--search", "exact", "--stats")
        usual = self.report(*learn)
        for rule in ("boundaries", "support", "idle", "dominance", "siblings", "prices"):
            with self.subTest(rule):
                self.assertRegex(usual["stderr"], rf"[1-9]\d* +pruned by {rule}")
                without = self.report(*learn, "--no-pruning", rule)
                self.assertEqual((without["status"], without["cost"]), ("optimal", usual["cost"]))

    def test_the_least_constants_give_the_same_cost(self):
        report = self.report("learn", CHURN, "--noisy", "--tune", "least")
        self.assertEqual((report["status"], report["cost"]), ("optimal", 17))
