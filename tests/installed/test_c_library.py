"""The Debian package's files, used as a C programmer would."""

import gzip
import os
import re
import subprocess
from pathlib import Path

from support.product import ROOT, InFolder

PREFIX = Path(os.environ["LAKATOS_PREFIX"])
EXAMPLES = PREFIX / "share/doc/lakatos/examples"
(LIBRARY,) = PREFIX.glob("lib/**/liblakatos.so")
BIRD = r"optimal, size 3\n(%.*\n)+bird\(A\) :- \w+\(A\), \w+\(A\)\."


class Installed(InFolder):
    def shell(self, command):
        paths = {"PKG_CONFIG_PATH": LIBRARY.parent / "pkgconfig", "LD_LIBRARY_PATH": LIBRARY.parent}
        return subprocess.check_output(
            command, shell=True, text=True, cwd=self.folder, env=os.environ | paths
        )

    def test_the_program_learns(self):
        printed = self.shell(f"{PREFIX}/bin/lakatos learn {EXAMPLES}/grandparent")
        self.assertIn("grandparent(A,B) :- parent(A,C), parent(C,B).", printed)

    def test_pkg_config(self):
        flags = "-std=c99 -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs lakatos)"
        self.assertRegex(self.shell(f"cc {EXAMPLES}/api/learn.c {flags} && ./a.out"), BIRD)

    def test_cmake(self):
        self.shell(f"cmake {EXAMPLES}/api -DCMAKE_PREFIX_PATH={PREFIX} && cmake --build .")
        self.assertRegex(self.shell("./learn"), BIRD)

    def test_the_library_exports_its_header_and_no_more(self):
        header = (ROOT / "include/lakatos.h").read_text()
        declared = re.findall(r"^LAKATOS_API [^(]*?(\w+)\(", header, re.M)
        exported = self.shell(f"nm -D --defined-only --format=just-symbols {LIBRARY}").split()
        self.assertEqual(sorted(exported), sorted(declared))

    def test_the_manual_and_completions_are_there(self):
        page = gzip.decompress((PREFIX / "share/man/man1/lakatos.1.gz").read_bytes())
        self.assertIn(b".SS lakatos learn", page)
        for path in ("bash-completion/completions/lakatos", "zsh/vendor-completions/_lakatos"):
            self.assertIn("--max-vars", (PREFIX / "share" / path).read_text())
