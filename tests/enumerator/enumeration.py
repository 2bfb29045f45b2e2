"""The cheapest program that is surely in the space, by trying every one that could be cheaper."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb, prod
from string import ascii_uppercase
from typing import NamedTuple

from .evaluation import Meaning, Price, Scorer, strata
from .higher_order import HIGHER_ORDER
from .space import allowed, head_allowed, literal_allowed, rule_allowed, types_agree
from .tasks import (INVENTED, NUMERICAL, Literal, Program, Rule, Task, Term, closure, parts,
                    variables)

LARGEST = 12
RULE_STEPS = 8  # the work of forming a rule, where that of extending a cover is 1
PROGRAM_STEPS = 5


class TooLarge(Exception):
    """The task is beyond the steps that were allowed."""


class Kind(NamedTuple):
    """Rules of one kind fit into the same programs."""
    head: str
    size: int
    calls: frozenset[str]


Kinds = dict[Kind, dict[Meaning, list[Rule]]]


def heads(task: Task, name: str, arity: int) -> list[Literal]:
    choices = [[*ascii_uppercase[:i + 1], *range(task.values if task.has_constants() else 0)]
               for i in range(arity)]
    found = [Literal(name, args) for args in product(*choices)
             if all(not isinstance(arg, str) or ascii_uppercase[args.index(arg)] == arg
                    for arg in args)]
    return [head for head in found if head_allowed(task, head)]


def own_variables(task: Task, head: Literal) -> str:
    return ascii_uppercase[len(head.args):][:task.max_vars - len(variables(head))]


def literals(task: Task, head: Literal, callees: dict[str, int]) -> list[Literal]:
    """All that a rule with this head may hold. Thresholds between two values are all alike."""
    names: list[Term] = [*sorted(variables(head)), *own_variables(task, head)]
    arities = {name: len(predicate.types) for name, predicate in task.background.items()} | callees
    found = []
    for name, arity in arities.items():
        values = range(task.values if task.has_constants() else 0)
        choices = [names if name in NUMERICAL else [*names, *values]] * arity
        if name in NUMERICAL and name != "add":
            choices[1] = [*range(task.values)]
        found += [Literal(name, args, negated, via) for args in product(*choices)
                  for negated in (False, True)[:1 + task.negation]
                  for via in dict.fromkeys(["", task.higher_order])
                  if via or name != INVENTED or task.invention or head.name == name]
    return [literal for literal in found if literal_allowed(task, literal, surely=True)
            and types_agree(task, [Rule(head, (literal,))])]


def renamed_apart(head: Literal, joined: Sequence[Sequence[Literal]]) -> Rule:
    def rename(arg: Term, number: int) -> Term:
        return f"{arg}{number}" if isinstance(arg, str) and arg not in head.args else arg
    return Rule(head, tuple(literal._replace(args=tuple(rename(a, number) for a in literal.args))
                            for number, part in enumerate(joined) for literal in part))


class Enumeration:
    """`best` starts as any program of the space, and ends as the cheapest."""

    def __init__(self, scorer: Scorer, best: Program, steps: int) -> None:
        self.scorer, self.task, self.evaluator = scorer, scorer.task, scorer.evaluator
        self.best, self.price, self.steps = best, scorer.price_of(best), steps
        self.bodies = cache(self._bodies)
        self.literals = cache(lambda head, callees: literals(self.task, head, dict(callees)))

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLarge

    def may_be_cheaper(self, size: int, fp: int = 0) -> bool:
        task = self.task
        longest = task.max_rules * (task.max_body + 1) if not task.join else 0
        return (self.scorer.price(size, 0, fp) < self.price
                and not 0 < task.max_literals < size and not 0 < longest < size)

    def offer(self, program: Program, price: Price) -> None:
        if price < self.price:
            self.best, self.price = program, price

    # Rules

    def _bodies(self, head: Literal, callees: tuple[tuple[str, int], ...],
                length: int) -> list[tuple[Literal, ...]]:
        """Those that use the first of their own variables; the others are renamings."""
        own, found = own_variables(self.task, head), []
        self.spend(RULE_STEPS * comb(len(self.literals(head, callees)), length))
        for body in combinations(self.literals(head, callees), length):
            used = variables(*body).difference(head.args)
            if used == set(own[:len(used)]):
                found.append(body)
        return found

    def joins(self, head: Literal, callees: tuple[tuple[str, int], ...],
              length: int) -> Iterator[Rule]:
        def single_parts(count: int) -> list[tuple[Literal, ...]]:
            return [body for body in self.bodies(head, callees, count)
                    if len(parts(Rule(head, body))) == 1
                    and (variables(*body) & variables(head) or not variables(*body))]
        lengths = range(1, min(length, self.task.max_body) + 1)
        for count in range(1, length + 1):
            for split in combinations_with_replacement(lengths, count):
                if sum(split) == length:
                    pools = [(single_parts(own), times) for own, times in Counter(split).items()]
                    self.spend(RULE_STEPS * prod(comb(len(pool), times) for pool, times in pools))
                    choices = [combinations(pool, times) for pool, times in pools]
                    for joined in product(*choices):
                        yield renamed_apart(head, [*chain(*joined)])

    def rules(self, name: str, arity: int, callees: dict[str, int], length: int) -> Iterator[Rule]:
        frozen = tuple(callees.items())
        for head in heads(self.task, name, arity):
            if self.task.join and length:
                yield from self.joins(head, frozen, length)
            else:
                yield from (Rule(head, body) for body in self.bodies(head, frozen, length))

    def lengths(self) -> range:
        return range(LARGEST if self.task.join else self.task.max_body + 1)

    # Programs without calls are unions of rules, so only their covers matter.

    def combine(self, rules: dict[int, Rule]) -> None:
        scorer = self.scorer
        start = scorer.cover(self.evaluator.given())
        smallest, latest = {start: 0}, {start: (0, list[Rule]())}
        for _ in range(self.task.max_rules or len(self.task.positives)):
            extended, latest = latest, {}
            for cover, (size, program) in extended.items():
                self.spend(len(rules))
                for more, rule in rules.items():
                    union, total = cover | more, size + 1 + len(rule.body)
                    if more & scorer.positives & ~cover and total < smallest.get(union, total + 1):
                        smallest[union] = total
                        fn, fp = scorer.errors(union)
                        if self.may_be_cheaper(total, fp):
                            latest[union] = total, [*program, rule]
                            self.offer([*program, rule], scorer.price(total, fn, fp))

    def search_without_calls(self) -> None:
        shortest: dict[int, Rule] = {}
        for length in self.lengths():
            if not self.may_be_cheaper(length + 1):
                return
            for name, target in self.task.targets.items():
                for rule in self.rules(name, len(target.types), {}, length):
                    cover = self.scorer.cover({name: self.evaluator.meaning(rule).rows})
                    if (cover not in shortest and cover & self.scorer.positives
                            and self.may_be_cheaper(length + 1, self.scorer.errors(cover)[1])
                            and allowed(self.scorer, [rule], surely=True)):
                        shortest[cover] = rule
            self.combine(shortest)
        if self.task.join:
            raise TooLarge

    # Programs with calls are tried whole, smallest first.

    def add_kinds(self, defined: dict[str, int], length: int, kinds: Kinds) -> None:
        """A target's rule proves its negatives in any program."""
        task = self.task
        for name, arity in defined.items():
            callees = {other: count for other, count in defined.items()
                       if task.recursion or other != name or (task.hopper and name == INVENTED)}
            for rule in self.rules(name, arity, callees, length):
                meaning = self.evaluator.meaning(rule)
                sure = 0 if meaning.parts else self.scorer.cover({name: meaning.rows})
                _, fp = self.scorer.errors(sure)
                if self.may_be_cheaper(length + 1, fp) and rule_allowed(task, rule, surely=True):
                    kind = Kind(name, length + 1, frozenset(call.name for call in task.calls(rule)))
                    kinds[kind].setdefault(meaning, []).append(rule)

    def try_kinds(self, chosen: Sequence[Kind], kinds: Kinds) -> None:
        scorer, given, size = self.scorer, self.evaluator.given(), sum(kind.size for kind in chosen)
        depends = closure((kind.head, call) for kind in chosen for call in kind.calls)
        layers = strata([kind.head for kind in chosen], depends)
        self.spend(PROGRAM_STEPS * prod(comb(len(kinds[kind]) + times - 1, times)
                                        for kind, times in Counter(chosen).items()))
        for groups in product(*(combinations_with_replacement(kinds[kind], times)
                                for kind, times in Counter(chosen).items())):
            meanings = [*chain(*groups)]
            layered = [[meanings[i] for i in layer] for layer in layers]
            model = self.evaluator.least_model(layered, given)
            price = scorer.price(size, *scorer.errors(scorer.cover(model)))
            if price < self.price:
                for program in product(*(kinds[kind][m] for kind, m in zip(chosen, meanings))):
                    self.spend(4 * PROGRAM_STEPS)
                    if len(set(program)) == len(program) and allowed(scorer, program, surely=True):
                        self.offer(program, price)
                        break

    def selections(self, kinds: Sequence[Kind], size: int, count: int) -> Iterator[list[Kind]]:
        """The lists of at most `count` kinds, with repeats, whose sizes add up to `size`."""
        if not size:
            yield []
        for i, kind in enumerate(kinds):
            if kind.size <= size and count:
                yield from ([kind, *rest]
                            for rest in self.selections(kinds[i:], size - kind.size, count - 1))

    def search_with_calls(self) -> None:
        """One search for each arity of the invented predicate, and one without it."""
        task = self.task
        targets = {name: len(target.types) for name, target in task.targets.items()}
        widest = max(len(p.types) for p in (*task.targets.values(), *task.background.values()))
        widest = task.max_invented_arity or widest
        arities = {*range(1, widest + 1 if task.invention else 0), *passed_arities(task)}
        searches = [targets | {INVENTED: arity} for arity in sorted(arities)
                    if arity <= task.max_vars]
        searches += [targets] if task.recursion or task.callable_targets else []
        known: list[Kinds] = [defaultdict(dict) for _ in searches]
        for size in range(1, LARGEST):
            for defined, kinds in zip(searches, known):
                if not self.may_be_cheaper(size):
                    return
                has_company = not any(target.rows for target in task.targets.values())
                length = size - 1 - has_company * (1 if task.aleph else 2)
                if length in self.lengths():
                    self.add_kinds(defined, length, kinds)
                for chosen in self.selections(list(kinds), size, task.max_rules or size):
                    if is_whole(chosen, INVENTED in defined):
                        self.try_kinds(chosen, kinds)
        if searches:
            raise TooLarge


def passed_arities(task: Task) -> range:
    """Those that a predicate may have if it is invented as an argument."""
    if not task.higher_order:
        return range(0)
    least = HIGHER_ORDER[task.higher_order].arity
    return range(least, min(least + (not task.hopper), task.max_invented_arity or least + 1) + 1)


def is_whole(chosen: Sequence[Kind], invents: bool) -> bool:
    """Whether there is a call, and the invented predicate is both defined and used."""
    callers = [kind for kind in chosen if kind.head != INVENTED]
    if not invents:
        return any(kind.calls for kind in chosen)
    return len(callers) < len(chosen) and any(INVENTED in kind.calls for kind in callers)


def cheapest(scorer: Scorer, guesses: Sequence[Program], steps: int) -> Program:
    known = [program for program in ([], *guesses) if allowed(scorer, program, surely=True)]
    enumeration = Enumeration(scorer, min(known, key=scorer.price_of), steps)
    enumeration.search_without_calls()
    enumeration.search_with_calls()
    return enumeration.best
