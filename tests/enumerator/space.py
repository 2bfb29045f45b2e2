"""Which programs a task allows, from the definitions in docs/.

In a few places the space depends on how Prolog happens to run a rule, or on which proof it finds.
There the definition has two sides: a search must consider every program that is allowed `surely`,
and may print one that is allowed at all. Everywhere else the two are the same."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from .evaluation import Evaluator, Scorer
from .higher_order import HIGHER_ORDER
from .tasks import (INVENTED, NUMERICAL, Constraint, Literal, Mode, Positions, Program, Rule, Task,
                    Term, constants, context_of, dependencies, parts, size, variables)


# One literal

def modes_of(task: Task, literal: Literal) -> list[Mode]:
    everything = frozenset(range(len(literal.args)))
    if literal.name in NUMERICAL:
        return [Mode(frozenset({0, 1}))]
    declared = task.declared(literal).modes or (Mode(frozenset()),)
    if task.aleph and literal.name in task.background:
        return [mode for mode in declared
                if (mode.constants, mode.negated) == (constants(literal), literal.negated)]
    return [Mode(everything)] if literal.negated else list(declared[:1])


def constants_allowed(task: Task, literal: Literal) -> bool:
    types = task.declared(literal).types
    return task.aleph or not constants(literal) or (
        bool(variables(literal)) and (literal.name != INVENTED or bool(literal.via))
        and all({None, types[i]} & set(task.constant_types)
                or (literal.name, i) in task.constant_places for i in constants(literal)))


def head_allowed(task: Task, head: Literal) -> bool:
    if task.aleph:
        is_example = task.recursion and (head.name, head.args) in task.positives
        return is_example or constants(head) == task.declared(head).modes[0].constants
    distinct = len(variables(head)) + len(constants(head)) == len(head.args)
    return distinct and constants_allowed(task, head)


def may_be_passed(task: Task, literal: Literal, surely: bool) -> bool:
    """The passed predicate has as many arguments as the literal, and is given the same inputs."""
    passed = task.declared(literal._replace(via=""))
    if surely and (constants(literal) or passed.definition):
        return False
    return (literal.via == task.higher_order and literal.name not in NUMERICAL
            and 0 <= context_of(literal) <= (not task.hopper)
            and len(passed.types) == len(literal.args)
            and all(mode.inputs <= task.declared(literal).modes[0].inputs for mode in passed.modes))


def literal_allowed(task: Task, literal: Literal, surely: bool) -> bool:
    if literal.via and not may_be_passed(task, literal, surely):
        return False
    fixed, predicate = constants(literal), task.declared(literal)
    if literal.negated and (not task.negation or literal.name in (*task.targets, *NUMERICAL)):
        return False
    if literal.name in task.bounds:
        low, high = task.bounds[literal.name]
        return low <= float(literal.args[1]) <= high
    is_start = [literal.args[i] for i in fixed] in ([-task.offset], [1 - task.offset])
    if fixed and literal.name not in task.background and not (literal.via and is_start):
        return False
    in_facts = any(all(row[i] == literal.args[i] for i in fixed) for row in predicate.rows)
    if surely and fixed and (predicate.definition or not in_facts):
        return False
    return constants_allowed(task, literal) and bool(modes_of(task, literal))


# One rule

def within_limits(task: Task, head: Literal, body: Sequence[Literal]) -> bool:
    counted = 0 if task.aleph else sum(len(constants(literal)) for literal in (head, *body))
    return (len(body) <= task.max_body and len(variables(head, *body)) <= task.max_vars
            and counted <= task.max_magic
            and sum(literal.name in NUMERICAL for literal in body) <= task.max_numeric)


def is_big(task: Task, rule: Rule) -> bool:
    return not within_limits(task, *rule)


def types_agree(task: Task, program: Program) -> bool:
    """An argument of an invented predicate has one type in all its uses."""
    types: dict[object, object] = {}

    def find(key: object) -> object:
        return find(types[key]) if key in types else key
    for number, rule in enumerate(program):
        for literal in (rule.head, *rule.body):
            for i, (arg, declared) in enumerate(zip(literal.args, task.declared(literal).types)):
                kind = i if literal.name == INVENTED and not literal.via else declared
                if kind is None or not isinstance(arg, str):
                    continue
                first, second = sorted((find((number, arg)), find(kind)),
                                       key=lambda key: isinstance(key, str))
                if first != second:
                    if isinstance(first, str):
                        return False
                    types[first] = second
    return True


def says_nothing_new(rule: Rule) -> bool:
    """The arithmetic that the space leaves out."""
    numerical = [literal for literal in rule.body if literal.name in NUMERICAL]
    computed = [literal for literal in numerical if len(literal.args) == 3]
    thresholds = [(literal.name, literal.args[0]) for literal in numerical
                  if literal not in computed]
    products = [literal.args[2] for literal in computed if literal.name == "mult"]
    uses = Counter(arg for literal in (rule.head, *rule.body) for arg in set(literal.args))
    circular = any(a.args[2] in b.args[:2] and b.args[2] in a.args[:2]
                   for a, b in product(computed, repeat=2))
    return (circular or any(uses[literal.args[2]] < 2 for literal in computed)
            or len(set(thresholds)) < len(thresholds) or len(set(products)) < len(products)
            or any(literal.args[0] in products for literal in numerical if literal.name != "add"))


def has_shape(rule: Rule, metarule: Rule) -> bool:
    def matches(literals: Sequence[Literal]) -> bool:
        names: dict[str, str] = {}
        images: dict[Term, Term] = {}
        for literal, shape in zip(literals, (metarule.head, *metarule.body)):
            args = [arg for arg in literal.args if isinstance(arg, str)]
            meant = names.setdefault(shape.name, shape.name if shape.name.islower()
                                     else literal.name)
            if ((literal.name, literal.negated) != (meant, shape.negated)
                    or len(args) != len(shape.args)
                    or any(images.setdefault(a, b) != b for a, b in zip(args, shape.args))):
                return False
        return len(set(images.values())) == len(images)
    return len(rule.body) == len(metarule.body) and any(
        matches((rule.head, *body)) for body in permutations(rule.body))


def aleph_head_fits(task: Task, rule: Rule) -> bool:
    """Its outputs get values, and only a base case is an example."""
    head, mode = rule.head, task.declared(rule.head).modes[0]
    given = {head.args[i] for i in mode.inputs}
    if not variables(head):
        return not rule.body
    return variables(head) <= given | variables(*(goal for goal in rule.body if not goal.negated))


def rule_allowed(task: Task, rule: Rule, surely: bool) -> bool:
    """What can be said of a rule of allowed literals, without the rest of its program."""
    head, body = rule
    own = variables(head)
    if not (aleph_head_fits(task, rule) if task.aleph else
            body and (task.non_datalog or own <= variables(*body))):
        return False
    if any(variables(*part) and not variables(*part) & own for part in parts(rule)):
        return False
    if not all(within_limits(task, head, part) for part in (parts(rule) if task.join else [body])):
        return False
    if surely and (head in body or task.max_numeric and says_nothing_new(rule)):
        return False
    return types_agree(task, [rule]) and (
        not task.metarules or any(has_shape(rule, metarule) for metarule in task.metarules))


# Directions

def can_be_ordered(task: Task, rule: Rule, modes: Sequence[Mode], given: Positions,
                   surely: bool) -> bool:
    """Each pass places a layer of literals, so Aleph's `i` bounds the passes."""
    def needs(literal: Literal, mode: Mode) -> set[Term]:
        positions = mode.inputs | task.declared(literal).needs if surely else mode.inputs
        return {literal.args[i] for i in positions} & variables(literal)

    def binds(literal: Literal) -> set[Term]:
        left_open = task.declared(literal).leaves_open if surely else ()
        return {arg for i, arg in enumerate(literal.args) if i not in left_open}
    bound, left = {rule.head.args[i] for i in given}, list(zip(rule.body, modes))
    for _ in range(task.depth or len(left)):
        layer = [pair for pair in left if needs(*pair) <= bound]
        left = [pair for pair in left if pair not in layer]
        bound = bound.union(*(binds(literal) for literal, _ in layer))
    calls = Counter((literal.name, mode, tuple(literal.args[i] for i in sorted(mode.inputs)))
                    for literal, mode in zip(rule.body, modes) if mode.recall)
    return not left and all(count <= key[1].recall for key, count in calls.items())


def subsets(count: int) -> Iterator[Positions]:
    for chosen in range(count, -1, -1):
        yield from (frozenset(subset) for subset in combinations(range(count), chosen))


def is_ground_when_called(task: Task, rule: Rule, given: Positions) -> bool:
    """A call or an answer that is not ground counts as diverging."""
    bound = {rule.head.args[i] for i in given}
    for literal in rule.body:
        left_open = task.declared(literal).leaves_open
        if not {literal.args[i] for i in left_open} & variables(literal) <= bound:
            return False
    return variables(rule.head) <= bound | variables(*rule.body)


def directions_hold(task: Task, program: Program, surely: bool) -> bool:
    """A called predicate without directions surely runs if it could be given some."""
    def runs(rule: Rule, inferred: dict[str, Positions]) -> bool:
        declared = task.declared(rule.head).modes
        given = inferred.get(rule.head.name, declared[0].inputs if declared
                             and (surely or not task.aleph) else
                             frozenset(range(len(rule.head.args))))
        choices = [[Mode(inferred[goal.name])]
                   if goal.name in inferred and not goal.negated and not goal.via
                   else modes_of(task, goal) for goal in rule.body]
        return (not surely or not called or is_ground_when_called(task, rule, given)) and any(
            can_be_ordered(task, rule, modes, given, surely) for modes in product(*choices))
    called = {call.name: call for rule in program for call in task.calls(rule)}
    passed = {call.name: task.declared(call).modes[0].inputs
              for rule in program for call in task.calls(rule) if call.via
              if call.name == INVENTED or surely and not task.targets[call.name].modes}
    free = [call for call in called.values()
            if surely and not task.declared(call).modes and call.name not in passed]
    return any(all(runs(rule, passed | {call.name: inputs for call, inputs in zip(free, choice)})
                   for rule in program)
               for choice in product(*(subsets(len(call.args)) for call in free)))


# A whole program

def may_invent(task: Task, program: Program) -> bool:
    """Without enable_pi, it is passed, and at most its own rules call it by name."""
    uses = [(rule.head.name, call.via) for rule in program for call in rule.body
            if call.name == INVENTED]
    return task.invention or all(via or (head == INVENTED and not task.hopper)
                                 for head, via in uses)


def calls_allowed(task: Task, program: Program, surely: bool) -> bool:
    depends, heads = dependencies(task, program), {rule.head.name for rule in program}
    arities = {len(literal.args) for rule in program for literal in (rule.head, *rule.body)
               if literal.name == INVENTED}
    if arities and not (may_invent(task, program) and len(arities) == 1 and INVENTED in heads
                        and any((name, INVENTED) in depends for name in task.targets)):
        return False
    if 0 < task.max_invented_arity < max(arities, default=0):
        return False
    for rule in program:
        name, invented = rule.head.name, rule.head.name == INVENTED
        cyclic = [call for call in task.calls(rule) if (call.name, name) in depends]
        if task.aleph and not variables(rule.head) and (name, name) not in depends:
            return False
        if len(cyclic) > task.max_recursive_calls or any(call.negated for call in cyclic):
            return False
        if surely and any(call.via and HIGHER_ORDER[call.via].commits for call in cyclic):
            return False
        recurs = task.recursion or (invented and task.hopper)
        if not recurs and any(invented or call.name == name for call in cyclic):
            return False
        callees = (name, INVENTED, *task.callable_targets)
        if not (invented and task.recursion) and any(call.name not in callees
                                                     for call in task.calls(rule)):
            return False
    return True


def within_max_clauses(task: Task, program: Program) -> bool:
    depends = dependencies(task, program)
    counted = sum(rule.head.name == INVENTED
                  or any((call.name, rule.head.name) in depends for call in task.calls(rule))
                  for rule in program)
    return not task.max_clauses or counted + (counted < len(program)) <= task.max_clauses


def constraints_hold(task: Task, program: Program, surely: bool) -> bool:
    """One that measures a big rule can only forbid its parts; if it passes whole, that is sure."""
    def holds(constraint: Constraint) -> bool:
        whole = [rule for rule in program
                 if surely or not constraint.measures or not is_big(task, rule)]
        groups = [whole] if task.has_calls(program) else [[rule] for rule in whole]
        pieces = [[Rule(rule.head, part)] for rule in program for part in parts(rule)]
        return all(map(constraint.allows, groups + pieces if constraint.forbids_parts else groups))
    return all(map(holds, task.constraints))


def never_throws(evaluator: Evaluator, program: Program) -> bool:
    """Whether each literal that can throw, if it comes last, never meets the value that does it."""
    task = evaluator.task
    for head, body in program:
        risky = [literal for literal in body if task.declared(literal).throws_on is not None]
        guards = [goal for goal in body if goal not in risky and goal.name in task.background]
        for literal in risky:
            bad = task.declared(literal).throws_on or 0
            is_bad = tuple(Literal(name, (literal.args[0], bad)) for name in ("geq", "leq"))
            if evaluator.meaning(Rule(head, (*guards, *is_bad))).rows:
                return False
    return True


def covers_enough(scorer: Scorer, program: Program, surely: bool) -> bool:
    """A rule with a constant serves two positives, and Aleph's settings make their own demands."""
    task, evaluator = scorer.task, scorer.evaluator
    calls, model = task.has_calls(program), evaluator.model(program)
    for rule in program:
        own = scorer.cover({rule.head.name: evaluator.derive(evaluator.meaning(rule), model)})
        tp, fp = scorer.count(own & scorer.positives), scorer.count(own & scorer.negatives)
        is_poor = (fp > task.quality.get("noise", fp) or tp < task.quality.get("minpos", 0)
                   or tp < task.quality.get("minacc", 0) * (tp + fp))
        if is_poor and variables(rule.head):
            return False
        if tp < 2 and (not variables(rule.head) if task.aleph else
                       any(map(constants, (rule.head, *rule.body)))):
            rest = scorer.cover(evaluator.model([other for other in program if other != rule]))
            needing = scorer.count(scorer.cover(model) & ~rest & scorer.positives)
            if not calls or (surely and needing < 2):
                return False
    return True


def has_idle_part(scorer: Scorer, rule: Rule) -> bool:
    """Whether some part rules out no negative that the others leave."""
    def negatives(body: Sequence[Literal]) -> int:
        rows = scorer.evaluator.meaning(Rule(rule.head, tuple(body))).rows
        return scorer.cover({rule.head.name: rows}) & scorer.negatives
    return any(negatives([literal for literal in rule.body if literal not in part])
               == negatives(rule.body) for part in parts(rule))


def judged_together(task: Task, program: Program) -> list[Program]:
    if task.callable_targets or task.invention or task.higher_order:
        return [program]
    return [[rule for rule in program if rule.head.name == name] for name in task.targets]


def well_formed(task: Task, program: Program, surely: bool) -> bool:
    """Everything that does not depend on the examples."""
    if 0 < task.max_rules < len(program) or 0 < task.max_literals < size(program):
        return False
    return (all(head_allowed(task, rule.head) and rule_allowed(task, rule, surely)
                and all(literal_allowed(task, literal, surely) for literal in rule.body)
                for rule in program)
            and calls_allowed(task, program, surely) and types_agree(task, program)
            and all(within_max_clauses(task, group) and constraints_hold(task, group, surely)
                    for group in judged_together(task, program))
            and directions_hold(task, program, surely))


def allowed(scorer: Scorer, program: Program, surely: bool) -> bool:
    """An idle part does not make a rule so big that constraints no longer judge it whole."""
    task = scorer.task
    if not (well_formed(task, program, surely) and covers_enough(scorer, program, surely)):
        return False
    return not surely or (never_throws(scorer.evaluator, program) and not any(
        has_idle_part(scorer, rule) for rule in program if task.constraints and is_big(task, rule)))
