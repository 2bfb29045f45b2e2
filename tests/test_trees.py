"""Decision trees: learned from tables, and derived from rules."""

import itertools
import random
import sqlite3

from support.tables import TableCase
from test_table_preferences import ALARMS, bit_table, mixed_table

CELLS = {"a": ["x", "y", "z", ""], "b": ["x", "y", ""], "n": [0, 1, 1.5, 2, 2.5, 3, 4, ""],
         "m": [0, 1, 2, ""]}
EVERY_ROW = [list(CELLS), *map(list, itertools.product(*CELLS.values()))]


def random_rules(rng):
    def condition():
        column = rng.choice(list(CELLS))
        if column in "ab":
            return f"{column} {rng.choice(['=', '!='])} {rng.choice('xy')}"
        return f"{column} {rng.choice(['<', '<=', '>', '>=', '='])} {rng.randint(1, 3)}"

    def head():
        labels = rng.sample("pqr", rng.randint(1, 2))
        return ", ".join(f"{label} = {rng.randint(0, 1)}" for label in labels)

    return "".join(f"{', '.join(condition() for _ in range(rng.randint(1, 3)))} -> {head()}"
                   f"{' stop' * (rng.random() < 0.2)}\n" for _ in range(rng.randint(1, 6))
                   ) + "-> p = 0, q = 0, r = 0\n"


def count_tests(report):
    return sum(not rule["body"][-1]["predicate"].startswith("node")
               for rule in report["clauses"] if rule["body"])


class Learning(TableCase):
    def tree(self, table, *options):
        return self.learn(table, "--model", "tree", *options, effort=1)

    def test_a_tree_for_noisy_labels_learns_from_blends_too(self):
        """From these 150 rows alone, as under weights, the tree is less accurate."""
        rng = random.Random(1)

        def table(name, count):
            cells = [[round(rng.gauss(0, 1), 2) for _ in range(5)] for _ in range(count)]
            return self.write(name, [[*"abcdexyz"], *(
                [*row, *(int(sum(row[i:i + 3]) + rng.gauss(0, 0.5) > 0) for i in range(3))]
                for row in cells)])

        train, test = table("train.csv", 150), table("test.csv", 2000)
        blended, real = (
            self.report("test", test, self.learn(train, "-t", "x,y,z", "--model", "tree", *more,
                                                 effort=1)[0])["accuracy"]
            for more in ([], ["--fn-weight", 1.01]))
        self.assertGreater(blended, real + 0.01)

    def test_it_finds_a_split_that_pays_only_with_the_next(self):
        table = self.write("t.csv", bit_table(y=lambda a, b, c, d, e, f: e ^ f))
        _, report = self.tree(table)
        self.assertEqual((report["accuracy"], count_tests(report)), (1, 3))

    def test_noise_is_pruned(self):
        rng = random.Random(1)
        rows = [[x := rng.random(), rng.random(), int((x > 0.5) != (rng.random() < 0.1))]
                for _ in range(1000)]
        _, report = self.tree(self.write("t.csv", [["x", "noise", "y"], *rows]))
        self.assertEqual(count_tests(report), 1)

    def test_a_label_is_set_by_the_highest_node_that_can(self):
        table = self.write("t.csv", bit_table(p=lambda a, *_: a, q=lambda a, b, *_: a & b))
        model, _ = self.tree(table, "-t", "p,q")
        self.assertEqual(self.output("export", model, "--to", "text").splitlines()[3:], [
            "IF a is 1 (160 rows)", '  THEN p is "1" (100.0% right)',
            "  IF b is 1 (80 rows)", '    THEN q is "1" (100.0% right)'])

    def test_prolog_and_sqlite_agree_on_every_row(self):
        for seed, targets in enumerate(["y", "y,word", "size", "size,y"]):
            table = self.write("t.csv", mixed_table(seed))
            model, report = self.tree(table, "-t", targets)
            self.assertGreater(count_tests(report), 1)
            _, again = self.tree(table, "-t", targets, "--threads", 3)
            self.assertEqual(again["program"], report["program"])
            if "size" not in targets:
                self.assert_prolog_agrees(model, table)
            header, *rows = mixed_table(seed)
            database = sqlite3.connect(":memory:")
            database.execute(f"create table data ({','.join(header)})")
            database.executemany("insert into data values (?,?,?,?)", rows)
            query = self.output("export", model, "--to", "sqlite", "--table", "data")
            found = database.execute(query)
            for exported, predicted in zip(found, self.predict(model, table)[1:], strict=True):
                self.assertEqual([f"{cell:.10g}" if isinstance(cell, float) else str(cell)
                                  for cell in exported[1:]], predicted)

    def test_a_number_is_the_mean_of_its_leaf(self):
        rows = [[n % 2, n % 3, 100 * (n % 2) + n // 6 % 23 / 10] for n in range(690)]
        table = self.write("t.csv", [["big", "other", "price"], *rows])
        model, report = self.tree(table)
        self.assertEqual(count_tests(report), 1)
        small, big = (float(row[0]) for row in self.predict(model, table)[1:3])
        self.assertAlmostEqual(small, 1.1, delta=0.5)
        self.assertAlmostEqual(big, 101.1, delta=0.5)

    def test_a_mean_keeps_its_digits_at_any_scale(self):
        for values in [1e-20, 3e-20], [0.25, 0.5, 1e4]:
            rows = [[f"kind{n}", value] for n, value in enumerate(values)] * 100
            table = self.write("t.csv", [["kind", "y"], *rows])
            model, _ = self.tree(table, "--types", "y=number")
            for (predicted,), value in zip(self.predict(model, table)[1:], values):
                self.assertAlmostEqual(float(predicted) / value, 1, delta=0.05)

    def test_a_leaf_gives_its_commonest_class_which_is_also_the_likeliest(self):
        rows = [["a", "no"]] * 300 + [["b", "no"]] * 4 + [["b", "yes"]] * 5
        table = self.write("t.csv", [["kind", "y"], *rows])
        model, _ = self.tree(table)
        header, *_, last = self.output("predict", model, table, "--scores").splitlines()
        scores = dict(zip(header.split(","), last.split(",")))
        self.assertEqual(scores["y"], "yes")
        self.assertGreater(float(scores["p(yes)"]), 0.5)

    def test_a_target_may_be_named_like_a_list_of_other_columns(self):
        rows = [["x", "u", 1], ["y", "u", 2]] * 50
        table = self.write("t.csv", [["a", "b=c", "a,b=c"], *rows])
        _, report = self.tree(table, "-t", "a,b=c", "--types", "a,b=c=number")
        self.assertGreater(report["r2"], 0.99)

    def test_weights_move_the_decision_and_not_the_probability(self):
        table = self.write("t.csv", ALARMS)
        for options, answer in ([], "no"), (["--balanced"], "yes"):
            model, _ = self.tree(table, *options)
            first = self.output("predict", model, table, "--scores").splitlines()[1].split(",")
            self.assertEqual(first[0], answer)
            self.assertAlmostEqual(float(first[1]), 1 / 3, delta=0.03)

    def test_bounds_hold(self):
        table = self.write("t.csv", mixed_table(5))
        self.assertGreater(self.tree(table)[1]["size"], 30)
        self.assertIn(self.tree(table, "--max-literals", 30)[1]["size"], range(10, 31))
        self.assertIn(self.tree(table, "--max-rules", 8)[1]["rules"], range(4, 9))
        self.assertEqual(count_tests(self.tree(table, "--max-body", 1)[1]), 1)
        self.refused("--model rules", "learn", table, "--model", "tree", "--compress")

    def test_explain_gives_the_path_and_the_report_draws_the_tree(self):
        table = self.write("t.csv", bit_table(y=lambda a, b, *_: "<b>" if a & b else "no"))
        page = self.folder / "report.html"
        model, _ = self.tree(table, "--report", page)
        self.assertEqual(sorted(self.report("explain", model, table, "--row", 4)["path"]),
                         ["a is 1", "b is 1"])
        self.assertRegex(page.read_text(), r'(?s)<ul class="tree">.*y is &#34;&#60;b&#62;')


class Deriving(TableCase):
    def derive(self, rules):
        path = self.write("list.rules", rules)
        plain = self.write("plain.pl", self.output("structure", path, "--as", "list"))
        report = self.report("structure", path, "--as", "list", "--tree")
        return plain, self.write("tree.pl", report["program"]), report

    def test_the_tree_equals_the_list_on_every_row(self):
        table = self.write("t.csv", EVERY_ROW)
        for seed in range(30):
            rules = random_rules(random.Random(seed))
            plain, tree, report = self.derive(rules)
            self.assertEqual(self.predict(tree, table), self.predict(plain, table), rules)
            self.assertIn("was exhaustive", report["program"])

    def test_it_has_as_few_tests_as_any_tree(self):
        """Against plain dynamic programming over the rows, for conditions on separate bits."""
        rows = list(itertools.product((0, 1), repeat=5))
        table = self.write("t.csv", [list("abcde"), *map(list, rows)])
        for seed in range(12):
            rng = random.Random(seed)
            rules = "".join(", ".join("not " * rng.randint(0, 1) + bit
                                      for bit in rng.sample("abcde", 2))
                            + f" -> {rng.choice('pq')} = {rng.randint(0, 1)}\n" for _ in range(5))
            plain, _, report = self.derive(rules + "-> p = 0, q = 0\n")
            answers = dict(zip(rows, map(tuple, self.predict(plain, table)[1:])))

            def fewest(some, bits):
                if len({answers[row] for row in some}) == 1:
                    return 0
                return 1 + min(sum(fewest([row for row in some if row[bit] == side], bits - {bit})
                                   for side in (0, 1)) for bit in bits)

            self.assertEqual(count_tests(report), fewest(rows, set(range(5))), rules)

    def test_a_learned_model_becomes_a_tree(self):
        table = self.write("t.csv", mixed_table(2))
        model, _ = self.learn(table)
        tree = self.write("tree.pl", self.output("structure", model, "--tree"))
        self.assertEqual(self.predict(tree, table), self.predict(model, table))
        self.assertIn("This tree predicts", self.output("export", tree, "--to", "text"))
