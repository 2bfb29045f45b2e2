"""Cells as people write them, and the types that their columns get."""

import datetime
import random

from support.reading import ReadingCase
from support.tables import as_csv, rules_of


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

    def test_one_foreign_month_alone_starts_a_code(self):
        for names, kind in (["Gen"], "text"), (["gen", "set"], "date"):
            cells = [f"{names[i % len(names)]}-{10 + i // 10}" for i in range(40)]
            self.assertIn(f"column(x, {kind}", self.learned(cells, lambda i: i >= 30)["program"])

    def test_the_sign_of_a_credit_is_not_guessed(self):
        rows = [[f"{i}.50{' CR' * (i % 4 > 0)}", i % 2] for i in range(40)]
        self.refused("'1.50 CR' in the column 'x' may be positive or negative",
                     "learn", self.write("t.csv", [["x", "y"], *rows]))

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
