"""Every pruning rule removes something on some small task, and nothing once it is switched off."""

import re

from support.product import ROOT, InFolder

RULES = re.findall(r'PRUNING\(\w+, "(.+)"\)', (ROOT / "src/runtime/pruning.def").read_text())


def facts(name, rows):
    return "".join(f"{name}({','.join(map(str, row))}).\n" for row in rows)


def examples(labels):
    return "".join(f"{'pos' if label else 'neg'}(f({x})).\n" for x, label in labels)


def relations():
    """Relations with each property that pruning uses, and a target that needs long rules."""
    things = range(24)
    steps = [(x, x + 1) for x in things[:-1]]
    tables = {"next": steps, "copy": steps, "near": steps + [(y, x) for x, y in steps],
              "link": [(x, (5 * x + k) % 24) for x in things for k in (1, 8)],
              "red": [(x,) for x in things if x % 3 == 0],
              "blue": [(x,) for x in things if x % 3 == 1],
              "big": [(x,) for x in things if x % 5 > 2], "thing": [(x,) for x in things]}
    bias = "".join(f"body_pred({name},{len(rows[0])}).\n" for name, rows in tables.items())
    return (bias + "head_pred(f,1). max_vars(4). max_body(4).\n"
            ":- body_literal(C,blue,_,_), body_literal(C,big,_,_).\n",
            "".join(facts(*table) for table in tables.items()),
            examples((x, x in (1, 2, 7, 8, 10, 13, 17, 22)) for x in things))


def pairs():
    """A head variable that few literals can mention, and a relation that every value has."""
    things = range(12)
    bias = """head_pred(f,2). body_pred(link,2). body_pred(colour,2). body_pred(thing,1).
        type(f,(t,c)). type(link,(t,t)). type(colour,(t,c)). type(thing,(t,)).
        max_vars(5). max_body(4)."""
    return (bias, facts("link", [(x, (5 * x + 1) % 12) for x in things])
            + facts("colour", [(x, f"c{x % 5}") for x in things]) + facts("thing", zip(things)),
            examples((f"{x},c{c}", c == (25 * x + 6) % 12 % 5) for x in things for c in range(5)))


def lists():
    bias = """head_pred(f,2). body_pred(head,2). body_pred(tail,2). body_pred(empty,1).
        type(f,(list,item)). type(head,(list,item)). type(tail,(list,list)). type(empty,(list,)).
        direction(f,(in,out)). direction(head,(in,out)). direction(tail,(in,out)).
        direction(empty,(in,)). enable_recursion. max_vars(4). max_body(3). max_clauses(2)."""
    words = ["a", "ab", "cba", "bcad", "dacbe"]
    return (bias, "head([H|_],H). tail([_|T],T). empty([]).",
            examples((f"[{','.join(word)}],{x}", x == word[-1]) for word in words for x in word))


def ancestors():
    """The smallest program invents `parent`."""
    people = range(15)
    bias = """head_pred(f,2). body_pred(mother,2). body_pred(father,2). enable_pi.
        max_vars(3). max_body(2). max_clauses(3)."""
    return (bias, facts("mother", [(2 * x + 1, x) for x in range(7)])
            + facts("father", [(2 * x + 2, x) for x in range(7)]),
            examples((f"{x},{y}", (x - 3) // 4 == y) for x in people for y in people))


def numbers():
    bias = "head_pred(f,1). body_pred(size,2). numerical_pred(geq,2). max_vars(2). max_body(2)."
    return (bias, facts("size", [(f"e{x}", x) for x in range(30)]),
            examples((f"e{x}", (x > 14) != (x in (3, 20))) for x in range(30)))


BOUNDS = {"prices", "support", "dominance"}
RUNS = [(relations, []), (relations, ["--noisy"]), (pairs, []), (lists, []),
        (relations, ["--tune=bottom_delay=0,bottom_patience=0,late_bottom_patience=0"]),
        (pairs, ["--tune=dense_patience=0"]), (ancestors, []), (numbers, ["--noisy"])]


class Pruning(InFolder):
    def removed(self, *options):
        """What each rule removed, over all the tasks."""
        totals = dict.fromkeys(RULES, 0)
        for task, flags in RUNS:
            report = self.report("learn", self.task(*task()), "--stats", *flags, *options)
            self.assertEqual(report["status"], "optimal")
            for count, rule in re.findall(r"(\d+) +pruned by (\S+)", report["stderr"]):
                totals[rule] += int(count)
        return totals

    def test_every_rule_fires(self):
        self.assertEqual([rule for rule, count in self.removed().items() if not count], [])

    def test_a_rule_that_is_off_removes_nothing(self):
        for rules in (RULES[0::3], RULES[1::3], RULES[2::3]):
            removed = self.removed("--no-pruning", ",".join(rules))
            # These three weaken a bound, and what the plain bound removes is counted there too.
            self.assertEqual({rule for rule in rules if removed[rule]} - BOUNDS, set())
