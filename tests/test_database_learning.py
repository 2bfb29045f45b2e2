"""Learning from a database: what is found, what must not leak, and the model's file."""

import csv
import io
import random
import sys

from support.databases import Database, shop, table
from support.product import ROOT, InFolder, lakatos

sys.path.insert(0, str(ROOT))
from bench.databases import shop as planted_shop  # noqa: E402

SAVED_MODEL = ROOT / "tests" / "models" / "format3.pl"
BANK = ROOT / "examples" / "bank"


def day(number):
    return f"{2020 + number // 336}-{1 + number // 28 % 12:02}-{1 + number % 28:02}"


def pupils(labels, classes, dated=False):
    """Pupil i is in the class i modulo `classes`."""
    return Database(
        {"class": table("id floor", [(c, c % 2) for c in range(classes)]),
         "pupil": table("id class_id " + "date " * dated + "passes",
                        [(i, i % classes, *[day(i)] * dated, label)
                         for i, label in enumerate(labels)])},
        {"class": ["id"], "pupil": ["id"]}, [("pupil", ["class_id"], "class", ["id"])])


def baskets(label_of, count=300):
    """`label_of` takes a basket's limit and its (kind, price) pairs, and gives the targets."""
    draw, heads, lines = random.Random(2), [], []
    for number in range(count):
        limit = draw.randint(50, 250)
        own = [(draw.choice("abc"), draw.randint(1, 100)) for _ in range(draw.randint(0, 6))]
        heads.append((number, limit, *label_of(limit, own)))
        lines += [(number, *line) for line in own]
    names = ["id", "limit", "y", "z"][:len(heads[0])]
    return Database({"basket": table(names, heads), "line": table("basket_id kind price", lines)},
                    {"basket": ["id"]}, [("line", ["basket_id"], "basket", ["id"])])


def answer(holds):
    return "yes" if holds else "no"


def dear_a(limit, lines):
    return [answer(sum(price for kind, price in lines if kind == "a") > 80)]


class DatabaseCase(InFolder):
    def learn(self, database, target, *options):
        self.path = database.sqlite(self.folder) if isinstance(database, Database) else database
        report = self.report("learn", self.path, "--target", target, "--effort", 0.3, *options)
        self.model = self.write("model.pl", report["program"])
        return report

    def predictions(self, *options):
        done = lakatos("predict", self.model, self.path, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def assert_computes(self, report, *names):
        self.assertEqual(sorted(column["name"] for column in report["computed"]), sorted(names))


class Finding(DatabaseCase):
    def test_a_planted_rule_three_tables_deep_holds_on_hidden_rows(self):
        path = planted_shop(self.folder, random.Random(3), rows=50_000)
        self.learn(path, "customer.label", "--time", "date")
        with open(self.folder / "answers.csv") as answers:
            pairs = list(zip(csv.DictReader(answers), self.predictions()))[4::5]
        self.assertGreater(sum(truth == line for truth, line in pairs) / len(pairs), 0.97)

    def test_each_kind_of_test_is_found(self):
        for name, holds in {
            'total price of line (line.kind is "a")': lambda *basket: dear_a(*basket) == ["yes"],
            'count of line (line.kind is "b")':
                lambda _, lines: all(kind != "b" for kind, _ in lines),
            "total price of line minus limit":
                lambda limit, lines: sum(price for _, price in lines) > limit,
            "mean price of line":
                lambda _, lines: sum(price for _, price in lines) > 55 * len(lines),
        }.items():
            with self.subTest(name):
                report = self.learn(baskets(lambda *basket: [answer(holds(*basket))]), "basket.y")
                self.assert_computes(report, name)
                self.assertEqual(report["accuracy"], 1)

    def test_every_shape_is_read_back_as_it_was_learned(self):
        for shape in ("rules", "tree", "score"):
            with self.subTest(shape):
                learned = self.learn(shop(120), "customers.leaves", "--model", shape)
                tested = self.report("test", self.path, self.model)
                self.assertEqual((tested["size"], tested["accuracy"]), (learned["size"], 1))

    def test_a_number_and_several_targets(self):
        report = self.learn(baskets(lambda _, lines: [sum(p for _, p in lines)]), "basket.y")
        self.assertGreater(report["r2"], 0.95)
        report = self.learn(baskets(lambda *basket: dear_a(*basket) + [answer(len(basket[1]) > 3)]),
                            "basket.y,basket.z")
        self.assertEqual(report["accuracy"], 1)
        self.assertEqual(list(self.predictions()[0]), ["id", "y", "z"])

    def test_threads_do_not_change_the_model(self):
        draw = random.Random(1)
        noisy = baskets(lambda *basket: dear_a(*basket) if draw.random() < 0.8 else ["yes"])
        one, three = (self.learn(noisy, "basket.y", "--threads", n)["program"] for n in (1, 3))
        self.assertEqual(one, three)

    def test_bounds_count_the_computed_columns(self):
        for shape in ("rules", "tree", "score"):
            for most in (14, 22):
                with self.subTest(shape=shape, most=most):
                    report = self.learn(BANK, "loan.status", "--model", shape,
                                        "--max-literals", most)
                    self.assertLessEqual(report["size"], most)
        report = self.learn(BANK, "loan.status", "--max-body", 3)
        for column in report["computed"]:
            self.assertLessEqual(column["size"], 2 + 3 + ("share" in column["name"]))

    def test_nothing_to_learn_from_is_said(self):
        alone = Database({"t": table("id y", [(i, answer(i % 2)) for i in range(30)])},
                         {"t": ["id"]})
        self.assert_refused(lakatos("learn", alone.sqlite(self.folder), "--target", "t.y"),
                            "no column to learn from")


class Leaks(DatabaseCase):
    def test_later_rows_are_seen_only_without_time(self):
        self.assertNotIn("collected", str(self.learn(BANK, "loan.status")["computed"]))
        timeless = self.learn(BANK, "loan.status", "--time", "none")
        self.assertIn("collected", str(timeless["computed"]))

    def test_a_date_without_a_time_of_day_is_not_earlier_than_noon_of_that_day(self):
        labels = random.Random(3).choices(["yes", "no"], k=200)
        database = Database(
            {"visit": table("id at ward ill", [(i, f"{day(i)} 12:00", "ab"[i % 2], y)
                                               for i, y in enumerate(labels)]),
             "bill": table("visit_id date paid", [(i, day(i), y) for i, y in enumerate(labels)])},
            {"visit": ["id"]}, [("bill", ["visit_id"], "visit", ["id"])])
        self.assertLess(self.learn(database, "visit.ill")["accuracy"], 0.65)

    def test_an_earlier_example_hides_its_other_times_even_as_numbers(self):
        """A visit is closed late if the one that follows it is ill."""
        labels, rows, start = random.Random(3).choices(["yes", "no"], k=150), [], 1_600_000_000
        for i, label in enumerate(labels):
            rows += [(2 * i, None, start + i, start + 10 ** 7 * (label == "yes") + i, None),
                     (2 * i + 1, 2 * i, start + 1000 + i, None, label)]
        database = Database({"visit": table("id follows at closed ill", rows)}, {"visit": ["id"]},
                            [("visit", ["follows"], "visit", ["id"])])
        self.assertLess(self.learn(database, "visit.ill", "--time", "at")["accuracy"], 0.7)

    def test_a_group_does_not_tell_a_row_its_own_label(self):
        labels = random.Random(4).choices(["yes", "no"], k=400)
        for shape in ("rules", "tree", "score"):
            with self.subTest(shape):
                report = self.learn(pupils(labels, 3), "pupil.passes", "--model", shape)
                self.assertLess(report["accuracy"], 0.65)

    def test_a_row_that_links_to_itself_does_not_see_its_label(self):
        draw = random.Random(5)
        people = [(i, i, draw.random(), answer(draw.random() < 0.5)) for i in range(300)]
        database = Database({"person": table("id boss_id luck rich", people)}, {"person": ["id"]},
                            [("person", ["boss_id"], "person", ["id"])])
        self.assertLess(self.learn(database, "person.rich")["accuracy"], 0.65)

    def test_other_rows_labels_are_evidence_in_folds_too(self):
        by_class = random.Random(6).choices(["yes", "no"], k=40)
        labels = [by_class[i % 40] if i < 360 else None for i in range(400)]
        report = self.learn(pupils(labels, 40), "pupil.passes", "--folds", 3)
        self.assertGreater(report["cross_validation"]["accuracy"], 0.97)
        self.assertEqual([line["passes"] for line in self.predictions()[360:]], by_class)

    def test_examples_with_the_same_rare_value_tell_their_commonest_label(self):
        by_town = random.Random(9).choices("abcde", k=60)
        rows = [(i, f"town {i % 60}", by_town[i % 60] if i < 360 else None) for i in range(420)]
        report = self.learn(Database({"t": table("id town y", rows)}, {"t": ["id"]}), "t.y")
        self.assert_computes(report, "commonest y of t with the same town")
        self.assertEqual([line["y"] for line in self.predictions()[360:]], by_town)

    def test_a_fold_does_not_see_the_labels_that_it_holds_out(self):
        """Each pupil has one classmate, with the same label. In half the cases that is hidden."""
        by_class = random.Random(7).choices(["yes", "no"], k=300)
        report = self.learn(pupils(by_class * 2, 300), "pupil.passes", "--folds", 2)
        self.assertEqual(report["accuracy"], 1)
        self.assertLess(report["cross_validation"]["accuracy"], 0.85)

    def test_labels_that_stop_long_before_the_rows_to_predict_are_not_used(self):
        by_class = random.Random(8).choices(["yes", "no"], k=10)
        labels = [by_class[i % 10] for i in range(300)]
        for unknown, used in ((5, True), (400, False)):
            report = self.learn(pupils(labels + [None] * unknown, 10, True), "pupil.passes")
            self.assertEqual("passes" in str(report["computed"]), used)

    def test_folds_in_time_test_on_later_rows(self):
        """The rule turns over halfway, so what was learned before then fails."""
        rows = [(i, day(i), i % 2, answer(i % 2 == (i < 150))) for i in range(300)]
        database = Database({"t": table("id date odd y", rows)}, {"t": ["id"]})
        estimate = self.learn(database, "t.y", "--folds", 3)["cross_validation"]
        self.assertEqual(estimate["rows"], 225)
        self.assertLess(estimate["accuracy"], 0.5)


class ModelFile(DatabaseCase):
    def test_format_3_opens(self):
        self.assertEqual(self.report("test", BANK, SAVED_MODEL)["accuracy"], 1)

    def test_a_table_and_a_database_are_not_mixed_up(self):
        self.assert_refused(lakatos("predict", SAVED_MODEL, BANK / "loan.csv"), "from a database")
        self.assert_refused(lakatos("predict", SAVED_MODEL.with_name("format2.pl"), BANK),
                            "from one table")

    def test_a_wrong_edit_is_named_with_its_line(self):
        saved = SAVED_MODEL.read_text()
        for old, new, cause in [
            ("linked(B, payment,", "linked(B, paymnt,", "no fact of link/4"),
            ("within(C, 365)", "within(B, 365)", "has no time"),
            ("within(C, 365)", "within(C, 0)", "above 0"),
            ("within(C, 365)", "within(Z, 365)", "earlier linked/3"),
            ("text(C, 'payment.timing'", "text(B, 'payment.timing'", "with that row's table"),
            ("count) :-\n    linked(R, customer", "total) :-\n    linked(R, customer", "functions"),
            ("count) :-\n    linked(R, customer",
             "sum(C, 'payment.timing')) :-\n    linked(R, customer", "not for a column"),
            ("time(loan, date).", "", "needs a time too"),
            ("examples(loan, [loan_id]).", "", "examples(loan"),
        ]:
            with self.subTest(new):
                self.assertIn(old, saved)
                edited = self.write("edited.pl", saved.replace(old, new))
                done = lakatos("predict", edited, BANK)
                self.assert_refused(done, cause)
                self.assertRegex(done.stderr, r"edited\.pl:\d+")
