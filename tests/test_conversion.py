"""`structure` against a direct reading of the rules, on every input."""

import itertools
import random

from support.product import ROOT
from support.tables import TableCase, rules_of

COLUMNS = list("abcde")
INPUTS = [dict(zip(COLUMNS, bits)) for bits in itertools.product((0, 1), repeat=5)]
FIGURE_1 = [(8, {"a": 1, "b": 1}, "x"), (9, {"b": 1, "c": 1}, "y"), (7, {"c": 1, "d": 1}, "x")]
JRIP = """JRIP rules:
===========

(days (total) >= 2.5) and (status = 0<=X<200) => income=>50K (40.0/4.0)
(days (total) <= -1) => income=no idea (10.0/5.0)
 => income=<=50K (50.0/2.0)

Number of Rules : 3

=== Confusion Matrix ===
"""


def fires(body, row):
    return all(row.get(name) == value for name, value in body.items())


def decide(rules, default, row, reading):
    fired = [(weight, head) for weight, body, head in rules if fires(body, row)]
    if not fired or reading == "list":
        return fired[0][1] if fired else default
    if reading == "max":
        return max(fired, key=lambda vote: vote[0])[1]
    return max((head for *_, head in rules), key=lambda c: sum(w for w, h in fired if h == c))


def run_list(rules, row):
    labels = {}
    for body, heads, stops in rules:
        if fires(body, row | labels):
            labels = heads | labels
            if stops:
                break
    return labels


def random_body(rng, names):
    return {name: rng.randrange(2) for name in rng.sample(names, rng.randint(1, 3))}


def spell(pairs):
    return ", ".join(f"{name} = {value}" for name, value in pairs.items())


class Conversion(TableCase):
    def setUp(self):
        super().setUp()
        self.table = self.write("t.csv", [COLUMNS] + [list(row.values()) for row in INPUTS])

    def convert(self, rules, *options):
        path = self.write("r.txt", rules) if isinstance(rules, str) else rules
        return self.write("m.pl", self.output("structure", path, *options))

    def classes(self, model):
        return [row[0] for row in self.predict(model, self.table)[1:]]

    def test_figure_1(self):
        for reading, where_all_hold in {"max": "y", "vote": "x"}.items():
            model = self.convert(ROOT / "examples" / "weighted.rules", "--as", reading)
            classes = self.classes(model)
            self.assertEqual(classes[-1], where_all_hold)
            self.assertEqual(classes, [decide(FIGURE_1, "z", row, reading) for row in INPUTS])
            self.assert_prolog_agrees(model, self.table)

    def test_logical_notation_reads_the_same(self):
        plain = self.convert("0.8: a, not b -> x\n-> z\n", "--as", "max").read_text()
        fancy = self.convert("\ufeffr1 (0.8) : a ∧ ¬b → x % why\r\n\r\nd: → z\r\n", "--as", "max")
        self.assertEqual(rules_of(fancy.read_text()), rules_of(plain))

    def test_random_weighted_rules(self):
        rng = random.Random(1)
        for reading, heads in itertools.product(("list", "max", "vote"), ("xyz", "xyz", "01")):
            rules = [(rng.randint(1, 4), random_body(rng, COLUMNS), rng.choice(heads))
                     for _ in range(rng.randint(4, 9))]
            default = rng.choice(heads)
            text = "".join(f"0.{weight}: {spell(body)} -> {head}\n" for weight, body, head in rules)
            model = self.convert(f"{text}-> {default}\n", "--as", reading)
            self.assertEqual(self.classes(model),
                             [decide(rules, default, row, reading) for row in INPUTS], text)

    def test_random_lists_of_labels_with_stops(self):
        rng = random.Random(2)
        for _ in range(5):
            rules = [(random_body(rng, COLUMNS + list("pq")), random_body(rng, list("pqr")),
                      rng.random() < 0.3) for _ in range(7)] + [({}, dict(p=0, q=1, r=0), False)]
            text = "".join(f"{spell(body)} -> {spell(heads)}{' stop' * stops}\n"
                           for body, heads, stops in rules)
            header, *rows = self.predict(self.convert(text), self.table)
            self.assertEqual(rows, [[str(run_list(rules, row).get(label, 0)) for label in header]
                                    for row in INPUTS], text)

    def test_reads_jrip(self):
        table = self.write("t.csv", "days (total),status\n2.5,0<=X<200\n3,none\n-1,none\n?,none\n")
        self.assertEqual(self.predict(self.convert(JRIP), table),
                         [["income"], [">50K"], ["<=50K"], ["no idea"], ["<=50K"]])

    def test_jrip_names_and_values_may_hold_operators(self):
        rules = ("(soil = clay >= 1) and (age = >= 30) => crop=lost=yes (2.0/0.0)\n"
                 "(wet = very = 1) => crop=lost=yes (1.0/0.0)\n => crop=lost=no (4.0/0.0)\n")
        table = self.write("t.csv", "soil = clay,age,wet = very\n1,>= 30,0\n1,< 30,0\n0,< 30,1\n")
        for options in [], ["--target", "crop=lost"]:
            self.assertEqual(self.predict(self.convert(rules, *options), table),
                             [["crop=lost"], ["yes"], ["no"], ["yes"]])
        self.assertIn("'crop = lost=yes'(R)", self.convert(rules, "--target", "crop").read_text())
        self.refused("not about the target 'y'", "structure", self.folder / "r.txt", "-t", "y")
        bands = self.convert("(a >= 1) => n=<=5 (2.0/0.0)\n => n=<=9 (4.0/0.0)\n")
        self.assertIn("'n = <=5'(R)", bands.read_text())

    def test_amounts_dates_and_codes(self):
        model = self.convert("wage > $30,000, wage <= 1,200,000.5,a=1,b=0 -> rich\n"
                             "day >= 2020-01-31, day != 2020-02-01, at < '9:30' -> early\n"
                             "code = 007 -> spy\n-> other\n")
        table = self.write("t.csv", "wage,a,b,day,at,code\n45000,1,0,,,7\n"
                           "900,1,0,31 Jan 2020,9:00,7\n900,1,0,1 Feb 2020,9:00,007\n"
                           "2000000,1,0,2020-03-01,10:00,7\n")
        self.assertEqual(self.predict(model, table)[1:], [["rich"], ["early"], ["spy"], ["other"]])
        self.assertIn("A > 30000, A =< 1200000.5", model.read_text())
        self.assert_prolog_agrees(model, table)

    def test_bad_rules_name_the_cause(self):
        for text, message in {
            "": "holds no rules",
            "a -> x\n": "add a default rule",
            "-> z\na b -> x\n": "r.txt:2: expected a comma or ->, but found 'b'",
            "0.5: a -> x\n-> z\n": "--as vote or --as max",
            "-1: a -> x\n": "a weight must be",
            "a > big -> x\n-> z\n": "'big', which is not a number",
            "a > 1,5 -> x\n-> z\n": "r.txt:1: 1,5 is not a number",
            "a > 03/04/2020 -> x\n-> z\n": "or a date such as",
            "a > 2020-03-04 -> x\na < 5 -> y\n-> z\n": "r.txt:2: 'a' is compared with '5'",
            JRIP.replace(" (10.0/5.0)", ""): "r.txt:5:",
        }.items():
            self.refused(message, "structure", self.write("r.txt", text))

    def test_an_enormous_vote_is_refused(self):
        rng = random.Random(3)
        text = "".join(f"{rng.random():.9f}: c{i} -> {'xy'[i % 2]}\n" for i in range(60))
        self.refused("too many hidden features", "structure", self.write("r.txt", text + "-> x"),
                     "--as", "vote")
