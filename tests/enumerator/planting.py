"""Random tasks with given features.

A random program with those features labels the examples. A smaller one often fits as well, so
the features need not matter to the program that enumeration finds."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from .enumeration import TooLarge, cheapest, heads, literals, passed_arities, renamed_apart
from .evaluation import Evaluator, Scorer, unlabelled
from .random_bias import random_bias, random_constraint, random_metarules
from .space import allowed, is_big, never_throws, rule_allowed, well_formed
from .tasks import INVENTED, Literal, Program, Rule, Task, constants, dependencies, size

Test = Callable[[Literal], bool]

# What a literal has when it uses a feature.
LITERAL_FEATURES: dict[str, Test] = {
    "constants": lambda literal: bool(constants(literal)),
    "thresholds": lambda literal: literal.name in ("geq", "leq"),
    "arithmetic": lambda literal: literal.name in ("add", "mult"),
    "negation": lambda literal: literal.negated,
    "cuts": lambda literal: literal.name == "cut",
    "errors": lambda literal: literal.name == "risky",
    "open answers": lambda literal: literal.name == "loose",
}
BIAS_RESTRICTIONS = ("metarules", "forbid", "require")
RESTRICTIONS = (*BIAS_RESTRICTIONS, "max-rules", "max-literals")
DRAWS = 30
STEPS = 60_000  # of one enumeration, which is about a third of a second
WEIGHTS = ((1, 1), (2.25, 1), (3, 1.5), (4, 4), (5, 3), (3, 5))
WEIGHTED_COSTS = ("mdl", "positive", "error", "error,size")


class Planted(NamedTuple):
    scorer: Scorer
    program: Program
    optimum: Program


class Slot(NamedTuple):
    """A rule to be drawn, with a literal that passes each test."""
    head: str
    tests: list[Test]


@cache
def calling(name: str) -> Test:
    return lambda literal: literal.name == name and not literal.via


@cache
def passing_on(name: str) -> Test:
    return lambda literal: literal.name == name and bool(literal.via)


def draw_slots(random: Random, task: Task, wanted: Collection[str]) -> list[Slot]:
    slots = [Slot("f", [])]
    if "invention" in wanted:
        slots = [Slot("f", [calling(INVENTED)]), Slot(INVENTED, [])]
    if "higher order" in wanted:
        slots = [Slot("f", [*slots[0].tests, passing_on(INVENTED)]), Slot(INVENTED, [])]
    if "recursion" in wanted:
        name = random.choice(slots).head
        passes = "higher order" in wanted and random.random() < 0.5
        slots.append(Slot(name, [(passing_on if passes else calling)(name)]))
    if "targets" in wanted:
        slots.append(Slot("g", [calling("f")] * ("f" in task.callable_targets)))
    bounded = {"max-rules", "max-literals"} & set(wanted)
    if random.random() < (0.9 if bounded else 0.4 if len(slots) == 1 else 0):
        slots.append(Slot("f", []))
    for feature, test in LITERAL_FEATURES.items():
        if feature in wanted:
            random.choice(slots).tests.append(test)
    return slots


class Drawing:
    """Random programs for one bias."""

    def __init__(self, random: Random, evaluator: Evaluator, wanted: Collection[str]) -> None:
        self.random, self.evaluator, self.wanted = random, evaluator, wanted
        self.task = evaluator.task
        self.arities = {name: len(target.types) for name, target in self.task.targets.items()}
        self.arities |= {INVENTED: random.choice([1, 1, 2])} if self.task.invention else {}
        if passed := passed_arities(self.task):
            self.arities[INVENTED] = random.choice([passed[0], *passed])
        self.heads = {name: heads(self.task, name, arity) for name, arity in self.arities.items()}
        self.passing = cache(self._passing)

    def _passing(self, head: Literal, test: Test | None) -> list[Literal]:
        """Without a test, those that use no feature."""
        every = literals(self.task, head, self.arities if test else {})
        return [literal for literal in every if (test(literal) if test else not any(
            other(literal) for other in LITERAL_FEATURES.values()))]

    def rule(self, slot: Slot, big: bool) -> Rule | None:
        random, task, options = self.random, self.task, self.heads[slot.head]
        plain = [head for head in options if not constants(head)]
        has_constant = LITERAL_FEATURES["constants"] in slot.tests and random.random() < 0.3
        head = random.choice(options if has_constant or not plain else plain)
        pools = [self.passing(head, test) for test in slot.tests
                 if not (constants(head) and test is LITERAL_FEATURES["constants"])]
        ordinary = self.passing(head, None)
        for _ in range(DRAWS if all(pools) and ordinary else 0):
            short = min(random.randint(1, task.max_body), len(pools) + random.choice([1, 1, 2]))
            length = task.max_body + 1 if big else short
            drawn = [random.choice(pool) for pool in pools + [ordinary] * (length - len(pools))]
            body = list(dict.fromkeys(drawn))
            random.shuffle(body)
            rule = renamed_apart(head, [body[:-1], body[-1:]]) if big else Rule(head, tuple(body))
            if rule_allowed(task, rule, surely=True) and is_big(task, rule) == big:
                return rule
        return None

    def proved(self, program: Program) -> int:
        model = self.evaluator.model(program)
        return sum(model[name].bit_count() for name in self.task.targets)

    def is_telling(self, program: list[Rule], may_pad: bool) -> bool:
        """Whether it proves a fair share, and each rule and literal makes a difference."""
        task, whole = self.task, self.proved(program)
        share = whole / sum(task.values ** len(target.types) for target in task.targets.values())
        if not (0.25 <= share <= 0.8 or "arithmetic" in self.wanted):
            return False
        for i, (head, body) in enumerate(program):
            before, after = program[:i], program[i + 1:]
            shorter = [Rule(head, body[:j] + body[j + 1:]) for j in range(len(body)) if body[1:]]
            least = 3 if head.name in (literal.name for literal in body) else 1
            if abs(self.proved(before + after) - whole) < least or (not may_pad and any(
                    self.proved([*before, rule, *after]) == whole for rule in shorter)):
                return False
        return True

    def program(self) -> Program | None:
        """Only a restriction can make a literal that is not needed worth having."""
        may_pad = bool({"require", "metarules"} & set(self.wanted)) and self.random.random() < 0.5
        for _ in range(DRAWS):
            slots = draw_slots(self.random, self.task, self.wanted)
            big = self.random.choice(slots) if "join" in self.wanted else None
            rules = [*filter(None, (self.rule(slot, slot is big) for slot in slots))]
            if (len(rules) == len(slots) and self.is_telling(rules, may_pad)
                    and never_throws(self.evaluator, rules)
                    and well_formed(self.task, rules, surely=True)):
                return rules
        return None


def label(random: Random, evaluator: Evaluator, program: Program, domain: int,
          noise: float) -> bool:
    """Returns whether each target has both kinds of example."""
    task, model = evaluator.task, evaluator.model(program)
    for name, target in task.targets.items():
        rows = [row for row in product(range(domain), repeat=len(target.types))
                if task.cost == "positive" or random.random() < 0.95]
        proved = set(evaluator.rows(model[name], len(target.types))).intersection(rows)
        proved ^= {row for row in rows if random.random() < noise}
        if not 1 < len(proved) < len(rows):
            return False
        for row in rows:
            (task.positives if row in proved else task.negatives).add((name, row))
    return True


def repeat_examples(random: Random, task: Task) -> None:
    """Few positives are kept, so that a rule may owe its place to the copies of one."""
    if task.cost != "positive" and random.random() < 0.5:
        for name in task.targets:
            own = sorted(atom for atom in task.positives if atom[0] == name)
            task.positives -= set(random.sample(own, max(0, len(own) - random.choice([1, 2, 3]))))
    examples = task.positives | (task.negatives if task.cost != "positive" else set())
    task.repeated = {atom for atom in sorted(examples) if random.random() < 0.6}


def add_shortcut(task: Task) -> Rule:
    """A predicate that gives the answer away, for a restriction to rule out."""
    target = task.targets["f"]
    rows = frozenset(row for name, row in task.positives if name == "f")
    task.background["answer"] = replace(target, rows=rows)
    args = ("A", "B")[:len(target.types)]
    return Rule(Literal("f", args), (Literal("answer", args),))


def restrict(random: Random, task: Task, features: Collection[str], program: Program) -> None:
    """The program meets the bias, but mostly not the bounds."""
    shortcut = None
    if set(BIAS_RESTRICTIONS) & set(features) and random.random() < 0.25 * len(program):
        shortcut = add_shortcut(task)
    if "metarules" in features:
        task.metarules = random_metarules(random, program, 0.7 if shortcut else 0.2)
    for kind in ("forbid", "require"):
        if kind in features:
            task.constraints += (random_constraint(random, task, kind, program, shortcut),)
    if "max-rules" in features:
        task.max_rules = max(1, len(program) - (random.random() < 0.8))
        task.max_literals = size(program) if task.join else 0  # or rules of any length are tried
    if "max-literals" in features:
        task.max_literals = max(2, size(program) - random.choice([0, 1, 1, 2]))


def features_used(task: Task, program: Program) -> set[str]:
    every = [literal for rule in program for literal in (rule.head, *rule.body)]
    names = {rule.head.name for rule in program}
    used = {"recursion": any(a == b for a, b in dependencies(task, program)),
            "invention": any(call.name == INVENTED and not call.via and rule.head.name != INVENTED
                             for rule in program for call in rule.body),
            "higher order": any(call.via for rule in program for call in task.calls(rule)),
            "targets": {"f", "g"} <= names,
            "join": any(is_big(task, rule) for rule in program), "aleph": task.aleph,
            "repeats": bool(task.repeated), "big numbers": bool(task.offset)}
    used |= {feature: any(map(test, every)) for feature, test in LITERAL_FEATURES.items()}
    return {feature for feature, is_used in used.items() if is_used}


def restricted(scorer: Scorer, kept: Collection[str]) -> Scorer:
    """The same task with only these restrictions."""
    task = scorer.task
    freer = replace(task, metarules=task.metarules if "metarules" in kept else (),
                    constraints=tuple(each for each in task.constraints if each.kind in kept),
                    max_rules=task.max_rules if "max-rules" in kept else 0,
                    max_literals=task.max_literals if "max-literals" in kept else 0)
    return Scorer(freer, scorer.evaluator)


def restrictions_felt(planted: Planted) -> set[str]:
    """Those that rule out a cheaper program."""
    scorer, program, optimum = planted
    free, price = restricted(scorer, ()), scorer.price_of(optimum)
    if free.task == scorer.task:
        return set()
    cheaper = [other for other in (program, cheapest(free, [optimum, program], STEPS))
               if scorer.price_of(other) < price and allowed(free, other, surely=True)]
    return {feature for feature in RESTRICTIONS for other in cheaper
            if not allowed(restricted(scorer, {feature}), other, surely=True)}


def plant(random: Random, used: Collection[str], enabled: Collection[str], cost: str,
          noisy: bool = False) -> Planted | None:
    """One attempt at a task that has the `enabled` features, and a program with the `used` ones.
    If it is `noisy`, so many labels are wrong that any rule may be of use."""
    task, domain = random_bias(random, enabled, noisy)
    task.cost = cost
    if cost in WEIGHTED_COSTS:
        task.fn_weight, task.fp_weight = random.choice(WEIGHTS)
        task.balanced = cost != "positive" and random.random() < 0.15
    # Where errors come before size, one wrong label may have programs of every size tried.
    is_finite = not (task.join or task.recursion or task.invention or task.callable_targets
                     or task.higher_order)
    noise = 0.25 if noisy else random.choice([0, 0.08]) if is_finite or cost == "mdl" else 0
    evaluator = Evaluator(task)
    program = Drawing(random, evaluator, used).program()
    if not program or not label(random, evaluator, program, domain, noise):
        return None
    if "repeats" in enabled:
        repeat_examples(random, task)
    restrict(random, task, enabled, program)
    if cost == "positive":
        task.negatives = unlabelled(task)
    scorer = Scorer(task, evaluator)
    if not allowed(restricted(scorer, BIAS_RESTRICTIONS), program, surely=True):
        return None
    try:
        return Planted(scorer, program, cheapest(scorer, [program, program[:-1]], STEPS))
    except TooLarge:
        return None


def rests_on_repeats(planted: Planted) -> bool:
    """Whether the optimum would cover too few positives if each were listed once."""
    once = Scorer(replace(planted.scorer.task, repeated=set()), planted.scorer.evaluator)
    return not allowed(once, planted.optimum, surely=False)


def features_that_matter(planted: Planted, wanted: Collection[str]) -> set[str]:
    """What the optimum uses or is restricted by, with the cost; empty if any wanted one is not."""
    task = planted.scorer.task
    found = features_used(task, planted.optimum) | {task.cost}
    if {"repeats", "constants"} <= found and not rests_on_repeats(planted):
        found -= {"repeats"}
    if planted.optimum and found.union(RESTRICTIONS) >= set(wanted):
        with suppress(TooLarge):
            found |= restrictions_felt(planted)
    return found if planted.optimum and found >= set(wanted) else set()
