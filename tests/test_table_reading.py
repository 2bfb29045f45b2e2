"""Tables as people save them: layouts, ARFF files and weights."""

import random

from support.reading import ReadingCase
from support.tables import as_csv, rules_of


class Layouts(ReadingCase):
    ROWS = [[n % 10, "clay peat sand".split()[n % 3], "ab"[n % 10 > 5]] for n in range(40)]
    BODY = as_csv(ROWS)
    PLAIN = "depth,soil,y\n" + BODY

    def fits(self, text, *options, name="t.csv"):
        report = self.learn(self.write(name, text), *options)[1]
        self.assertEqual((report["rows"], report["accuracy"]), (40, 1), text[:80])
        return report

    def test_what_surrounds_the_rows_is_skipped(self):
        expected = rules_of(self.fits(self.PLAIN)["program"])
        named = [[str(n), *row] for n, row in enumerate(self.ROWS, 1)]
        for text in (
            "Wells, by depth\n\n" + self.PLAIN,
            "Wells, by depth, in spring\n\n" + self.PLAIN,
            "Report:,Wells\nYear:,2024\n\n" + self.PLAIN,
            "Site,,Result\n" + self.PLAIN,
            "sep=,\n" + self.PLAIN,
            f"```csv\n{self.PLAIN}```\n",
            self.PLAIN + "Total,,7\n",
            '"depth" "soil" "y"\n' + as_csv(named, delimiter=" ", quoting=2),
            "depth\tsoil\ty\n" + as_csv(named, delimiter="\t"),
        ):
            self.assertEqual(rules_of(self.fits(text)["program"]), expected, text[:80])

    def test_a_missing_header_is_noticed(self):
        self.assertIn("looks like data rather than a header", self.fits(self.BODY)["stderr"])
        self.assertIn("'column 1'", self.fits(self.BODY, "--header", "no")["program"])
        for header in ("0,1,2\n", "2019,2020,y\n"):
            self.assertNotIn("column 1", self.fits(header + self.BODY)["program"])
        self.fits("3,clay,a\n" + self.BODY, "--header", "yes")

    def test_repeated_names(self):
        text = "note,note,y\n" + self.BODY
        self.assertIn("'note (1)'", self.fits(text)["program"])
        table = self.write("t.csv", text)
        self.refused("no column to learn from", "learn", table, "--ignore", "note")
        self.refused("several columns are named 'note'", "learn", table, "--target", "note")
        self.refused(
            "several columns are named 'note'", "predict", self.model("number(R, note, 1)"), table
        )

    def test_quotes(self):
        model = self.model("text(R, x, _)")
        for text, kept in (
            ('x,z\n"a ""b"", c",1\n"two\r\nlines",1\n', ['a "b", c', "two\nlines"]),
            ('x,z\n5" pipe,"1"\n"Best" pump,1\n', ['5" pipe', '"Best" pump']),
            ('x\tz\n"open\t1\nok\t1\nshut"\t1\n', ['"open', "ok", 'shut"']),
        ):
            report = self.report("predict", model, self.write("t.csv", text), "--keep", "x")
            self.assertEqual([row["x"] for row in report["predictions"]], kept)

    def test_other_files_are_named(self):
        for start, message in (
            (b"PK\3\4", "workbook"),
            (b"BZh91AY", "only gzip"),
            ("x\n".encode("utf-16"), "UTF-8"),
        ):
            (self.folder / "t.csv").write_bytes(start + b"\0")
            self.refused(message, "learn", self.folder / "t.csv")


class Arff(ReadingCase):
    def table(self, attribute, rows):
        header = f"@relation r\n@attribute x {attribute}\n@attribute y {{no yes}}\n@data\n"
        return self.write("t.arff", header + "".join(row + "\n" for row in rows))

    def test_cells(self):
        for attribute, rows in (
            ("{True,TRUE,other}", ["True,yes", "TRUE,no", "other,no"]),
            ("{'?',a}", ["'?',yes", "?,no", "a,no"]),
            ("{'a,b',c}", ["'a,b'\tyes", "c\tno"]),
            ("numeric", ["{0 1,1 yes} % {sic}", "{}", "0,no"]),
            ("date \"yyyyMMdd'T'HHmm.SSS\"", ["20240131T1200.001,yes", "20240131T1200.000,no"]),
            ('date "hh:mm a"', ["'01:00 PM',yes", "'11:00 AM',no", "'12:30 AM',no"]),
        ):
            table = self.table(attribute, rows * 10)
            model, report = self.learn(table)
            self.assertEqual((report["rows"], report["accuracy"]), (10 * len(rows), 1), attribute)
            self.assertEqual(self.report("test", table, model)["accuracy"], 1)
            self.assert_prolog_agrees(model, table)

    def test_a_wide_sparse_table_stays_sparse(self):
        rng, width = random.Random(1), 5000
        header = "".join(f"@attribute w{n} {'{0,1}' if n % 2 else 'real'}\n" for n in range(width))
        rows = [sorted(rng.sample(range(2, width), 4) + [n % 2] * (n % 9 < 2)) for n in range(1000)]
        cells = [",".join(f"{n} 1" for n in row + [width] * (row[0] < 2)) for row in rows]
        table = self.write(
            "t.arff",
            f"@relation r\n{header}@attribute y {{0,1}}\n@data\n"
            + "".join(f"{{{row}}}\n" for row in cells),
        )
        model, report = self.learn(table)
        self.assertEqual(
            (report["accuracy"], self.report("test", table, model)["accuracy"]), (1, 1)
        )


class Weights(ReadingCase):
    def test_weights_decide(self):
        rows = [(0, "no", 1), (1, "no", 1), (1, "no", 1), (1, "yes", 9), (0, "yes", 0)] * 10
        arff = "@relation r\n@attribute x real\n@attribute y {no,yes}\n@data\n"
        shares = [(x, y, w / 1000) for x, y, w in rows]
        for name, text, options in (
            ("t.csv", as_csv([list("xyw"), *rows]), ["--weights", "w"]),
            ("t.csv", as_csv([list("xyw"), *shares]), ["--weights", "w"]),
            ("t.arff", arff + "".join(f"{x},{y},{{{w}}}\n" for x, y, w in rows), []),
            ("t.arff", arff + "".join(f"{{0 {x},1 {y}}}, {{{w}}}\n" for x, y, w in rows), []),
        ):
            model, _ = self.learn(self.write(name, text), *options)
            self.assertEqual(self.answers(model, "x\n0\n1\n"), ["no", "yes"])

    def test_bad_weights_name_their_line(self):
        for weight in ("-1", "", "heavy", "inf"):
            table = self.write("t.csv", f"x,w,y\n1,1,a\n2,{weight},b\n")
            self.refused("t.csv:3: this row's weight", "learn", table, "--weights", "w")
        self.refused("names the target", "learn", table, "--weights", "y", "--target", "y")
