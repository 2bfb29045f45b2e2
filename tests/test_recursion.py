"""Recursion, invention and several targets, judged by running the program in SWI-Prolog."""

import random

from support.product import ROOT, InFolder, counts, lakatos, rules

LISTS = "head([H|_],H). tail([_|T],T). empty([]). zero(0). inc(A,B) :- integer(A), B is A+1.\n"
LIST_BIAS = """enable_recursion. body_pred(head,2). body_pred(tail,2). body_pred(empty,1).
    body_pred(zero,1). body_pred(inc,2). direction(inc,(in,out)).\n"""


def examples(label, atoms):
    return "".join(f"{label}({atom}).\n" for atom in atoms)


class Recursion(InFolder):
    def learn(self, task, *flags, status=0):
        report = self.report("learn", task, *flags, status=status)
        program = self.write("program.pl", report["program"])
        judged = self.report("test", task, program)
        self.assertEqual((counts(judged), judged["unfinished"]), (counts(report), 0))
        return report

    def assert_optimal(self, report, size):
        self.assertEqual((report["status"], report["size"]), ("optimal", size), report["program"])

    def test_a_table_is_declared_only_for_cycles(self):
        cyclic = self.learn(ROOT / "examples/reachable")
        self.assert_optimal(cyclic, 5)
        self.assertIn(":- table reachable/2.", cyclic["program"])
        self.assertIn("diverging", cyclic["proviso"])
        lists = self.learn(ROOT / "examples/sum-list")
        self.assert_optimal(lists, 8)
        self.assertNotIn("table", lists["program"])

    def test_invention_avoids_the_backgrounds_names(self):
        source = ROOT / "examples/great-grandparent"
        files = {name: (source / f"{name}.pl").read_text() for name in ("bias", "bk", "exs")}
        report = self.learn(self.task(**files | {"bk": files["bk"] + "inv1(taken).\n"}))
        self.assert_optimal(report, 8)
        self.assertIn("inv2(A,B) :- mother(A,B).", rules(report))

    def test_the_program_is_the_same_on_any_threads(self):
        for name in ("sum-list", "great-grandparent"):
            printed = {lakatos("learn", ROOT / "examples" / name, "--threads", n).stdout
                       for n in (1, 2, 5)}
            self.assertEqual(len(printed), 1)

    def test_trees_need_two_calls(self):
        chance = random.Random(1)

        def tree(depth):
            value = "ok" if chance.random() < 0.8 else "bad"
            return f"t({tree(depth - 1)},{value},{tree(chance.randrange(depth))})" if depth else "n"

        trees = [f"f({tree(depth % 5)})" for depth in range(60)]
        task = self.task(
            bk="left(t(L,_,_),L). right(t(_,_,R),R). good(t(_,ok,_)). leaf(n).",
            exs="".join(f"{'neg' if 'bad' in atom else 'pos'}({atom}).\n" for atom in trees),
            bias="""head_pred(f,1). body_pred(left,2). body_pred(right,2). body_pred(good,1).
                body_pred(leaf,1). enable_recursion. max_recursive_calls(2). max_vars(3).""")
        self.assert_optimal(self.learn(task), 8)

    def test_the_limits_grow_with_the_examples(self):
        task = self.task(
            bk="zero(0). two_less(A,B) :- A > 1, B is A-2.",
            exs=examples("pos", ["f(0)", "f(6)", "f(3000)"]) + examples("neg", ["f(1)", "f(2999)"]),
            bias="""head_pred(f,1). body_pred(zero,1). body_pred(two_less,2). enable_recursion.
                direction(f,(in,)). direction(two_less,(in,out)).""")
        self.assert_optimal(self.learn(task), 5)

    def test_independent_targets_are_each_optimal(self):
        lists = [[7, 3, 9, 12, 5, 8][:n] for n in range(1, 7)]
        task = self.task(
            bk=LISTS, bias=LIST_BIAS + "head_pred(len,2). head_pred(final,2). max_vars(4).",
            exs=examples("pos", [f"len({x},{len(x)})" for x in lists])
            + examples("neg", [f"len({x},{len(x) + d})" for x in lists for d in (-1, 1)])
            + examples("pos", [f"final({x},{x[-1]})" for x in lists])
            + examples("neg", [f"final({x},{y})" for x in lists for y in [1] + x[:-1]]))
        self.assert_optimal(self.learn(task), 14)

    def test_targets_may_call_each_other(self):
        numbers = range(12)
        task = self.task(
            bk="zero(0).\n" + "".join(f"before({n + 1},{n}).\n" for n in numbers),
            exs="".join(f"{'pos' if n % 2 == rest else 'neg'}({name}({n})).\n"
                        for rest, name in enumerate(["even", "odd"]) for n in numbers),
            bias="""head_pred(even,1). head_pred(odd,1). body_pred(even,1). body_pred(odd,1).
                body_pred(zero,1). body_pred(before,2). max_vars(2).""")
        self.assert_optimal(self.learn(task), 8)

    def test_a_contradiction_leaves_the_rest_to_learn(self):
        source = ROOT / "examples/reachable"
        files = {name: (source / f"{name}.pl").read_text() for name in ("bias", "bk", "exs")}
        files["exs"] += "pos(reachable(gate, gate)).\n"
        report = self.learn(self.task(**files), status=1)
        self.assertEqual((report["status"], report["size"], report["fn"]), ("no_solution", 5, 1))

    def test_a_background_that_calls_the_target_gets_true_counts(self):
        task = self.task(
            bk="link(a,b). link(b,c). link(c,d).\n"
               "via(X,Y) :- link(X,Z), ( fail ; once(f(Z,Y)) ).\nf(X,Y) :- via(X,Y).\n",
            exs="pos(f(a,b)). pos(f(c,d)). pos(f(a,d)). neg(f(b,a)). neg(f(a,a)). neg(f(d,d)).",
            bias="head_pred(f,2). body_pred(link,2). max_body(1).")
        report = self.learn(task)
        self.assertEqual((report["status"], counts(report)), ("heuristic", (3, 0, 3, 0)))
        self.assertIn("f/2 call a target", report["stderr"])

    def test_the_shortest_rule_is_optimal_whatever_the_background_calls(self):
        task = self.task(bk=":- dynamic f/1.\np(a). p(b). e(b,a). near(X) :- e(X,Y), f(Y).\n",
                         bias="head_pred(f,1). body_pred(p,1). body_pred(near,1).")
        report = self.learn(task)
        self.assertEqual((report["status"], report["size"]), ("optimal", 2))

    def test_a_constraint_may_fix_the_order_of_invented_arguments(self):
        source = ROOT / "examples/great-grandparent"
        files = {name: (source / f"{name}.pl").read_text() for name in ("bias", "bk", "exs")}
        files["bias"] += "max_vars(4). max_body(3). max_invented(1).\n"
        files["bias"] += ":- body_literal(_, inv1, 2, (0, _)).\n"
        report = self.learn(self.task(**files))
        self.assert_optimal(report, 8)
        self.assertIn("inv1(A,B) :- mother(B,A).", rules(report))
