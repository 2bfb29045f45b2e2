"""Seeded tasks for each exact search, and running them on MPI ranks."""

import contextlib
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

from support.product import ROOT, InFolder, command

# Short turns, so that a search of a moment has hundreds of rounds to share and to save.
FINE = ("--tune=shortest_turn=20000,longest_turn=100000,shared_round=1,checkpoint_milliseconds=1",)
MPI_PROGRAM = Path(os.environ["LAKATOS"]).with_name("lakatos-mpi")
# Shared memory alone, which starts sooner and opens no port.
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "pml", "ob1", "--mca", "btl", "self,vader")
# Otherwise mpirun waits two seconds to end a job that has failed, or that it is told to end.
NO_GRACE = ("--mca", "odls_base_sigkill_timeout", "0")


def on_ranks(ranks, *arguments, grace=False):
    if ranks is None:
        return command(*arguments)
    return [*MPIRUN, *(() if grace else NO_GRACE), "-n", str(ranks), str(MPI_PROGRAM),
            *map(str, arguments)]


def run(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=120,
                          stdin=subprocess.DEVNULL)


def descendants(process):
    try:
        children = [int(child) for task in Path(f"/proc/{process}/task").iterdir()
                    for child in (task / "children").read_text().split()]
    except OSError:
        return []
    return [each for child in children for each in (child, *descendants(child))]


def send(processes, number=signal.SIGKILL):
    for process in processes:
        try:
            os.kill(process, number)
        except ProcessLookupError:
            pass


def graph_task(seed, wrong=0.0, marks=8, max_vars=4):
    """Two rules over a random graph, whose predicates are rules that build terms. One throws on a
    node that only a long rule reaches."""
    chance, nodes = random.Random(seed), range(80)
    marked = {(m, n) for m in range(marks) for n in nodes if chance.random() < 0.45}
    edges = sorted({(n, chance.choice(nodes)) for n in [*nodes] * 2})
    good = {a for a, b in edges
            if {(0, a), (1, b), (4, b)} <= marked or {(2, b), (3, b), (5, a)} <= marked}
    good ^= {n for n in nodes if chance.random() < wrong}
    edges += [(edges[0][0], 100), (100, 101), (101, "bad")]
    return {"bias": f"head_pred(f,1). body_pred(edge,2). max_vars({max_vars}). max_body(5).\n"
                    + "".join(f"body_pred(m{m},1).\n" for m in range(marks)),
            "bk": "edge(n(A,T),n(B,T)) :- T = [0.5,\"s\"], link(A,B).\n"
                  + "".join(f"link({a},{b}).\n" for a, b in edges)
                  + "".join(f"m{m}(n(X,_)) :- mark({m},X).\n" for m in range(1, marks))
                  + "m0(n(X,_)) :- mark(0,X) ; X == bad, X > 0.\n"
                  + "".join(f"mark({m},{n}).\n" for m, n in sorted(marked)),
            "exs": "".join(f"{'pos' if n in good else 'neg'}(f(n({n},[0.5,\"s\"]))).\n"
                           for n in nodes)}


def list_task(seed):
    """The list without its last element."""
    chance = random.Random(seed)
    lists = [[chance.randrange(9) for _ in range(chance.randrange(2, 7))] for _ in range(8)]
    modes = {"f": "(list,list)", "tail": "(list,list)", "head": "(list,item)", "empty": "(list,)",
             "cons": "(item,list,list)"}
    return {"bias": "enable_recursion. head_pred(f,2). body_pred(tail,2). body_pred(head,2).\n"
                    "body_pred(empty,1). body_pred(cons,3). direction(f,(in,out)).\n"
                    "direction(tail,(in,out)). direction(head,(in,out)). direction(empty,(out,)).\n"
                    "direction(cons,(in,in,out)).\n"
                    + "".join(f"type({name},{types}).\n" for name, types in modes.items()),
            "bk": "tail([_|T],T). head([H|_],H). empty([]). cons(H,T,[H|T]).\n",
            "exs": "".join(f"pos(f({items},{items[:-1]})). neg(f({items},{items[1:] + [9]})).\n"
                           f"neg(f({items},{items[:-2]})). neg(f({items},{items})).\n"
                           for items in lists)}


# Each is the files of a task, or its folder, and its options.
STRATEGIES = {"flat": (graph_task(1), ()),
              "noisy": (graph_task(2, wrong=0.06, marks=6, max_vars=3), ("--noisy",)),
              "recursive": (list_task(3), ()),
              "joins": (ROOT / "examples/toolkit", ("--join",))}
# With --noisy, no proof comes for hours.
ENDLESS = graph_task(1, wrong=0.2, marks=30, max_vars=6)


def counted_work(done):
    """The lines of --stats that depend on the search's path alone."""
    return [line.split(" ms for ")[-1] for line in done.stderr.splitlines() if " steps" in line]


class SharedSearch(InFolder):
    def setUp(self):
        super().setUp()
        self.checkpoint = self.folder / "saved"
        self.saving = ("--checkpoint", self.checkpoint, "--stats")

    def learning(self, strategy):
        """The arguments that learn the strategy's task."""
        task, options = STRATEGIES[strategy]
        return ("learn", self.task(**task) if isinstance(task, dict) else task, *options, *FINE)

    @contextlib.contextmanager
    def start(self, words):
        """A process that ends with the block, as do all below it."""
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    send([process.pid, *descendants(process.pid)])

    def await_growth(self, process, size):
        """Waits until the checkpoint is larger than this, or the process ends."""
        while process.poll() is None and not (self.checkpoint.exists()
                                              and self.checkpoint.stat().st_size > size):
            time.sleep(0.002)

    def await_bound(self, process):
        """Reads the log of --verbose until the search is well under way."""
        next(line for line in process.stderr if re.search(r"lower bound ([5-9]|\d\d)", line))

    def pruned(self, done):
        """A measure of the work that the process did itself."""
        return sum(map(int, re.findall(r"(\d+) +pruned by", done.stderr)))

    def assert_same_search(self, done, alone):
        """A rank or a rerun that takes another path gives a warning."""
        self.assertEqual((done.returncode, done.stdout), (alone.returncode, alone.stdout),
                         done.stderr)
        self.assertNotRegex(done.stderr, "dropped out|another path")
        self.assertEqual(counted_work(done), counted_work(alone))

    def kill_and_resume(self, rank_counts):
        """Runs on each number of ranks in turn. All but the last are killed, or told to end, once
        the checkpoint has passed a random size."""
        chance = random.Random(len(rank_counts))
        learning = ("learn", self.task(**graph_task(4, marks=14, max_vars=5)), *FINE, *self.saving,
                    "--threads=1")
        alone = run(command(*learning))
        self.assertIn("% optimal", alone.stdout)
        sizes = sorted(chance.sample(range(self.checkpoint.stat().st_size), len(rank_counts) - 1))
        self.checkpoint.unlink()
        for ranks, size in zip(rank_counts, sizes):
            with self.start(on_ranks(ranks, *learning)) as process:
                self.await_growth(process, size)
                send([process.pid, *descendants(process.pid)],
                     chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
                printed = process.communicate()[0]
            self.assertTrue("% optimal" not in printed or printed == alone.stdout, printed)
        resumed = run(on_ranks(rank_counts[-1], *learning))
        self.assert_same_search(resumed, alone)
        self.assertLess(self.pruned(resumed), self.pruned(alone))
