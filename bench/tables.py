"""Tables with a planted concept in their first five columns."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from .inputs import write_lines

COLOURS = ["red", "green", "blue", "grey"]


def _cell(chance: Random, column: int) -> str:
    if column % 3 == 0:
        return f"{chance.uniform(0, 100):.2f}"
    return chance.choice(COLOURS if column % 3 == 1 else ["yes", "no"])


def _holds(row: list[str]) -> bool:
    inner = (float(row[0]) > 40) != (row[2] == "yes")
    return (inner and row[1] != "red") or (float(row[3]) < 20 and row[4] == "blue")


def _lines(chance: Random, rows: int, columns: int, noise: float) -> Iterable[str]:
    yield ",".join([*(f"c{column}" for column in range(columns)), "label"])
    for _ in range(rows):
        row = [_cell(chance, column) for column in range(columns)]
        yield ",".join([*row, "good" if _holds(row) != (chance.random() < noise) else "bad"])


def table(folder: Path, chance: Random, rows: int = 1000, columns: int = 10,
          noise: float = 0) -> Path:
    """Numeric, nominal and yes-or-no columns in turn."""
    return write_lines(folder / "table.csv", _lines(chance, rows, columns, noise))
