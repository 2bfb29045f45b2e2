"""A database's model means the same to `predict`, SQLite, PostgreSQL and SWI-Prolog."""

import csv
import datetime
import random
import re
import sqlite3
from contextlib import closing

from support.databases import postgresql_database
from support.linked_oracle import (COLUMNS, KEYS, LINKS, TIMES, Computed, Test, atom,
                                   messy_cell, plain_cell, random_tables, schema_text, window)
from support.postgres import Postgres
from support.sqlite_case import HEADING, DatabaseCase

SQL_TYPES = dict(key="integer", code="text", text="text", number="double precision",
                 date="timestamp", time="time")

LATE = Test(2, "type", "{}, late)", lambda cell: cell == "late")
NOT_PAID = Test(2, "type", "\\+ {}, paid)", lambda cell: cell != "paid")
LARGE = Test(2, "amount", "{}, X), X > 3", lambda cell: cell is not None and cell > 3)
NOT_SMALL = Test(2, "amount", "\\+ ({}, X), X > 0, X =< 3)", lambda cell: not 0 < (cell or 0) <= 3)
GOLD = Test(1, "kind", "{}, X), memberchk(X, [gold, plain])",
            lambda cell: cell in ("gold", "plain"))
EVENING = Test(2, "hour", "{}, X), X @> '12:30:00'", lambda cell: bool(cell) and cell.hour > 12)
SPRING = Test(2, "when", "{}, X), X @>= '2020-03-01'",
              lambda cell: bool(cell) and cell >= datetime.datetime(2020, 3, 1))
TRANS = "account trans"
ALWAYS_VISIBLE = [
    Computed("count", TRANS), Computed("count", "account"), Computed("count", "account empty"),
    Computed("count", TRANS, filters=(NOT_PAID, GOLD)), Computed("count", TRANS, filters=(SPRING,)),
    Computed("count", TRANS, filters=(EVENING, NOT_SMALL), compared="/ amount"),
    Computed("count", "guaranteed"), Computed("count", "guarantor guaranteed"),
    Computed("count", "account branch account loan"),
    Computed("share", TRANS, LATE), Computed("share", TRANS, NOT_PAID, (LARGE,)),
    Computed("share", TRANS, NOT_SMALL),
    Computed("share", "account loan", Test(2, "grade", "{}, a)", lambda cell: cell == "a")),
    Computed("sum", TRANS, (2, "amount"), (LATE,)), Computed("sum", "account empty", (2, "size")),
    Computed("sum", TRANS, (2, "amount"), compared="- amount"),
    Computed("sum", TRANS, (1, "limit")), Computed("mean", TRANS, (2, "amount")),
    Computed("mean", "account empty", (2, "size")), Computed("least", TRANS, (2, "amount")),
    Computed("least", TRANS, (2, "hour")), Computed("greatest", TRANS, (2, "when"), (LARGE,)),
    Computed("greatest", "account loan", (2, "amount"), compared="/ amount"),
    Computed("commonest", TRANS, (2, "type"), (LARGE,)), Computed("count", "alike"),
    Computed("commonest", TRANS, (2, "amount")), Computed("commonest", "alike", (1, "grade")),
    Computed("value", "account", (1, "kind")), Computed("value", "account branch", (2, "Größe")),
    Computed("value", "guarantor guarantor", (2, "amount"), compared="- amount"),
]
WITH_TIME = [
    Computed("count", TRANS, filters=(window(2, 30),)),
    Computed("count", TRANS, filters=(window(2, 90), LATE)),
    Computed("sum", TRANS, (2, "amount"), (window(2, 0.5),)),
    Computed("latest", TRANS, (2, "amount")), Computed("latest", TRANS, (2, "type")),
    Computed("latest", TRANS, (2, "hour"), (LATE,)),
    Computed("latest", "account loan", (2, "grade")), Computed("least", TRANS, (2, "age")),
    Computed("mean", TRANS, (2, "age"), (LATE,)), Computed("value", "guarantor", (1, "age")),
]


def name(text):
    return '"' + text.replace('"', '""') + '"'


def literal(cell):
    if cell is None or isinstance(cell, (int, float)):
        return "NULL" if cell is None else repr(cell)
    return "'" + cell.replace("'", "''") + "'"


def load_script(tables, types, seed=None, declared=False):
    """With a seed, the cells are stored carelessly. `types` gives each kind's type in SQL."""
    rng, script = random.Random(seed), ""
    for table, rows in tables.items():
        columns = {column: COLUMNS[table].get(column, "text")
                   for column in (rows[0] if rows else COLUMNS[table])}
        parts = [f"{name(column)} {types(kind)}" for column, kind in columns.items()]
        if declared and table in KEYS:
            parts.append(f"PRIMARY KEY ({', '.join(map(name, KEYS[table]))})")
            parts += declared_links(table)
        script += f"CREATE TABLE {name(table)} ({', '.join(parts)});"
        cells = ([plain_cell(row[column]) if seed is None or column == "loan_id"
                  else messy_cell(rng, kind, row[column]) for column, kind in columns.items()]
                 for row in rows)
        values = ", ".join(f"({', '.join(map(literal, row))})" for row in cells)
        script += f"INSERT INTO {name(table)} VALUES {values};\n" if rows else ""
    return script


def declared_links(table):
    links = {(to, tuple((b, a) for a, b in pairs), start) if count == "many"
             else (start, tuple(pairs), to) for (start, _), (count, to, pairs) in LINKS.items()}
    return [f"FOREIGN KEY ({', '.join(name(a) for a, _ in pairs)}) REFERENCES {name(parent)}"
            for child, pairs, parent in sorted(links) if child == table]


def value_test(column, kind, value):
    """A goal that holds of this value alone. One with few digits must come out exactly."""
    if kind == "number" and (value * 100).denominator == 1:
        return f"number(R, {column}, {int(value) if value.denominator == 1 else float(value)})"
    if kind == "number":
        margin = 5.1e-7
        return (f"number(R, {column}, X), X > {float(value) - margin:.8f}, "
                f"X < {float(value) + margin:.8f}")
    if kind == "date":
        value = value.isoformat(" ", "milliseconds").removesuffix(".000").removesuffix(" 00:00:00")
    return f"{kind}(R, {column}, {atom(str(value))})"


def model_of_values(columns, tables, times):
    """A model with a target for each column and a class for each value, and what it must predict.

    Ages that differ by milliseconds are one value, since they are rounded.
    """
    text, loans = HEADING + schema_text(times), tables["loan"]
    expected = {str(loan["loan_id"]): [] for loan in loans}
    for i, column in enumerate(columns):
        kind, values = column.type(), [column.evaluate(tables, loan, times) for loan in loans]
        values = [round(value, 6) if kind == "number" and value else value for value in values]
        distinct = sorted({value for value in values if value is not None})
        text += column.clause(f"c{i}") + f"'y{i} = none'(R) :- \\+ text(R, c{i}, _).\n"
        text += "".join(f"'y{i} = v{n}'(R) :- {value_test(f'c{i}', kind, value)}.\n"
                        for n, value in enumerate(distinct))
        for row, value in zip(expected.values(), values):
            row.append("none" if value is None else f"v{distinct.index(value)}")
    return text, expected


class Engines(DatabaseCase):
    @classmethod
    def setUpClass(cls):
        cls.postgres = Postgres()
        cls.addClassCleanup(cls.postgres.stop)

    def in_sqlite(self, model, path, *options):
        with closing(sqlite3.connect(path)) as database:
            found = database.execute(self.output("export", model, "--to", "sqlite", *options))
            return [[column[0] for column in found.description],
                    *(["" if cell is None else str(cell) for cell in row] for row in found)]

    def in_postgres(self, model, script, *options):
        query = self.output("export", model, "--to", "postgresql", *options)
        return self.postgres.rows(f"BEGIN; {script} {query} ROLLBACK;")

    def in_prolog(self, model, path):
        facts = self.write("facts.pl", self.output("facts", model, path))
        goal = "forall(prediction(R,C,V), format('~w|~w|~w~n', [R,C,V]))"
        return self.prolog(goal, facts, model)

    def assert_all_agree(self, model, script, postgres_script=None, width=1, options=()):
        """Returns the predictions by key, which has `width` columns."""
        path = self.sqlite(script)
        header, *rows = self.predict(model, path)
        for names, *found in (self.in_sqlite(model, path, *options),
                              self.in_postgres(model, postgres_script or script, *options)):
            self.assertEqual(names, header)
            self.assertCountEqual(found, rows)
        keys = [row[0] if width == 1 else f"[{','.join(row[:width])}]" for row in rows]
        self.assertCountEqual(self.in_prolog(model, path),
                              [f"{key}|{column}|{value}" for key, row in zip(keys, rows)
                               for column, value in zip(header[width:], row[width:])])
        return {key: row[width:] for key, row in zip(keys, rows)}

    def test_every_function_on_careless_cells(self):
        for seed, columns, times in (1, ALWAYS_VISIBLE + WITH_TIME, TIMES), (2, ALWAYS_VISIBLE, {}):
            tables = random_tables(seed)
            text, expected = model_of_values(columns, tables, times)
            found = self.assert_all_agree(self.write("m.pl", text),
                                          load_script(tables, lambda kind: "", seed),
                                          load_script(tables, lambda kind: "text", seed))
            self.assertEqual(found, expected)

    def test_every_function_on_typed_columns(self):
        tables = random_tables(3)
        text, expected = model_of_values(ALWAYS_VISIBLE + WITH_TIME, tables, TIMES)
        for options in [], ["--typed"]:
            self.assertEqual(self.assert_all_agree(self.write("m.pl", text),
                                                   load_script(tables, SQL_TYPES.get),
                                                   options=options), expected)

    def test_the_types_and_schemas_of_postgresql(self):
        one, two = (f"'{digit * 32}'" for digit in "12")
        script = f"""CREATE SCHEMA "Old";
            CREATE TABLE card (id uuid, made timestamptz, code char(4));
            CREATE TABLE "Old".use (card uuid, at timestamptz, paid numeric, rate real, ok boolean);
            CREATE TABLE plan (code varchar, fee numeric);
            INSERT INTO plan VALUES ('a', 'NaN'), ('b', 1e400);
            INSERT INTO card VALUES ({one}, '2020-03-30 00:00+02', 'a'),
                ({two}, '2020-03-30Z', 'b');
            INSERT INTO "Old".use SELECT id, '2020-03-28 23:00+01', 0.10, 0.1, true FROM card;
            INSERT INTO "Old".use VALUES ({one}, '2020-03-29 21:59:59.9996Z', 0.2, 'NaN', false),
                ({one}, '2020-03-29 22:00:00.0004Z', 5, 5, true),
                ({one}, 'infinity', 5, 5, true);"""
        model = self.write("m.pl", HEADING + """examples(card, [id]). in_schema(use, 'Old').
            time(card, made). time(use, at). link(card, use, many(use), [id = card]).
            link(card, plan, one(plan), [code = code]).
            column('card.made', date, []). column('use.at', date, []). column('use.ok', text, []).
            column('use.paid', number, []). column('use.rate', number, []).
            column('plan.fee', number, []).
            computed(R, paid, sum(A, 'use.paid')) :- linked(R, use, A), within(A, 1).
            computed(R, rate, latest(A, 'use.rate')) :- linked(R, use, A).
            computed(R, ok, share(text(A, 'use.ok', true))) :- linked(R, use, A).
            computed(R, free, count) :- linked(R, plan, A), \\+ number(A, 'plan.fee', _).
            'a = 1'(R) :- number(R, paid, 0.3). 'b = 1'(R) :- number(R, rate, 0.1).
            'c = 1'(R) :- number(R, ok, 0.5). 'd = 1'(R) :- number(R, free, 1).""")
        url = postgresql_database(self.postgres, script)
        expected = self.predict(model, url)
        self.assertEqual(["".join(row[1:]) for row in expected], ["abcd", "1111", "0101"])
        session = "SET TimeZone = 'Europe/Berlin'; SET DateStyle = 'German';"
        for options in [], ["--typed"]:
            self.assertEqual(self.in_postgres(model, script + session, *options), expected)
        derived = sorted(self.in_prolog(model, url))
        self.assertEqual("".join(line[-1] for line in derived), "11110101")

    def test_learned_models(self):
        tables = random_tables(4, loans=150, transactions=900)
        late = Computed("count", TRANS, filters=(LATE,))
        largest = Computed("greatest", TRANS, (2, "amount"), (window(2, 30),))
        for loan in tables["loan"]:
            bad = late.evaluate(tables, loan, TIMES) > 2 or \
                (largest.evaluate(tables, loan, TIMES) or 0) > 600
            loan["status"] = None if loan["loan_id"] % 9 == 0 else "bad" if bad else "good"
        script = load_script(tables, SQL_TYPES.get, declared=True)
        for shape in "rules", "tree", "score":
            model, _ = self.learn(self.sqlite(script), "--target", "loan.status", "--model", shape,
                                  "--time", "date", "--threads", 1)
            self.assertIn("computed(", model.read_text())
            plain = load_script(tables, SQL_TYPES.get)
            found = self.assert_all_agree(model, script, plain)
            self.assertEqual({status for status, in found.values()}, {"good", "bad"})
            if shape != "rules":
                self.assert_scores_agree(model, self.sqlite(script), plain)

    def assert_scores_agree(self, model, path, script):
        options = "--scores", "--keep", "grade"
        header, *rows = csv.reader(self.output("predict", model, path, *options).splitlines())
        for names, *found in (self.in_sqlite(model, path, *options),
                              self.in_postgres(model, script, *options)):
            self.assertEqual(names, header)
            for row, wanted in zip(found, rows, strict=True):
                self.assertEqual(row[:3], wanted[:3])
                self.assertAlmostEqual(float(row[3]), float(wanted[3]), delta=1e-3)

    def test_composite_keys_numbered_rows_and_numeric_times(self):
        script = """CREATE TABLE visit (site text, n integer, week integer, person text);
            CREATE INDEX by_person ON visit (person, week);
            INSERT INTO visit VALUES ('b', 1, 9, 'x'), ('a', 10, 5, 'x'), ('a', 2, 7, 'x'),
                ('a', 3, NULL, 'x'), ('c', 1, 8, '007'), ('c', 2, 9, '7');
            CREATE TABLE person (id text); INSERT INTO person VALUES ('x'), ('007'), ('7');"""
        rules = """time(visit, week). column('visit.week', number, []).
            link(visit, person, one(person), [person = id]).
            link(person, visit, many(visit), [id = person]).
            computed(R, recent, count) :- linked(R, person, A), linked(A, visit, B), within(B, 2).
            'back = 1'(R) :- number(R, recent, A), A > 0."""
        model = self.write("m.pl", f"{HEADING}examples(visit, [site, n]).\n{rules}")
        found = self.assert_all_agree(model, script, width=2)
        self.assertEqual([key for key, back in found.items() if back == ["1"]], ["[a,2]", "[b,1]"])
        model.write_text(model.read_text().replace("[site, n]", "[]"))
        found = self.assert_all_agree(model, script)
        self.assertEqual([key for key, back in found.items() if back == ["1"]], ["1", "3"])

    def test_more_joins_than_sqlite_makes_at_once(self):
        script = "CREATE TABLE t (id integer, up integer); INSERT INTO t VALUES (1, 2), (2, NULL);"
        text = HEADING + "examples(t, [id]).\n" + "".join(
            f"link(t, l{i}, one(t), [up = id]).\ncomputed(R, c{i}, count) :- linked(R, l{i}, _).\n"
            for i in range(70))
        text += f"'y = 1'(R) :- {', '.join(f'number(R, c{i}, 1)' for i in range(70))}."
        self.assertEqual(self.assert_all_agree(self.write("m.pl", text), script),
                         {"1": ["1"], "2": ["0"]})

    def test_rows_without_a_key_stay_apart_and_blobs_are_keys(self):
        path = self.sqlite("""CREATE TABLE t (id, up, note); CREATE TABLE u (id, note);
            INSERT INTO t VALUES (NULL, x'00ff', 'a'), (NULL, x'00', 'b'), (1, x'00fe', 'c');
            INSERT INTO u VALUES (x'00ff', 'a'), (x'00fe', x'61');""")
        model = self.write("m.pl", HEADING + """examples(t, [id]). column('u.note', text, []).
            link(t, u, one(u), [up = id]).
            computed(R, c, value(A, 'u.note')) :- linked(R, u, A).
            'y = 1'(R) :- text(R, c, a).""")
        _, *rows = self.predict(model, path)
        self.assertCountEqual(rows, [["", "1"], ["", "0"], ["1", "0"]])
        self.assertCountEqual(self.in_sqlite(model, path)[1:], rows)
        self.assertCountEqual([line[-1] for line in self.in_prolog(model, path)], "100")

    def test_no_join_nests_its_loops(self):
        """Links through tiny tables make a planner expect hardly any rows."""
        script = """CREATE TABLE a (id integer, up integer);
            CREATE TABLE b (id integer, up integer); INSERT INTO b VALUES (1, 1);
            INSERT INTO a WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n
                WHERE i < 2000) SELECT i, 1 FROM n; ANALYZE;"""
        model = self.write("m.pl", HEADING + """examples(a, [id]).
            link(a, b, one(b), [up = id]). link(b, b, one(b), [up = id]).
            link(a, below, many(a), [id = up]).
            computed(R, c, count) :- linked(R, b, A), linked(A, b, B), linked(B, b, _).
            computed(R, d, count) :- linked(R, below, _).
            'y = 1'(R) :- number(R, c, 1), number(R, d, 0).""")
        query = self.output("export", model, "--to", "postgresql")
        plan = self.postgres.rows(f"BEGIN; {script} EXPLAIN ANALYZE {query} ROLLBACK;")
        scans = re.findall(r"actual .* rows=(\d+) loops=(\d+)", "\n".join(line for line, in plan))
        self.assertEqual(max(int(rows) * int(loops) for rows, loops in scans) // 2000, 1)
        with closing(sqlite3.connect(self.sqlite(script))) as database:
            steps = []
            database.set_progress_handler(lambda: steps.append(1), 2000)
            database.execute(self.output("export", model, "--to", "sqlite")).fetchall()
        self.assertLess(len(steps), 1000)
