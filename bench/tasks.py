"""Tasks with a planted concept, which stays the same at every size.

Each folder also gets planted.pl, a program that fits but for the labels that were flipped.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from .inputs import write_lines


@dataclass
class Task:
    planted: list[str]
    bias: list[str]
    rules: list[str] = field(default_factory=list)
    facts: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    examples: list[tuple[bool, str]] = field(default_factory=list)

    def declare(self, name: str, *types: str, directions: str = "", role: str = "body") -> None:
        self.bias.append(f"{role}_pred({name},{len(types)}). type({name},({','.join(types)},)).")
        if directions:
            self.bias.append(f"direction({name},({directions},)).")

    def background(self) -> Iterable[str]:
        yield from self.rules
        for name, rows in self.facts.items():
            yield from (f"{name}({row})." for row in rows)

    def write(self, folder: Path) -> Path:
        write_lines(folder / "planted.pl", self.planted)
        write_lines(folder / "bias.pl", self.bias)
        write_lines(folder / "bk.pl", self.background())
        write_lines(folder / "exs.pl",
                    (f"{'pos' if holds else 'neg'}({atom})." for holds, atom in self.examples))
        return folder


def _add_scene(task: Task, chance: Random, scene: int, predicates: int) -> bool:
    """Two parts, which with five properties make five facts on average."""
    parts = [f"p{2 * scene}", f"p{2 * scene + 1}"]
    held = [{kind for kind in range(predicates) if chance.random() < 0.25} for _ in parts]
    for part, kinds in zip(parts, held):
        task.facts["has"].append(f"s{scene},{part}")
        for kind in kinds:
            task.facts[f"a{kind}"].append(part)
    touching = chance.random() < 0.5
    if touching:
        task.facts["touches"].append(",".join(parts))
    return any({0, 1} <= kinds for kinds in held) or (touching and 2 in held[1])


def _scenes(chance: Random, examples: int, facts: int, predicates: int, noise: float) -> Task:
    task = Task(["f(A) :- has(A,B), a0(B), a1(B).", "f(A) :- has(A,B), touches(B,C), a2(C)."],
                ["max_vars(4). max_body(5)."])
    task.declare("f", "scene", role="head")
    task.declare("has", "scene", "part")
    task.declare("touches", "part", "part")
    for kind in range(predicates):
        task.declare(f"a{kind}", "part")
    for scene in range(max(examples, facts // 5)):
        holds = _add_scene(task, chance, scene, predicates)
        if scene < examples:
            task.examples.append((holds != (chance.random() < noise), f"f(s{scene})"))
    return task


def flat(folder: Path, chance: Random, examples: int = 1000, facts: int = 0,
         predicates: int = 5, noise: float = 0) -> Path:
    """Scenes of parts. Facts beyond five for each example describe scenes without a label."""
    return _scenes(chance, examples, facts, predicates, noise).write(folder)


def separate(folder: Path, chance: Random, targets: int) -> Path:
    """Each target holds where one of ten properties does."""
    task = Task([f"t{target}(A) :- a{target % 10}(A)." for target in range(targets)], [])
    held = [chance.sample(range(30), 15) for _ in range(10)]
    for kind, things in enumerate(held):
        task.declare(f"a{kind}", "thing")
        task.facts[f"a{kind}"] = [f"e{thing}" for thing in things]
    for target in range(targets):
        task.declare(f"t{target}", "thing", role="head")
        task.examples += [(thing in held[target % 10], f"t{target}(e{thing})")
                          for thing in range(30)]
    return task.write(folder)


def derived(folder: Path, chance: Random, examples: int) -> Path:
    """The same scenes, with the properties defined by rules with control constructs."""
    task = _scenes(chance, examples, 0, 5, 0)
    for kind in range(5):
        task.facts[f"stored{kind}"] = task.facts.pop(f"a{kind}")
        task.rules.append(f"a{kind}(P) :- findall(x, stored{kind}(P), [_|_]).")
        task.bias.append(f"direction(a{kind},(in,)).")
    task.bias.append("direction(f,(in,)). direction(has,(in,out)). direction(touches,(in,out)).")
    return task.write(folder)


def aleph(folder: Path, chance: Random, examples: int) -> Path:
    """The same scenes, in Aleph's three files."""
    task = _scenes(chance, examples, 0, 5, 0)
    task.rules = [":- modeh(1, f(+scene)).", ":- modeb(*, has(+scene,-part)).",
                  ":- modeb(*, touches(+part,-part)).", ":- set(i, 3).",
                  *(f":- modeb(1, a{kind}(+part))." for kind in range(5))]
    write_lines(folder / "scenes.f", (f"{atom}." for holds, atom in task.examples if holds))
    write_lines(folder / "scenes.n", (f"{atom}." for holds, atom in task.examples if not holds))
    return write_lines(folder / "scenes.b", task.background())


def graph(folder: Path, chance: Random, examples: int) -> Path:
    """Reachability in many small graphs, which have cycles."""
    task = Task([":- table f/2.", "f(A,B) :- edge(A,B).", "f(A,B) :- edge(A,C), f(C,B)."],
                ["enable_recursion. max_vars(4). max_body(3)."])
    task.declare("f", "node", "node", role="head")
    task.declare("edge", "node", "node")
    task.declare("decoy", "node", "node")
    for first in range(0, examples, 10):
        nodes = range(first, first + 10)
        successor = {node: chance.choice(nodes) for node in nodes}
        for node in nodes:
            task.facts["edge"].append(f"n{node},n{successor[node]}")
            task.facts["decoy"].append(f"n{node},n{chance.choice(nodes)}")
            reached, goal = [successor[node]], chance.choice(nodes)
            while successor[reached[-1]] not in reached:
                reached.append(successor[reached[-1]])
            task.examples.append((goal in reached, f"f(n{node},n{goal})"))
    return task.write(folder)


def lists(folder: Path, chance: Random, examples: int) -> Path:
    """The last element of a list, from a background of rules."""
    task = Task(["f(A,B) :- tail(A,C), empty(C), head(A,B).", "f(A,B) :- tail(A,C), f(C,B)."],
                ["enable_recursion. max_vars(4). max_body(4)."],
                ["head([H|_],H).", "tail([_|T],T).", "empty([]).", "even(X) :- 0 is X mod 2."])
    task.declare("f", "list", "element", directions="in,out", role="head")
    task.declare("head", "list", "element", directions="in,out")
    task.declare("tail", "list", "list", directions="in,out")
    task.declare("empty", "list", directions="in")
    task.declare("even", "element", directions="in")
    for number in range(examples):
        items = chance.sample(range(100), chance.randint(2, 12))
        answer = items[-1] if number % 2 else chance.choice(items[:-1])
        task.examples.append((answer == items[-1], f"f({items},{answer})"))
    return task.write(folder)


def inventing(folder: Path, chance: Random, examples: int) -> Path:
    """Two steps, each by any of three relations: nine flat rules, or one invented predicate."""
    ways = ["road", "rail", "ferry"]
    task = Task(["f(A,B) :- step(A,C), step(C,B).", *(f"step(A,B) :- {way}(A,B)." for way in ways)],
                ["enable_pi. max_vars(3). max_body(2). max_clauses(4)."])
    task.declare("f", "town", "town", role="head")
    steps = [[chance.randrange(examples) for _ in ways] for _ in range(examples)]
    for index, way in enumerate(ways):
        task.declare(way, "town", "town")
        task.facts[way] = [f"t{town},t{ends[index]}" for town, ends in enumerate(steps)]
    for town, ends in enumerate(steps):
        reached = [end for middle in ends for end in steps[middle]]
        goal = chance.choice(reached if town % 2 else [*ends, chance.randrange(examples)])
        task.examples.append((goal in reached, f"f(t{town},t{goal})"))
    return task.write(folder)


def numeric(folder: Path, chance: Random, examples: int) -> Path:
    """An interval on one of two measurements, or a constant."""
    task = Task(["f(A) :- heat(A,B), B >= 30, B =< 60.", "f(A) :- colour(A,c0)."],
                ["max_vars(3). max_body(4). magic_value_type(colour).",
                 "numerical_pred(geq,2). type(geq,(real,real)).",
                 "numerical_pred(leq,2). type(leq,(real,real))."])
    task.declare("f", "item", role="head")
    task.declare("heat", "item", "real")
    task.declare("mass", "item", "real")
    task.declare("colour", "item", "colour")
    for item in range(examples):
        heat, colour = round(chance.uniform(0, 100), 3), chance.randrange(8)
        task.facts["heat"].append(f"i{item},{heat}")
        task.facts["mass"].append(f"i{item},{chance.uniform(0, 100):.3f}")
        task.facts["colour"].append(f"i{item},c{colour}")
        task.examples.append((30 <= heat <= 60 or colour == 0, f"f(i{item})"))
    return task.write(folder)


def join(folder: Path, chance: Random, examples: int = 100, parts: int = 8) -> Path:
    """A kit that holds one tool of each kind. Each negative lacks just one."""
    body = ", ".join(f"holds(A,T{kind}), k{kind}(T{kind})" for kind in range(parts))
    task = Task([f"f(A) :- {body}."], ["max_vars(2). max_body(3)."])
    task.declare("f", "kit", role="head")
    task.declare("holds", "kit", "tool")
    for kind in range(parts + 2):
        task.declare(f"k{kind}", "tool")
    for kit in range(examples):
        lacking = kit // 2 % parts if kit % 2 else None
        for kind in range(parts + 2):
            if kind != lacking and (kind < parts or chance.random() < 0.5):
                task.facts["holds"].append(f"kit{kit},t{kit}_{kind}")
                task.facts[f"k{kind}"].append(f"t{kit}_{kind}")
        task.examples.append((lacking is None, f"f(kit{kit})"))
    return task.write(folder)
