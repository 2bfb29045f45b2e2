"""Where generated inputs are kept: each is written once, from a seed of its own."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

# Called as generator(folder, chance, **sizes), and returns the path that a command takes.
Generator = Callable[..., Path]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


@dataclass(frozen=True)
class Inputs:
    root: Path
    seed: int

    def make(self, generator: Generator, **sizes: float) -> Path:
        words = [generator.__name__, *(f"{key}{value}" for key, value in sorted(sizes.items()))]
        folder = self.root / "-".join([*words, f"seed{self.seed}"])
        finished = folder / ".made"
        if not finished.exists():
            folder.mkdir(parents=True, exist_ok=True)
            made = generator(folder, random.Random(folder.name), **sizes)
            finished.write_text(str(made.relative_to(folder)))
        return folder / finished.read_text()
