"""Running `check` on a database, and reading what it says."""

import sqlite3
from contextlib import closing

from support.databases import Database
from support.product import lakatos
from support.tables import TableCase

LEAVES = ("--target", "customers.leaves")


def links(survey):
    return {"{}.{}={}.{}".format(link["child"], "+".join(link["child_columns"]), link["parent"],
                                 "+".join(link["parent_columns"])) for link in survey["links"]}


def by_table(survey, field):
    return {each["name"]: each[field] for each in survey["tables"]}


def columns(survey, name, field="role"):
    return {column["name"]: column[field] for column in by_table(survey, "columns")[name]}


def without_origins(survey):
    return ([each | {"key_origin": None} for each in survey["tables"]],
            [each | {"origin": None} for each in survey["links"]])


class WithDatabases(TableCase):
    def script(self, text, name="data.db"):
        with closing(sqlite3.connect(self.folder / name)) as connection:
            connection.executescript("PRAGMA synchronous = off;" + text)
        return self.folder / name

    def survey(self, tables, *options):
        return self.report("check", Database(tables).csv(self.folder), *options)

    def refuses(self, tables, options, *parts):
        self.assert_refused(lakatos("check", Database(tables).csv(self.folder), *options), *parts)
