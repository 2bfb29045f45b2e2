"""Learns many small tasks in one Python process, and compares each with the command line.

Half of the tasks have no solution. Their diagnosis is off, as its searches would count as overhead.
Needs the installed package: python bench/many_tasks.py [TASKS]
"""

import gc
import importlib
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lakatos

sys.path.append(str(Path(__file__).parents[1] / "tests"))
random_task = importlib.import_module("support.small_tasks").random_task
ROUNDS = 5


def resident_kb() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 1024


def printed_program(task: dict[str, str], folder: str) -> str:
    for name, text in task.items():
        Path(folder, f"{name}.pl").write_text(text)
    command = ["lakatos", "learn", folder, "--json", "--diagnose=0"]
    done = subprocess.run(command, capture_output=True)
    return str(json.loads(done.stdout)["program"])


def measure(tasks: list[dict[str, str]], expected: list[str]) -> str:
    """Overhead is what a call takes beyond the library's own work on the task."""
    same, inside = 0, 0.0
    start, start_cpu = time.perf_counter(), time.process_time()
    for task, program in zip(tasks, expected):
        result = lakatos.learn(bk=task["bk"], exs=task["exs"], bias=task["bias"], diagnose=0)
        same += result.program == program
        inside += result.fields["seconds"]
    wall, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    each = 1000 / len(tasks)
    return (
        f"{same}/{len(tasks)} the same; a task takes {wall * each:.2f} ms "
        f"({cpu * each:.2f} ms of CPU), of which {(wall - inside) * each:.2f} ms is overhead; "
        f"{resident_kb()} KB resident"
    )


def main(count: int) -> None:
    tasks = [random_task(seed) for seed in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        expected = [printed_program(task, folder) for task in tasks]
    for number in range(1, ROUNDS + 1):
        print(f"round {number}: {measure(tasks, expected)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
