"""Times many small tasks in one command against a shell loop: python3 -m bench.batch [TASKS]"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from . import tasks
from .inputs import Generator, Inputs
from .product import HERE

LAKATOS = HERE.parent / "build" / "lakatos"
LOOP = 'while read -r task; do "$0" learn "$task" --json; done < "$1"'


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   check=True)
    return time.perf_counter() - start


def compare(background: str, generator: Generator, count: int, scratch: Path) -> None:
    listed = scratch / "list"
    listed.write_text("".join(f"{Inputs(scratch, seed).make(generator, examples=40)}\n"
                              for seed in range(count)))
    loop = seconds("sh", "-ec", LOOP, LAKATOS, listed)
    batch = seconds(LAKATOS, "learn", "--tasks", listed)
    saving = seconds(LAKATOS, "learn", "--tasks", listed, "--output", scratch / background)
    print(f"{count} tasks with {background}: a loop takes {loop:.2f} s, one command {batch:.2f} s "
          f"({batch / loop:.2f} times), and {saving:.2f} s with --output")


if __name__ == "__main__":
    kinds: dict[str, Generator] = {"facts": tasks.flat, "rules": tasks.derived}
    with tempfile.TemporaryDirectory(prefix="lakatos-bench-") as folder:
        for name, kind in kinds.items():
            compare(name, kind, int(sys.argv[1]) if sys.argv[1:] else 1000, Path(folder))
