"""Runs the examples of a page of the manual, in order, and gives the page with their real output.

```LANGUAGE file=PATH   is saved as that file
```console              each `$ ` line is run in a shell, and followed by all that it prints
```pycon                the same for each `>>> ` statement
Any other code line that starts with `lakatos ` and has no PLACEHOLDER must not be refused.

As a script, it rewrites the pages: see `make docs`.
"""

import contextlib
import doctest
import io
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.product import ROOT

(LIBRARY,) = Path(os.environ["LAKATOS_PREFIX"]).glob("lib/**/liblakatos.so")
PATHS = {"PKG_CONFIG_PATH": LIBRARY.parent / "pkgconfig", "LD_LIBRARY_PATH": LIBRARY.parent}
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$|((?:^    [^\n]*\n)+)", re.M | re.S)
COMMAND = re.compile(r"^ *(?:\$ )?(?:build/)?(lakatos (?:.*\\\n)*.*)", re.M)
PLACEHOLDER = re.compile(r" [A-Z]{3,}\b")
TIME = re.compile(r'(?<="seconds": )[\d.e-]+| *[\d.]+(?= m?s\b)')
# What the reference's examples take for granted.
PRELUDES = {
    "commands.md": """lakatos learn examples/grandparent --output program.pl
        lakatos learn examples/loans.csv --output model.pl"""
}


class Examples:
    def __init__(self, folder):
        self.folder = folder
        self.names = {}

    def shell(self, command):
        return subprocess.run(
            ["bash", "-c", command], cwd=self.folder, env=os.environ | PATHS, timeout=120,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )

    def console(self, block):
        return "".join(f"$ {command}\n{self.shell(command.removeprefix('build/')).stdout}"
                       for command in re.findall(r"^\$ (.*)", block, re.M))

    def python(self, block):
        session = io.StringIO()
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(session):
            for example in doctest.DocTestParser().get_examples(block):
                print(">>> " + example.source.rstrip("\n").replace("\n", "\n... "))
                try:
                    exec(compile(example.source, "<manual>", "single"), self.names)
                except Exception as error:
                    if not example.exc_msg:
                        raise
                    kind = type(error)
                    print(f"Traceback (most recent call last):\n"
                          f"{kind.__module__}.{kind.__name__}: {error}")
        return session.getvalue()

    def run(self, match):
        kind, fenced, indented = match.groups("")
        if kind in ("console", "pycon"):
            return f"```{kind}\n{(self.console if kind == 'console' else self.python)(fenced)}```"
        if " file=" in kind:
            path = self.folder / kind.split("=")[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(fenced)
            return match[0]
        for command in COMMAND.findall(fenced or indented):
            if not PLACEHOLDER.search(command):
                done = self.shell(f"set -o pipefail; {command}")
                assert done.returncode in (0, 1), f"{command}\n{done.stdout}"
        return match[0]


def with_real_output(page):
    with tempfile.TemporaryDirectory() as scratch:
        examples = Examples(Path(scratch))
        shutil.copytree(ROOT / "examples", examples.folder / "examples")
        examples.shell(PRELUDES.get(page.name, "true")).check_returncode()
        return BLOCK.sub(examples.run, page.read_text())


def without_times(text):
    return TIME.sub("", text)


if __name__ == "__main__":
    for page in PAGES:
        text = with_real_output(page)
        if without_times(text) != without_times(page.read_text()):
            page.write_text(text)
