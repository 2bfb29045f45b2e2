"""`export` agrees with `predict`, in real SQLite, a real PostgreSQL server and Python."""

import csv
import datetime
import decimal
import random
import sqlite3
from contextlib import closing

from support.postgres import Postgres
from support.product import ROOT, lakatos
from support.tables import TableCase

HEADING = "% Lakatos table model, format 2.\n"
EVERY_KIND = HEADING + r"""
:- dynamic 'risk = high'/1, 'risk = low'/1.
:- dynamic 'call = 1'/1.
settled(R) :- date(R, joined, A), A @=< '2020-06-30', text(R, home, B), memberchk(B, [owns, rents]).
settled(R) :- \+ (number(R, pay, A), A > 20, A =< 60), \+ text(R, home, _).
'risk = high'(R) :- \+ settled(R), \+ (number(R, pay, A), A >= 50).
'risk = high'(R) :- settled(R), number(R, kids, A), memberchk(A, [1, 3]), \+ text(R, home, owns).
'call = 1'(R) :- time(R, seen, A), A @> '12:00:00', \+ number(R, kids, _).
'call = 1'(R) :- 'risk = high'(R), \+ (date(R, joined, A), A @< '2020-03-01 08:00:00').
'risk = low'(R) :- \+ 'risk = high'(R).
column(joined, date, []).
column(seen, time, []).
column(home, text, []).
column(pay, number, [unit('$')]).
column(kids, number, []).
"""


def name(text):
    return '"' + text.replace('"', '""') + '"'


def atom(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def literal(cell):
    return "NULL" if cell is None else "'" + str(cell).replace("'", "''") + "'"


def load_script(header, rows, types=None, table="data"):
    columns = ", ".join(f"{name(column)} {kind}"
                        for column, kind in zip(header, types or ["text"] * len(header)))
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"CREATE TEMP TABLE {table} ({columns}); INSERT INTO {table} VALUES {values};\n"


def random_rows(count):
    rng = random.Random(1)
    start = datetime.datetime(2020, 2, 25)
    rows = [[start + datetime.timedelta(hours=rng.choice([0, 128, 127, 3024, 3025, 5000])),
             datetime.time(rng.choice([0, 12, 12, 13]), rng.choice([0, 1])),
             rng.choice(["owns", "rents", "other"]),
             decimal.Decimal(rng.choice(["20", "20.5", "49.999", "50", "60", "61", "-3"])),
             rng.randrange(4)] for _ in range(count)]
    return (["joined", "seen", "home", "pay", "kids"],
            [[None if rng.random() < 0.2 else cell for cell in row] for row in rows])


class Engines(TableCase):
    @classmethod
    def setUpClass(cls):
        cls.postgres = Postgres()
        cls.addClassCleanup(cls.postgres.stop)

    def export(self, model, form, *options):
        return self.output("export", model, "--to", form, *options)

    def query(self, model, form, script, *options):
        query = self.export(model, form, *options)
        if form == "postgresql":
            return self.postgres.rows(script + query)
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(script)
            found = database.execute(query)
            return [[column[0] for column in found.description],
                    *(["" if cell is None else str(cell) for cell in row] for row in found)]

    def call(self, model, header, rows, *options):
        scope = {}
        exec(self.export(model, "python", *options), scope)
        self.assertEqual(set(scope), {"__builtins__", "predict"})
        found = [scope["predict"](dict(zip(header, row))) for row in rows]
        return [[value or "" for value in (each.values() if isinstance(each, dict) else [each])]
                for each in found]

    def assert_all_agree(self, model, header, rows, *options, types=None, typed=()):
        """Returns the predictions."""
        numbered = [[number, *row] for number, row in enumerate(rows)]
        targets, *expected = self.predicted(model, self.write("t.csv", [["n", *header], *numbered]),
                                            *options)
        self.assertEqual(self.call(model, header, rows, *options), expected)
        script = load_script(["n", *header], numbered, types and ["integer", *types])
        for form in "sqlite", "postgresql":
            names, *found = self.query(model, form, script, "--keep", "n", *options, *typed)
            self.assertEqual(names, ["n", *targets], form)
            self.assertEqual([(rows[int(n)], classes)
                              for n, *classes in sorted(found, key=lambda line: int(line[0]))],
                             list(zip(rows, expected)), form)
        return expected

    def predicted(self, model, table, *options):
        done = lakatos("predict", model, table, *options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return [["" if cell == "?" else cell for cell in row]
                for row in csv.reader(done.stdout.splitlines(keepends=True))]

    def assert_reads(self, kind, details, meanings, *options):
        """`meanings` gives the cells for each value, and under None those that have no value."""
        spell = str if kind == "number" else atom
        values = [value for value in meanings if value is not None]
        rules = [f"'y = {i}'(R) :- {kind}(R, x, {spell(value)}).\n"
                 for i, value in enumerate(values)]
        model = self.write("m.pl", f"{HEADING}{''.join(rules)}'y = none'(R) :- \\+ {kind}(R, x, _)."
                           f"\ncolumn(x, {kind}, [{details}]).\n")
        rows = [[cell] for cells in meanings.values() for cell in cells]
        self.assertEqual(self.assert_all_agree(model, ["x"], rows, *options),
                         [["none" if value is None else str(values.index(value))]
                          for value, cells in meanings.items() for _ in cells])

    def test_every_kind_of_condition(self):
        model = self.write("m.pl", EVERY_KIND)
        header, rows = random_rows(300)
        as_text = [["" if cell is None else str(cell) for cell in row] for row in rows]
        found = self.assert_all_agree(model, header, as_text)
        self.assertEqual(len(set(map(tuple, found))), 4)
        types = ["timestamp", "time", "text", "real", "integer"]
        self.assertEqual(self.assert_all_agree(model, header, rows, types=types), found)
        self.assertEqual(self.assert_all_agree(model, header, rows, types=types, typed=["--typed"]),
                         found)

    def test_amounts(self):
        self.assert_reads("number", "unit('$')", {
            1234.5: ["1234.5", "$1,234.50", " 1 234.5 ", "1'234.5", "+1234.50", "1.2345e3",
                     "1\u00a0234.5"],
            -12: ["-12", "(12)", "($12.00)", "12-", "-$12", "$-12", "\u221212", "-1.2E+1"],
            15: ["15.-", "$15.--", "\u200f15 $"],
            1234: ["1,234", "$ 1,234"], 1234567: ["1,234,567", "12,34,567"], 0.5: [".5", "0.50"],
            1.234: ["1.234"], 0: ["0", "$ -", "-0"], 7: ["007", "7."], 0.001: ["1e-3"],
            -0.001: ["(1e-3)", "1e-3-"], 1100000: ["$1.1M", "$1,100K", "$1100k", "EUR 1.1M"],
            -2500000000: ["($2.5B)", "-$2.5B"],
            None: ["", "?", "NA", "n/a", "-", "NaN", "never", "5+", "10-20", "1.2.3", "<3", "12B",
                   "$1Mb"]})

    def test_a_currency_is_read_under_any_name(self):
        self.assert_reads("number", "", {
            1200.5: ["US$1,200.50", "USD 1200.5", "1200.50 EUR", "Rs. 1,200.50", "1200.5 kr.",
                     "1200.5 kr", "₪1200.5", "1\u2009200.5 zł", "R 1200.5", "R$ 1200.5"],
            -3: ["(CHF 3)", "-3 Kč", "HK$-3"], None: ["ERR 12", "EUR", "12 Oaks"]})

    def test_choices(self):
        model = self.write("m.pl", HEADING + "c(R) :- ( number(R, a, 1) ; number(R, b, 1) ), "
                           "\\+ number(R, b, 2).\n"
                           "'y = 1'(R) :- ( c(R) ; number(R, a, 2) ), number(R, b, B), B < 3.")
        rows = [[0, 0], [1, 0], [0, 1], [1, 2], [2, 2], [2, 3]]
        self.assertEqual(self.assert_all_agree(model, "ab", rows), [[y] for y in "011010"])

    def test_units_and_decimal_commas(self):
        self.assert_reads("number", "unit('%')", {90: ["90%", "90 %", "90"], -2.5: ["(2.5%)"]})
        self.assert_reads("number", "unit(kg)", {3: ["3 kg", "3kg", "3"], None: ["3 lb", "kg"]})
        commas = {1234.5: ["1.234,50 €", "1234,5", "1 234,5"], 1234: ["1.234"], 1.234: ["1,234"],
                  1234567: ["1.234.567"], 0.125: ["0,125"], 15: ["15,- €", "€ 15,--"]}
        self.assert_reads("number", "unit('€')", commas, "--decimal", "comma")
        self.assert_reads("number", "unit('€'), written(comma)", commas)
        self.assert_reads("number", "", {1.5: ["1,5"], 1234.567: ["1.234,567", "1234,567"]})

    def test_infinity_passes_comparisons(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- number(R, x, A), A > 1.0e300.\n"
                           "column(x, number, []).")
        self.assertEqual(self.assert_all_agree(model, ["x"], [["inf"], ["-Infinity"], ["5"]]),
                         [["1"], ["0"], ["0"]])

    def test_dates(self):
        self.assert_reads("date", "written(dmy)", {
            "2019-04-10": ["2019-04-10", "2019/4/10", "20190410", "10/04/2019", "10.4.2019",
                           "10/04/19", "10 Apr 2019", "10-APR-19", "April 10, 2019", "10apr2019",
                           "Wed, 10th April 2019", "2019-04-10 00:00:00", "2019-04-10T00:00Z",
                           "10/04/2019 12:00 AM", "2019年4月10日", "2019년 04월 10일"],
            "2019-08-01": ["2019-08", "August 2019", "08/2019", "1st August 2019", "Aug-19",
                           "2019年08月"],
            "2019-04-10 20:30:00": ["2019-04-10 20:30", "10/04/2019 8:30 pm",
                                    "2019-04-11T02:00+05:30", "2019-04-10 15:30:00-05",
                                    "2019-04-10 22:30:00 +0200", "2019-04-10 20:30:00 UTC",
                                    "20190410T203000Z", "20190410T2030", "20190410T2230+0200",
                                    "10APR2019:20:30:00", "10/Apr/2019:22:30:00 +0200",
                                    "2019-04-10_20:30", "2019年4月10日 20:30",
                                    "2019-04-10 20:30 GMT", "10/04/2019 1:30 PM MST",
                                    "2019-04-11 05:30 JST", "11/04/2019 5:30 a.m. JST",
                                    *(f"2019-04-10 {20 + hours}:30 {zone}" for zone, hours in dict(
                                        EST=-5, EDT=-4, CST=-6, CDT=-5, MDT=-6, PST=-8, PDT=-7,
                                        CET=1, CEST=2, EET=2, EEST=3).items())],
            "2019-04-10 12:00:01.999": ["2019-04-10 12:00:01.9996",
                                        "10 Apr 2019, 12:00:01,999 p.m."],
            "1969-12-31": ["31/12/69"], "2020-02-29": ["29/02/2020"],
            None: ["", "NaT", "never", "2019-02-29", "2019-13-01", "0000-00-00", "2019", 'a"b\\',
                   "2019-04-10 25:00", "12:30", "2019-04-10 20:30 BST"]})
        self.assert_reads("date", "written(mdy)", {"2019-10-04": ["10/04/2019", "4 Oct 19"]})
        self.assert_reads("date", "written(mdy)", {"2010-04-19": ["10-04-19"]}, "--dates", "ymd")

    def test_dates_in_words(self):
        months = ["Jänner Jan janv. enero gen janeiro", "Februar févr. feb fev",
                  "März Mrz mars marzo março mrt maart", "April avr. abr aprile",
                  "Mai mayo mag maio mei", "Juni juin junio giu junho",
                  "Juli juil. juillet julio lug", "August août ago augustus",
                  "Sept. septiembre set settembre", "Okt octobre ott out",
                  "Nov noviembre novembro", "Dez déc. dic dezembro"]
        self.assert_reads("date", "written(dmy)", {
            f"2019-{number:02}-01": [form.format(name) for name in names.split()
                                     for form in ("1 {} 2019", "01-{}-19", "{}-19", "{} 2019")]
            for number, names in enumerate(months, 1)})
        self.assert_reads("date", "written(dmy)", {
            "2019-04-01": ["2019-Q2", "2019Q2", "2019 q2", "Q2 2019", "Q2/2019", "1. April 2019",
                           "1st of April 2019", "1 de abril de 2019"],
            "2019-10-01": ["Q4-2019"],
            "2019-04-05 20:30:00": ["Apr 5, 2019 at 8:30 PM", "5 April 2019 - 20:30",
                                    "05.04.2019, 20:30 Uhr", "Fri Apr  5 20:30:00 2019",
                                    "Fri Apr 05 22:30:00 CEST 2019",
                                    "Fri Apr 05 20:30:00 +0000 2019",
                                    "Fri Apr 05 2019 22:30:00 GMT+0200 (Central European Time)",
                                    "2019-04-05T22:30:00+02:00[Europe/Paris]"],
            None: ["Q5 2019", "Q2-19", "Q2", "2019-04-05 (about)"]})

    def test_times(self):
        self.assert_reads("time", "", {
            "08:05:00": ["8:05", "08:05:00", "8:05 am"], "00:10:00": ["12:10 AM", "0:10"],
            "12:10:30.250": ["12:10:30.25", "12:10:30.2509 pm"], "23:00:00": ["11:00 PM"],
            None: ["", "24:00", "noon", "8:61", "2019-04-10 08:05"]})

    def test_texts(self):
        self.assert_reads("text", "", {
            "a b": ["a b", " a b ", "a\u00a0b"], "A b": ["A b"], "true": ["true", "TRUE"],
            "café": ["café", "cafe\u0301"], "007": ["007"], "7": ["7"], None: ["", " ", "?"]})

    def test_odd_names_stay_names(self):
        odd = ['it\'s "x"; --', "select", "Größe", "größe!", "a\\b %s @cell@", "1st", "数",
               "x" * 50 + "a", "x" * 50 + "b", "true", "text", "row", "key1", "s", "value"]
        rules = "".join(f"{atom(f'c {column}')}(R) :- text(R, {atom(column)}, {atom(column)}).\n"
                        f"{atom(odd[0] + ' = ' + odd[4])}(R) :- {atom(f'c {column}')}(R).\n"
                        f"{atom(odd[0] + ' = ' + odd[4])}(R) :- number(R, {atom(column)}, 2).\n"
                        for column in odd[1:])
        other = f"{atom(odd[0] + ' = ' + odd[0])}(R) :- \\+ {atom(odd[0] + ' = ' + odd[4])}(R).\n"
        rows = [[hit if i == j else "5" for j in range(1, len(odd))]
                for i in range(len(odd)) for hit in (odd[i], "2")]
        self.assertEqual(self.assert_all_agree(self.write("m.pl", HEADING + rules + other),
                                               odd[1:], rows),
                         [[odd[0]]] * 2 + [[odd[4]]] * (len(rows) - 2))

    def test_no_class_or_several_is_null(self):
        model = self.write("m.pl", HEADING + "'y = p'(R) :- number(R, a, 1).\n"
                           "'y = q'(R) :- number(R, b, 1).\n:- dynamic 'y = r'/1.\n'z = k'(_).")
        self.assertEqual(self.assert_all_agree(model, "ab", [[0, 0], [0, 1], [1, 0], [1, 1]]),
                         [["", "k"], ["q", "k"], ["p", "k"], ["", "k"]])

    def test_a_deep_model_does_not_grow_exponentially(self):
        rules = "c0(R) :- number(R, a, 1).\n" + "".join(
            f"c{i + 1}(R) :- c{i}(R), number(R, b, 0).\n"
            f"c{i + 1}(R) :- \\+ c{i}(R), number(R, b, 1).\n"
            for i in range(61))
        model = self.write("m.pl", HEADING + rules + "'y = 1'(R) :- c61(R).")
        self.assertEqual(self.assert_all_agree(model, "ab", [[0, 0], [0, 1], [1, 0], [1, 1]]),
                         [["0"], ["1"], ["1"], ["0"]])

    def test_learned_and_released_models(self):
        loans = ROOT / "examples/loans.csv"
        for model, table in ((self.learn(loans, effort=0.1)[0], loans),
                             (ROOT / "tests/models/format1.pl", ROOT / "tests/models/format1.csv")):
            header, *rows = csv.reader(table.read_text().splitlines())
            self.assertGreater(len(set(map(tuple, self.assert_all_agree(model, header, rows)))), 1)

    def test_table_and_kept_columns(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- number(R, a, 1).")
        script = load_script(["the id", "a"], [["p", 1], ["q", 0]], table='"My rows"')
        for form, schema in ("sqlite", "temp"), ("postgresql", "pg_temp"):
            for table in "My rows", f"{schema}.My rows", '"My rows"':
                found = self.query(model, form, script, "--table", table, "--keep", "the id,a")
                self.assertEqual(found, [["the id", "a", "y"], ["p", "1", "1"], ["q", "0", "0"]])
        self.assertEqual(self.query(model, "sqlite", script, "--table", "My rows"),
                         [["row", "y"], ["1", "1"], ["2", "0"]])

    def test_a_missing_column_is_an_error(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- text(R, a, a).")
        with self.assertRaisesRegex(sqlite3.OperationalError, "no such column"):
            self.query(model, "sqlite", load_script("b", [[1]]))
        with self.assertRaises(KeyError):
            self.call(model, "b", [[1]])

    def test_a_boolean_is_spelt_as_in_training(self):
        script = load_script("a", [[True], [False], [None]], ["boolean"])
        for yes, no in ("t", "f"), ("true", "false"):
            model = self.write("m.pl", HEADING + f"'y = 1'(R) :- text(R, a, {no}).\n"
                               f"column(a, text, [values([{yes}, {no}])]).")
            for options in [], ["--typed"]:
                self.assertEqual(self.query(model, "postgresql", script, *options),
                                 [["row", "y"], ["(0,1)", "0"], ["(0,2)", "1"], ["(0,3)", "0"]])

    def test_a_session_changes_no_date(self):
        model = self.write("m.pl", HEADING + "'y = 1'(R) :- date(R, a, '2019-04-10 22:00:00').\n"
                           "column(a, date, []).")
        moments = [["2019-04-11 00:00+02"], ["2019-04-10 22:00+02"]]
        script = load_script("a", moments, ["timestamptz"])
        script += "SET DateStyle = 'SQL, MDY'; SET TimeZone = 'Asia/Kolkata';"
        for options in [], ["--typed"]:
            self.assertEqual(self.query(model, "postgresql", script, *options)[1:],
                             [["(0,1)", "1"], ["(0,2)", "0"]])

    def test_scores_and_trees(self):
        header, rows = random_rows(200)
        labelled = [[*row, "it's" if row[2] == "owns" else "low" if row[4] else "-",
                     int(row[4] == 1), int(row[4] == 1 or row[2] == "rents")] for row in rows]
        table = self.write("l.csv", [[*header, "grade", "a", "b"], *labelled])
        for shape in "score", "tree":
            model, _ = self.learn(table, "-t", "grade,a,b", "--model", shape)
            self.assertGreater(len(set(map(tuple, self.assert_all_agree(model, header, rows)))), 3)
            names, *expected = self.predicted(model, table, "--scores")
            for form in "sqlite", "postgresql":
                found = self.query(model, form, load_script(header, rows), "--scores")
                self.assertEqual(found[0][-len(names):], names)
                for row, wanted in zip(found[1:], expected, strict=True):
                    for cell, probability in zip(row[3 - len(names):], wanted[3:]):
                        self.assertAlmostEqual(float(cell), float(probability), delta=1e-3)


class Sentences(TableCase):
    def test_every_kind_of_condition(self):
        text = self.output("export", self.write("m.pl", EVERY_KIND), "--to", "text")
        self.assertEqual([" ".join(rule.split()) for rule in text.split("\n\n")[1:]], [
            'Rule 1 IF joined is on or before 2020-06-30 AND home is "owns" or "rents" '
            'THEN settled holds',
            'Rule 2 IF pay is at most $20, above $60 or missing AND home is missing '
            'THEN settled holds',
            'Rule 3 IF settled does not hold AND pay is below $50 or missing THEN risk is "high"',
            'Rule 4 IF settled holds AND kids is 1 or 3 AND home is not "owns" THEN risk is "high"',
            'Rule 5 OTHERWISE risk is "low"',
            'Rule 6 IF seen is after 12:00:00 AND kids is missing THEN call is "1"',
            'Rule 7 IF risk is "high" AND joined is at or after 2020-03-01 08:00:00 or missing '
            'THEN call is "1"',
            'OTHERWISE call is "0"'])

    def test_a_learned_rule_has_its_support(self):
        rows = [["x", "y"]] + [[i, "rare" if i < 20 and i != 5 else "usual"] for i in range(100)]
        text = self.output("export", self.learn(self.write("t.csv", rows), effort=0.1)[0])
        self.assertRegex(text, r'Rule 1 \(20 rows, 95.0% right\)\n  IF x is .*\n  THEN y is "rare"')

    def test_why_gives_the_deciding_rule(self):
        table = self.write("t.csv", "joined,seen,home,pay,kids\n2020-01-01,13:00,rents,$70,3\n"
                           "2021-01-01,13:00,owns,$70,\n")
        printed = self.output("predict", self.write("m.pl", EVERY_KIND), table, "--why")
        self.assertEqual(list(csv.reader(printed.splitlines())), [
            ["risk", "call", "why(risk)", "why(call)"],
            ["high", "0", 'rule 4: joined is on or before 2020-06-30 AND home is "owns" or "rents" '
             'AND kids is 1 or 3 AND home is not "owns"', "no rule applies"],
            ["low", "1", "rule 5: no rule for another class applies",
             "rule 6: seen is after 12:00:00 AND kids is missing"]])

    def test_explain_shows_typed_cells(self):
        table = self.write("t.csv", "joined,seen,home,pay,kids\n1 Jan 2020,1:00 pm,rents,$70,3\n")
        printed = self.output("explain", self.write("m.pl", EVERY_KIND), table, "--row", 1)
        for line in ("joined =< 2020-06-30  % holds: the cell is 2020-01-01",
                     "home in {owns, rents}  % holds: the cell is rents", "kids in {1, 3}"):
            self.assertIn(line, printed)

    def test_compression_keeps_typed_conditions_and_drops_probabilities(self):
        shared = "date(R, joined, A), A @> '2020-03-01', " \
                 "text(R, home, B), memberchk(B, [owns, rents])"
        rules = "".join(f"'y = 1'(R) :- {shared}, number(R, pay, C), C > {20 + 10 * n}, C =< 70, "
                        f"number(R, kids, {n}).\n" for n in range(4))
        model = self.write("m.pl", HEADING + rules + EVERY_KIND[EVERY_KIND.index("column("):])
        header, rows = random_rows(200)
        table = self.write("t.csv", [header, *rows])
        expected = self.predict(model, table)
        self.assertEqual(set(map(tuple, expected[1:])), {("0",), ("1",)})
        labelled = self.write("l.csv", [a + b for a, b in zip([header, *rows], expected)])
        model.write_text(self.output("calibrate", model, labelled))
        report = self.report("compress", model)
        self.assertLess(report["size"], report["size_before"])
        self.assertIn("no probabilities", report["stderr"])
        small = self.write("small.pl", report["program"])
        self.assertEqual(self.predict(small, table), expected)
        self.assert_prolog_agrees(small, table)
        self.refused("calibrate", "predict", small, table, "--scores")

    def test_refusals(self):
        model = self.write("m.pl", EVERY_KIND)
        self.refused("--to sqlite", "export", model, "--to", "python", "--table", "t")
        self.refused("reads none", "export", model, "--dates", "dmy")
        self.refused("not a table model", "export", self.write("p.pl", "f(A) :- g(A)."))
        wide = "".join(f"'y = 1'(R) :- number(R, c{i}, 1).\n" for i in range(1700))
        model.write_text(HEADING + wide)
        self.refused("1702 columns", "export", model, "--to", "postgresql")
