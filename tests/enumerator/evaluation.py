"""What a program proves, bottom-up, and what that costs.

A set of tuples of values is an integer, with one bit for each tuple. So a conjunction is `&` over
the assignments to its variables."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import product
from operator import and_, or_
from typing import NamedTuple

from .higher_order import literal_rows
from .tasks import (NUMERICAL, Literal, Program, Row, Rule, Task, Term, context_of, dependencies,
                    parts, size, variables)

Model = dict[str, int]
Price = tuple[int, ...]
THOUSAND = 1000


class Part(NamedTuple):
    """Its variables are numbered, the head's first. Only its calls are left to evaluate."""
    width: int
    satisfying: int
    calls: tuple[Literal, ...]


class Meaning(NamedTuple):
    """Rules with the same meaning prove the same in every program."""
    head: str
    arity: int
    rows: int  # those that the parts without calls allow
    parts: tuple[Part, ...]


@cache
def where_equal(values: int, width: int, slot: int, value: int) -> int:
    run: int = values ** slot
    repeats: int = ((1 << values ** width) - 1) // ((1 << run * values) - 1)
    return (((1 << run) - 1) << run * value) * repeats


def holds_numerically(name: str, row: Sequence[float]) -> bool:
    if name in ("geq", "leq"):
        return row[0] >= row[1] if name == "geq" else row[0] <= row[1]
    return row[2] == (row[0] + row[1] if name == "add" else row[0] * row[1])


@cache
def numbered(literal: Literal, slots: tuple[Term, ...]) -> Literal:
    args = tuple(str(slots.index(arg)) if isinstance(arg, str) else arg for arg in literal.args)
    return literal._replace(args=args)


class Evaluator:
    """It remembers the task's background, but not its examples."""

    def __init__(self, task: Task) -> None:
        self.task, self.values = task, task.values
        self.meaning = cache(self._meaning)
        self.satisfying = cache(self._satisfying)
        self.project = cache(self._project)

    def everything(self, width: int) -> int:
        return (1 << int(self.values ** width)) - 1

    def bits(self, rows: Iterable[Row]) -> int:
        def place(row: Row) -> int:
            return row[0] + self.values * place(row[1:]) if row else 0
        return sum(1 << place(row) for row in set(rows))

    def rows(self, bits: int, arity: int) -> list[Row]:
        every = enumerate(product(range(self.values), repeat=arity))
        return [row[::-1] for bit, row in every if bits >> bit & 1]

    def matching(self, args: Sequence[Term], rows: Iterable[Sequence[float]], width: int) -> int:
        """The assignments under which the arguments are one of the rows."""
        def equal(arg: Term, value: float) -> int:
            if isinstance(arg, str):
                return where_equal(self.values, width, int(arg), int(value))
            return everything if arg == value else 0
        everything = self.everything(width)
        return reduce(or_, (reduce(and_, map(equal, args, row), everything) for row in rows), 0)

    def _satisfying(self, literal: Literal, width: int, called: int | None = None) -> int:
        rows: Iterable[Sequence[float]]
        if literal.name in NUMERICAL:
            ranges = [range(self.values) if isinstance(a, str) else [a] for a in literal.args]
            rows = [row for row in product(*ranges) if holds_numerically(literal.name, row)]
        elif called is None:
            rows = self.task.background[literal.name].rows
        else:
            rows = self.rows(called, len(literal.args))
        if literal.via:
            passed = {tuple(map(int, row)) for row in rows}
            rows = literal_rows(literal.via, self.task.steps, passed, context_of(literal))
        found = self.matching(literal.args, rows, width)
        return ~found & self.everything(width) if literal.negated else found

    def _project(self, assignments: int, arity: int) -> int:
        count, rows = self.values ** arity, 0
        while assignments:
            rows |= assignments & (1 << count) - 1
            assignments >>= count
        return rows

    def part(self, head: Literal, literals: Sequence[Literal]) -> Part:
        slots = (*head.args, *sorted(variables(*literals).difference(head.args)))
        satisfying, calls = self.everything(len(slots)), []
        for literal in literals:
            if literal.name in self.task.background or literal.name in NUMERICAL:
                satisfying &= self.satisfying(numbered(literal, slots), len(slots))
            else:
                calls.append(numbered(literal, slots))
        return Part(len(slots), satisfying, tuple(calls))

    def _meaning(self, rule: Rule) -> Meaning:
        head, arity = rule.head, len(rule.head.args)
        if not rule.body:
            choices = [range(self.values) if isinstance(a, str) else [int(a)] for a in head.args]
            firsts = [head.args.index(arg) for arg in head.args]
            rows = self.bits(row for row in product(*choices)
                             if row == tuple(row[i] for i in firsts))
            return Meaning(head.name, arity, rows, ())
        rows, waiting = self.meaning(Rule(head, ())).rows, []
        for part in (self.part(head, literals) for literals in parts(rule)):
            rows &= self.project(part.satisfying, arity) if part.calls == () else -1
            waiting += [part] if part.calls else []
        return Meaning(head.name, arity, rows, tuple(waiting))

    def derive(self, rule: Meaning, model: Model) -> int:
        rows = rule.rows
        for width, satisfying, calls in rule.parts:
            for call in calls:
                satisfying &= self.satisfying(call, width, model.get(call.name, 0))
            rows &= self.project(satisfying, rule.arity)
        return rows

    def given(self) -> Model:
        return {name: self.bits(target.rows) for name, target in self.task.targets.items()}

    def least_model(self, strata: Iterable[Sequence[Meaning]], given: Model) -> Model:
        model = dict(given)
        for rules in strata:
            grew = True
            while grew:
                grew = False
                for rule in rules:
                    if new := self.derive(rule, model) & ~model.get(rule.head, 0):
                        model[rule.head] = model.get(rule.head, 0) | new
                        grew = True
        return model

    def model(self, program: Program) -> Model:
        meanings = list(map(self.meaning, program))
        layers = strata([rule.head.name for rule in program], dependencies(self.task, program))
        return self.least_model([[meanings[i] for i in layer] for layer in layers], self.given())


def strata(heads: Sequence[str], depends: set[tuple[str, str]]) -> list[list[int]]:
    """The rules with these heads, by index. A predicate comes after those that it only calls."""
    ranks = [len({head} | {b for a, b in depends if a == head}) for head in heads]
    return [[i for i, own in enumerate(ranks) if own == rank] for rank in sorted(set(ranks))]


def unlabelled(task: Task) -> set[tuple[str, Row]]:
    """The atoms that stand in for negatives under the cost `positive`."""
    def domain(kind: str | None, seen: set[int]) -> set[int]:
        columns = [(other, {row[i] for row in predicate.rows})
                   for predicate in (*task.background.values(), *task.targets.values())
                   if not predicate.definition for i, other in enumerate(predicate.types)]
        return seen.union(*(column for other, column in columns
                            if (other == kind if kind and other else column & seen)))
    atoms = set()
    for name, target in task.targets.items():
        domains = [domain(kind, {row[i] for of, row in task.positives if of == name})
                   for i, kind in enumerate(target.types)]
        atoms |= {(name, row) for row in product(*domains)}
    return atoms - task.positives


def weights(task: Task) -> tuple[int, int]:
    """What a missed positive and a proved negative cost, in thousandths of a literal."""
    positives, negatives = len(task.listed(task.positives)), len(task.listed(task.negatives))
    fn, fp = 1.0, 1.0
    if task.cost == "positive" and negatives:
        fp = positives / negatives
    elif task.balanced and negatives:
        fn, fp = ((positives + negatives) / (2 * count) for count in (positives, negatives))
    return int(THOUSAND * task.fn_weight * fn + 0.5), int(THOUSAND * task.fp_weight * fp + 0.5)


class Scorer:
    """Prices order programs as the task's cost does, and size breaks any tie."""

    def __init__(self, task: Task, evaluator: Evaluator) -> None:
        self.task, self.evaluator = task, evaluator
        stride: int = task.values ** max(len(target.types) for target in task.targets.values())
        self.offsets = {name: i * stride for i, name in enumerate(task.targets)}
        self.positives, self.negatives = map(self.atoms, (task.positives, task.negatives))
        self.repeated = self.atoms(task.repeated)
        self.fn_weight, self.fp_weight = weights(task)
        self.terms = {"fit": "fp,fn", "positive": "mdl"}.get(task.cost, task.cost).split(",")
        self.price = cache(self._price)

    def atoms(self, atoms: Iterable[tuple[str, Row]]) -> int:
        return sum(self.evaluator.bits([row]) << self.offsets[name] for name, row in atoms)

    def cover(self, model: Model) -> int:
        proved = sum(model.get(name, 0) << offset for name, offset in self.offsets.items())
        return proved & (self.positives | self.negatives)

    def count(self, examples: int) -> int:
        return examples.bit_count() + (examples & self.repeated).bit_count()

    def errors(self, cover: int) -> tuple[int, int]:
        return self.count(self.positives & ~cover), self.count(self.negatives & cover)

    def _price(self, literals: int, fn: int, fp: int) -> Price:
        error = self.fn_weight * fn + self.fp_weight * fp
        figures = {"mdl": THOUSAND * literals + error, "error": error, "fn": fn, "fp": fp}
        return (*(figures[term] for term in self.terms if term != "size"), literals)

    def price_of(self, program: Program) -> Price:
        return self.price(size(program), *self.errors(self.cover(self.evaluator.model(program))))

    def promised(self, price: Price) -> Price:
        """The terms that `optimal` speaks of."""
        return price if self.task.cost == "fit" or "size" in self.terms else price[:-1]
