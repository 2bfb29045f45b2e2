"""lakatos-mpi, in real jobs of mpirun."""

import json
import os
import signal
import unittest
from pathlib import Path

from support.product import ROOT, lakatos
from support.shared_search import (ENDLESS, FINE, MPI_PROGRAM, STRATEGIES, SharedSearch,
                                   counted_work, descendants, graph_task, on_ranks, run, send)


def on_rank(rank, goal):
    """A directive for a background."""
    return f":- getenv('OMPI_COMM_WORLD_RANK', '{rank}') -> {goal} ; true.\n"


def processes_of_rank(job, rank):
    """Its relay, its command and its worker."""
    def environment(process):
        try:
            return Path(f"/proc/{process}/environ").read_bytes().split(b"\0")
        except OSError:
            return []
    return [process for process in descendants(job.pid)
            if f"OMPI_COMM_WORLD_RANK={rank}".encode() in environment(process)]


@unittest.skipUnless(MPI_PROGRAM.exists(), "MPI is not installed")
class Ranks(SharedSearch):
    def assert_as_alone(self, *arguments, ranks=(3,)):
        alone = lakatos(*arguments)
        for count in ranks:
            shared = run(on_ranks(count, *arguments, "--threads", 2 if count == 2 else 1))
            self.assert_same_search(shared, alone)
        return alone, shared

    def test_each_search_takes_one_path_on_any_number_of_ranks(self):
        for name in STRATEGIES:
            with self.subTest(name):
                alone, _ = self.assert_as_alone(*self.learning(name), "--stats",
                                                ranks=(2,) if name == "joins" else (1, 2, 5))
                self.assertIn("% optimal", alone.stdout)
                self.assertTrue(counted_work(alone))

    def test_folds_of_a_task(self):
        alone, _ = self.assert_as_alone("learn", self.task(**graph_task(1)), "--folds=4")
        self.assertIn("4 folds, pooled", alone.stdout)

    def test_a_model_and_its_folds(self):
        alone, _ = self.assert_as_alone("learn", ROOT / "examples/loans.csv", "--folds=2", *FINE,
                                        "--effort=0.05")
        self.assertIn("Held out in 2 of 2 folds", alone.stdout)

    def test_many_tasks(self):
        """Rank 0's first task waits until another rank has loaded one."""
        loaded, tasks = self.folder / "loaded", [self.folder / str(seed) for seed in range(4)]
        for seed, task in enumerate(tasks):
            files = graph_task(seed, marks=6)
            files["bk"] += (on_rank(0, f"(repeat, sleep(0.01), exists_file('{loaded}'), !)")
                            + on_rank(1, f"(open('{loaded}', write, S), close(S))"))
            for name, text in files.items():
                self.write(f"{task.name}/{name}.pl", text)
        learning = ("learn", *tasks, self.folder / "missing", "--threads=1")
        shared = run(on_ranks(2, *learning, "--output", self.folder / "results"))
        programs = [{line["task"]: line.get("program") or line["error"]
                     for line in map(json.loads, done.stdout.splitlines())}
                    for done in (shared, lakatos(*learning))]
        self.assertEqual((shared.returncode, len(programs[0])), (2, 5))
        self.assertEqual(*programs)
        rerun = lakatos(*learning, "--output", self.folder / "results")
        self.assertIn("4 of them from an earlier run", rerun.stderr)

    def test_another_command_runs_once(self):
        alone, _ = self.assert_as_alone("subsumes", "f(A) :- p(A,B)", "f(A) :- p(A,A)", ranks=(2,))
        self.assertTrue(alone.stdout)

    def test_an_error_is_given_once(self):
        done = run(on_ranks(3, "learn", self.task(bk="p(a")))
        self.assert_refused(done)
        self.assertEqual((done.stderr.count("bk.pl:1"), done.stderr.count("warning")), (1, 0))

    def test_standard_input_is_refused(self):
        for inputs in (["-"], [self.task(), "-"]):
            self.assert_refused(run(on_ranks(2, "learn", *inputs)), "only rank 0 has")

    def test_copies_that_cannot_talk_are_refused(self):
        with self.start(["env", "SLURM_STEP_NUM_TASKS=4", "OMPI_MCA_ess_singleton_isolated=1",
                         "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self", MPI_PROGRAM, "learn",
                         self.task()]) as process:
            self.assertIn("srun --mpi=pmix", process.communicate()[1])
        self.assertEqual(process.returncode, 2)

    def test_a_time_limit_gives_the_best_program(self):
        done = run(on_ranks(2, "learn", self.task(**ENDLESS), "--noisy", "--timeout=0.7", "--json"))
        self.assertEqual(json.loads(done.stdout)["status"], "timeout")
        self.assertNotIn("dropped out", done.stderr)

    def test_ctrl_c_gives_the_best_program(self):
        words = on_ranks(2, "learn", self.task(**ENDLESS), "--noisy", "--verbose", "--json",
                         grace=True)
        with self.start(words) as job:
            self.await_bound(job)
            send([job.pid], signal.SIGINT)
            self.assertEqual(json.loads(job.communicate()[0])["status"], "interrupted")

    def test_a_job_that_is_killed_at_random_moments_reaches_the_same_proof(self):
        self.kill_and_resume([2, 5, None, 3])

    def test_the_others_do_the_work_of_a_rank_that_is_lost_or_has_other_files(self):
        task = graph_task(4, marks=14, max_vars=5)
        task["bk"] += on_rank(2, "consult(other)")
        self.write("other.pl", ":- multifile mark/2. mark(1,_).")
        learning = ("learn", self.task(**task), *FINE, "--threads=1")
        with self.start(on_ranks(3, *learning, *self.saving)) as job:
            self.await_growth(job, 20000)
            send(processes_of_rank(job, 1)[1:])
            printed, said = job.communicate()
        self.assertEqual((job.returncode, printed), (0, lakatos(*learning).stdout))
        self.assertRegex(said, "rank 2 has dropped out.*is not rank 0's")

    def test_a_rank_that_starts_late_catches_up(self):
        """It waits until rank 0 is a thousand batches ahead: more than its relay can pass on."""
        task, go = graph_task(4, marks=14, max_vars=5), self.folder / "go"
        task["bk"] += on_rank(1, f"(repeat, sleep(0.01), exists_file('{go}'), !)")
        learning = ("learn", self.task(**task), *self.saving, "--threads=1",
                    "--tune=shortest_turn=1,longest_turn=1,most_turns=32,longest_wide_turn=1,"
                    "shared_round=1,checkpoint_milliseconds=1")
        alone = lakatos(*learning)
        half = self.checkpoint.stat().st_size // 2
        os.unlink(self.checkpoint)
        with self.start(on_ranks(2, *learning)) as job:
            self.await_growth(job, half)
            go.touch()
            printed, said = job.communicate(timeout=100)
        self.assertEqual((printed, "dropped out" in said), (alone.stdout, False))
