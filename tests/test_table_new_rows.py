"""Predictions, and new rows that no longer match a model."""

import gzip
import json
import random
import subprocess

from support.product import command, lakatos
from support.reading import FORMAT_1, ReadingCase


class NewRows(ReadingCase):
    ANSWER = "text(R, x, yes)", "column(x, text, [rows(90), values([yes, no])])"
    SHARE = "number(R, x, A), A > 60", "column(x, number, [rows(90), from(5), to(95), unit('%')])"
    WAGE = (
        "number(R, x, A), A > 30000",
        "column(x, number, [rows(90), from(9000), to(80000), unit($)])",
    )
    CODE = "text(R, x, '007')", "column(x, text, [rows(90), values(['007', '915'])])"

    def test_a_plain_mismatch_is_refused(self):
        for model, cells in (
            (self.ANSWER, "1 0"),
            (self.ANSWER, "True"),
            (self.ANSWER, "YES NO no"),
            (self.ANSWER, "oui non " * 10),
            (self.ANSWER, "? " * 20),
            (self.SHARE, "0.9 0.2"),
            (self.WAGE, "€50000"),
            (self.WAGE, "yes"),
            (self.WAGE, "low high low"),
            (self.CODE, "915 915 7"),
        ):
            table = self.write("t.csv", "\n".join(["x", *cells.split(), ""]))
            for arguments in (
                ("predict", self.model(*model), table),
                ("facts", self.model(*model), table),
                ("explain", self.model(*model), table, "--row", 1),
            ):
                self.refused("column 'x'", *arguments)

    def test_types_insists(self):
        self.assertEqual(
            self.answers(self.model(*self.ANSWER), "x\n1\n", "--types", "x=text"), ["0"]
        )

    def test_ordinary_novelty_passes(self):
        for model, cells, answers in (
            (self.ANSWER, "maybe", "0"),
            (self.ANSWER, "yes no YES", "100"),
            (self.SHARE, "90 20%", "10"),
            (self.WAGE, "50000 oops NA", "100"),
            (self.CODE, "007 7", "10"),
        ):
            text = "\n".join(["x", *cells.split(), ""])
            self.assertEqual("".join(self.answers(self.model(*model), text)), answers)

    def test_the_range_seen_settles_thousands(self):
        self.assertEqual(
            self.answers(self.model(*self.WAGE), "x;v\n42.000;2.1\n18.000;2.1\n"), ["1", "0"]
        )

    def test_format_1_only_warns(self):
        model = self.model("text(R, x, yes)", heading=FORMAT_1)
        done = lakatos("predict", model, self.write("t.csv", "x\n" + "True\nFalse\n" * 10))
        self.assertEqual((done.returncode, done.stdout), (0, "y\n" + "0\n" * 20))
        self.assertIn("t.csv:2: 'true' in the column 'x' is new to the model", done.stderr)

    def test_classes_in_another_spelling(self):
        model = self.write("m.pl", FORMAT_1 + "'y = yes'(R) :- number(R, x, 1).\n")
        table = self.write("t.csv", "x,y\n1,Yes\n0,No\n0,NA\n")
        report = self.report("test", table, model)
        self.assertEqual((report["rows"], report["accuracy"]), (2, 1))
        self.refused(
            "is no class of the model", "test", self.write("t.csv", "x,y\n1,a\n0,b\n"), model
        )


class Predictions(ReadingCase):
    def setUp(self):
        super().setUp()
        self.large = self.model("number(R, x, A), A > 5")

    def test_every_row_gets_one_line(self):
        self.assertEqual(self.answers(self.large, "x,z\n8,a\n,\n\n9,b\n,\n"), list("1010"))
        self.assertEqual(self.answers(self.large, 'x\n8\n\n9\n""\n\n'), list("1010"))

    def test_keeps_columns_as_they_are(self):
        table = self.write(
            "t.csv",
            [["id", "x", "y"], ["007", "$8", "?"], ["=1+1", "", "a,b"], ["-5", "TRUE", "-x"]],
        )
        self.assertEqual(
            self.output("predict", self.large, table, "--keep", "id,x,y"),
            'id,x,y (given),y\n007,$8,?,1\n"\'=1+1",,"a,b",0\n-5,TRUE,"\'-x",0\n',
        )
        self.refused("no column is named 'key'", "predict", self.large, table, "--keep", "key")

    def test_a_list_may_be_given_in_parts(self):
        table = self.write("t.csv", "a,b,x\n1,2,8\n")
        self.assertEqual(
            self.output("predict", self.large, table, "--keep", "b", "--keep", "a"),
            "b,a,y\n2,1,1\n",
        )

    def test_a_report_needs_a_file(self):
        done = subprocess.run(
            command("learn", "-", "--report", self.folder / "r.html"),
            input="x,y\n1,a\n2,b\n",
            capture_output=True,
            text=True,
        )
        self.assert_refused(done, "a pipe can be read only once")

    def test_json_is_one_object(self):
        table = self.write("t.csv", "id,x\n" + "=a,8\n,1\n" * 3000)
        report = json.loads(self.output("predict", self.large, table, "--json", "--keep", "id"))
        self.assertEqual(
            report["predictions"], [{"id": "=a", "y": "1"}, {"id": None, "y": "0"}] * 3000
        )
        facts = json.loads(self.output("facts", self.large, table, "--json"))["facts"]
        self.assertEqual(facts, self.output("facts", self.large, table))

    def test_gzip_and_standard_input(self):
        rng = random.Random(1)
        rows = "".join(f"{n % 10},{rng.random()}\n" for n in range(40000)).encode()
        packed = gzip.compress(b"x,z\n" + rows, 1) + gzip.compress(b"9,0\n")
        expected = b"y\n" + (b"0\n" * 6 + b"1\n" * 4) * 4000 + b"1\n"
        for data in (packed, gzip.decompress(packed)):
            done = subprocess.run(
                command("predict", self.large, "-"), input=data, capture_output=True
            )
            self.assertEqual(done.stdout, expected)
        (self.folder / "t.csv.gz").write_bytes(packed[:500])
        self.refused("damaged or cut short", "predict", self.large, self.folder / "t.csv.gz")
