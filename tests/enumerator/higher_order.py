"""Higher-order predicates over a task's values, in Prolog and as what they mean.

Each takes one predicate, and first of all. Those that test look at a value's `steps`: a few smaller
values, which no rule can name."""

from collections.abc import Callable, Collection, Sequence
from itertools import product
from typing import NamedTuple

Steps = Sequence[Sequence[int]]
Rows = Collection[tuple[int, ...]]


class HigherOrder(NamedTuple):
    arity: int  # of its other arguments, and of its calls; the first is the one input
    definition: str
    holds: Callable[[Steps, Rows, tuple[int, ...]], bool]
    commits: bool = False  # it calls in a condition


def passing(steps: Steps, rows: Rows, row: tuple[int, ...]) -> list[bool]:
    return [(value,) in rows for value in steps[row[0]]]


def composes(steps: Steps, rows: Rows, row: tuple[int, ...]) -> bool:
    return any((row[0], middle) in rows and (middle, row[1]) in rows
               for middle in range(len(steps)))


HIGHER_ORDER = {
    "some": HigherOrder(1, "some(P,A) :- steps(A,L), member(X,L), call(P,X).",
                        lambda *args: any(passing(*args))),
    "each": HigherOrder(1, "each(P,A) :- steps(A,L), maplist(P,L).",
                        lambda *args: all(passing(*args))),
    "one": HigherOrder(1, "one(P,A) :- steps(A,L), include(P,L,[_]).",
                       lambda *args: sum(passing(*args)) == 1, commits=True),
    "no": HigherOrder(1, "no(P,A) :- steps(A,L), \\+ ( member(X,L), call(P,X) ).",
                      lambda *args: not any(passing(*args)), commits=True),
    "twice": HigherOrder(2, "twice(P,A,B) :- call(P,A,C), call(P,C,B).", composes),
}


def literal_rows(name: str, steps: Steps, passed: Rows, context: int) -> list[tuple[int, ...]]:
    """What holds of a literal's variables, of which the first `context` are its closure's."""
    meaning, values = HIGHER_ORDER[name], range(len(steps))
    found = []
    for given in product(values, repeat=context):
        rows = {row[context:] for row in passed if row[:context] == given}
        found += [given + row for row in product(values, repeat=meaning.arity)
                  if meaning.holds(steps, rows, row)]
    return found
