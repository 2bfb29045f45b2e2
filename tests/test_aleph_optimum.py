"""Small Aleph tasks without recursion, against plain enumeration of their space."""

import itertools
import random

from support.aleph import AlephFolder

SEEDS = 15
VALUES = range(3)
ATOMS = list(itertools.product(VALUES, repeat=2))
LITERALS = [("p", (v,)) for v in "ABCD"]
LITERALS += [("e", pair) for pair in itertools.product("ABCD", repeat=2)]
# Each cost, as weights of a missed positive and a proved negative.
COSTS = {("--fn-weight", 3, "--fp-weight", 2): (3, 2), ("--noisy",): (1, 1),
         ("--cost", "fp,fn,size", "--tune", "first_answer=0"): (100, 10000)}


def runs(body, bound):
    for _, arguments in body:
        if arguments[0] not in bound:
            return False
        bound = bound | set(arguments)
    return True


def space(output, pruned):
    """Heads and bodies under modeh(f(+t,?t)), modeb(p(+t)) and modeb(e(+t,-t))."""
    for head, length in itertools.product(("AB", "AA"), range(3)):
        for body in itertools.permutations(LITERALS, length):
            used = {variable for _, arguments in body for variable in arguments}
            if (runs(body, {"A"} if output else set(head))
                    and (not output or head[1] in used | {"A"})
                    and [name for name, _ in body[:1]] != [pruned]):
                yield head, body


def cover(head, body, rows):
    names = sorted({*head, *(variable for _, arguments in body for variable in arguments)})
    bindings = (dict(zip(names, values)) for values in itertools.product(VALUES, repeat=len(names)))
    return frozenset(tuple(binding[v] for v in head) for binding in bindings
                     if all(tuple(binding[v] for v in arguments) in rows[name]
                            for name, arguments in body))


def cheapest_sizes(rules):
    sizes = {frozenset(): 0}
    for covered, size in rules:
        for known, total in list(sizes.items()):
            sizes[known | covered] = min(total + size, sizes.get(known | covered, 99))
    return sizes


class Optimum(AlephFolder):
    def check(self, pick):
        rows = {"p": {(v,) for v in pick.sample(VALUES, 2)}, "e": set(pick.sample(ATOMS, 4))}
        positives = set(pick.sample(ATOMS, pick.randint(3, 7)))
        positives |= {(v, v) for v in VALUES[:pick.randrange(4)]}
        output, pruned = pick.random() < 0.5, pick.choice([None, "p", "e"])
        minpos, noise = pick.choice([1, 2]), pick.choice([0, 1, 9])
        # A rule for each predicate keeps the body from testing an unbound output.
        background = (f":- modeh(1,f(+t,{'-' if output else '+'}t)).\n"
                      ":- modeb(*,p(+t)), modeb(*,e(+t,-t)).\n"
                      f":- set(clauselength,3), set(minpos,{minpos}), set(noise,{noise}).\n"
                      f"p(X) :- member([X],{[list(row) for row in rows['p']]}).\n"
                      f"e(X,Y) :- member([X,Y],{[list(row) for row in rows['e']]}).\n")
        if pruned:
            background += f"prune((_ :- Goal)) :- functor(Goal,{pruned},_).\n"
        self.files(background, [f"f{atom}" for atom in sorted(positives)],
                   [f"f{atom}" for atom in ATOMS if atom not in positives])
        covers = {(cover(head, body, rows), len(body) + 1) for head, body in space(output, pruned)}
        sizes = cheapest_sizes((covered, size) for covered, size in covers
                               if len(covered & positives) >= minpos
                               and len(covered - positives) <= noise)
        for flags, (fn, fp) in COSTS.items():
            report = self.report("learn", self.folder, *flags)
            least = min(size + fn * len(positives - covered) + fp * len(covered - positives)
                        for covered, size in sizes.items())
            cost = report["size"] + fn * report["fn"] + fp * report["fp"]
            self.assertEqual((report["status"], cost), ("optimal", least),
                             (flags, background, positives, report["program"]))

    def test_every_cost_reaches_the_least(self):
        for seed in range(SEEDS):
            self.check(random.Random(seed))
