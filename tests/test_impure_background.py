"""Backgrounds with cuts, errors and open answers, against every body in every order.

SWI-Prolog runs each ordered body on the examples. No proved result may cost more than the smallest
rule that fits and runs cleanly. SEEDS=first,count widens the test.
"""

import itertools
import os
import random
import subprocess

from support.product import InFolder, counts

THINGS = [f"e{i}" for i in range(9)]
# The number of arguments, how many of the first are inputs, and the clauses.
IMPURE = {
    "first": (2, 1, "first(X,Y) :- p(X,Y), !."),
    "choose": (2, 1, "choose(X,Y) :- q(X), p(X,Y), !. choose(X,Y) :- r(X,Y)."),
    "either": (2, 1, "either(X,Y) :- ( p(X,Y) -> true ; r(X,Y) )."),
    "other": (2, 2, "other(X,Y) :- X \\== Y."),
    "risky": (1, 1, "risky(X) :- X == e1 -> throw(oops) ; q(X)."),
    "scan": (2, 1, "scan(X,Y) :- r(X,Y), ( Y == e2 -> throw(oops) ; true )."),
    "wild": (2, 1, "wild(e0,_). wild(e3,_). wild(e1,e2). wild(e4,e0)."),
    "known": (1, 1, "known(X) :- atom(X), \\+ q(X)."),
}
ORACLE = """
body(0, _, _, []).
body(Room, Bound, Fresh, [Goal-Inputs|Goals]) :-
    Room > 0, Less is Room - 1,
    literal(Goal, Inputs), Goal =.. [_|Arguments],
    foldl(argument, Arguments, Bound-Fresh, More-Left),
    forall(member(Input, Inputs), occurs(Input, Bound)),
    once(( member(Argument, Arguments), occurs(Argument, Bound) )),
    body(Less, More, Left, Goals).
argument(X, Bound-Fresh, Bound-Fresh) :- member(X, Bound).
argument(X, Bound-[X|Fresh], [X|Bound]-Fresh).
occurs(X, Variables) :- member(Y, Variables), X == Y, !.

run([]).
run([Goal-Inputs|Goals]) :- must_be(ground, Inputs), Goal, run(Goals).

main :-
    forall(( body(3, [A], [_, _], Goals), Goals \\== [],
             catch(findall(A, ( thing(A), once(run(Goals)) ), Covered), _, fail) ),
           ( length(Goals, Length), atomic_list_concat([Length|Covered], ' ', Line),
             writeln(Line) )).
"""


def random_task(rng):
    """The background, the bias, and the predicates as the oracle wants them."""
    facts = [f"q({x})." for x in rng.sample(THINGS, 4)]
    for name in "pr":
        pairs = rng.sample([*itertools.product(THINGS, THINGS)], 16)
        facts += [f"{name}({x},{y})." for x, y in pairs]
    chosen = {name: IMPURE[name] for name in rng.sample(sorted(IMPURE), 2)}
    predicates = {"q": (1, 0, ""), rng.choice("pr"): (2, 0, ""), **chosen}
    bias, literals = ["head_pred(f,1). max_vars(3). max_body(3)."], []
    for name, (arity, inputs, _) in predicates.items():
        bias.append(f"body_pred({name},{arity}).")
        if inputs and rng.random() < 0.5:
            directions = ",".join(["in"] * inputs + ["out"] * (arity - inputs))
            bias.append(f"direction({name},({directions}{',' * (arity == 1)})).")
        literals.append(f"literal({name}({','.join('XY'[:arity])}), [{','.join('XY'[:inputs])}]).")
    return "\n".join(facts + [text for _, _, text in chosen.values()]), bias, literals


class ImpureBackground(InFolder):
    def clean_rules(self, background, literals):
        source = "\n".join([":- style_check(-singleton).", background, *literals, ORACLE,
                            *(f"thing({x})." for x in THINGS)])
        done = subprocess.run(["swipl", "-q", "-f", "none", "-g", "main", "-t", "halt",
                               self.write("oracle.pl", source)],
                              capture_output=True, text=True, check=True)
        rules = {}
        for length, *covered in sorted(map(str.split, set(done.stdout.splitlines()))):
            rules.setdefault(frozenset(covered), int(length) + 1)
        return rules

    def check(self, task, size, *flags):
        report = self.report("learn", task, "--threads", "1", *flags)
        self.assertEqual((report["status"], report["fn"], report["fp"]), ("optimal", 0, 0))
        self.assertLessEqual(report["size"], size)
        judged = self.report("test", task, self.write("program.pl", report["program"]))
        self.assertEqual((counts(judged), judged["unfinished"]), (counts(report), 0))

    def check_seed(self, seed):
        rng = random.Random(seed)
        background, bias, literals = random_task(rng)
        rules = self.clean_rules(background, literals)
        wanted = sorted(sorted(covered) for covered in rules if covered and rules[covered] > 2)
        for covered in map(frozenset, rng.sample(wanted, min(len(wanted), 8))):
            examples = "".join(f"{'pos' if x in covered else 'neg'}(f({x})).\n" for x in THINGS)
            flags = rng.choice([[], [], ["--noisy", "--fn-weight", "9", "--fp-weight", "9"]])
            with self.subTest(seed=seed, covered=sorted(covered), flags=flags):
                self.check(self.task("\n".join(bias), background, examples), rules[covered], *flags)

    def test_no_order_of_any_body_beats_a_proof(self):
        first, count = map(int, os.environ.get("SEEDS", "10,8").split(","))
        for seed in range(first, first + count):
            self.check_seed(seed)
