"""Random programs with calls label the examples, and the search must do at least as well.

Values are the numbers below SIZE, p/2 is a graph on them and q/1 a set. A rule is about A, and
perhaps about a neighbour B.
"""

import operator
import os
import random

from support.product import InFolder, counts

SIZE = 14
SEEDS = range(*map(int, os.environ.get("LAKATOS_SEEDS", "12").split(":")))
COMPARISONS = {"geq": operator.ge, "leq": operator.le}
BIAS = "head_pred(f,1). body_pred(p,2). body_pred(q,1). max_vars(2). max_body(3).\n"


def random_rule(dice, head, tests, call=None):
    """The head, the direction of the edge to B or 0, and literals (negated, name, variable)."""
    edge = dice.choice([0, 1, 1, -1] if call is None or call[1] != head else [1, -1])
    variables = "ABB" if edge else "A"
    count = dice.choice([0, 0, 1] if call else [1, 1, 2])
    body = [(*dice.choice(tests), dice.choice(variables)) for _ in range(count)]
    return head, edge, body + ([(*call, variables[-1])] if call else [])


def random_program(dice, kind):
    tests = [(False, "q"), (True, "q")] if kind != "recursion" else [(False, "q")]
    if kind != "negation":
        tests += [(False, (name, dice.randrange(2, SIZE - 2))) for name in ("geq", "leq") * 2]
    if kind == "recursion":
        return [random_rule(dice, "f", tests), random_rule(dice, "f", tests, (False, "f"))]
    program = [random_rule(dice, "inv", tests)]
    if kind == "both" and dice.random() < 0.5:
        program.append(random_rule(dice, "inv", tests, (False, "inv")))
    return program + [random_rule(dice, "f", tests, (True, "inv"))]


def model(program, edges, marked):
    """The rules for inv come first, so repeating each head's to a fixpoint is stratified."""
    sets = {"q": marked, "f": set(), "inv": set()}

    def holds(name, value):
        return value in sets[name] if name in sets else COMPARISONS[name[0]](value, name[1])

    for head in ["inv"] * SIZE + ["f"] * SIZE:
        for _, edge, body in (rule for rule in program if rule[0] == head):
            pairs = [pair[::edge] for pair in edges] if edge else [(a, a) for a in range(SIZE)]
            sets[head] |= {a for a, b in pairs
                           if all(holds(name, {"A": a, "B": b}[variable]) != negated
                                  for negated, name, variable in body)}
    return sets["f"]


def plant(dice, kind):
    while True:
        edges = sorted({(dice.randrange(SIZE), dice.randrange(SIZE)) for _ in range(SIZE + 6)})
        marked = set(dice.sample(range(SIZE), SIZE // 2))
        program = random_program(dice, kind)
        size = sum(1 + bool(edge) + len(body) for _, edge, body in program)
        proved = model(program, edges, marked)
        if size <= 8 and 4 <= len(proved) <= SIZE - 4:
            facts = [f"p({a},{b})." for a, b in edges] + [f"q({a})." for a in sorted(marked)]
            return "\n".join(facts), proved, size


class Planted(InFolder):
    def check(self, kind, declarations, sign):
        used = 0
        for seed in SEEDS:
            bk, proved, size = plant(random.Random(seed), kind)
            exs = "".join(f"{'pos' if a in proved else 'neg'}(f({a})).\n" for a in range(SIZE))
            task = self.task(BIAS + declarations, bk, exs)
            report = self.report("learn", task, "--timeout", 20)
            self.assertEqual(report["status"], "optimal", seed)
            self.assertLessEqual(report["size"], size, (seed, report["program"]))
            if sign in report["program"]:
                used += 1
                judged = self.report("test", task, self.write("program.pl", report["program"]))
                self.assertEqual((counts(judged), judged["unfinished"]), (counts(report), 0), seed)
        self.assertGreater(used, len(SEEDS) // 8)

    def test_thresholds_in_recursive_programs(self):
        self.check("recursion", "enable_recursion. numerical_pred((geq;leq),2).", ", f(")

    def test_negated_inventions(self):
        self.check("negation", "enable_negation. enable_pi. max_invented(1).", "\\+ inv")

    def test_all_together(self):
        self.check("both", """enable_negation. enable_pi. max_invented(1). enable_recursion.
                              numerical_pred((geq;leq),2).""", "\\+ inv")
