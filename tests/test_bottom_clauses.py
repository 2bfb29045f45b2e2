"""Bottom clauses, and pruning by separation, leave the optimum as it is, on typed tasks that are
too large for the enumerator. BOTTOM_TASKS=500 runs more of them."""

import itertools
import json
import os
import random
import re

from support.product import InFolder, lakatos

AT_ONCE = "--tune=dense_patience=0,bottom_delay=0,bottom_patience=0,late_bottom_patience=0"
ONE_STATE = ":- clause(C), #count{V : clause_var(C,V), var_type(C,V,state)} != 1.\n"
# Each with whether a rule stays allowed when literals go.
CONSTRAINTS = [("", True), ("", True), ("non_datalog.\n", True),
               ("non_datalog.\n:- not body_var(_,1).\n", True),
               (":- body_literal(C,p0,_,_), body_literal(C,p1,_,_).\n", True),
               (":- body_literal(C,p0,_,_), not body_literal(C,p1,_,_).\n", False),
               (":- body_size(_,2).\n", False)]


def atom(name, row):
    return f"{name}({','.join(map(str, row))})"


def random_relation(chance, values):
    """Its types and rows: of a state, or the same in all, and perhaps symmetric."""
    types = ["state"] * (chance.random() < 0.5)
    types += chance.choices(["place", "place", "colour"], k=chance.randint(1, 3 - len(types)))
    every = list(itertools.product(*(values[kind] for kind in types)))
    rows = set(chance.sample(every, max(1, int(len(every) * chance.uniform(0.1, 0.6)))))
    if types[:2] == ["place", "place"] and chance.random() < 0.4:
        rows |= {(row[1], row[0], *row[2:]) for row in rows}
    return types, sorted(rows)


def random_task(chance, constraint):
    values = {"state": [f"s{n}" for n in range(chance.randint(3, 8))],
              "place": [f"x{n}" for n in range(chance.randint(2, 5))],
              "colour": ["red", "green", "blue"]}
    head = ["state"] + chance.choices(["place", "colour"], k=chance.randint(1, 2))
    bias = (f"head_pred(f,{len(head)}). type(f,{atom('', head)}).\n{ONE_STATE}{constraint}"
            f"max_vars({len(head) + chance.randint(0, 3)}). max_body({chance.randint(2, 5)}).\n")
    background = ""
    for number in range(chance.randint(3, 6)):
        types, rows = random_relation(chance, values)
        bias += f"body_pred(p{number},{len(types)}). type(p{number},({','.join(types)},)).\n"
        background += "".join(f"{atom(f'p{number}', row)}.\n" for row in rows)
    every = list(itertools.product(*(values[kind] for kind in head)))
    rows = chance.sample(every, min(len(every), chance.randint(6, 40)))
    positives = chance.randint(1, len(rows) // 2)
    return bias, background, "".join(f"{'pos' if n < positives else 'neg'}({atom('f', row)}).\n"
                                     for n, row in enumerate(rows))


class BottomClauses(InFolder):
    def learn(self, *options):
        done = lakatos("learn", self.folder, "--json", "--stats", "--search=exact",
                       "--diagnose=0", *options)
        report = json.loads(done.stdout)
        self.assertIn(report["status"], ("optimal", "no_solution"), done.stderr)
        self.assertNotIn("checker", done.stderr)
        used = int(re.search(r"(\d+) +bottom clauses", done.stderr)[1])
        return [report[key] for key in ("status", "size", "fn", "fp")], used

    def test_the_optimum_is_the_same(self):
        tasks, listed = int(os.environ.get("BOTTOM_TASKS", 42)), 0
        for seed in range(tasks):
            constraint, suits = CONSTRAINTS[seed % len(CONSTRAINTS)]
            self.task(*random_task(random.Random(seed), constraint))
            with self.subTest(seed=seed):
                expected, unwanted = self.learn("--no-pruning=bottom,separation", AT_ONCE)
                self.assertEqual(self.learn("--no-pruning=bottom", AT_ONCE)[0], expected)
                found, used = self.learn(AT_ONCE, f"--threads={1 + seed % 2}")
                self.assertEqual((found, unwanted), (expected, 0))
                self.assertTrue(suits or not used)
                listed += used > 0
        self.assertGreater(listed, tasks // 2)
