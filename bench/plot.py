"""Draws tasks proved against time, as SVG: python3 -m bench.plot NAME=FILE... > proved.svg

Each file has a line of JSON for each task, with `status` and `seconds`, as `learn --tasks` prints.
"""

import json
import math
import sys
from html import escape
from pathlib import Path

LEFT, RIGHT, TOP, BOTTOM = 60, 500, 20, 320
FIRST_POWER, LAST_POWER = -3, 1
TASKS_PER_LINE = 50
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#555555")


def proof_times(path: Path) -> list[float]:
    lines = map(json.loads, path.read_text().splitlines())
    return sorted(line["seconds"] for line in lines if line["status"] in ("optimal", "no_solution")
                  and line["seconds"] <= 10 ** LAST_POWER)


def across(seconds: float) -> float:
    power = max(math.log10(seconds), FIRST_POWER)
    return LEFT + (RIGHT - LEFT) * (power - FIRST_POWER) / (LAST_POWER - FIRST_POWER)


def down(tasks: int, most: int) -> float:
    return BOTTOM - (BOTTOM - TOP) * tasks / most


def label(x: float, y: float, text: object, anchor: str, colour: str = "black") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">'
            f"{escape(str(text))}</text>")


def grid(most: int) -> list[str]:
    parts = [label((LEFT + RIGHT) / 2, BOTTOM + 40, "Tasks proved within this many seconds",
                   "middle")]
    for power in range(FIRST_POWER, LAST_POWER + 1):
        x = across(10 ** power)
        parts += [f'<path d="M{x:.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>',
                  label(x, BOTTOM + 18, f"{10 ** power:g}", "middle")]
    for tasks in range(0, most + 1, TASKS_PER_LINE):
        y = down(tasks, most)
        parts += [f'<path d="M{LEFT} {y:.0f}H{RIGHT}" stroke="#ddd"/>',
                  label(LEFT - 8, y + 4, tasks, "end")]
    return parts


def curve(name: str, times: list[float], most: int, colour: str) -> list[str]:
    steps = "".join(f"H{across(seconds):.1f}V{down(tasks, most):.1f}"
                    for tasks, seconds in enumerate(times, 1))
    return [f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}" fill="none" stroke="{colour}" '
            'stroke-width="2"/>',
            label(RIGHT + 8, down(len(times), most) + 4, f"{name}: {len(times)}", "start", colour)]


def plot(series: dict[str, list[float]]) -> str:
    most = TASKS_PER_LINE * (max(map(len, series.values())) // TASKS_PER_LINE + 1)
    parts = grid(most)
    for (name, times), colour in zip(series.items(), COLOURS):
        parts += curve(name, times, most, colour)
    return "\n".join(['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 375" width="660" '
                      'font-family="sans-serif" font-size="13">',
                      '<rect width="660" height="375" fill="white"/>', *parts, "</svg>"])


if __name__ == "__main__":
    named = [argument.split("=", 1) for argument in sys.argv[1:]]
    if not 0 < len(named) <= len(COLOURS) or any(len(pair) != 2 for pair in named):
        sys.exit(__doc__)
    print(plot({name: proof_times(Path(path)) for name, path in named}))
