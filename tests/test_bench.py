"""The benchmarks' generators and harness work. No time is asserted."""

import os
import subprocess
import sys
from pathlib import Path

from support.product import ROOT, InFolder

sys.path.append(str(ROOT))
from bench import tasks  # noqa: E402
from bench.inputs import Inputs  # noqa: E402


class Bench(InFolder):
    def bench(self, *arguments, status=0):
        """The rows of the table, each as a dictionary."""
        build = Path(os.environ["LAKATOS"]).parent
        done = subprocess.run([sys.executable, "-m", "bench", "--markdown", "--repeats=1",
                               "--no-threads", "--build", build, *arguments],
                              cwd=ROOT, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        header, _, *rows = [line[2:-2].split(" | ") for line in done.stdout.splitlines()]
        return [dict(zip(header, row, strict=True)) for row in rows]

    def test_each_planted_program_fits_its_task(self):
        for generator in (tasks.flat, tasks.derived, tasks.graph, tasks.lists, tasks.inventing,
                          tasks.numeric, tasks.join):
            with self.subTest(generator.__name__):
                task = Inputs(self.folder, 1).make(generator, examples=60)
                score = self.report("test", task, task / "planted.pl")
                self.assertEqual((score["fn"], score["fp"]), (0, 0))
                self.assertGreater(min(score["tp"], score["tn"]), 5)

    def test_the_seed_decides_the_input(self):
        first, again, other = (
            (Inputs(self.folder / name, seed).make(tasks.flat, examples=20) / "bk.pl").read_text()
            for name, seed in (("first", 1), ("again", 1), ("other", 2)))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_scenarios_are_selected_and_scaled(self):
        small, large = self.bench("subsumes/*", "--scale=10")
        self.assertEqual((small["Size"], small["CPU growth"], large["Size"]), ("10", "", "100"))
        self.assertIn("×", large["CPU growth"])
        rows = self.bench("learn/flat/examples", "c/flat/examples", "--scale=1")
        self.assertEqual([row["Status"] for row in rows], ["optimal, size 8"] * 2)

    def test_a_folder_of_tasks_beside_a_peer(self):
        self.task()
        for name, text in {"bias": "head_pred(", "bk": "", "exs": ""}.items():
            self.write(f"broken/{name}.pl", text)
        good, broken = self.bench("--tasks", self.folder, "--peer", "test -s {}/bk.pl", status=1)
        self.assertEqual((good["Status"], good["Peer's status"]), ("optimal, size 3", "ok"))
        self.assertEqual((broken["Status"][:6], broken["Peer's status"]), ("FAILED", "no"))
