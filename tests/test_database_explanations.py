"""A database's model in sentences, explanations and reports."""

from support.sqlite_case import HEADING, DatabaseCase

SHOP = """CREATE TABLE shop (town text, n integer, opened text, rent real, fate text,
        PRIMARY KEY (town, n));
    CREATE TABLE sale (id integer PRIMARY KEY, town text, n integer, day text, price real,
        "<i>" text);
    INSERT INTO shop VALUES ('Ely', 1, '2020-02-01', 4, 'open'),
        ('Ely', 2, '2020-02-01', 9, 'open');
    INSERT INTO sale VALUES (20, 'Ely', 1, '2020-02-01', 1, 'refund'),
        (21, 'Ely', 1, '2019-01-01', 2, 'refund'), (22, 'Ely', 1, '2020-01-30', NULL, 'refund');
    INSERT INTO sale WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k WHERE i < 7)
        SELECT i, 'Ely', 1, '2020-01-0' || i, 10 - i, 'sold' FROM k;"""
SHOP_SCHEMA = HEADING + """examples(shop, [town, n]). time(shop, opened). time(sale, day).
link(shop, sale, many(sale), [town = town, n = n]).
column('shop.opened', date, []). column('sale.day', date, []). column('sale.price', number, []).
column('sale.<i>', text, []). column(rent, number, []).
computed(R, refunds, count) :- linked(R, sale, A), text(A, 'sale.<i>', refund), within(A, 30).
computed(R, 'least price of sale minus rent', least(A, 'sale.price') - rent) :- linked(R, sale, A).
"""
SHOP_RULES = SHOP_SCHEMA + """
'fate = shut'(R) :- number(R, refunds, A), A > 0,
    number(R, 'least price of sale minus rent', B), B < 0.
'fate = shut'(R) :- number(R, refunds, 0), \\+ (number(R, refunds, A), A < 3).
'fate = open'(R) :- \\+ 'fate = shut'(R).
"""
REFUND = 'linked row in sale such that sale.<i> is "refund" and it is in the last 30 days'


class Explanations(DatabaseCase):
    def setUp(self):
        super().setUp()
        self.model, self.path = self.write("m.pl", SHOP_RULES), self.sqlite(SHOP)

    def test_sentences(self):
        text = self.output("export", self.model).replace('"sale.<i>"', "sale.<i>")
        schema, _, *rules = text.split("\n\n")
        self.assertEqual(schema.splitlines(), [
            "Each example is a row of shop, known by its town and n.",
            "For a row of shop, sale means the rows of sale whose town is its town and whose n is "
            "its n.",
            "An example sees a linked row of sale only if sale.day is earlier than its own opened.",
            'refunds means the count of sale (sale.<i> is "refund", last 30 days).'])
        self.assertEqual([" ".join(rule.split()) for rule in rules[:2]], [
            f'Rule 1 IF there is a {REFUND} AND least price of sale minus rent is below 0 '
            'THEN fate is "shut"',
            f'Rule 2 IF there is no {REFUND} AND refunds is at least 3 THEN fate is "shut"'])
        self.assertIn("rule 1: there is a linked row in sale such that",
                      self.output("predict", self.model, self.path, "--why"))

    def test_the_linked_rows_behind_a_test(self):
        printed = self.output("explain", self.model, self.path, "--key", "Ely, 1.0")
        self.assertEqual(printed, self.output("explain", self.model, self.path, "--row", 1))
        lines = printed.splitlines()
        self.assertEqual(lines[0], "shop (Ely, 1): fate = shut; the table says open.")
        self.assertEqual([line.lstrip("│├└─ ") for line in lines[3:13]], [
            "refunds > 0  % holds: it is 1", "sale 22: <i> = refund, day = 2020-01-30",
            "least price of sale minus rent < 0  % holds: it is -2",
            "sale 21: price = 2, day = 2019-01-01", "sale 7: price = 3, day = 2020-01-07",
            "sale 6: price = 4, day = 2020-01-06", "sale 5: price = 5, day = 2020-01-05",
            "sale 4: price = 6, day = 2020-01-04", "and 3 more", "shop (Ely, 1): rent = 4"])
        self.assertIn("no such row", self.output("explain", self.model, self.path, "--row", 2))
        found = self.report("explain", self.model, self.path, "--key", "Ely,1")
        self.assertEqual(found["key"], {"town": "Ely", "n": "1"})
        row, = found["targets"][0]["explanations"][0]["steps"][0]["steps"][0]["rows"]
        self.assertEqual(row, {"table": "sale", "key": {"id": "22"},
                               "cells": {"<i>": "refund", "day": "2020-01-30"}})

    def test_a_linked_row_without_a_declared_key(self):
        for column, title in ("id", "sale 22: "), ("till", "row 3 of sale: "):
            path = self.sqlite(SHOP.replace("id integer PRIMARY KEY", column))
            self.assertIn(title, self.output("explain", self.model, path, "--row", 1))

    def test_a_tree_shows_them_on_its_path(self):
        self.model.write_text(SHOP_SCHEMA + """node2(R) :- number(R, refunds, A), A > 0.
            node3(R) :- \\+ node2(R). 'fate = shut'(R) :- node2(R).
            'fate = open'(R) :- node3(R).""")
        printed = self.output("explain", self.model, self.path, "--row", 1)
        self.assertIn("% holds: it is 1\n└─ sale 22: <i> = refund", printed)

    def test_the_report_lists_links_and_names_rows_by_key(self):
        page, dot = self.folder / "page.html", self.folder / "graph.dot"
        self.output("test", self.path, self.model, "--report", page, "--dot", dot)
        for part in ("shop.town = sale.town, shop.n = sale.n", "only if sale.day is earlier",
                     "<code>shop (Ely, 1)</code>", "sale 22: &#60;i&#62; = refund"):
            self.assertIn(part, page.read_text())
        self.assertNotIn("<i>", page.read_text())
        size = self.report("test", self.path, self.model)["size"]
        self.assertEqual(size, 17)
        self.assertIn(f"<dt>literals</dt><dd>{size}</dd>", page.read_text())
        self.assertIn('t0 -> t1 [arrowhead=crow, label="sale"]', dot.read_text())

    def test_refusals(self):
        self.refused("sees only one row", "export", self.model, "--to", "python")
        self.refused("--table is for", "export", self.model, "--to", "sqlite", "--table", "t")
        explain = "explain", self.model, self.path
        self.refused("no row has 'Ely' as its town,n", *explain, "--key", "Ely")
        self.refused("there is no row 3; the table has 2", *explain, "--row", 3)
        self.refused("give one", *explain, "--key", "a", "--row", 1)
        self.refused("--key VALUE", *explain)
        plain = self.write("t.pl", "% Lakatos table model, format 2.\n'y = 1'(R) :- text(R, a, a).")
        self.refused("--row N", "explain", plain, self.write("t.csv", "a\na\n"), "--key", "a")
