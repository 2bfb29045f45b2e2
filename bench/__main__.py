"""Times Lakatos on generated inputs at three sizes, or on a folder of tasks beside a peer.

Runs use two threads. Growth is against the size before, and "2 threads" is the gain in wall time
on one thread, where that takes over a second. A ratio that misses its target has a "!".
"""

import argparse
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from .inputs import Inputs
from .product import HERE, Product
from .scenarios import SCENARIOS
from .session import Session, find_tasks


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = made.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="names of scenarios or tasks, such as 'learn/*' (default: all but 'large/*')")
    add("--list", action="store_true", help="name the scenarios, and run none")
    add("--markdown", action="store_true", help="print a Markdown table")
    add("--scale", type=int, choices=(1, 10, 100), default=100, help="the largest scale to run")
    add("--seed", type=int, default=1, help="the seed of the generated inputs")
    add("--keep", type=Path, metavar="DIR", help="keep the generated inputs here, and reuse them")
    add("--tasks", type=Path, metavar="DIR", help="learn the tasks under DIR, not the scenarios")
    add("--options", default="", help="more options for those tasks, as in --options=--noisy")
    add("--peer", metavar="COMMAND", help="also time this on each of those tasks, which {} names")
    add("--build", type=Path, default=HERE.parent / "build", metavar="DIR")
    add("--timeout", type=float, default=30, metavar="SECONDS", help="for each run (default: 30)")
    add("--memory", type=int, default=2000, metavar="MB", help="for each run (default: 2000)")
    add("--repeats", type=int, default=3, metavar="N", help="take the best of N short runs")
    add("--no-threads", action="store_true", help="do not repeat long runs on one thread")
    return made


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def run(given: argparse.Namespace, scratch: Path) -> int:
    product = Product(given.build.resolve(), scratch, given.timeout, given.memory)
    session = Session(product, given.repeats, not given.no_threads, given.markdown)
    if given.tasks:
        tasks = [task for task in find_tasks(given.tasks)
                 if matches(str(task.relative_to(given.tasks)), given.patterns or ["*"])]
        if not tasks:
            parser().error(f"no task under {given.tasks} matches")
        session.tasks(given.tasks, tasks, given.options, given.peer)
    else:
        chosen = [scenario for scenario in SCENARIOS if matches(scenario.name, given.patterns)
                  or (scenario.by_default and not given.patterns)]
        if not chosen:
            parser().error("no scenario matches; --list names them")
        session.scenarios(chosen, Inputs(given.keep or scratch, given.seed), given.scale)
    return 1 if session.failures else 0


def main() -> int:
    given = parser().parse_args()
    if (given.peer or given.options) and not given.tasks:
        parser().error("--peer and --options need --tasks; --keep writes generated tasks for it")
    if given.list:
        print("\n".join(scenario.name for scenario in SCENARIOS))
        return 0
    with tempfile.TemporaryDirectory(prefix="lakatos-bench-") as scratch:
        return run(given, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
