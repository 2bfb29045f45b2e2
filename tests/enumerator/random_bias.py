"""Random backgrounds and biases. The relations have the properties that pruning rules look for."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import product
from random import Random

from .files import compound
from .higher_order import HIGHER_ORDER
from .space import constraints_hold, judged_together
from .tasks import (NUMERICAL, Constraint, Literal, Mode, Predicate, Program, Row, Rule, Task,
                    variables)

FIRST, BOTH = frozenset({0}), frozenset({0, 1})
# Around these, integers stop fitting a float, or a word.
BIG_NUMBERS = (2 ** 53 - 2, 2 ** 63 - 3, 2 ** 64 - 2, 10 ** 30)


def random_rows(random: Random, domain: int, arity: int, count: float) -> frozenset[Row]:
    every = list(product(range(domain), repeat=arity))
    return frozenset(random.sample(every, min(len(every), max(1, round(count)))))


def random_relation(random: Random, domain: int) -> frozenset[Row]:
    edges = random_rows(random, domain, 2, domain * random.uniform(0.9, 1.6))
    function = {(x, random.randrange(domain)) for x in range(domain)}
    order = random.sample(range(domain), domain)
    kinds: list[Iterable[Row]] = [
        edges, edges, function, {(y, x) for x, y in function}, set(zip(order, order[1:])),
        edges | {(y, x) for x, y in edges}, {(min(row), max(row)) for row in edges}]
    return frozenset(random.choice(kinds))


def facts_of(name: str, rows: Iterable[Row]) -> str:
    return " ".join(compound(name, row) + "." for row in sorted(rows))


def random_facts(random: Random, domain: int, spare: bool) -> dict[str, Predicate]:
    """With `spare`, there is room for more predicates."""
    found = {"p": random_rows(random, domain, 1, domain * random.uniform(0.2, 0.5)),
             "e": random_relation(random, domain)}
    others = {"q": random_rows(random, domain, 1, domain * random.uniform(0.5, 1)),
              "r": random_relation(random, domain)}
    if spare:
        triples = random_rows(random, domain, 3, domain)
        others |= {"same": found["e"], "always": frozenset({()}),
                   "rest": frozenset(product(range(domain), repeat=1)) - found["p"],
                   "t": triples | {(y, x, z) for x, y, z in triples if domain % 2}}
    found |= {name: others[name] for name in random.sample(list(others), 1 + spare)}
    return {name: Predicate((None,) * len(min(rows)), rows) for name, rows in found.items()}


def impure_predicates(random: Random, domain: int,
                      features: Collection[str]) -> dict[str, Predicate]:
    found = {}
    if "cuts" in features:
        arity = random.choice([1, 2])
        rows = random_rows(random, domain, arity, domain * (0.5 if arity == 1 else 2.5))
        args = "XY"[:arity]
        rule = f"{compound('cut', args)} :- {compound('cut_', args)}, !. "
        found["cut"] = Predicate((None,) * arity, rows, definition=rule + facts_of("cut_", rows),
                                 needs=frozenset(range(arity)))
    if "errors" in features:
        bad = random.randrange(domain)
        rows = random_rows(random, domain, 1, domain * 0.6) - {(bad,)}
        rule = f"risky(X) :- _ is 1 // (X - {bad}), risky_(X). "
        found["risky"] = Predicate((None,), rows, definition=rule + facts_of("risky_", rows),
                                   needs=FIRST, throws_on=bad)
    if "open answers" in features:
        rows, wild = random_rows(random, domain, 2, domain * 0.6), random.sample(range(domain), 2)
        text = facts_of("loose", rows) + "".join(f" loose({x},_)." for x in wild)
        found["loose"] = Predicate((None, None), rows | set(product(wild, range(domain))),
                                   definition=text, leaves_open=frozenset({1}))
    return found


def add_numbers(random: Random, task: Task, features: Collection[str]) -> None:
    names = random.sample(["geq", "leq"], random.choice([1, 1, 2])) * ("thresholds" in features)
    names += [random.choice(["add", "mult"])] * ("arithmetic" in features)
    for name in names:
        task.background[name] = Predicate(("int" if name == "mult" else None,) * NUMERICAL[name])
        may_be_bounded = name != "add" and not task.aleph and not task.offset
        if name == "mult" or (may_be_bounded and random.random() < 0.3):
            task.bounds[name] = (2, 2) if name == "mult" else (1, 3)
    task.max_numeric = task.max_body if task.aleph else random.choice([1, 2]) if names else 0


def add_types(random: Random, task: Task) -> None:
    share = 1 if task.aleph else random.choice([0, 0.7, 1, 1])
    for name, predicate in (task.targets | task.background).items():
        if random.random() < share and name != "mult":
            types = ["int" if name == "f" or random.random() < 0.85 else "u"
                     for _ in predicate.types]
            predicate.types = tuple(types[:1] * len(types) if name in NUMERICAL else types)


def random_mode(random: Random, arity: int) -> Mode:
    return Mode(frozenset(i for i in range(arity) if random.random() < (0.25 if i else 0.85)))


def add_directions(random: Random, task: Task) -> None:
    share = random.choice([0, 0, 0.6, 1])
    for name, predicate in (task.targets | task.background).items():
        if random.random() < share and name not in NUMERICAL and not predicate.modes:
            mode = random_mode(random, len(predicate.types))
            inputs = mode.inputs | FIRST if name in task.targets else mode.inputs
            predicate.modes = (Mode(inputs),)


def add_modes(random: Random, task: Task) -> None:
    for target in task.targets.values():
        choices = [Mode(BOTH, frozenset()), Mode(FIRST, frozenset()), Mode(FIRST, frozenset({1}))]
        mode = random.choice(choices[:2] if task.recursion else choices)
        target.modes = (mode if len(target.types) == 2 else choices[1],)
    for name, predicate in task.background.items():
        everything = frozenset(range(len(predicate.types)))
        modes = [random_mode(random, len(everything))._replace(constants=frozenset())
                 for _ in range(random.choice([1, 1, 2]))]
        modes = [mode._replace(recall=random.choice([0, 0, 1, 2]))
                 if mode.inputs != everything else mode for mode in modes]
        if "colour" in predicate.types:
            modes.append(Mode(FIRST, frozenset({1})))
        if task.negation and everything:
            modes.append(Mode(everything, frozenset(), negated=True))
        distinct = {(mode.inputs, mode.constants, mode.negated): mode for mode in modes}
        predicate.modes = () if name in NUMERICAL else tuple(distinct.values())
    task.non_datalog, task.depth = True, random.choice([1, 2, 2, 3])
    task.quality = random.choice([{}, {}, {"minpos": 3}, {"noise": 0}, {"minacc": 0.75}])


def add_long_paths(random: Random, task: Task, domain: int) -> None:
    """No bounded number of steps does what recursion does here."""
    order = random.sample(range(domain), domain)
    edges = set(zip(order, order[1:] + order[:random.choice([0, 1])]))
    edges -= set(random.sample(sorted(edges), domain // 8))
    task.background["e"].rows = frozenset(edges) | random_rows(random, domain, 2, 1)
    task.background["p"].rows = random_rows(random, domain, 1, random.choice([1, 2, 3]))


def use_lists(task: Task, domain: int) -> None:
    task.as_lists = True
    task.background["e"] = Predicate((None, None), frozenset((n + 1, n) for n in range(domain - 1)),
                                     (Mode(FIRST),), "e([_|T],T).", needs=FIRST)


def hide_behind_rules(random: Random, task: Task) -> None:
    """The same rows, which Prolog must now be asked for."""
    name = random.choice(["p", "e"])
    predicate = task.background[name]
    args = "XY"[:len(predicate.types)]
    predicate.definition = (f"{compound(name, args)} :- {compound(name + '_', args)}. "
                            + facts_of(name + "_", predicate.rows))


def many_examples(random: Random) -> Task:
    """With this many, rules share their errors, which is what the lower bounds rely on."""
    values = 48
    background = {name: Predicate((None,), random_rows(random, values, 1, values / 2))
                  for name in "pqrst"}
    return Task(values, {"f": Predicate((None,))}, background, max_vars=1, max_body=2)


def random_limits(random: Random, features: Collection[str], arity: int) -> tuple[int, int]:
    """max_vars and max_body, for a space that can be enumerated."""
    if "join" in features:
        return arity + 1, random.choice([1, 2])
    if {"invention", "higher order"} & set(features):
        return arity + 1, 2
    if {"recursion", "targets"} & set(features):
        return arity + 1, random.choice([2, 2, 3])
    wider = [(4, 2), (2, 4), (3, 3)] if set(features) <= {"forbid", "require"} else []
    return random.choice([(arity + 1, 2), (arity + 1, 3), (3, 2), *wider])


def random_bias(random: Random, features: Collection[str], small: bool) -> tuple[Task, int]:
    """A task without examples, and how many values its facts range over."""
    if not features and random.random() < 0.2:
        task = many_examples(random)
        return task, task.values
    plain = not {"recursion", "invention", "higher order", "targets", "join"} & set(features)
    arity = random.choice([1, 1, 2] if not {"invention", "higher order"} & set(features) else [1])
    sizes = [4, 5, 6] if small and arity == 1 else [8, 10, 12] if arity == 1 else [4, 5 - small]
    domain = 4 if "arithmetic" in features else random.choice(sizes)
    names = "fg" if "targets" in features else "f"
    task = Task(4 * domain if "arithmetic" in features else domain,
                {name: Predicate((None,) * arity) for name in names},
                random_facts(random, domain, plain and len(features) < 2),
                *random_limits(random, features, arity),
                negation="negation" in features, recursion="recursion" in features,
                invention="invention" in features, join="join" in features,
                aleph="aleph" in features, non_datalog=random.random() < 0.2,
                offset=random.choice(BIG_NUMBERS) if "big numbers" in features else 0)
    if task.recursion and random.random() < 0.8:
        add_long_paths(random, task, domain)
    task.background |= impure_predicates(random, domain, features)
    suits_lists = set(features) <= {"recursion", "invention", "negation", "targets"}
    if suits_lists and random.random() < 0.25:
        use_lists(task, domain)
    elif "constants" not in features and random.random() < 0.15:
        hide_behind_rules(random, task)
    add_numbers(random, task, features)
    add_types(random, task)
    add_calls(random, task, domain)
    if "higher order" in features:
        add_higher_order(random, task)
    if "constants" in features:
        add_colours(random, task, domain)
    if task.aleph:
        add_modes(random, task)
        return task, domain
    add_directions(random, task)
    if "constants" in features:
        kinds = [kind for p in task.background.values() for kind in p.types if kind]
        anywhere = random.choice([None, *kinds]) if plain and domain <= 8 else "colour"
        task.constant_types, task.max_magic = (anywhere,), random.choice([1, 2])
        if random.random() < 0.3:
            allow_constants_by_place(random, task)
    return task, domain


def allow_constants_by_place(random: Random, task: Task) -> None:
    task.constant_types = ()
    task.constant_places = tuple(
        (name, i) for name, predicate in (task.targets | task.background).items()
        for i, kind in enumerate(predicate.types)
        if name not in NUMERICAL and len(predicate.types) > 1
        and (kind == "colour" or (name in task.background and random.random() < 0.15)))


def add_colours(random: Random, task: Task, domain: int) -> None:
    """A type with few values, which a binary target may have too."""
    rows = {(x, random.randrange(3)) for x in [*range(domain), *random.sample(range(domain), 2)]}
    task.background["has"] = Predicate(("int", "colour"), frozenset(rows))
    if len(task.targets["f"].types) == 2 and random.random() < 0.5:
        task.targets["f"].types = ("int", "colour")


def add_calls(random: Random, task: Task, domain: int) -> None:
    if task.aleph and task.recursion:
        task.callable_targets, task.max_recursive_calls = tuple(task.targets), task.max_body
    elif len(task.targets) > 1 and not task.aleph:
        task.callable_targets = random.choice([(), ("f",), ("f", "g")])
    if task.recursion and not task.aleph:
        task.max_clauses = random.choice([0, 0, 2, 3])
        task.max_recursive_calls = random.choice([1, 1, 2])
    if task.invention:
        task.max_invented_arity = random.choice([0, 0, 1, 2])
    if random.random() < 0.1:
        task.targets["f"].rows = random_rows(random, domain, len(task.targets["f"].types), 1)


def add_higher_order(random: Random, task: Task) -> None:
    task.higher_order = random.choice(list(HIGHER_ORDER))
    task.hopper = not task.invention and random.random() < 0.4
    task.steps = tuple(tuple(random.sample(range(value), min(value, random.choice([1, 1, 2, 3]))))
                       for value in range(task.values))


def random_metarules(random: Random, program: Program, named: float) -> tuple[Rule, ...]:
    """The shapes of these rules, with a share of the predicates named, and one other shape."""
    def shape(literal: Literal, name: str) -> Literal:
        args = tuple(arg for arg in literal.args if isinstance(arg, str))
        return Literal(name, args, literal.negated)

    def symbol(rule: Rule, index: int) -> str:
        name = rule.body[index].name
        exact = "P" if name == rule.head.name else name if not name.startswith("inv") else ""
        return exact if exact and random.random() < named else "QRSTU"[index]
    found = [Rule(shape(rule.head, "P"),
                  tuple(shape(literal, symbol(rule, i)) for i, literal in enumerate(rule.body)))
             for rule in program]
    other = Rule(Literal("P", ("A",)), (Literal("Q", ("B", "A")), Literal("R", ("B",))))
    return (*dict.fromkeys(found), other)


def uses(rule: Rule, name: str) -> int:
    return sum(literal.name == name and not literal.via for literal in rule.body)


def each_rule(test: Callable[[Rule], object]) -> Callable[[Program], bool]:
    return lambda program: all(map(test, program))


def forbidding(a: str, b: str) -> list[Constraint]:
    return [
        Constraint(f":- body_literal(_,{a},_,_).", each_rule(lambda rule: not uses(rule, a)), True),
        Constraint(f":- body_literal(C,{a},_,_), body_literal(C,{b},_,_).",
                   each_rule(lambda rule: not (uses(rule, a) and uses(rule, b))), True),
        Constraint(f":- body_literal(C,{a},_,_), body_literal(D,{a},_,_), C < D.",
                   lambda program: sum(uses(rule, a) > 0 for rule in program) < 2),
        Constraint(f":- var_in_literal(_,{a},_,0).",
                   each_rule(lambda rule: all(rule.head.args[0] not in variables(literal)
                                              for literal in rule.body
                                              if literal.name == a and not literal.via)),
                   True),
        Constraint(":- body_size(_,1).", each_rule(lambda rule: len(rule.body) != 1),
                   measures=True),
        Constraint(":- clause(C), #count{V : clause_var(C,V)} > 2.",
                   each_rule(lambda rule: len(rule.head.args)
                             + len(variables(*rule.body) - variables(rule.head)) <= 2),
                   True, measures=True),
    ]


def has_no_singleton(rule: Rule) -> bool:
    counts = Counter(name for literal in rule.body for name in variables(literal))
    return all(count > 1 or name in rule.head.args for name, count in counts.items())


def requiring(a: str, b: str) -> list[Constraint]:
    return [
        Constraint(f":- clause(C), not body_literal(C,{a},_,_).",
                   each_rule(lambda rule: uses(rule, a))),
        Constraint(f":- clause(0), not body_literal(_,{a},_,_).",
                   lambda program: not program or any(uses(rule, a) for rule in program)),
        Constraint(f":- body_literal(C,{a},_,_), not body_literal(C,{b},_,_).",
                   each_rule(lambda rule: uses(rule, b) or not uses(rule, a))),
        Constraint(":- body_var(C,V), not head_var(C,V), "
                   "#count{P,Vs : var_in_literal(C,P,Vs,V)} < 2.",
                   each_rule(has_no_singleton), measures=True),
    ]


def forbidding_hooks(a: str, b: str) -> list[Constraint]:
    lacks_one = each_rule(lambda rule: not (uses(rule, a) and uses(rule, b)))
    return [
        Constraint(f"prune((_ :- B)) :- uses(B,{a}).",
                   each_rule(lambda rule: not uses(rule, a)), True),
        Constraint(f"prune((_ :- B)) :- uses(B,{a}), uses(B,{b}).", lacks_one, True),
        Constraint(f"false :- hypothesis(_,B,_), uses(B,{a}), uses(B,{b}).", lacks_one, True),
    ]


def requiring_hooks(a: str, b: str) -> list[Constraint]:
    return [
        Constraint(f"false :- hypothesis(_,B,_), \\+ uses(B,{a}).",
                   each_rule(lambda rule: uses(rule, a))),
        Constraint(f"false :- hypothesis(_,B,_), uses(B,{a}), \\+ uses(B,{b}).",
                   each_rule(lambda rule: uses(rule, b) or not uses(rule, a))),
    ]


def random_constraint(random: Random, task: Task, kind: str, program: Program,
                      unwanted: Rule | None) -> Constraint:
    """One that the program meets and the unwanted rule breaks, if there is any."""
    names = list(task.background)
    makers = ({"forbid": forbidding_hooks, "require": requiring_hooks} if task.aleph
              else {"forbid": forbidding, "require": requiring})
    every = [constraint for a in names for b in names if a != b
             for constraint in makers[kind](a, b)]
    random.shuffle(every)
    groups = judged_together(task, program)
    fitting = (constraint for constraint in every
               if not (unwanted and constraint.allows([unwanted])) and constraint.allows(program)
               and all(constraints_hold(replace(task, constraints=(constraint,)), group, True)
                       for group in groups))
    return next(fitting, every[0])._replace(kind=kind)
