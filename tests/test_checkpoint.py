"""--checkpoint, in one process. test_ranks.py has it under MPI."""

import json
import resource
import signal
import subprocess
from pathlib import Path

from support.product import BK, ROOT, command, lakatos
from support.shared_search import (ENDLESS, FINE, STRATEGIES, SharedSearch, counted_work,
                                   graph_task, run, send)


class Resuming(SharedSearch):
    def test_a_finished_search_is_read_back_on_any_number_of_threads(self):
        for name in STRATEGIES:
            with self.subTest(name):
                self.checkpoint.unlink(missing_ok=True)
                alone = lakatos(*self.learning(name), "--stats")
                for threads in (2, 1):
                    saved = lakatos(*self.learning(name), *self.saving, "--threads", threads)
                    self.assert_same_search(saved, alone)
                self.assertIn("going on from", saved.stderr)
                if name != "joins":
                    self.assertLess(self.pruned(saved), self.pruned(alone))

    def test_a_run_that_is_killed_at_random_moments_reaches_the_same_proof(self):
        self.kill_and_resume([None] * 6)

    def test_sigterm_saves_the_best_program_and_the_finished_jobs(self):
        never = "--tune=checkpoint_milliseconds=100000000"
        learning = ("learn", self.task(**ENDLESS), "--noisy", "--search=exact", "--checkpoint",
                    self.checkpoint, never)
        with self.start(command(*learning, "--verbose")) as process:
            self.await_bound(process)
            before = self.checkpoint.stat().st_size
            process.terminate()
            stopped = process.communicate()[0]
        self.assertGreater(self.checkpoint.stat().st_size, 2 * before)
        with self.start(command(*learning, "--verbose")) as process:
            next(line for line in process.stderr if "going on from" in line)
            second = lakatos(*learning)
            send([process.pid], signal.SIGINT)
            self.assertLessEqual(*(int(text.split("% cost ")[1].split()[0])
                                   for text in (process.communicate()[0], stopped)))
        self.assert_refused(second, "another run is using this checkpoint")

    def test_a_timeout_says_whether_the_run_got_further(self):
        """A slow machine gets more time. With no round long enough to save, nothing is."""
        task = self.task(**ENDLESS)
        for options, advanced in ((FINE, True), (["--tune=shared_round=100000000000"], False)):
            self.checkpoint.unlink(missing_ok=True)
            for seconds in (0.3, 1, 3, 10):
                report = json.loads((done := lakatos(
                    "learn", task, "--noisy", "--search=exact", "--checkpoint", self.checkpoint,
                    "--json", "--timeout", seconds, *options)).stdout)
                if report.get("checkpoint_advanced") is advanced:
                    break
            self.assertIs(report["checkpoint_advanced"], advanced)
            self.assertEqual("needs a longer --timeout" in done.stderr, not advanced)

    def test_a_search_that_takes_another_path_drops_the_rest(self):
        """The background reads a file that is no part of the task."""
        switch = self.write("switch", "")
        task = graph_task(1)
        task["bk"] = task["bk"].replace("m7(n(X,_)) :- ",
                                        f"m7(n(X,_)) :- (exists_file('{switch}') ; X < 40), ")
        learning = ("learn", self.task(**task), *FINE)
        self.assertEqual(lakatos(*learning, *self.saving).returncode, 0)
        switch.unlink()
        alone, astray = lakatos(*learning, "--stats"), lakatos(*learning, *self.saving)
        self.assertIn("has taken another path", astray.stderr)
        self.assertEqual((astray.stdout, counted_work(astray)), (alone.stdout, counted_work(alone)))
        self.assert_same_search(lakatos(*learning, *self.saving), alone)

    def test_a_full_disk_costs_only_the_checkpoint(self):
        learning = self.learning("flat")
        full = subprocess.run(
            command(*learning, *self.saving), capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000)))
        self.assertIn("the checkpoint is not up to date", full.stderr)
        self.assertIn("% optimal", full.stdout)
        self.assert_same_search(run(command(*learning, *self.saving)), full)


class Refusing(SharedSearch):
    def learn(self, *options):
        return lakatos("learn", self.folder, "--checkpoint", self.checkpoint, *options)

    def assert_kept(self, contents, *options, reason):
        self.checkpoint.write_bytes(contents)
        self.assert_refused(self.learn(*options), reason)
        self.assertEqual(self.checkpoint.read_bytes(), contents)

    def saved(self, **task):
        self.task(**task)
        self.assertEqual(self.learn().returncode, 0)
        return self.checkpoint.read_bytes()

    def test_other_options(self):
        saved = self.saved()
        self.assert_kept(saved, "--max-vars=3", reason="another setting of --max-vars")
        self.assert_kept(saved, "--noisy", reason="another setting of --noisy")
        self.assertEqual(self.learn("--timeout=9", "--json", "--memory=999").returncode, 0)

    def test_another_task(self):
        for name in ("bk.pl", "exs.pl", "bias.pl", "more.pl", "more.lp"):
            with self.subTest(name):
                self.checkpoint.unlink(missing_ok=True)
                self.write("more.pl", "r(a).\n")
                self.write("more.lp", "body_pred(q,1).\n")
                saved = self.saved(bk=BK + ":- consult(more).\n",
                                   bias='head_pred(f,1). body_pred(p,2). #include "more.lp".\n')
                self.write(name, (self.folder / name).read_text() + "% changed\n")
                self.assert_kept(saved, reason="of another task, or its files have changed")

    def test_another_version(self):
        version = lakatos("--version").stdout.split()[1].encode()
        program = self.write("other", Path(command()[0]).read_bytes().replace(
            version + b"\0", b"9" * len(version) + b"\0"))
        program.chmod(0o755)
        self.task()
        self.assertEqual(run([program, "learn", self.folder, *self.saving]).returncode, 0)
        self.assert_kept(self.checkpoint.read_bytes(), reason="is of version 999")

    def test_a_damaged_file(self):
        saved = self.saved()
        for place in (24, 31, 33, 40, 47, 55, 60, len(saved) // 2, len(saved) - 1):
            flipped = saved[:place] + bytes([saved[place] ^ 64]) + saved[place + 1:]
            for damaged in (saved[:place], flipped):
                self.assert_kept(damaged, reason="the checkpoint is damaged")

    def test_half_an_entry_at_the_end_is_no_damage(self):
        saved = self.saved()
        self.checkpoint.write_bytes(saved + saved[40:90])
        self.assertIn("going on from", self.learn().stderr)

    def test_other_files_are_left_alone(self):
        self.task(bk=BK + ":- consult(empty).\n")
        empty = self.write("empty.pl", "")
        self.assert_kept(b"my notes\n", reason="this is not a checkpoint")
        self.assert_refused(self.learn("--checkpoint", self.folder / "bk.pl"), "not a checkpoint")
        self.assert_refused(self.learn("--checkpoint", empty), "would replace the input")
        self.assertEqual(empty.read_text(), "")
        self.assert_refused(self.learn("--output", self.checkpoint), "two outputs")
        for special in (self.folder, "-", "/dev/null"):
            self.assert_refused(self.learn("--checkpoint", special), "must be a regular file")
        self.assert_refused(self.learn("--checkpoint", self.folder / "no/such"), "cannot write")

    def test_what_is_not_one_exact_search(self):
        self.task()
        for options in (["--folds=2"], ["--model=tree"], ["--search=heuristic"], [self.folder]):
            self.assert_refused(self.learn(*options), "--checkpoint saves one exact search")
        self.assert_refused(lakatos("learn", ROOT / "examples/loans.csv", *self.saving), "a table")
        self.assertFalse(self.checkpoint.exists())
