"""The manual shows what the product does."""

import re
import unittest

from manual import PAGES, with_real_output, without_times
from support.product import ROOT, lakatos


class Manual(unittest.TestCase):
    maxDiff = None

    def test_examples_show_their_whole_output(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(without_times(page.read_text()),
                                 without_times(with_real_output(page)), "run `make docs`")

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
