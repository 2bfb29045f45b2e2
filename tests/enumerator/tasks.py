"""A small task. Its values are the integers from 0, and a variable is a string."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .higher_order import HIGHER_ORDER

Term = str | int | float
Row = tuple[int, ...]
Positions = frozenset[int]
NUMERICAL = {"geq": 2, "leq": 2, "add": 3, "mult": 3}
INVENTED = "inv1"


class Literal(NamedTuple):
    name: str
    args: tuple[Term, ...]
    negated: bool = False
    # The higher-order predicate that `name` is passed to. A closure's argument comes first.
    via: str = ""


class Rule(NamedTuple):
    head: Literal
    body: tuple[Literal, ...]


Program = Sequence[Rule]


class Mode(NamedTuple):
    """A direction, or one of Aleph's modes. Only those fix where the constants are."""
    inputs: Positions
    constants: Positions | None = None
    recall: int = 0
    negated: bool = False


@dataclass
class Predicate:
    """`rows` are what holds when it is called with every argument bound."""
    types: tuple[str | None, ...]
    rows: frozenset[Row] = frozenset()
    modes: tuple[Mode, ...] = ()
    definition: str = ""  # Prolog text to write instead of the rows
    needs: Positions = frozenset()  # unless these are bound, the definition is not the rows
    leaves_open: Positions = frozenset()
    throws_on: int | None = None


class Constraint(NamedTuple):
    text: str
    allows: Callable[[Program], bool]
    forbids_parts: bool = False  # whatever holds a part that breaks it breaks it too
    measures: bool = False  # it counts variables, or the size of a body
    kind: str = ""  # "forbid" or "require"


@dataclass
class Task:
    values: int  # how many there are, with those that only arithmetic reaches
    targets: dict[str, Predicate]  # their rows are facts of the background
    background: dict[str, Predicate]  # with the numerical predicates
    max_vars: int
    max_body: int
    positives: set[tuple[str, Row]] = field(default_factory=set)
    negatives: set[tuple[str, Row]] = field(default_factory=set)
    repeated: set[tuple[str, Row]] = field(default_factory=set)  # examples that are listed twice
    callable_targets: tuple[str, ...] = ()
    constant_types: tuple[str | None, ...] = ()  # None is enable_constants
    constant_places: tuple[tuple[str, int], ...] = ()  # magic_value/2
    bounds: dict[str, tuple[int, int]] = field(default_factory=dict)
    metarules: tuple[Rule, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    non_datalog: bool = False
    negation: bool = False
    recursion: bool = False
    invention: bool = False
    join: bool = False
    max_magic: int = 0
    max_numeric: int = 0
    max_recursive_calls: int = 1
    max_clauses: int = 0  # here and below, 0 is no bound
    max_invented_arity: int = 0
    max_rules: int = 0
    max_literals: int = 0
    cost: str = "fit"
    fn_weight: float = 1
    fp_weight: float = 1
    balanced: bool = False
    as_lists: bool = False  # value n is written as a list of n items
    offset: int = 0  # value n is written as n + offset
    higher_order: str = ""  # the one that the bias declares,
    hopper: bool = False  # in Hopper's way
    steps: tuple[tuple[int, ...], ...] = ()  # by value
    aleph: bool = False
    depth: int = 0  # Aleph's i
    quality: dict[str, float] = field(default_factory=dict)  # its noise, minpos and minacc

    def has_constants(self) -> bool:
        return bool(self.constant_types or self.constant_places or self.aleph)

    def listed(self, atoms: set[tuple[str, Row]]) -> list[tuple[str, Row]]:
        return sorted(atoms) + sorted(atoms & self.repeated)

    def declared(self, literal: Literal) -> Predicate:
        found = self.background.get(literal.name) or self.targets.get(literal.name)
        if literal.via:
            context = context_of(literal)
            types = found.types[:context] if found else (None,) * context
            return Predicate(types + (None,) * (len(literal.args) - context),
                             modes=(Mode(frozenset(range(context + 1))),))
        return found or Predicate((None,) * len(literal.args))

    def calls(self, rule: Rule) -> list[Literal]:
        return [literal for literal in rule.body if literal.name not in self.background]

    def has_calls(self, program: Program) -> bool:
        return any(map(self.calls, program))


@lru_cache(maxsize=1 << 16)
def variables(*literals: Literal) -> frozenset[str]:
    return frozenset(arg for literal in literals for arg in literal.args if isinstance(arg, str))


@lru_cache(maxsize=None)
def constants(literal: Literal) -> Positions:
    """A learned number is not a constant."""
    return frozenset(i for i, arg in enumerate(literal.args)
                     if not isinstance(arg, str) and literal.name not in NUMERICAL)


def context_of(literal: Literal) -> int:
    return len(literal.args) - HIGHER_ORDER[literal.via].arity


def size(program: Program) -> int:
    return sum(1 + len(rule.body) for rule in program)


@lru_cache(maxsize=1 << 14)
def parts(rule: Rule) -> list[tuple[Literal, ...]]:
    """The sets of literals that are connected through variables outside the head."""
    found: list[tuple[Literal, ...]] = []
    for literal in rule.body:
        own = variables(literal).difference(rule.head.args)
        tied = [part for part in found if own & variables(*part)]
        found = [part for part in found if part not in tied] + [sum(tied, ()) + (literal,)]
    return found


def closure(calls: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    found = set(calls)
    while more := {(a, d) for a, b in found for c, d in found if b == c} - found:
        found |= more
    return found


def dependencies(task: Task, program: Program) -> set[tuple[str, str]]:
    return closure((rule.head.name, call.name) for rule in program for call in task.calls(rule))
