"""Tests that apply a written model to an SQLite file."""

import sqlite3
from contextlib import closing

from .tables import TableCase

HEADING = "% Lakatos table model, format 3.\n"


class DatabaseCase(TableCase):
    def sqlite(self, script):
        path = self.folder / "bank.sqlite"
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"PRAGMA synchronous = OFF; {script}")
        return path
