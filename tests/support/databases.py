"""One database in each form that can be read: an SQLite file, a folder, PostgreSQL and frames."""

import csv
import io
import itertools
import random
import sqlite3
from contextlib import closing

_numbers = itertools.count()


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def listed(names):
    return ", ".join(map(quoted, names))


def table(columns, rows):
    """The columns are a list of names, or one string with spaces between them."""
    return (columns.split() if isinstance(columns, str) else columns), list(map(tuple, rows))


def _csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _postgres_type(values):
    kinds = {type(value) for value in values if value is not None}
    return "bigint" if kinds == {int} else "float8" if kinds == {float} else "text"


class Database:
    """`keys` has the columns of each table's key, and a link is (child, columns, parent, columns).

    Only the SQL forms declare them.
    """

    def __init__(self, tables, keys=None, links=()):
        self.tables, self.keys, self.links = tables, keys or {}, list(links)

    def shuffled(self, seed):
        draw = random.Random(seed)
        tables = {name: (columns, draw.sample(rows, len(rows)))
                  for name, (columns, rows) in reversed(self.tables.items())}
        return Database(tables, self.keys, self.links)

    def _key(self, name):
        return [f"PRIMARY KEY ({listed(self.keys[name])})"] if name in self.keys else []

    def _foreign_keys(self, name):
        return [f"FOREIGN KEY ({listed(own)}) REFERENCES {quoted(parent)} ({listed(theirs)})"
                for child, own, parent, theirs in self.links if child == name]

    def sqlite(self, folder):
        path = folder / f"database{next(_numbers)}.sqlite"
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute("PRAGMA synchronous = off")
            for name, (columns, rows) in self.tables.items():
                parts = [listed(columns), *self._key(name), *self._foreign_keys(name)]
                connection.execute(f"CREATE TABLE {quoted(name)} ({', '.join(parts)})")
                marks = ",".join("?" * len(columns))
                connection.executemany(f"INSERT INTO {quoted(name)} VALUES ({marks})", rows)
        return path

    def csv(self, folder):
        path = folder / f"database{next(_numbers)}"
        path.mkdir()
        for name, (columns, rows) in self.tables.items():
            (path / f"{name}.csv").write_bytes(_csv([columns, *rows]).encode())
        return path

    def postgresql(self, server):
        """Returns the URL of a new database."""
        script = []
        for name, (columns, rows) in self.tables.items():
            parts = [f"{quoted(column)} {_postgres_type(row[c] for row in rows)}"
                     for c, column in enumerate(columns)]
            script += [f"CREATE TABLE {quoted(name)} ({', '.join(parts + self._key(name))});",
                       f"COPY {quoted(name)} FROM STDIN CSV;",
                       _csv(rows).replace("\r\n", "\n") + "\\."]
        script += [f"ALTER TABLE {quoted(name)} ADD {key} NOT VALID;"
                   for name in self.tables for key in self._foreign_keys(name)]
        return postgresql_database(server, "\n".join(script))

    def frames(self):
        import pandas
        return {name: pandas.DataFrame(rows, columns=columns)
                for name, (columns, rows) in self.tables.items()}


def postgresql_database(server, script):
    """Runs a script in a new database, and returns its URL."""
    name = f"database{next(_numbers)}"
    server.rows(f"CREATE DATABASE {name} STRATEGY file_copy;\n\\connect {name}\n{script}\n")
    return f"postgresql://tester:{server.password}@127.0.0.1:{server.port}/{name}"


def shop(customers=60):
    """A customer leaves who had a return before they were asked."""
    draw = random.Random(1)
    people, orders, lines, parcels = [], [], [], []
    for number in range(1, customers + 1):
        asked, leaves = f"2021-06-{draw.randint(1, 28):02}", False
        for _ in range(draw.randint(0, 4)):
            placed = f"2021-{draw.randint(1, 9):02}-{draw.randint(1, 28):02}"
            state = draw.choice(["kept", "kept, \"gladly\"", "returned"])
            leaves |= state == "returned" and placed < asked
            orders.append((len(orders) + 1, f"c{number}", placed, state, draw.random() * 90))
            for line in range(1, draw.randint(2, 4)):
                lines.append((len(orders), line, draw.randint(1, 5)))
                parcels += [(len(parcels) + 1, len(orders), line, draw.choice(["van", "bike"]))]
        people.append((f"c{number}", asked, draw.choice([None, 20, 31, 45]),
                       None if number % 10 == 0 else "yes" if leaves else "no"))
    return Database(
        {"customers": table("customer_id asked age leaves", people),
         "orders": table("id customer_id placed state total", orders),
         "order_lines": table("order_id line_no quantity", lines),
         "parcels": table("parcel_id order_id line_no carrier", parcels)},
        {"customers": ["customer_id"], "orders": ["id"], "order_lines": ["order_id", "line_no"],
         "parcels": ["parcel_id"]},
        [("orders", ["customer_id"], "customers", ["customer_id"]),
         ("order_lines", ["order_id"], "orders", ["id"]),
         ("parcels", ["order_id", "line_no"], "order_lines", ["order_id", "line_no"])])
