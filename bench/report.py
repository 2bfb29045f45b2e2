"""Tables of measurements, printed a row at a time, as text or as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from .measure import Measurement

MOST_GROWTH = 12  # for ten times the input
LEAST_SPEED_UP = 1.6  # from one thread to two
WIDTHS = {"Scenario": 26, "Task": 40, "Status": 24, "Peer's status": 24}
COSTS = ["Wall s", "CPU s", "Peak MB"]
SCENARIO_COLUMNS = ["Scenario", "Size", *COSTS, "CPU growth", "MB growth", "2 threads", "Status"]
TASK_COLUMNS = ["Task", *COSTS, "2 threads", "Status"]
PEER_COLUMNS = ["Peer's wall s", "Peer's CPU s", "Peer's MB", "Speed-up", "Peer's status"]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    markdown: bool

    def start(self) -> None:
        self.add(self.columns)
        if self.markdown:
            print("|" + "".join("---|" if name in WIDTHS else "--:|" for name in self.columns))

    def add(self, cells: Sequence[str]) -> None:
        if self.markdown:
            line = "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        else:
            line = "  ".join(cell.ljust(WIDTHS[name]) if name in WIDTHS
                             else cell.rjust(max(9, len(name)))
                             for name, cell in zip(self.columns, cells))
        print(line.rstrip(), flush=True)


def costs(run: Measurement) -> list[str]:
    return [f"{run.wall:.3f}", f"{run.cpu:.3f}", f"{run.megabytes:.0f}"]


def _ratio(value: float, missed: bool) -> str:
    return f"{value:.1f}×{' !' if missed else ''}"


def growth(before: Measurement | None, after: Measurement, factor: float) -> list[str]:
    if not (before and before.finished and after.finished):
        return ["", ""]
    ratios = [after.cpu / before.cpu, after.megabytes / before.megabytes]
    return [_ratio(ratio, ratio > MOST_GROWTH * factor / 10) for ratio in ratios]


def thread_gain(one: Measurement | None, two: Measurement) -> str:
    if not (one and one.finished and one.wall > 1):
        return ""
    return _ratio(one.wall / two.wall, one.wall / two.wall < LEAST_SPEED_UP)


def against_peer(ours: Measurement, peer: Measurement) -> list[str]:
    """Where the peer did not finish, the speed-up is a lower bound."""
    gain = f"{'' if peer.finished else '> '}{peer.wall / ours.wall:.1f}×"
    return [*costs(peer), gain if ours.finished and not peer.failed else "", peer.status]
