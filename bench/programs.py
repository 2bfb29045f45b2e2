"""Rule sets and programs, for the commands that rewrite or compare them."""

from pathlib import Path
from random import Random

from .inputs import write_lines


def weighted(folder: Path, chance: Random, rules: int) -> Path:
    def rule() -> str:
        tests = [f"c{column} >= {chance.randint(1, 9)}" for column in chance.sample(range(30), 4)]
        return f"0.{chance.randint(1, 9)}: {', '.join(tests)} -> {chance.choice('xyz')}"

    return write_lines(folder / "weighted.rules", [*(rule() for _ in range(rules)), "-> z"])


def repetitive(folder: Path, chance: Random, rules: int) -> Path:
    """Each rule has one of a few shared conjunctions, and two literals of its own."""
    def rule(number: int) -> str:
        shared = chance.randrange(1 + rules // 5)
        own = chance.sample(range(50), 2)
        return (f"f{number // 4}(A) :- has{shared}(A,B), red{shared}(B), big{shared}(B), "
                f"p{own[0]}(A), p{own[1]}(A).")

    return write_lines(folder / "program.pl", map(rule, range(rules)))


def chain(chance: Random, literals: int, prefix: str) -> str:
    """A path from the head, in any order. With a prefix in lower case, it is ground."""
    body = [f"e({prefix}{at},{prefix}{at + 1})" for at in range(literals)]
    chance.shuffle(body)
    return f"h({prefix}0) :- {', '.join(body)}"
