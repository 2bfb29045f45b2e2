"""Running the built program on files in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIAS = "head_pred(f,1). body_pred(p,2). body_pred(q,1).\n"
BK = "p(a,x). p(b,y). p(c,z). q(x). q(y).\n"
EXS = "pos(f(a)). pos(f(b)). neg(f(c)).\n"


def command(*arguments):
    return [os.environ["LAKATOS"], *map(str, arguments)]


def lakatos(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=60)


def rules(report):
    return sorted(rule["text"] for rule in report["rules"])


def counts(report):
    return tuple(report[count] for count in ("tp", "fn", "tn", "fp"))


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def task(self, bias=BIAS, bk=BK, exs=EXS):
        for name, text in {"bias": bias, "bk": bk, "exs": exs}.items():
            self.write(f"{name}.pl", text)
        return self.folder

    def report(self, *arguments, status=0):
        """The JSON result, with what was said on stderr under "stderr"."""
        done = lakatos(*arguments, "--json")
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout) | {"stderr": done.stderr}

    def assert_refused(self, done, *parts):
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        for part in parts:
            self.assertIn(part, done.stderr)
