"""Learning from tables, and using the models."""

import csv
import itertools
import random
import re

from support.product import ROOT, lakatos
from support.tables import TableCase, as_csv, rules_of

LOANS = ROOT / "examples" / "loans.csv"
FROZEN = ROOT / "tests" / "models"
HEADING = "% Lakatos table model, format 1.\n"


def truth_table(width, **labels):
    return [[f"x{i}" for i in range(width)] + list(labels)] + [
        [*bits, *(int(label(bits)) for label in labels.values())]
        for bits in itertools.product((0, 1), repeat=width)]


def shared(x):
    return x[0] and x[1] or x[2] and not x[3] or x[0] and x[4]


LABELS = truth_table(8, p=lambda x: shared(x), q=lambda x: shared(x) and x[5] or x[6],
                     r=lambda x: not shared(x) and x[7], s=lambda x: x[5] and x[7])


class Learning(TableCase):
    def test_parity_of_five_takes_six_rules(self):
        table = self.write("t.csv", truth_table(8, y=lambda x: sum(x[:5]) % 2))
        _, report = self.learn(table, effort=0.05)
        rules = rules_of(report["program"])
        self.assertEqual((report["accuracy"], report["size"], len(rules)), (1, 23, 6))
        self.assertEqual(rules[-1], "'y = 0'(R) :- \\+ 'y = 1'(R).")
        self.assertEqual(report["concepts"], 3)

    def test_finds_a_count(self):
        table = self.write("t.csv", truth_table(8, y=lambda x: sum(x[:6]) == 2))
        self.assertEqual(self.learn(table, effort=0.1)[1]["accuracy"], 1)

    def test_noise_buys_no_rules(self):
        rng = random.Random(1)
        rows = [[rng.randrange(100) for _ in range(4)] for _ in range(600)]
        rows = [[*row, "ab"[(row[0] > 40) != (rng.random() < 0.1)]] for row in rows]
        _, report = self.learn(self.write("t.csv", [list("pqrsy"), *rows]))
        self.assertEqual(report["size"], 4)
        self.assertRegex(report["program"], r"number\(R, p, A\), A (>|=<) 40\.")

    def test_a_threshold_is_exact_among_many_numbers(self):
        table = self.write("t.csv", [["x", "y"]] + [[2 * x, x > 1234] for x in range(5, 3000)])
        self.assertRegex(self.learn(table)[1]["program"], r"A (>|=<) 2469\.")

    def test_a_long_table_gets_no_rules_that_patch_a_threshold(self):
        draw = random.Random(1).random
        cells = [(round(100 * draw(), 2), round(100 * draw(), 2), draw() < 0.5)
                 for _ in range(20000)]
        rows = [[x, other, flag, (x > 40) != flag] for x, other, flag in cells]
        table = self.write("t.csv", [["x", "other", "flag", "y"], *rows])
        _, report = self.learn(table, effort=0.1)
        self.assertEqual(report["accuracy"], 1)
        self.assertEqual(len(set(re.findall(r"(?:>|=<) ([0-9]+[.]?[0-9]+)", report["program"]))), 1)

    def test_repeats_exactly_on_any_number_of_threads(self):
        programs = {self.learn(LOANS, "--threads", n)[1]["program"] for n in (1, 3)}
        self.assertEqual(len(programs), 1)

    def test_says_what_it_chose(self):
        done = lakatos("learn", LOANS, "--effort", 0.01, "--ignore", "income")
        self.assertIn("the target is the last column, 'decision'", done.stderr)
        self.assertIn("'id' identifies the rows", done.stderr)
        self.assertNotIn("income", done.stdout)

    def test_row_numbers_are_not_learned(self):
        rows = [[i, i % 3, "ab"[i > 50]] for i in range(1, 101)]
        _, report = self.learn(self.write("t.csv", [["serial", "x", "y"], *rows]))
        self.assertNotIn("serial", report["program"])

    def test_a_tiny_table_is_fitted(self):
        table = self.write("t.csv", truth_table(2, y=lambda x: x[0] != x[1]))
        self.assertEqual(self.learn(table)[1]["accuracy"], 1)

    def test_folds_hold_rows_out(self):
        rng = random.Random(2)
        noise = [list("aby")] + [[rng.random(), rng.random(), i % 2] for i in range(90)]
        held = self.learn(self.write("t.csv", noise), "--folds", 3)[1]["cross_validation"]
        self.assertEqual((held["folds"], held["rows"]), (3, 90))
        self.assertLess(held["accuracy"], 0.65)
        exact = self.write("t.csv", truth_table(6, y=lambda x: x[0] and x[1]))
        self.assertEqual(self.learn(exact, "--folds", 4)[1]["cross_validation"]["accuracy"], 1)

    def test_a_timeout_leaves_a_usable_model(self):
        model, report = self.learn(LOANS, "--timeout", 0.5, "--folds", 400, effort=1000)
        self.assertEqual(report["status"], "timeout")
        self.assertEqual(len(self.predict(model, LOANS)), 401)

    def test_a_model_that_was_cut_short_says_so(self):
        rng = random.Random(3)
        noise = [list("abcy")] + [[rng.random() for _ in "abc"] + [i % 2] for i in range(2000)]
        table = self.write("t.csv", noise)
        stopped = self.learn(table, "--timeout", 0.5, "--threads", 1, effort=1000)[0]
        self.assertIn("% Stopped early (timeout)", stopped.read_text())
        self.assertNotIn("Stopped", self.learn(table)[0].read_text())


class Labels(TableCase):
    def uses(self, structure, *options):
        """Learns exactly, and returns the predicates in the rules of each head."""
        table = self.write("t.csv", LABELS)
        model, report = self.learn(table, "-t", "p,q,r,s", "--structure", structure,
                                   *options, effort=0.05)
        self.assertEqual(report["subset_accuracy"], 1)
        self.assertEqual(self.predict(model, table), [list(map(str, row[8:])) for row in LABELS])
        uses = {}
        for rule in rules_of(report["program"]):
            head, *body = re.findall(r"(\w+)(?: = 1')?\(R\)", rule)
            uses.setdefault(head, set()).update(body)
        return uses

    def test_flat_uses_only_columns(self):
        self.assertEqual(self.uses("flat"), dict.fromkeys("pqrs", set()))

    def test_chain_uses_earlier_labels(self):
        self.assertEqual(self.uses("chain"), {"p": set(), "q": {"p"}, "r": {"p"}, "s": set()})

    def test_blocks_use_earlier_blocks(self):
        self.assertEqual(self.uses("blocks"), {"p": set(), "q": set(), "r": {"p"}, "s": set()})

    def test_layers_use_first_predictions(self):
        # No flat rule of three conditions gives r.
        uses = self.uses("layers", "--max-body", 3)
        drafts = set(uses) - set("pqrs")
        self.assertTrue(uses["r"] and all(used <= drafts for used in uses.values()))
        self.assertFalse(any(uses[draft] for draft in drafts))

    def test_free_shares_a_concept(self):
        uses = self.uses("free")
        self.assertTrue(uses["q"] & uses["r"])
        self.assert_prolog_agrees(self.folder / "model.pl", self.folder / "t.csv")


class Models(TableCase):
    def test_shuffled_rules_give_the_same_answers_in_prolog(self):
        rng = random.Random(3)
        header, *rows = [line.split(",") for line in LOANS.read_text().splitlines()]
        damaged = self.write("new.csv", [header[::-1]] + [
            [rng.choice([cell] * 4 + ["", "unseen"]) for cell in row[::-1]] for row in rows])
        for options in (["--structure", "free"], ["--structure", "flat"],
                        ["--structure", "chain", "-t", "decision,employment,guarantor"]):
            model, report = self.learn(LOANS, *options)
            expected, rules = self.predict(model, damaged), rules_of(report["program"])
            rng.shuffle(rules)
            declarations = re.findall(r"^:-.*?\.$", report["program"], re.M | re.S)
            shuffled = self.write("shuffled.pl", HEADING + "\n".join(declarations + rules) + "\n")
            self.assertEqual(self.predict(shuffled, damaged), expected)
            self.assert_prolog_agrees(shuffled, damaged)

    def test_format_1_stays_readable(self):
        model, table = FROZEN / "format1.pl", FROZEN / "format1.csv"
        grades = ["high", "high", "it's low", "high", "it's low", "it's low"]
        self.assertEqual(self.predict(model, table), [["grade", "a=b", "kept"]] + [
            [grade, label, "yes"] for grade, label in zip(grades, "001010")])
        self.assert_prolog_agrees(model, table)

    def test_format_2_keeps_its_predictions_and_probabilities(self):
        model, table = FROZEN / "format2.pl", FROZEN / "format2.csv"
        header, *rows = csv.reader(self.output("predict", model, table, "--scores").splitlines())
        expected = csv.reader((FROZEN / "format2_scores.csv").read_text().splitlines())
        self.assertEqual(header, next(expected))
        for row, frozen in zip(rows, expected, strict=True):
            self.assertEqual(row[:2], frozen[:2])
            for score, frozen_score in zip(row[2:], frozen[2:], strict=True):
                self.assertAlmostEqual(float(score), float(frozen_score), places=7)
        self.assert_prolog_agrees(model, table)

    def test_renamed_and_edited_rules_work(self):
        model = self.write("m.pl", HEADING + "'y = 1'(Row) :- 'mid range'(Row).\n"
                           "'mid range'(X) :- number(X, x, N), 2 < N, N < 5.\n")
        table = self.write("t.csv", "x\n2\n3\n5\n")
        self.assertEqual(self.predict(model, table), [["y"], ["0"], ["1"], ["0"]])

    def test_an_edit_that_leaves_no_class_is_reported(self):
        model = self.write("m.pl", HEADING + "'y = a'(R) :- number(R, x, 1).\n")
        done = lakatos("predict", model, self.write("t.csv", "x\n1\n2\n"))
        self.assertEqual((done.returncode, done.stdout), (1, "y\na\n?\n"))
        self.assertIn("t.csv:3: the model gives 'y' no class", done.stderr)

    def test_bad_models_are_refused_and_never_run(self):
        table, trace = self.write("t.csv", "x\n1\n"), self.folder / "trace"
        for rules, message in {
            f":- open('{trace}', write, _).": "m.pl:2:",
            f"'y = 1'(R) :- open('{trace}', write, R).": "hold only concepts",
            "'y = 1'(R) :- tal(R).\ntall(_).": "no rule defines 'tal'; did you mean 'tall'?",
            "'y = 1'(R) :- \\+ 'y = 1'(R).": "depends on itself",
            "'y = 1'(R) :- text(R, z, a).": "no column is named 'z'",
        }.items():
            self.refused(message, "predict", self.write("m.pl", HEADING + rules), table)
        self.assertFalse(trace.exists())
        self.refused("format 9", "predict", self.write("m.pl", HEADING.replace("1", "9")), table)

    def test_odd_text_stays_text(self):
        classes = ["it's, \"so\"", "=SUM(A1)", "-1", "é\\"]
        table = self.write("t.csv", [["a 'b'", "y = z"]] + [[f"%{c}", c] for c in classes] * 20)
        model, report = self.learn(table)
        self.assertEqual(report["accuracy"], 1)
        self.assertEqual([row[0] for row in self.predict(model, table)[:5]],
                         ["y = z", classes[0], "'=SUM(A1)", *classes[2:]])

    def test_rows_stream_across_batches(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- text(R, x, b).\n")
        table = self.write("t.csv", "x\n" + "a\n" * 5000 + "b\n" * 5000)
        self.assertEqual(self.output("predict", model, table), "y\n" + "0\n" * 5000 + "1\n" * 5000)
        self.assertTrue(self.output("facts", model, table).endswith("text(10000, x, b).\n"))

    def test_scores_labels(self):
        model = self.write("m.pl", HEADING + "'p = 1'(R) :- number(R, x, 1).\n'q = 1'(_).\n")
        table = self.write("t.csv", "x,p,q\n1,1,1\n1,0,1\n0,0,0\n0,1,1.0\n")
        report = self.report("test", table, model)
        expected = {"hamming_accuracy": 5 / 8, "subset_accuracy": 1 / 4, "micro_f1": 8 / 11,
                    "macro_f1": (1 / 2 + 6 / 7) / 2}
        for name, figure in expected.items():
            self.assertAlmostEqual(report[name], figure, msg=name)


class Files(TableCase):
    HEADER = ["size", "colour", "y"]
    ROWS = [[i % 7 + 0.5, colour, "yes" if i % 7 > 2 and colour == "dark red" else "no"]
            for i in range(21) for colour in ("dark red", "blue", "green")]
    ARFF = "% A comment\n@RELATION 'r{}'\n@attribute size real\n" \
           "@attribute colour {{blue, 'dark red', green}}\n@attribute y {{no,yes}}\n@data\n"

    def rules(self, name, text):
        return rules_of(self.learn(self.write(name, text))[1]["program"])

    def test_every_way_of_saving_gives_one_model(self):
        table = [self.HEADER, *self.ROWS]
        plain = as_csv(table)
        dense = "".join(f"{size}, '{colour}', {y}\n" for size, colour, y in self.ROWS)
        sparse = "".join(f"{{0 {size}, 1 '{colour}'{', 2 yes' * (y == 'yes')}}}\n"
                         for size, colour, y in self.ROWS)
        expected = self.rules("t.csv", plain)
        self.assertEqual(expected[0],
                         "'y = yes'(R) :- number(R, size, A), A > 3, text(R, colour, 'dark red').")
        for name, text in {
            "windows.csv": "\ufeff" + plain.replace("\n", "\r\n"),
            "tabs.tsv": as_csv(table, delimiter="\t"),
            "quoted.csv": as_csv(table, quoting=1),
            "european.csv": as_csv(table, delimiter=";").replace(".", ","),
            "titled.csv": "Survey,,\n\n" + plain + ",,\n\n",
            "dense.arff": self.ARFF.format("") + dense,
            "sparse.arff": self.ARFF.format("") + sparse,
        }.items():
            self.assertEqual(self.rules(name, text), expected, name)

    def test_labels_come_from_meka_and_mulan(self):
        rows = "".join(f"{size},'{colour}',{y}\n" for size, colour, y in self.ROWS)
        model, _ = self.learn(self.write("t.arff", self.ARFF.format(": -C -2") + rows))
        self.assertEqual(self.predict(model, self.folder / "t.arff")[0], ["colour", "y"])
        self.write("labels.xml", '<labels><label name="colour"></label></labels>')
        model, _ = self.learn(self.write("t.arff", self.ARFF.format("") + rows))
        self.assertEqual(self.predict(model, self.folder / "t.arff")[0], ["colour"])

    def test_a_doubtful_decimal_mark_is_never_guessed(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- number(R, x, X), X > 100.\n")
        for rest, answer in {"1\n0.5;1": "0", "0,5": "1"}.items():
            table = self.write("t.csv", f"x;z\n64.000;{rest}\n")
            self.assertEqual(self.predict(model, table)[1], [answer])
        table = self.write("t.csv", "x;z\n64.000;2.1\n")
        self.refused("t.csv:2: '64.000' in the column 'x' may be", "predict", model, table)
        self.assertEqual(self.output("predict", model, table, "--decimal", "comma"), "y\n1\n")

    def test_likely_slips_get_a_warning(self):
        table = self.write("t.csv", [self.HEADER, ["cm", "", ""], *self.ROWS,
                                     [4.5, "Dark Red", "yes"], ["Total", "", ""]])
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- text(R, colour, 'dark red').\n"
                           "'y = 1'(R) :- number(R, size, 3).\n")
        for said in self.learn(table)[1]["stderr"], lakatos("predict", model, table).stderr:
            self.assertIn("t.csv:2: 'cm' in the column 'size' is not a number", said)
            self.assertIn("t.csv:66: 'Dark Red' in the column 'colour'", said)
            self.assertIn("t.csv:67: the last row looks like totals", said)

    def test_bad_tables_name_the_cause(self):
        for text, message in {
            "": "t.csv: the file is empty",
            "a,y\n": "no rows",
            "a,y\n1,p\n2\n3,q\n": "t.csv:3: this row has 1 cell, but the header names 2",
            "a,y\n1,p\n2,p\n": "the target 'y' has the single class 'p'",
            'a,y\n1,p\n"2,q\n': "t.csv:3: a quote is never closed",
            "a,y\n" + "".join(f"1,v{i}\n" for i in range(40)): "40 different values",
        }.items():
            self.refused(message, "learn", self.write("t.csv", text))
        self.refused("did you mean 'decision'?", "learn", LOANS, "--target", "decison")
