"""A database as a dict of pandas frames."""

import sqlite3
from contextlib import closing

import lakatos
import pandas
from support.databases import shop
from support.product import InFolder

LEAVES = "customers.leaves"


class Frames(InFolder):
    def test_frames_give_what_a_file_does(self):
        path, frames = shop().sqlite(self.folder), shop().shuffled(1).frames()
        frames["orders"]["placed"] = pandas.to_datetime(frames["orders"]["placed"])
        frames["orders"]["state"] = frames["orders"]["state"].astype("category")
        frames["customers"] = frames["customers"].set_index("customer_id")
        frames["parcels"]["order_id"] = frames["parcels"]["order_id"].astype(float)
        model = lakatos.learn(frames, target=LEAVES)
        self.assertIn("returned", model.program)
        self.assertEqual(model.program, lakatos.learn(path, target=LEAVES).program)
        self.assertEqual(lakatos.predict(model, frames).text, lakatos.predict(model, path).text)
        self.assertEqual(lakatos.test(frames, model).text, lakatos.test(path, model).text)
        self.assertEqual(lakatos.facts(model, shop().frames()).text,
                         lakatos.facts(model, path).text)
        self.assertIn("returned", lakatos.explain_row(model, frames, key="c1").text)
        self.assertIn("<p>Each example is a row of customers", model._repr_html_())

    def test_odd_frames_are_ordinary(self):
        frames = {"a/b, c": pandas.DataFrame({"id": [b"\1", b"\2"], 5: ["total", "it's\n"],
                                              "photo": [b"", b"\xff"]}),
                  "none": pandas.DataFrame({"id": pandas.Series(dtype=int)}),
                  "d": pandas.DataFrame({"x": [b"\2", None, b"\3"]})}
        survey = lakatos.check(frames, link={"d.x": "a/b, c.id"}).fields
        self.assertEqual([each["rows"] for each in survey["tables"]], [2, 3, 0])
        self.assertEqual([each["role"] for each in survey["tables"][0]["columns"]],
                         ["key", "attribute", "blob"])
        self.assertEqual([(each["linked"], each["dangling"]) for each in survey["links"]], [(1, 1)])

    def test_what_is_no_database_is_refused(self):
        for frames in {}, {"a": [1]}, {"a": pandas.DataFrame([[1, 2]], columns=["x", "x"])}:
            self.assertRaises(lakatos.UsageError, lakatos.check, frames)
        with self.assertRaisesRegex(lakatos.InputError, "<frames>, table orders: no column"):
            lakatos.learn(shop().frames(), target="orders.absent")

    def test_an_sqlite_file_may_be_provided_from_memory(self):
        path = shop().sqlite(self.folder)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = wal")
        files = {"db": path.read_bytes()}
        provided = lakatos._call.call(lakatos.Result, "check", ["db"], {}, files)
        self.assertEqual(provided.text, lakatos.check(path).text)
