"""A task as the files and flags that the product reads, and a program as it prints it."""

import itertools
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from .higher_order import HIGHER_ORDER
from .tasks import INVENTED, NUMERICAL, Literal, Mode, Predicate, Row, Rule, Task, Term, context_of

ARITHMETIC = {"geq": "{0} >= {1}", "leq": "{0} =< {1}",
              "add": "{2} is {0} + {1}", "mult": "{2} is {0} * {1}"}
COMPARISONS = {"geq": "gteq(X,Y) :- X >= Y.", "leq": "lteq(X,Y) :- X =< Y."}
# What the hooks of an Aleph task use to look into a body.
USES = ("uses((A,B),P) :- !, ( uses(A,P) ; uses(B,P) ). uses(\\+ A,P) :- !, uses(A,P). "
        "uses(A,P) :- functor(A,P,_).")
GOAL = re.compile(r"(?P<result>\w+) is (?P<left>\w+) (?P<operator>[+*]) (?P<right>[-\w.]*\w)"
                  r"|(?P<tested>\w+) (?P<comparison>>=|=<) (?P<number>[-\w.]*\w)"
                  r"|(?P<negated>\\\+ )?(?!once\()\b(?P<name>[a-z]\w*)(?:\((?P<args>[^()]*)\))?")


def compound(name: str, args: Iterable[object]) -> str:
    inside = ",".join(map(str, args))
    return f"{name}({inside})" if inside else name


def atom_text(task: Task, name: str, row: Row) -> str:
    return compound(name, (f"[{','.join('x' * n)}]" if task.as_lists else n + task.offset
                           for n in row))


def shifted(task: Task, definition: str) -> str:
    return re.sub(r"\b\d+\b", lambda number: str(int(number[0]) + task.offset), definition)


def literal_text(literal: Literal) -> str:
    if literal.name in ARITHMETIC:
        return ARITHMETIC[literal.name].format(*literal.args)
    name, args = literal.name, literal.args
    if literal.via:
        context = context_of(literal)
        name, args = literal.via, (compound(name, args[:context]), *args[context:])
    return "\\+ " * literal.negated + compound(name, args)


def rule_text(rule: Rule) -> str:
    body = ", ".join(map(literal_text, rule.body))
    return f"{literal_text(rule.head)} :- {body}" if body else literal_text(rule.head)


def read_rule(task: Task, text: str) -> Rule:
    anonymous = itertools.count()

    def term(word: str) -> Term:
        if word == "_":
            return f"_{next(anonymous)}"
        if word[0].isupper():
            return word
        number = Fraction(word.replace("r", "/")) - task.offset
        return int(number) if number.denominator == 1 else float(number)

    def literal(goal: re.Match[str]) -> Literal:
        if goal["result"]:
            name = "add" if goal["operator"] == "+" else "mult"
            args = goal.group("left", "right", "result")
        elif goal["tested"]:
            name = "geq" if goal["comparison"] == ">=" else "leq"
            args = goal.group("tested", "number")
        else:
            name, args = goal["name"], tuple(goal["args"].split(",") if goal["args"] else ())
        via, _, name = name.rpartition("_of_")
        return Literal(name, tuple(map(term, args)), bool(goal["negated"]), via)
    if task.higher_order:  # each(p(A),B) is read as each_of_p(A,B)
        text = text.replace(f"{task.higher_order}_p_a", INVENTED)
        text = re.sub(rf"\b({task.higher_order})\((\w+)(?:\((\w+)\))?,", r"\1_of_\2(\3,", text)
        text = text.replace("(,", "(")
    head, *body = map(literal, GOAL.finditer(text))
    return Rule(head, tuple(body))


def read_program(task: Task, text: str) -> list[Rule]:
    clauses = re.sub(r"^(%|:-).*\n", "", text, flags=re.M).split(".\n")
    return [read_rule(task, clause) for clause in clauses if clause.strip()]


def higher_order_background(task: Task) -> list[str]:
    meaning = HIGHER_ORDER[task.higher_order]
    steps = [shifted(task, f"steps({value},{list(own)}).") for value, own in enumerate(task.steps)]
    declaration = compound("higher_order_predicate",
                           [task.higher_order, [meaning.arity], meaning.arity, 1]) + "."
    return [meaning.definition, *steps] + [declaration] * task.hopper


def higher_order_bias(task: Task) -> list[str]:
    name, arity = task.higher_order, HIGHER_ORDER[task.higher_order].arity
    own = ["in", "out"][:arity]
    if task.hopper:
        return [f"direction({name}{suffix},{tuple_text(own)})." for suffix in ("_a", "_p_a")]
    return [f"body_pred({name},{arity + 1},ho).",
            f"direction({name},{tuple_text([tuple_text(own), *own])})."]


def background(task: Task) -> list[str]:
    lines = [text for name, text in COMPARISONS.items() if task.aleph and name in task.background]
    for name, predicate in (task.background | task.targets).items():
        facts = [atom_text(task, name, row) + "." for row in sorted(predicate.rows)]
        lines += [shifted(task, predicate.definition)] if predicate.definition else facts
    return lines + (higher_order_background(task) if task.higher_order else [])


def tuple_text(items: Sequence[object]) -> str:
    return f"({','.join(map(str, items))}{',' * (len(items) == 1)})"


def declarations(task: Task, name: str, predicate: Predicate) -> list[str]:
    arity = len(predicate.types)
    kinds = ["numerical" if name in NUMERICAL else "head" if name in task.targets else "body"]
    kinds += ["body"] if name in task.callable_targets else []
    lines = [f"{kind}_pred({name},{arity})." for kind in kinds]
    if any(predicate.types):
        lines.append(f"type({name},{tuple_text(predicate.types)}).")
    for mode in predicate.modes if arity else ():
        directions = ["in" if i in mode.inputs else "out" for i in range(arity)]
        lines.append(f"direction({name},{tuple_text(directions)}).")
    return lines


def bias(task: Task) -> list[str]:
    lines = [line for pair in (task.targets | task.background).items()
             for line in declarations(task, *pair)]
    switches = {"non_datalog": task.non_datalog, "enable_negation": task.negation,
                "enable_recursion": task.recursion, "enable_pi": task.invention}
    limits = {"max_vars": task.max_vars, "max_body": task.max_body, "max_magic": task.max_magic,
              "max_numeric": task.max_numeric, "max_clauses": task.max_clauses,
              "max_recursive_calls": task.max_recursive_calls,
              "max_invented": int(task.invention or bool(task.higher_order and not task.hopper)),
              "max_invented_arity": task.max_invented_arity}
    lines += [f"{name}." for name, on in switches.items() if on]
    lines += [f"{name}({limit})." for name, limit in limits.items() if limit]
    lines += [f"magic_value_type({kind})." if kind else "enable_constants."
              for kind in task.constant_types]
    lines += [f"magic_value({name},{position})." for name, position in task.constant_places]
    lines += [f"bounds({name},1,{tuple_text(pair)})." for name, pair in task.bounds.items()]
    lines += higher_order_bias(task) if task.higher_order else []
    for metarule in task.metarules:
        goals = ["\\\\+ " * shape.negated + compound(shape.name, shape.args)
                 for shape in metarule.body]
        lines.append(f'metarule("{literal_text(metarule.head)} :- {", ".join(goals)}").')
    return lines + [constraint.text for constraint in task.constraints]


def mode_text(name: str, predicate: Predicate, mode: Mode) -> str:
    marks = ["#" if i in (mode.constants or ()) else "+" if i in mode.inputs else "-"
             for i in range(len(predicate.types))]
    goal = compound(name, (f"{mark}{kind}" for mark, kind in zip(marks, predicate.types)))
    return f"{mode.recall or '*'}," + "\\+ " * mode.negated + goal


def aleph_bias(task: Task) -> list[str]:
    settings: dict[str, float] = {"clauselength": task.max_body + 1, "i": task.depth}
    settings |= task.quality
    lines = [f":- set({name},{value})." for name, value in settings.items()]
    for name, predicate in (task.targets | task.background).items():
        kinds = "b" if name in task.background else "hb" if name in task.callable_targets else "h"
        if name in NUMERICAL:
            lines.append(f":- modeb(*,{name[0]}teq(+{predicate.types[0]},#{predicate.types[0]})).")
        lines += [f":- mode{kind}({mode_text(name, predicate, mode)})."
                  for kind in kinds for mode in predicate.modes]
    return lines + [USES] * bool(task.constraints) + [hook.text for hook in task.constraints]


def task_files(task: Task) -> dict[str, str]:
    listed = task.negatives if task.cost != "positive" else set()
    positives, negatives = ([atom_text(task, *atom) for atom in task.listed(atoms)]
                            for atoms in (task.positives, listed))
    if task.aleph:
        files = {"task.b": aleph_bias(task) + background(task),
                 "task.f": [f"{atom}." for atom in positives],
                 "task.n": [f"{atom}." for atom in negatives]}
    else:
        files = {"bias.pl": bias(task), "bk.pl": background(task),
                 "exs.pl": [*(f"pos({atom})." for atom in positives),
                            *(f"neg({atom})." for atom in negatives)]}
    return {name: "".join(line + "\n" for line in lines) for name, lines in files.items()}


def task_flags(task: Task) -> list[str]:
    values = {"cost": task.cost != "fit" and task.cost, "max-vars": task.aleph and task.max_vars,
              "max-rules": task.max_rules, "max-literals": task.max_literals,
              "fn-weight": task.fn_weight > 1 and task.fn_weight,
              "fp-weight": task.fp_weight > 1 and task.fp_weight}
    return ([f"--{name}={value}" for name, value in values.items() if value]
            + ["--join"] * task.join + ["--balanced"] * task.balanced)
