"""lakatos-mpi, in real jobs of mpirun."""

import unittest

from support.shared_search import (MPI_PROGRAM, STRATEGIES, SharedSearch, counted_work, on_ranks,
                                   run)


@unittest.skipUnless(MPI_PROGRAM.exists(), "MPI is not installed")
class Ranks(SharedSearch):
    def assert_as_alone(self, *arguments, ranks=(3,), status=0):
        """A rank that takes another path than rank 0 drops out, with a warning."""
        alone = run(on_ranks(None, *arguments))
        self.assertEqual(alone.returncode, status, alone.stderr)
        for count in ranks:
            shared = run(on_ranks(count, *arguments, "--threads", 2 if count == 2 else 1))
            self.assertEqual((shared.returncode, shared.stdout), (status, alone.stdout),
                             shared.stderr)
            self.assertNotIn("dropped out", shared.stderr)
            self.assertEqual(counted_work(shared), counted_work(alone))
        return alone

    def test_each_search_takes_one_path_on_any_number_of_ranks(self):
        for name in STRATEGIES:
            with self.subTest(name):
                alone = self.assert_as_alone(*self.learning(name), "--stats", ranks=(1, 2, 5))
                self.assertIn("% optimal", alone.stdout)
                self.assertTrue(counted_work(alone))
