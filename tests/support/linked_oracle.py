"""A random database with every awkward case, and its computed columns in exact arithmetic."""

import datetime
import random
from fractions import Fraction
from typing import NamedTuple

START = datetime.datetime(2020, 1, 31)
DAY, MILLISECOND = datetime.timedelta(days=1), datetime.timedelta(milliseconds=1)
ODD = 'it\'s "a" b; --'

# A table named layer1 must not be hidden by a part of the query.
COLUMNS = {
    "loan": dict(loan_id="key", account_id="key", guarantor="key", date="date", amount="number",
                 grade="text"),
    "account": dict(account_id="key", bank="code", branch="key", kind="text", limit="number"),
    "trans": dict(trans_id="key", account_id="key", when="date", amount="number", type="text",
                  hour="time"),
    ODD: {"bank": "code", "select": "key", "Größe": "number"},
    "layer1": dict(account_id="key", size="number"),
}
KEYS = {"loan": ["loan_id"], "account": ["account_id"], "trans": ["trans_id"],
        ODD: ["bank", "select"]}
TIMES = {"loan": "date", "trans": "when"}
BY_ACCOUNT = [("account_id", "account_id")]
LINKS = {
    ("loan", "account"): ("one", "account", BY_ACCOUNT),
    ("loan", "guarantor"): ("one", "loan", [("guarantor", "loan_id")]),
    ("loan", "guaranteed"): ("many", "loan", [("loan_id", "guarantor")]),
    ("loan", "alike"): ("many", "loan", [("account_id", "account_id")]),
    ("account", "loan"): ("many", "loan", BY_ACCOUNT),
    ("account", "trans"): ("many", "trans", BY_ACCOUNT),
    ("account", "empty"): ("many", "layer1", BY_ACCOUNT),
    ("account", "branch"): ("one", ODD, [("bank", "bank"), ("branch", "select")]),
    (ODD, "account"): ("many", "account", [("bank", "bank"), ("select", "branch")]),
}


def atom(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def random_tables(seed, loans=30, transactions=200):
    """Times cluster at the edges of windows, and keys dangle."""
    rng = random.Random(seed)
    accounts = max(8, loans // 3)

    def moment(days):
        return START + rng.choice(days) * DAY + rng.choice([0, 0, 0, 1, -1, 45296789]) * MILLISECOND

    def amount():
        return Fraction(rng.choice(["0.1", "0.2", "0", "-7", "500", "500.25", "1200", "3"]))

    makers = {
        "loan": (loans, lambda: [rng.randint(0, accounts), rng.randint(1, loans + 2),
                                 moment([30, 90, 91, 120]), amount(), rng.choice("ab")]),
        "account": (accounts, lambda: [rng.choice(["1", "11", "x"]), rng.choice([1, 11, 2]),
                                       rng.choice(["gold", "Gold", "plain"]), amount()]),
        "trans": (transactions, lambda: [rng.randint(1, accounts + 1), moment([0, 30, 60, 90, 125]),
                                         amount(), rng.choice(["late", "Zoll", "paid", "élan"]),
                                         datetime.time(rng.choice([8, 12, 20]), 30)]),
    }
    rows = {table: [[key, *(None if rng.random() < 0.1 else cell for cell in make())]
                    for key in rng.sample(range(1, count + 1), count)]
            for table, (count, make) in makers.items()}
    rows |= {ODD: [["1", 11, amount()], ["11", 1, Fraction(9)], ["x", 2, None]], "layer1": []}
    return {table: [dict(zip(COLUMNS[table], row)) for row in rows[table]] for table in COLUMNS}


def plain_cell(cell):
    if isinstance(cell, Fraction):
        return float(cell)
    return cell.isoformat() if isinstance(cell, (datetime.datetime, datetime.time)) else cell


def messy_cell(rng, kind, cell):
    """One of the ways in which a careless program stores the cell."""
    if cell is None:
        return rng.choice({"number": [None, "", "n/a", "unknown", "inf"], "key": [None, ""],
                           "date": [None, "", "never", "2020-02-30"]}.get(kind, [None, ""]))
    plain = plain_cell(cell)
    if kind == "key":
        return rng.choice([cell, float(cell), f" {cell} ", f"{cell}.00"])
    if kind == "number":
        return rng.choice([plain, str(plain), f"{plain:,.2f}"])
    if kind == "date":
        return rng.choice([plain, cell.isoformat(" ", "milliseconds"),
                           (cell + datetime.timedelta(hours=2)).isoformat() + "+02:00",
                           cell.strftime("%d %b %Y %H:%M:%S.%f")])
    return rng.choice([plain, f" {plain} "])


class Test(NamedTuple):
    """`goal` has a {} for the cell's predicate up to its value; X is free for the value."""

    row: int
    column: str
    goal: str
    passes: object


def window(row, days):
    return Test(row, "age", f"within(R{row}, {days})",
                lambda age: age is not None and age <= Fraction(str(days)))


class Computed(NamedTuple):
    """`links` is a path from a loan. Its rows are numbered from 1, and `value` is (row, column)."""

    function: str
    links: str
    value: object = None
    filters: tuple = ()
    compared: str = ""

    def tables(self):
        tables = ["loan"]
        for link in self.links.split():
            tables.append(LINKS[tables[-1], link][1])
        return tables

    def kind(self, row, column):
        return "number" if column == "age" else COLUMNS[self.tables()[row]][column]

    def type(self):
        return "number" if self.function in ("count", "share") else self.kind(*self.value)

    def column(self, row, column):
        return "age" if column == "age" else atom(f"{self.tables()[row]}.{column}")

    def goal(self, test, number):
        cell = f"{self.kind(*test[:2])}(R{test.row}, {self.column(*test[:2])}"
        return test.goal.replace("X", f"X{number}").format(cell)

    def clause(self, name):
        call = self.function
        if self.function == "share":
            call += f"(({self.goal(self.value, 9)}))"
        elif self.value:
            call += f"(R{self.value[0]}, {self.column(*self.value)})"
        body = [f"linked(R{i}, {link}, R{i + 1})" for i, link in enumerate(self.links.split())]
        body += [self.goal(test, i) for i, test in enumerate(self.filters)]
        return f"computed(R0, {name}, {call} {self.compared}) :- {', '.join(body)}.\n"

    def tuples(self, tables, loan, times):
        found = [[loan]]
        for table, link in zip(self.tables(), self.links.split()):
            _, to, pairs = LINKS[table, link]
            found = [[*rows, row] for rows in found for row in tables[to]
                     if all(row[b] is not None and row[b] == rows[-1][a] for a, b in pairs)
                     and row is not loan and (to not in times or is_past(loan, to, row))]
        return found

    def evaluate(self, tables, loan, times):
        def cell(rows, row, column):
            if column == "age":
                return age(loan, self.tables()[row], rows[row])
            return rows[row][column]

        found = [rows for rows in self.tuples(tables, loan, times)
                 if all(test.passes(cell(rows, *test[:2])) for test in self.filters)]
        if self.value:
            found = [rows for rows in found if cell(rows, *self.value[:2]) is not None]
        if self.function == "latest" and found:
            least = min(cell(rows, self.value[0], "age") for rows in found)
            found = [rows for rows in found if cell(rows, self.value[0], "age") == least]
        terms = [cell(rows, *self.value[:2]) if self.value else 1 for rows in found]
        if self.function == "share":
            terms = [int(self.value.passes(term)) for term in terms]
        return self.compare(summary(self.function, terms), loan["amount"])

    def compare(self, result, own):
        if not self.compared:
            return result
        if result is None or own is None:
            return None
        return result - own if "-" in self.compared else result / own if own else None


def age(loan, table, row):
    then = row[TIMES[table]]
    if then is None or loan["date"] is None:
        return None
    return Fraction((loan["date"] - then) // MILLISECOND, DAY // MILLISECOND)


def is_past(loan, table, row):
    """A date without a time of day is past only once that day is."""
    days = age(loan, table, row) or 0
    return days >= 1 or (days > 0 and row[TIMES[table]].time() != datetime.time())


def summary(function, terms):
    if function == "commonest":
        return max(terms, key=lambda term: (terms.count(term), term), default=None)
    if function in ("count", "sum"):
        return Fraction(sum(terms))
    if not terms:
        return None
    if function in ("mean", "share"):
        return Fraction(sum(terms), len(terms))
    return min(terms) if function == "least" else max(terms)


def schema_text(times, key="loan_id"):
    lines = [f"examples(loan, [{key}])", "column(amount, number, [])", "column(grade, text, [])"]
    lines += [f"time({table}, {atom(column)})" for table, column in times.items()]
    lines += [f"link({atom(table)}, {name}, {count}({atom(to)}), "
              f"[{', '.join(f'{atom(a)} = {atom(b)}' for a, b in pairs)}])"
              for (table, name), (count, to, pairs) in LINKS.items()]
    lines += [f"column({atom(f'{table}.{column}')}, {kind}, [])"
              for table, columns in COLUMNS.items() for column, kind in columns.items()
              if kind not in ("key", "code")]
    return "".join(f"{line}.\n" for line in lines)
