"""Tables as people save them: cells, layouts, and new rows that no longer match a model."""

import datetime
import gzip
import json
import random
import subprocess

from support.product import command, lakatos
from support.tables import TableCase, as_csv, rules_of

FORMAT_1, FORMAT_2 = (f"% Lakatos table model, format {n}.\n" for n in (1, 2))


class ReadingCase(TableCase):
    def model(self, body, *facts, heading=FORMAT_2):
        return self.write("m.pl", f"{heading}'y = 1'(R) :- {body}.\n" + ".\n".join([*facts, ""]))

    def values(self, kind, cells, *options, details=""):
        """What `facts` makes of each cell of a column of this type; None if it has no value."""
        model = self.model(f"{kind}(R, x, _)", f"column(x, {kind}, [{details}])")
        table = self.write(
            "t.tsv", as_csv([["x", "z"], *([c, "z"] for c in cells)], delimiter="\t")
        )
        found = [None] * len(cells)
        for line in self.output("facts", model, table, *options).splitlines():
            if line.startswith(kind + "("):
                row, _, value = line.removeprefix(kind + "(")[:-2].split(", ", 2)
                found[int(row) - 1] = value.strip("'")
        return found

    def learned(self, cells, decides, *options):
        """Learns from one column and some noise. The rules must fit, and Prolog must agree."""
        rows = [[cell, i % 3, int(decides(i))] for i, cell in enumerate(cells)]
        table = self.write("t.csv", [["x", "noise", "y"], *rows])
        model, report = self.learn(table, *options)
        self.assertEqual(report["accuracy"], 1, report["program"])
        self.assertEqual(self.predict(model, table)[1:], [[str(row[2])] for row in rows])
        self.assert_prolog_agrees(model, table)
        return report

    def answers(self, model, text, *options):
        return self.output("predict", model, self.write("new.csv", text), *options).split()[1:]


class Cells(ReadingCase):
    def test_amounts(self):
        amounts = {
            "1,234.5": "1234.5",
            "$1,200.00": "1200",
            "($1,200.00)": "-1200",
            "$(5)": "-5",
            "-$5": "-5",
            "5-": "-5",
            "−5": "-5",
            "₹12,34,567": "1234567",
            "1’200": "1200",
            "1\u00a0200.5": "1200.5",
            "12.5%": "12.5",
            "CHF 7": "7",
            "7 kr": "7",
            "R$ 7": "7",
            "$ -": "0",
            "CHF 12.-": "12",
            "１２": "12",
            "1.5E+03": "1500",
            ".5": "0.5",
            "+3": "3",
            "-0.0": "0",
            "0.1234567890123456": "0.1234567890123456",
            "inf": "1.0Inf",
            "-Infinity": "-1.0Inf",
            "NA": None,
            "-": None,
            "1,2,3": None,
            "5+": None,
            "12B": None,
            "1-2": None,
            "(5": None,
            "--5": None,
            "0x10": None,
            "1e999": None,
            "10³": None,
            "12 kg": None,
        }
        self.assertEqual(dict(zip(amounts, self.values("number", list(amounts)))), amounts)

    def test_decimal_commas(self):
        self.assertEqual(
            self.values("number", ["1.234", "1,234", "7", "1.234,5 €"]),
            ["1234", "1.234", "7", "1234.5"],
        )

    def test_a_price_with_three_decimals_is_in_doubt(self):
        model = self.model("number(R, x, A), A > 100")
        self.refused("may be a fraction", "predict", model, self.write("t.csv", "x\n€1.200\n"))
        fact = "column(x, number, [rows(9), from(500), to(9000), written(comma)])"
        model = self.model("number(R, x, A), A > 100", fact)
        self.assertEqual(self.answers(model, "x\n1.200\n"), ["1"])

    def test_dates(self):
        day, noon = "2024-01-31", "2024-01-31 12:00:00"
        dates = {
            day: day,
            "2024/1/31": day,
            "31.01.2024": day,
            "31 Jan 2024": day,
            "31-JAN-24": day,
            "January 31st, 2024": day,
            "Wed, 31 Jan 2024 12:00:00 GMT": noon,
            "20240131": day,
            "2024年1月31日": day,
            "20240131T120000Z": noon,
            "31/Jan/2024:12:00:00 +0000": noon,
            "Jan-24": "2024-01-01",
            "2024-01-31T12:00Z": noon,
            "2024-01-31 17:30:00+05:30": noon,
            "31/1/2024 12:00 PM": noon,
            "2024-02-01 00:00:00 +1200": noon,
            "31/1/2024 12:00 AM": day,
            "2024-01": "2024-01-01",
            "2024-01-31T12:00:00.250999": noon + ".250",
            "2024-02-29": "2024-02-29",
            "1969-12-31 23:59:59.5": "1969-12-31 23:59:59.500",
            "0001-01-01": "0001-01-01",
            "2023-02-29": None,
            "2024-13-01": None,
            "2024-01-31 25:00": None,
            "1.2.10": None,
            "0000-00-00": None,
            "2019-20": None,
        }
        self.assertEqual(dict(zip(dates, self.values("date", list(dates)))), dates)

    def test_dates_agree_with_the_calendar(self):
        rng = random.Random(1)
        days = [datetime.date.fromordinal(rng.randrange(1, 3652059)) for _ in range(500)]
        written = [f"{day.month}/{day.day}/{day.year:04}" for day in days]
        self.assertEqual(self.values("date", written), list(map(str, days)))

    def test_times(self):
        self.assertEqual(
            self.values("time", ["8:30", "08:30:15", "12:05 am", "1:00 PM", "24:10"]),
            ["08:30:00", "08:30:15", "00:05:00", "13:00:00", None],
        )

    def test_the_order_of_a_date_is_never_guessed(self):
        self.assertEqual(self.values("date", ["01/02/2024", "13/02/2024"])[0], "2024-02-01")
        self.assertEqual(self.values("date", ["01/02/2024", "02/13/2024"])[0], "2024-01-02")
        self.assertEqual(self.values("date", ["01/02/2024"], "--dates", "mdy"), ["2024-01-02"])
        self.assertEqual(
            self.values("date", ["01/02/2024"], details="written(dmy)"), ["2024-02-01"]
        )
        self.assertEqual(self.values("date", ["24-01-31"], "--dates", "ymd"), ["2024-01-31"])
        model = self.model("date(R, x, _)", "column(x, date, [])")
        for cells in ("01/02/2024", "24-01-31", "01/02/2024\n13/02/2024\n02/13/2024"):
            self.refused("t.csv:2: ", "predict", model, self.write("t.csv", f"x\n{cells}\n"))
        self.refused(
            "t.csv:2: '13/02/2024' in the column 'x' does not fit --dates",
            "predict",
            model,
            self.write("t.csv", "x\n13/02/2024\n"),
            "--dates",
            "mdy",
        )

    def test_a_later_batch_cannot_change_the_order(self):
        model = self.model("date(R, x, _)", "column(x, date, [written(dmy)])")
        table = self.write("t.csv", "x\n" + "01/02/2024\n" * 5000 + "02/13/2024\n")
        self.refused("t.csv:5002: '02/13/2024'", "predict", model, table)


class Types(ReadingCase):
    DAYS = [datetime.date(2019, 1, 1) + datetime.timedelta(2 * n) for n in range(100)]

    def test_rules_print_dates_and_times(self):
        for pattern in ("%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y 09:15"):
            report = self.learned([f"{day:{pattern}}" for day in self.DAYS], lambda i: i > 70)
            self.assertRegex(report["program"], r"date\(R, x, A\), A @> '2019-05-2[12]'\.")
        report = self.learned([f"{n // 4}:{n % 4 * 15:02}" for n in range(96)], lambda i: i > 70)
        self.assertIn("time(R, x, A), A @> '17:30:00'.", report["program"])

    def test_an_interval_of_dates_with_a_word_among_them(self):
        self.learned([*self.DAYS, *["never"] * 30, *["NA"] * 9], lambda i: 20 < i < 50 or i > 129)

    def test_explain_prints_dates(self):
        model = self.model("date(R, x, A), A @> '2020-01-01'", "column(x, date, [])")
        said = self.output("explain", model, self.write("t.csv", "x\n31 Jan 2024\n"), "--row", 1)
        self.assertRegex(said, r"x > 2020-01-01.*2024-01-31")

    def test_a_date_must_be_written_so_that_prolog_agrees(self):
        table = self.write("t.csv", "x\n2024-01-31\n")
        for body, fact in (
            ("date(R, x, A), A @> '2020-1-1'", "column(x, date, [])"),
            ("date(R, x, A), A > 5", "column(x, date, [])"),
            ("number(R, x, _)", "column(x, date, [])"),
            ("date(R, x, _)", "column(z, date, [])"),
            ("date(R, x, _)", "column(x, date, [colour(red)])"),
        ):
            self.refused("m.pl:", "predict", self.model(body, fact), table)

    def test_codes_stay_distinct(self):
        for code, other in (
            ("007", "7"),
            ("1.10", "1.1"),
            ("73001555000000001", "73001555000000000"),
        ):
            report = self.learned([other, "3", other, code] * 10, lambda i: i % 4 == 3)
            self.assertIn(f"text(R, x, '{code}')", report["program"])
            self.assertIn("'x' holds codes such as", report["stderr"])

    def test_numbers_that_only_resemble_codes(self):
        for cells in (
            [f"{n / 20:.2f}" for n in range(200)],
            [*range(5, 204), "0204"],
            [f"{n // 2 * 7:04}" for n in range(200)],
            [f"{n} kg" for n in range(200)],
            [*(n / 2 for n in range(199)), "inf"],
        ):
            self.assertIn("number(R, x, A)", self.learned(cells, lambda i: i >= 150)["program"])

    def test_infinity_can_be_told_from_every_number(self):
        self.learned(["-inf", 1, 2, "inf"] * 10, lambda i: i % 4 in (0, 3))
        self.learned([0, "inf"] * 20, lambda i: i % 2)

    def test_types_settle_a_doubt(self):
        codes = ["01", "02", "03", "04", "05"] * 8
        self.assertIn(
            "A > 3", self.learned(codes, lambda i: i % 5 > 2, "--types", "x=number")["program"]
        )
        report = self.learned([1, 2, 3, 4] * 10, lambda i: i % 4 == 1, "--types", "noise,x=text")
        self.assertIn("text(R, x, '2')", report["program"])
        report = self.learned(
            [f"{d:%Y%m%d}" for d in self.DAYS], lambda i: i > 70, "--types", "x=date"
        )
        self.assertIn("'2019-05-22'", report["program"])
        table = self.write("t.csv", "x,y\nred,a\nblue,b\n")
        self.refused(
            "t.csv:2: 'red' in the column 'x' is not a date", "learn", table, "--types", "x=date"
        )
        self.refused("--types takes", "learn", table, "--types", "x=colour")
        self.refused("no column is named 'z'", "learn", table, "--types", "z=text")

    def test_a_column_of_very_many_amounts_or_dates(self):
        start = datetime.date(1980, 1, 13)
        for cell, bound in (
            (lambda n: f"{n * 7:,} €".replace(",", "."), "A > 70004"),
            (lambda n: f"{start + datetime.timedelta(n):%d/%m/%Y}", "'2007-05-31'"),
        ):
            rows = [[cell(n), int(n > 10000)] for n in range(12000)] + [["1.000.000 €", 1]]
            table = self.write("t.csv", as_csv([["x", "y"], *rows], delimiter=";"))
            self.assertIn(bound, rules_of(self.learn(table)[1]["program"])[0])

    def test_two_spellings_of_an_accent_are_one_value(self):
        report = self.learned(["caf\u00e9", "tea", "cafe\u0301", "milk"] * 10, lambda i: i % 2 == 0)
        self.assertEqual(report["size"], 2 + 2)

    def test_marks_for_a_missing_class(self):
        for header, cells, classes in (
            ("x,y", "no yes NA", "no yes"),
            ("x,y", "0 1 NaN 1.0", "0 1"),
            ("x,y", "EU US NA", "EU NA US"),
            ('"x","y"', '"EU" "US" NA', "EU US"),
            ('"x","y"', '"a" "b" "NA"', "NA a b"),
        ):
            rows = "".join(f"{i},{cell}\n" for i, cell in enumerate(cells.split()))
            report = self.learn(self.write("t.csv", f"{header}\n{rows * 9}"))[1]
            self.assertEqual(sorted(each["value"] for each in report["classes"]), classes.split())

    def test_a_column_that_gives_the_target_away_is_noted(self):
        rng = random.Random(1)
        for leak, noted in (
            (lambda y: rng.choice("ab") if y else "c", True),
            (lambda y: rng.random() if y else "", True),
            (lambda y: rng.random() + y, True),
            (lambda y: rng.random() + y / 2, False),
        ):
            rows = [[leak(y), rng.random(), y] for y in [0] * 200 + [1] * 100]
            said = self.learn(self.write("t.csv", [["late", "x", "y"], *rows]))[1]["stderr"]
            self.assertEqual("'late' alone gives the target 'y' away" in said, noted)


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
