"""The package of lakatos-mpi, as installed."""

import os
import subprocess
import unittest
from pathlib import Path

from support.shared_search import MPIRUN, run

PREFIX = Path(os.environ["LAKATOS_PREFIX"])


def dependencies(name):
    (package,) = Path(os.environ["LAKATOS_PACKAGES"]).glob(f"{name}_*.deb")
    return subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)


class MpiPackage(unittest.TestCase):
    def test_only_it_needs_mpi(self):
        self.assertIn("libopenmpi", dependencies("lakatos-mpi"))
        self.assertNotIn("mpi", dependencies("lakatos"))

    def test_it_learns_on_two_ranks(self):
        done = run([*MPIRUN, "-n", "2", PREFIX / "bin/lakatos-mpi", "learn",
                    PREFIX / "share/doc/lakatos/examples/grandparent"])
        self.assertIn("grandparent(A,B) :- parent(A,C), parent(C,B).", done.stdout)
