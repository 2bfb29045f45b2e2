"""Runs the examples of each page of the manual, in order, in a scratch folder.

```LANGUAGE file=PATH   is saved as that file
```console              runs each `$ ` line, and compares what it prints; ... matches anything
```pycon                is a doctest
Any other code line that starts with `lakatos ` and has no PLACEHOLDER must not be refused.
"""

import contextlib
import doctest
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support.product import ROOT, InFolder, lakatos

(LIBRARY,) = Path(os.environ["LAKATOS_PREFIX"]).glob("lib/**/liblakatos.so")
PATHS = {"PKG_CONFIG_PATH": LIBRARY.parent / "pkgconfig", "LD_LIBRARY_PATH": LIBRARY.parent}
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$|((?:^    [^\n]*\n)+)", re.M | re.S)
COMMAND = re.compile(r"^ *(?:\$ )?(?:build/)?(lakatos (?:.*\\\n)*.*)", re.M)
PLACEHOLDER = re.compile(r" [A-Z]{3,}\b")
# What the reference's examples take for granted.
PRELUDES = {
    "commands.md": """lakatos learn examples/grandparent --output program.pl
        lakatos learn examples/loans.csv --output model.pl"""
}


class Page(InFolder):
    def __init__(self, page):
        super().__init__("run_examples")
        self.page = page
        self.names = {}

    def __str__(self):
        return f"the examples of {self.page.name}"

    def shell(self, command):
        return subprocess.run(
            ["bash", "-c", command], cwd=self.folder, env=os.environ | PATHS, timeout=120,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )

    def run_examples(self):
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        self.shell(PRELUDES.get(self.page.name, "true")).check_returncode()
        for kind, fenced, indented in BLOCK.findall(self.page.read_text()):
            if " file=" in kind:
                self.write(kind.split("=")[1], fenced)
            elif kind == "console":
                self.run_console(fenced)
            elif kind == "pycon":
                self.run_doctest(fenced)
            else:
                self.run_commands(fenced or indented)

    def run_console(self, block):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            printed = self.shell(command.removeprefix("build/")).stdout
            same = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
            self.assertTrue(same, f"{command}\nshould print\n{expected}but printed\n{printed}")

    def run_doctest(self, block):
        test = doctest.DocTestParser().get_doctest(block, self.names, self.page.name, None, 0)
        report = []
        with contextlib.chdir(self.folder):
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
            failed, _ = runner.run(test, out=report.append, clear_globs=False)
        self.names = test.globs
        self.assertFalse(failed, "".join(report))

    def run_commands(self, block):
        for command in COMMAND.findall(block):
            if not PLACEHOLDER.search(command):
                done = self.shell(f"set -o pipefail; {command}")
                self.assertIn(done.returncode, (0, 1), f"{command}\n{done.stdout}")


class Manual(unittest.TestCase):
    def test_the_reference_is_current(self):
        generated = lakatos("--generate", "markdown").stdout
        self.assertEqual((ROOT / "docs/commands.md").read_text(), generated, "run `make docs`")

    def test_links_lead_somewhere(self):
        broken = []
        for page in PAGES:
            for link, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / link if link else page
                if not target.exists() or anchor and anchor not in anchors(target):
                    broken.append(f"{page.name}: {link}#{anchor}")
        self.assertEqual(broken, [])

    def test_options_in_the_prose_exist(self):
        known = set(re.findall(r"--[\w-]+", (ROOT / "docs/commands.md").read_text()))
        for page in PAGES:
            named = re.findall(r"`(?:lakatos [^`]*? )?(--[\w-]+)", page.read_text())
            self.assertEqual(set(named) - known, set(), page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def load_tests(loader, tests, pattern):
    tests.addTests(map(Page, PAGES))
    return tests
