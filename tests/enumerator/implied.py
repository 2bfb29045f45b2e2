"""Planted tasks whose negatives follow from functional/1 or closed_world/1."""

from dataclasses import replace
from itertools import product
from random import Random

from .enumeration import TooLarge, cheapest
from .evaluation import Evaluator, Scorer
from .files import task_files
from .planting import BIAS_RESTRICTIONS, STEPS, Planted, restricted
from .space import allowed
from .tasks import Mode, Row, Task

Atoms = set[tuple[str, Row]]


def closed_world(task: Task) -> Atoms:
    """The negatives, over the values that facts and examples give each type. A predicate with rules
    must have no input."""
    columns = [(kind, {row[i] for row in predicate.rows}) for predicate in task.background.values()
               for i, kind in enumerate(predicate.types)]
    columns += [(kind, {row[i]}) for name, row in task.positives | task.negatives
                for i, kind in enumerate(task.targets[name].types)]

    def values(wanted: str | None) -> set[int]:
        return {value for kind, column in columns if wanted in (None, kind) for value in column}
    return {(name, row) for name, target in task.targets.items()
            for row in product(*map(values, target.types))} - task.positives


def functional(task: Task) -> Atoms:
    """The negatives of binary targets, whose second argument is the output."""
    return {(name, (row[0], output)) for name, row in task.positives
            for output in range(task.values)} - task.positives


def as_function(task: Task) -> Task:
    outputs = {(name, row[0]): row[1] for name, row in sorted(task.positives)}
    targets = {name: replace(target, modes=(Mode(frozenset({0})),))
               for name, target in task.targets.items()}
    return replace(task, targets=targets, non_datalog=False, balanced=False,
                   positives={(name, (given, output)) for (name, given), output in outputs.items()})


def with_declaration(random: Random, planted: Planted,
                     declaration: str) -> tuple[Planted, dict[str, str]] | None:
    """The task with every negative written out, and files that declare most of them instead."""
    task = planted.scorer.task
    if any(p.definition and p.modes for p in task.background.values()):
        return None
    if declaration == "functional":
        if (any(len(target.types) != 2 for target in task.targets.values())
                or (task.metarules and task.non_datalog)):
            return None
        task = as_function(task)
    listed = {atom for atom in sorted(task.negatives) if random.random() < 0.1}
    task = replace(task, negatives=listed)
    files = task_files(task)
    files["bias.pl"] += "".join(f"{declaration}({name}).\n" for name in task.targets)
    implied = functional(task) if declaration == "functional" else closed_world(task)
    task = replace(task, negatives=listed | implied)
    scorer = Scorer(task, Evaluator(task))
    guesses = [program for program in (planted.program, planted.optimum)
               if allowed(restricted(scorer, BIAS_RESTRICTIONS), program, surely=True)]
    try:
        return Planted(scorer, planted.program, cheapest(scorer, [*guesses, ()], STEPS)), files
    except TooLarge:
        return None
