"""--report, --dot and the explanation of a table's row."""

import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from support.product import BK, EXS, ROOT, InFolder, lakatos

MARKUP = '<img src=x onerror="alert(1)"></svg>&amp;'
MODEL = f"""% Lakatos table model, format 1.
:- dynamic 'risk = high'/1, 'risk = low'/1.
old(R) :- number(R, age, A), A > 60.
'risk = high'(R) :- old(R), text(R, '{MARKUP}', yes).
'risk = low'(R) :- \\+ 'risk = high'(R).
"""
QUOTED = '"' + MARKUP.replace('"', '""') + '"'
TABLE = f"age,{QUOTED},risk\n70,yes,high\n30,yes,low\n65,no,high\n,no,low\n80,yes,low\n"


class Page(HTMLParser):
    """The text of each element, listed by tag and by tag.class."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.open, self.links = {}, [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        pieces = []
        for key in [tag] + [f"{tag}.{name}" for name in attributes.get("class", "").split()]:
            self.texts.setdefault(key, []).append(pieces)
        if tag != "meta":
            self.open.append(pieces)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        for pieces in self.open:
            pieces.append(data)

    def __getitem__(self, key):
        return ["".join(pieces) for pieces in self.texts.get(key, [])]


class Reports(InFolder):
    def page(self, *arguments, status=0):
        done = lakatos(*arguments, "--report", self.folder / "out.html")
        self.assertEqual(done.returncode, status, done.stderr)
        return Page((self.folder / "out.html").read_text())

    def table(self):
        return self.write("data.csv", TABLE), self.write("model.pl", MODEL)

    def assert_text_stays_text(self, page):
        self.assertEqual(page["img"] + page["script"], [])
        self.assertIn(MARKUP, page["title"])
        self.assertTrue(all(link.startswith("#") for link in page.links))

    def test_of_a_task(self):
        page = self.page("learn", self.task(bk=BK + "p(d,w).", exs=EXS + "pos(f(d))."), status=1)
        self.assertIn("f(A) :- p(A,B), q(B).", page["code"])
        self.assertEqual(page["td.count"], ["2", "0"])
        self.assertEqual((page["td.right"], page["td.wrong"]), (["2", "1"], ["1"]))
        self.assertIn("q(w)  % fails: no such fact", page["pre"][0])
        self.assertIn("cannot tell", page["ul"][0])
        self.assertEqual([len(page[key]) for key in ("a.vertex", "path.bound")], [3, 1])

    def test_the_best_so_far_never_rises(self):
        for source in ROOT / "examples/loans.csv", ROOT / "examples/bridges":
            self.page("learn", source)
            (line,) = re.findall(r'class="line cost" d="M\S+ (.*?)"',
                                 (self.folder / "out.html").read_text())
            depths = [float(y) for y in re.findall(r"(?:^|V)([\d.]+)", line)]
            self.assertEqual(depths, sorted(depths))

    def test_of_a_table(self):
        page = self.page("test", *self.table())
        self.assertEqual(page["td.count"], ["3", "2", "1", "3", "1"])
        self.assertEqual((page["td.right"], page["td.wrong"]), (["1", "2"], ["1", "1"]))
        self.assertEqual(page["summary"], ["row 3 risk is high, but the model gives low",
                                           "row 5 risk is low, but the model gives high"])
        self.assertEqual(page["td.sentence"][0], "1IF age is above 60 THEN old holds")
        self.assertEqual(page["text.heading"], ["given", "layer 1", "layer 2", "layer 3"])
        self.assert_text_stays_text(page)

    @unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
    def test_in_a_browser(self):
        written = self.page("test", *self.table())
        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
            --disable-background-networking --disable-component-update""".split()
        flags += [f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        done = subprocess.run(["chromium", *flags, (self.folder / "out.html").as_uri()],
                              capture_output=True, text=True, timeout=120, check=True)
        shown = Page(done.stdout)
        self.assert_text_stays_text(shown)
        for key in ("a.vertex", "td", "details"):
            self.assertEqual(shown[key], written[key])

    def test_graph_alone_with_recursion_and_negation(self):
        program = self.write("f.pl", "f(A) :- p(A,B), f(B).\nf(A) :- \\+ g(A), A \\= c.\ng(c).")
        self.report("test", self.task(), program, "--dot", self.folder / "out.dot")
        dot = (self.folder / "out.dot").read_text()
        names = dict(re.findall(r'(\w+) \[label="(.*?)"', dot))
        arcs = {(names[a], names[b], bool(style))
                for a, b, style in re.findall(r"(\w+) -> (\w+)(.*);", dot)}
        self.assertEqual(arcs, {("p/2", "f/1", False), ("f/1", "f/1", False), ("g/1", "f/1", True)})

    def test_the_graph_has_what_is_passed(self):
        program = self.write("f.pl", "f(A) :- maplist(p(A),[x]), include(g,[A],_), p(A,q).\ng(c).")
        self.report("test", self.task(), program, "--dot", self.folder / "out.dot")
        dot = (self.folder / "out.dot").read_text()
        self.assertEqual(sorted(re.findall(r'label="(.*?)"', dot)),
                         ["f/1", "g/1", "include/3", "maplist/2", "p/2"])
        program = self.write("f.pl", "f(A) :- maplist(q,[A]).")
        self.report("test", self.task(), program, "--dot", self.folder / "out.dot")
        self.assertIn('"q/1"', (self.folder / "out.dot").read_text())

    def test_the_program_survives_a_report_that_cannot_be_written(self):
        done = lakatos("learn", self.task(), "--report", self.folder / "missing" / "out.html")
        self.assertEqual(done.returncode, 2)
        self.assertIn("f(A) :- p(A,B), q(B).", done.stdout)
        self.assertIn("out.html: cannot write", done.stderr)

    def test_a_row(self):
        table, model = self.table()
        (target,) = self.report("explain", model, table, "--row", 4)["targets"]
        self.assertEqual((target["predicted"], target["actual"]), ("low", "low"))
        lines = lakatos("explain", model, table, "--row", 2).stdout.splitlines()
        self.assertEqual(lines[0], "Row 2: risk = low; the table says low.")
        self.assertTrue(lines[-1].endswith("age > 60  % fails: the cell is 30"), lines)
        self.assert_refused(lakatos("explain", model, table, "--row", 6), "no row 6", "has 5")
        self.assert_refused(lakatos("explain", model, table), "--row N")
