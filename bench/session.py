"""One sitting: running scenarios or tasks, and printing their rows."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import report
from .inputs import Inputs
from .measure import Measurement, measure
from .product import Product
from .scenarios import Scenario

GRACE = 5  # seconds past the time limit, after which a run is killed
Command = Callable[[Product], list[str]]


def find_tasks(folder: Path) -> list[Path]:
    """Popper's folders and Aleph's files, at any depth."""
    return sorted([*(bias.parent for bias in folder.rglob("bias.pl")), *folder.rglob("*.b")])


@dataclass
class Session:
    product: Product
    repeats: int
    compare_threads: bool
    markdown: bool
    failures: int = 0

    def _fastest(self, command: Sequence[str]) -> Measurement:
        """Only short runs are repeated, as they suffer most from noise."""
        runs = [measure(command, self.product.timeout + GRACE)]
        while len(runs) < self.repeats and runs[-1].wall < 0.3 and not runs[-1].failed:
            runs.append(measure(command, self.product.timeout + GRACE))
        self.failures += runs[-1].failed
        return min(runs, key=lambda run: (not run.failed, run.wall))

    def _run(self, command: Command) -> tuple[Measurement, str]:
        """The run on two threads, and its gain on one thread if that takes over a second."""
        two = self._fastest(command(self.product))
        long = self.compare_threads and two.finished and two.cpu > 1
        one = self._fastest(command(replace(self.product, threads=1))) if long else None
        return two, report.thread_gain(one, two)

    def scenarios(self, scenarios: Iterable[Scenario], inputs: Inputs, most: int) -> None:
        table = report.Table(report.SCENARIO_COLUMNS, self.markdown)
        table.start()
        for scenario in scenarios:
            before, size_before = None, 1
            for size in (scenario.usual * scale for scale in scenario.scales if scale <= most):
                run, gain = self._run(lambda product: scenario.command(product, inputs, size))
                table.add([scenario.name, f"{size:,}", *report.costs(run),
                           *report.growth(before, run, size / size_before), gain, run.status])
                before, size_before = run, size

    def tasks(self, folder: Path, tasks: Iterable[Path], options: str, peer: str | None) -> None:
        table = report.Table(report.TASK_COLUMNS + report.PEER_COLUMNS * bool(peer), self.markdown)
        table.start()
        for task in tasks:
            run, gain = self._run(lambda ours: ours.command("learn", task, *shlex.split(options)))
            cells = [str(task.relative_to(folder)), *report.costs(run), gain, run.status]
            if peer:
                words = [word.replace("{}", str(task)) for word in shlex.split(peer)]
                cells += report.against_peer(run, measure(words, self.product.timeout + GRACE))
            table.add(cells)
