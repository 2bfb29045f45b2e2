"""`--model score` on tables, and numeric targets."""

import csv
import io
import math
import random
import re
import sqlite3

from support.product import lakatos
from support.tables import TableCase

SCORE = ("--model", "score", "--threads", 1)


def rows_of(target, count=400, seed=0, names=("y",)):
    choose = random.Random(seed)
    rows = [["age", "town", "smoker", *names]]
    for _ in range(count):
        age, smoker = choose.randrange(20, 80), choose.choice(["yes", "no"])
        town = choose.choice(["north", "it's", "is", ""])
        rows.append([age, town, smoker, *target(age, town, smoker == "yes", choose)])
    return rows


def chance(age, smoker):
    return 1 / (1 + math.exp(2 - 2 * (age > 50) - 2 * smoker))


def risk(age, town, smoker, choose):
    return ["ill" if choose.random() < chance(age, smoker) else "well"]


def price(age, town, smoker, choose):
    noise = choose.randrange(-20, 21)
    return [1000 + 300 * (age > 50) - 120 * (smoker and town == "north") + noise]


def grade(age, town, smoker, choose):
    """The classes are Prolog's operators."""
    return ["-" if age > 60 else "mod" if smoker else "dynamic" if town == "is" else "+"]


def mixed(*row):
    age, _, smoker, _ = row
    return [*price(*row), *grade(*row), int(smoker), int(smoker and age > 40)]


MIXED = ("price", "grade", "a", "b")


class ScoreCase(TableCase):
    def fit(self, target, *options, names=("y",), count=400):
        table = self.write("rows.csv", rows_of(target, count, names=names))
        return (table, *self.learn(table, "-t", ",".join(names), *SCORE, *options, effort=1))

    def scored(self, model, table, *options):
        return list(csv.DictReader(io.StringIO(self.output("predict", model, table, *options))))


class Learning(ScoreCase):
    def test_recovers_planted_log_odds(self):
        table, model, report = self.fit(risk, count=3000)
        self.assertLessEqual(report["rules"], 4)
        errors = [abs(float(row["p(ill)"]) - chance(int(row["age"]), row["smoker"] == "yes"))
                  for row in self.scored(model, table, "--scores", "--keep", "age,smoker")]
        self.assertLess(sum(errors) / len(errors), 0.03)
        for clause in report["clauses"]:
            self.assertIn(abs(clause["points"][0]["points"]), range(1, 11))

    def test_noise_gets_next_to_no_rules(self):
        _, _, report = self.fit(lambda *row: [row[-1].choice("ab")])
        self.assertLessEqual(report["rules"], 2)

    def test_a_stopped_run_drops_the_rules_that_did_not_help(self):
        """This holds wherever the stop falls."""
        table = self.write("rows.csv", rows_of(lambda *row: [row[-1].choice("ab")], 3000))
        for step in range(10):
            done = lakatos("learn", table, *SCORE, "--timeout", 0.002 * 1.5 ** step)
            self.assertIn(done.returncode, (0, 1), done.stderr)
            self.assertLessEqual(done.stdout.count("\npoints(R"), 2)

    def test_many_numbers_are_predicted_as_a_number_by_default(self):
        table = self.write("rows.csv", [*rows_of(price), [30, "north", "no", "NA"]])
        model, report = self.learn(table, "--folds", 3)
        self.assertEqual((report["rows"], report["cross_validation"]["rows"]), (400, 400))
        self.assertGreater(report["cross_validation"]["r2"], 0.97)
        new = rows_of(price, 5000, seed=1)
        held_out = self.write("new.csv", new)
        truth = [row[-1] for row in new[1:]]
        squares = sum((float(p["y"]) - t) ** 2 for p, t in zip(self.scored(model, held_out), truth))
        mean, figures = sum(truth) / len(truth), self.report("test", held_out, model)
        self.assertAlmostEqual(figures["rmse"], math.sqrt(squares / len(truth)))
        self.assertAlmostEqual(figures["r2"], 1 - squares / sum((t - mean) ** 2 for t in truth))
        self.assertLess(figures["rmse"], 15)

    def test_a_label_beside_a_number_is_scored_on_both_its_classes(self):
        def price_and_label(*row):
            return [*price(*row), "yes" if risk(*row) == ["ill"] else "no"]

        table, model, _ = self.fit(price_and_label, names=("price", "ill"))
        rows = self.scored(model, table, "--keep", "ill")
        recalls = [sum(row["ill"] == row["ill (given)"] == value for row in rows)
                   / sum(row["ill (given)"] == value for row in rows) for value in ("yes", "no")]
        figures = self.report("test", table, model)
        self.assertAlmostEqual(figures["balanced_accuracy"], sum(recalls) / 2)

    def test_an_infinite_target_is_refused(self):
        _, model, _ = self.fit(price)
        table = self.write("odd.csv", [*rows_of(price), [30, "north", "no", "-inf"]])
        for command in (("learn", table), ("learn", table, "--model", "tree"),
                        ("test", table, model)):
            done = lakatos(*command)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "odd.csv:402: .*is infinite")

    def test_types_says_which_targets_are_numbers(self):
        many = self.write("many.csv", rows_of(lambda age, *_: [age // 2]))
        self.assertIn("accuracy", self.learn(many, "--types", "y=text")[1])
        few = self.write("few.csv", rows_of(lambda age, *_: [age // 20]))
        self.assertIn("accuracy", self.learn(few)[1])
        self.assertEqual(self.learn(few, "--types", "y=number")[1]["rmse"], 0)

    def test_limits_hold_over_all_targets(self):
        def clauses(*options):
            return self.fit(mixed, *options, names=MIXED)[2]["clauses"]

        self.assertIn(len(clauses("--max-rules", 4)), (3, 4))
        table, model, report = self.fit(mixed, "--max-literals", 27, names=MIXED)
        self.assertIn(report["size"], range(22, 28))
        self.assertEqual(report["size"], 16 + sum(rule["size"] for rule in report["clauses"]))
        self.assertEqual(self.report("test", table, model)["size"], report["size"])
        self.assertEqual({rule["size"] for rule in clauses("--max-body", 1)}, {2})

    def test_threads_change_nothing(self):
        one, three = (self.fit(mixed, "--threads", n, names=MIXED)[2]["program"] for n in (1, 3))
        self.assertEqual(one, three)

    def test_class_weights_move_predictions_but_not_probabilities(self):
        def outcome(*options):
            table, model, _ = self.fit(risk, "--positive", "ill", *options, count=2000)
            rows = self.scored(model, table, "--scores")
            return (sum(row["y"] == "ill" for row in rows) / len(rows),
                    sum(float(row["p(ill)"]) for row in rows) / len(rows))

        eager, wary = outcome("--fn-weight", 3), outcome("--fp-weight", 3)
        self.assertGreater(eager[0], wary[0] + 0.4)
        self.assertAlmostEqual(eager[1], wary[1], delta=0.06)

    def test_row_weights_weigh_a_number(self):
        rows = [["x", "w", "y"], *([["a", 3, 10], ["a", 1, 50], ["b", 1, 100]] * 40)]
        table = self.write("rows.csv", rows)
        model, _ = self.learn(table, "--weights", "w", "--types", "y=number")
        self.assertAlmostEqual(float(self.scored(model, table)[0]["y"]), 20, delta=1)

    def test_options_without_a_meaning_are_refused(self):
        table, model, _ = self.fit(price)
        self.refused("is a number", "learn", table, "--balanced")
        self.refused("--compress is for", "learn", table, "--compress")
        self.refused("is a number", "predict", model, table, "--scores")
        self.refused("not compressed", "compress", model)
        self.refused("learn it again", "calibrate", model, table)


class Using(ScoreCase):
    def setUp(self):
        super().setUp()
        self.table, self.model, _ = self.fit(mixed, names=MIXED)

    def assert_same(self, found, expected):
        self.assertEqual(found.keys(), expected.keys())
        for name, cell in expected.items():
            if name == "price" or name.startswith("p("):
                self.assertAlmostEqual(float(found[name]), float(cell), places=6)
            else:
                self.assertEqual(found[name], cell)

    def test_prolog_agrees_in_any_order_of_clauses(self):
        expected = self.scored(self.model, self.table)
        text = re.sub(r"(?m)^%.*\n", "", self.model.read_text())
        clauses = [clause + ".\n" for clause in text.split(".\n") if clause.strip()]
        heading = "% Lakatos table model, format 2.\n"
        backwards = self.write("backwards.pl", heading + "".join(reversed(clauses)))
        facts = self.write("facts.pl", self.output("facts", backwards, self.table))
        lines = self.prolog("forall(prediction(R,C,V), format('~w ~w ~w~n', [R,C,V]))",
                            facts, backwards)
        self.assertEqual(len(lines), len(expected) * len(MIXED))
        derived = [{} for _ in expected]
        for row, column, value in map(str.split, lines):
            derived[int(row) - 1][column] = value
        for found, read, row in zip(derived, self.scored(backwards, self.table), expected):
            self.assert_same(found, row)
            self.assert_same(read, row)

    def test_exports_agree_with_their_probabilities(self):
        expected, names = self.scored(self.model, self.table, "--scores"), {}
        exec(self.output("export", self.model, "--to", "python", "--scores"), names)
        header, *rows = csv.reader(io.StringIO(self.table.read_text()))
        database = sqlite3.connect(":memory:")
        self.addCleanup(database.close)
        database.row_factory = sqlite3.Row
        database.execute(f"CREATE TABLE data ({', '.join(header)})")
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(header))})", rows)
        query = self.output("export", self.model, "--to", "sqlite", "--scores")
        selected = database.execute(query).fetchall()
        self.assertEqual(len(selected), len(expected))
        for row, answer, wanted in zip(rows, selected, expected):
            self.assert_same(names["predict"](dict(zip(header, row))), wanted)
            self.assert_same({name: answer[name] for name in answer.keys()[1:]}, wanted)

    def test_an_explanation_adds_up(self):
        predicted = self.scored(self.model, self.table, "--why")[6]
        for cell in self.report("explain", self.model, self.table, "--row", 7)["targets"]:
            total = cell["explanations"][0]
            self.assertEqual(cell["predicted"], predicted[cell["column"]])
            self.assertAlmostEqual(sum(step["points"] for step in total["steps"]), total["points"])
            reason = predicted[f"why({cell['column']})"]
            self.assertAlmostEqual(float(reason.split()[1]), total["points"])

    def test_the_report_draws_points_and_curves(self):
        page = self.folder / "page.html"
        self.output("test", self.table, self.model, "--report", page)
        for part in ('class="bar"', "RMSE", "grade = mod"):
            self.assertTrue(part in page.read_text(), part)
        self.assertEqual(page.read_text().count('aria-label="ROC curve"'), 4 + 2)

    def test_edits_that_prolog_would_read_otherwise_are_refused(self):
        text = self.model.read_text()
        for edited, message in [
            (text + "points(R, [a = '1': 1]) :- ( text(R, a, _) ; text(R, b, _) ).", "each way"),
            (text + "points(_, [a = '1': 0.5]).", "whole numbers"),
            (text + "points(_, [a = '0': 1]).", "only the first"),
            (text + "points(_, [cost: 1]).", "no score/2 fact"),
            (text + "'a = 1'(R) :- text(R, town, north).", "points decide"),
            (text + "predicted(_, a, x).", "only the clauses"),
            (text.replace("Total > 0", "Total > 1"), "needs this clause"),
        ]:
            with self.subTest(message):
                edit = self.write("edit.pl", edited + "\n")
                self.assert_refused(lakatos("predict", edit, self.table), message)
