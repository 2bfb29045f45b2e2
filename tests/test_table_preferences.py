"""A table's model follows what the user cares about, reads well, and gives probabilities."""

import csv
import io
import random
import re

from support.product import lakatos
from support.tables import TableCase, rules_of

ALARMS = [["alarm", "y"], *[["on", "yes"]] * 20, *[["on", "no"]] * 40, *[["off", "no"]] * 340]
BITS = [[n >> bit & 1 for bit in range(6)] for n in range(64)] * 5


def bit_table(**targets):
    return [[*"abcdef", *targets], *([*x, *(rule(*x) for rule in targets.values())] for x in BITS)]


def pairs(a, b, c, d, e, f):
    return "yes" if a and b or c and d or e and f else "no"


def mixed_table(seed, rows=400):
    """A noisy target of two to four classes over numbers, codes and words, some missing."""
    rng = random.Random(seed)
    classes, lines = rng.randint(2, 4), []
    words = [set(rng.sample("pqrstu", 3)) for _ in range(classes)]
    lows = [rng.randrange(60) for _ in range(classes)]
    for _ in range(rows):
        size, code, word = rng.randrange(100), rng.randrange(6), rng.choice("pqrstu")
        y = next((c for c in range(1, classes)
                  if lows[c] < size < lows[c] + 45 and word in words[c] or code == c), 0)
        y = rng.randrange(classes) if rng.random() < 0.05 else y
        lines.append(["" if rng.random() < 0.03 else size, code, word, f"class{y}"])
    return [["size", "code", "word", "y"], *lines]


def found(report, value):
    (counts,) = (entry for entry in report["classes"] if entry["value"] == value)
    return counts["tp"], counts["fp"]


def stated_classes(report):
    return {rule["head"]["predicate"] for rule in report["clauses"]
            if any(" = " not in test["predicate"] for test in rule["body"])
            and " = " in rule["head"]["predicate"]}


class Weights(TableCase):
    def test_a_missed_rare_class_gets_advice(self):
        _, report = self.learn(self.write("t.csv", ALARMS))
        self.assertEqual(found(report, "yes"), (0, 0))
        self.assertRegex(report["stderr"], "'y = yes' is rare.*--balanced")

    def test_risk_factors_rank_a_missed_class_and_decide_nothing(self):
        table = self.write("t.csv", ALARMS)
        model, report = self.learn(table)
        self.assertIn("risk_factor(R) :- text(R, alarm, on).", report["program"])
        self.assertEqual(self.predict(model, table)[1:], [["no"]] * 400)
        self.assert_prolog_agrees(model, table)
        self.assertAlmostEqual(self.report("test", table, model)["auc"], 1 - 20 / 380)
        self.assertIn("decide nothing", self.output("export", model))
        self.assertIn("0 invented concepts", self.output("structure", model, "--tree"))
        self.assertNotIn("risk_factor", self.learn(table, "--max-rules", 3)[1]["program"])

    def test_a_weight_counts_as_copies_in_test_and_calibrate(self):
        header, *rows = mixed_table(1, 200)
        model, _ = self.learn(self.write("t.csv", [header, *rows]))
        counted = self.write("counted.csv", [[*header, "n"],
                                             *([*row, i % 4] for i, row in enumerate(rows))])
        copied = self.write("copied.csv", [header, *(row for i, row in enumerate(rows)
                                                     for _ in range(i % 4))])
        weighed = self.report("test", counted, model, "--weights", "n")
        plain = self.report("test", copied, model)
        self.assertEqual(weighed["classes"], plain["classes"])
        self.assertAlmostEqual(weighed["log_loss"], plain["log_loss"])
        self.assertNotEqual(weighed["auc"], self.report("test", counted, model)["auc"])
        fitted = [self.output("calibrate", model, *given)
                  for given in ([counted, "--weights", "n"], [copied])]
        self.assertEqual(*(re.findall("rule_support.*", text) for text in fitted))
        self.refused("weight must be", "test", counted, model, "--weights", "size")

    def test_weights_move_the_decision_just_past_its_break_even(self):
        table = self.write("t.csv", ALARMS)
        for options, expected in [(["--balanced"], (20, 40)), (["--fn-weight", 5], (20, 40)),
                                  (["--fn-weight", 1.5], (0, 0)), (["--fp-weight", 0.2], (20, 40)),
                                  (["--balanced", "--fp-weight", 20], (0, 0)),
                                  (["--positive", "no", "--fp-weight", 5], (20, 40))]:
            with self.subTest(options):
                _, report = self.learn(table, *options)
                self.assertEqual(found(report, "yes"), expected)
                self.assertNotIn("is rare", report["stderr"])

    def test_each_label_is_balanced_by_its_own_counts(self):
        rows = [[alarm, y, "no" if y == "yes" else "yes"] for alarm, y in ALARMS[1:]]
        table = self.write("t.csv", [["alarm", "y", "z"], *rows])
        model, _ = self.learn(table, "-t", "y,z", "--balanced")
        new = self.write("new.csv", [["alarm"], ["on"], ["off"]])
        self.assertEqual(self.predict(model, new), [["y", "z"], ["yes", "no"], ["no", "yes"]])

    def test_any_class_can_be_given_a_weight(self):
        table = self.write("t.csv", [["x", "y"], *[["p", "a"]] * 60, *[["p", "b, c=d"]] * 30,
                                     *[["p", "e"]] * 20, *[["q", "a"]] * 200])
        for weights, winner in ("e=1", "a"), ("b, c=d=3,e=2", "b, c=d"), ("a=0.5, y = e=4", "e"):
            model, _ = self.learn(table, "--class-weights", weights)
            self.assertEqual(self.predict(model, table)[1], [winner])
        self.refused("'f', which is no class", "learn", table, "--class-weights", "a=2,f=1")
        for weights in "a", "a=0", "a=2,e", "a=nan":
            self.refused("takes CLASS=W", "learn", table, "--class-weights", weights)

    def test_weights_with_fractions_are_no_evidence_for_noise(self):
        rng = random.Random(1)
        table = self.write("t.csv", [list("abwy"), *(
            [rng.randrange(100), rng.randrange(100), round(rng.lognormvariate(1.5, 1), 2),
             rng.choice("pq")] for _ in range(600))])
        self.assertLessEqual(self.learn(table, "--weights", "w", effort=0.1)[1]["size"], 4)

    def test_three_classes_are_balanced(self):
        rows = [["a", "x"]] * 300 + [["b", "x"]] * 60 + [["b", "y"]] * 25 + [["c", "x"]] * 60
        table = self.write("t.csv", [["cell", "kind"], *rows, *[["c", "z"]] * 25])
        _, report = self.learn(table, "--balanced")
        self.assertEqual([found(report, value) for value in "yz"], [(25, 60), (25, 60)])


class Bounds(TableCase):
    def test_a_bound_keeps_the_best_part_of_the_model(self):
        table = self.write("t.csv", bit_table(y=pairs))
        for option, bound, accuracy in [("--max-literals", 6, 0.70), ("--max-rules", 2, 0.70),
                                        ("--max-rules", 3, 0.85), ("--max-literals", 1, 0.57)]:
            _, report = self.learn(table, option, bound, effort=0.1)
            self.assertLessEqual(report["size" if "lit" in option else "rules"], bound)
            self.assertGreaterEqual(report["accuracy"], accuracy, (option, bound))

    def test_a_concept_keeps_a_short_rule_exact(self):
        table = self.write("t.csv", bit_table(y=lambda a, b, c, *_: a & b & c))
        _, report = self.learn(table, "--max-body", 2)
        self.assertEqual(max(len(rule["body"]) for rule in report["clauses"]), 2)
        self.assertEqual(report["accuracy"], 1)

    def test_bounds_hold_together_and_with_every_other_option(self):
        for seed in range(14):
            rng = random.Random(seed)
            table = self.write("t.csv", mixed_table(seed, 200))
            literals, rules, body = rng.randint(2, 25), rng.randint(2, 7), rng.randint(1, 4)
            others = rng.choice([[], ["--balanced"], ["-t", "y,word"],
                                 ["-t", "y,word", "--balanced"]])
            with self.subTest(seed):
                model, report = self.learn(table, "--max-literals", literals, "--max-rules", rules,
                                           "--max-body", body, *others, effort=0.01)
                self.assertLessEqual(report["size"], literals)
                self.assertLessEqual(len(report["clauses"]), rules)
                self.assertLessEqual(max(rule["size"] for rule in report["clauses"]), body + 1)
                self.assertNotIn("?", sum(self.predict(model, table), []))

    def test_bounds_that_no_model_meets_are_refused(self):
        table = self.write("t.csv", mixed_table(5))
        self.refused("--max-rules 2 or more", "learn", table, "-t", "y,word", "--max-rules", 1)
        self.refused("--compress", "learn", table, "--compress", "--max-rules", 9)
        self.refused("--structure free", "learn", table, "-t", "word", "--structure", "flat",
                     "--max-body", 2)


class Readability(TableCase):
    def test_the_rules_are_for_the_rare_class_or_the_named_one(self):
        table = self.write("t.csv",
                           bit_table(y=lambda a, b, c, *_: "stays" if a | b | c else "goes"))
        self.assertEqual(stated_classes(self.learn(table)[1]), {"y = goes"})
        _, report = self.learn(table, "--positive", "stays")
        self.assertEqual((stated_classes(report), report["accuracy"]), ({"y = stays"}, 1))
        self.refused("did you mean 'stays'", "learn", table, "--positive", "Stays")

    def test_an_interval_and_a_set_are_one_condition_each(self):
        rows = [[n, word, int(20 < n <= 40 and word in "bd")]
                for n in range(60) for word in "abcde"]
        table = self.write("t.csv", [["n", "word", "y"], *rows])
        model, report = self.learn(table, effort=0.1)
        self.assertEqual((report["size"], report["accuracy"]), (5, 1))
        body = report["clauses"][0]["body"]
        self.assertEqual({(test["predicate"], *test["arguments"]) for test in body},
                         {("between", "n", "20", "40"), ("in", "word", "b", "d")})
        self.assert_prolog_agrees(model, table)

    def test_a_choice_stands_in_the_rule_that_uses_it(self):
        rows = bit_table(y=lambda a, b, c, d, e, _: a & (b | c) & (d | 1 - e))
        table = self.write("t.csv", rows)
        model, report = self.learn(table, effort=0.1)
        self.assertEqual((report["size"], report["rules"], report["concepts"]), (8, 2, 0))
        self.assertIn("AND (b is 1 OR c is 1)", report["clauses"][0]["sentence"])
        self.assert_prolog_agrees(model, table)
        self.assertEqual(self.report("test", table, model)["accuracy"], 1)
        self.assertEqual(self.report("compress", model)["size"], 8)
        self.assertIn("p(1)", self.output("predict", model, table, "--scores"))

    def test_a_choice_is_no_concept_in_a_trace_or_a_report(self):
        model = self.write("m.pl", "% Lakatos table model, format 2.\n"
                           "'y = 1'(R) :- number(R, a, 1), ( number(R, b, 1) ; text(R, c, x) ).")
        table, page = self.write("t.csv", "a,b,c,y\n1,0,x,0\n1,0,z,1\n"), self.folder / "r.html"
        self.assertRegex(self.output("explain", model, table, "--row", 1),
                         r"\( b = 1 ; c = x \)  % holds\n +└─ c = x")
        self.assertRegex(self.output("explain", model, table, "--row", 2),
                         r"b = 1  % fails.*\n.*c = x  % fails")
        self.output("test", table, model, "--report", page)
        self.assertNotIn("choice", page.read_text())

    def test_a_sentence_does_not_take_a_moment_for_its_whole_day(self):
        for first, phrase in (("2024-01-01", "on or before 2024-02-01"),
                              ("2024-01-01 08:00:00", "at or before 2024-02-01 00:00:00")):
            model = self.write("m.pl", "% Lakatos table model, format 2.\n"
                               "'y = 1'(R) :- date(R, d, A), A @=< '2024-02-01'.\n"
                               f"column(d, date, [from('{first}'), to('2024-03-01')]).")
            self.assertIn(f"IF d is {phrase}\n", self.output("export", model))

    def test_many_values_are_grouped(self):
        rng = random.Random(1)
        rows = [[f"p{n}", rng.choice("ab")] for n in range(1000)] * 8
        _, report = self.learn(self.write("t.csv", [["product", "y"], *rows]))
        self.assertEqual((report["size"], report["accuracy"]), (4, 1))

    def test_values_that_say_nothing_are_not_grouped(self):
        rng = random.Random(1)
        rows = [[f"p{n % 500}", rng.choice("ab")] for n in range(1500)]
        self.assertEqual(self.learn(self.write("t.csv", [["product", "y"], *rows]))[1]["size"], 1)

    def test_every_rule_and_test_decides_some_row(self):
        for seed in range(6):
            rng = random.Random(seed)
            cells = [(rng.randrange(1000), rng.randrange(5), rng.choice("pq")) for _ in range(600)]
            table = self.write("t.csv", [["size", "code", "word", "y"], *(
                [size, code, word, rng.choice("ab") if rng.random() < 0.15
                 else "c" if size < 250 else "a" if code in (1, 4) and word == "p" else "b"]
                for size, code, word in cells)])
            model, _ = self.learn(table, effort=0.05)
            predicted = self.predict(model, table)
            rules = rules_of(model.read_text())
            tests = r"(?:\\\+ )?(?:text|number)\(R, \w+, [a-z0-9]+\), "
            edits = [(rule, "") for rule in rules if re.search("text|number", rule)]
            edits += [(rule, rule.replace(test, "")) for rule in rules
                      for test in re.findall(tests, rule)]
            for rule, shorter in edits:
                edited = self.write("e.pl", "\n".join([
                    "% Lakatos table model, format 2.", ":- dynamic 'y = a'/1, 'y = c'/1.",
                    *(shorter if each == rule else each for each in rules)]))
                done = lakatos("predict", edited, table)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertNotEqual(list(csv.reader(io.StringIO(done.stdout))), predicted, rule)

    def test_every_concept_is_used_as_it_is_somewhere(self):
        for seed in range(12):
            table = self.write("t.csv", mixed_table(seed))
            model, report = self.learn(table, effort=0.02)
            uses = {(test["predicate"], test["negated"])
                    for rule in report["clauses"] for test in rule["body"]}
            for name, _ in uses:
                self.assertTrue(not name.startswith("concept") or (name, False) in uses, seed)
            if seed < 3:
                self.assert_prolog_agrees(model, table)


class Probabilities(TableCase):
    def scores(self, model, table):
        return list(csv.DictReader(io.StringIO(self.output("predict", model, table, "--scores"))))

    def test_they_are_the_true_rates_whatever_the_weights_of_the_classes(self):
        table = self.write("t.csv", [ALARMS[0], *ALARMS[1:] * 10])
        model, report = self.learn(table, "--balanced")
        clause = report["clauses"][0]
        self.assertEqual((clause["support"], round(clause["precision"], 3)), (600, 0.333))
        on, off = self.scores(model, self.write("new.csv", [["alarm"], ["on"], ["off"]]))
        self.assertAlmostEqual(float(on["p(yes)"]), 1 / 3, delta=0.02)
        self.assertAlmostEqual(float(off["p(no)"]), 1, delta=0.01)

    def test_on_new_rows_they_sum_to_one_favour_the_prediction_and_are_calibrated(self):
        header, *rows = mixed_table(5, 2400)
        model, _ = self.learn(self.write("t.csv", [header, *rows[:400]]), effort=0.05)
        scores = self.scores(model, self.write("new.csv", [header, *rows[400:]]))
        for row in scores:
            chances = {name: float(cell) for name, cell in row.items() if name != "y"}
            self.assertAlmostEqual(sum(chances.values()), 1, places=6)
            self.assertEqual(max(chances, key=chances.get), f"p({row['y']})")
        claimed = sum(float(row[f"p({row['y']})"]) for row in scores)
        right = sum(row["y"] == truth[-1] for row, truth in zip(scores, rows[400:]))
        self.assertAlmostEqual(claimed / len(scores), right / len(scores), delta=0.05)

    def test_a_renamed_concept_keeps_them_and_an_edited_rule_needs_them_fitted_again(self):
        table = self.write("t.csv", bit_table(y=lambda a, b, c, d, *_: a ^ b ^ c ^ d))
        model, report = self.learn(table, effort=0.05)
        renamed = self.write("renamed.pl", report["program"].replace("concept1", "odd_pair"))
        self.assertEqual(self.scores(renamed, table), self.scores(model, table))
        edited = self.write("edited.pl",
                            re.sub(r"\bnumber\(R, a,", "number(R, e,", report["program"]))
        self.refused("lakatos calibrate", "predict", edited, table, "--scores")
        again = self.write("again.pl", self.output("calibrate", edited, table))
        self.assertEqual(self.predict(again, table), self.predict(edited, table))
        for row in self.scores(again, table):
            self.assertAlmostEqual(float(row["p(1)"]), 0.5, delta=0.05)

    def test_they_are_not_fitted_on_classes_under_other_names(self):
        model, _ = self.learn(self.write("t.csv", ALARMS), "--balanced")
        for rows, message in ("on,p\noff,q\n", "no class of the model"), ("", "empty in every"):
            self.refused(message, "calibrate", model, self.write("u.csv", "alarm,y\n" + rows))

    def test_a_damaged_figure_is_refused(self):
        table = self.write("t.csv", ALARMS)
        _, report = self.learn(table, "--balanced")
        damaged = self.write("m.pl",
                             report["program"].replace("rule_support(1,", "rule_support(9,"))
        self.assertRegex(lakatos("predict", damaged, table).stderr, r"m.pl:\d+: this rule_support")
