"""Functions found by their values, and backgrounds with an expensive predicate."""

import random
import re

from support.product import InFolder, lakatos, rules

# Each has its definition, the types of its inputs and output (i or l), and its meaning.
LIBRARY = {
    "first": ("first([X|_],X).", "li", lambda a: a[0]),
    "size": ("size(L,N) :- length(L,N).", "li", len),
    "total": ("total(L,N) :- sum_list(L,N).", "li", sum),
    "rest": ("rest([_|T],T).", "ll", lambda a: a[1:] if a else a[0]),
    "flip": ("flip(A,B) :- reverse(A,B).", "ll", lambda a: a[::-1]),
    "push": ("push(X,T,[X|T]).", "ill", lambda x, a: [x, *a]),
    "glue": ("glue(A,B,C) :- append(A,B,C).", "lll", lambda a, b: a + b),
    "plus_of": ("plus_of(A,B,C) :- C is A+B.", "iii", lambda a, b: a + b),
}
TESTS = {"odd": ("odd(X) :- 1 is X mod 2.", "i"), "below": ("below(X,Y) :- X < Y.", "ii")}
# The other searches get next to no work until this one has ended.
FIRST = "--tune=function_delay=0,function_weight=1000,flat_weight=1"


def declare(name, types, outputs=1):
    directions = ["in"] * (len(types) - outputs) + ["out"] * outputs
    return (f"type({name},({','.join(types)},)). direction({name},({','.join(directions)},)).\n")


def text(value):
    return str(value).replace(" ", "")


class Lists(InFolder):
    def setUp(self):
        super().setUp()
        pick = random.Random(1)
        self.inputs = [[pick.randrange(10) for _ in range(pick.randint(3, 7))] for _ in range(30)]

    def list_task(self, examples, head="ll", outputs=1, constants=3, bias="", bk=""):
        bias += f"head_pred(f,{len(head)}). " + declare("f", head, outputs)
        for name, (definition, types, *meaning) in (LIBRARY | TESTS).items():
            bias += f"body_pred({name},{len(types)}). " + declare(name, types, len(meaning))
            bk += definition + "\n"
        for n in range(constants):
            bias += f"body_pred(c{n},1). " + declare(f"c{n}", "i")
            bk += f"c{n}({n}).\n"
        return self.task(bias, bk, "".join(
            f"{sign}(f({','.join(map(text, args))})).\n" for sign, *args in examples))

    def pairs(self, function):
        return [("pos", a, function(a)) for a in self.inputs]


class ByValue(Lists):
    def alone(self, task, *options):
        """What the strategy finds. The other heuristic may not take part."""
        report = self.report("learn", task, "--search=heuristic", "--stats", "-v", FIRST,
                             "--tune=idle_rounds=30,function_work_alone=300000000", *options)
        self.assertIn("steps of functions", report["stderr"])
        self.assertNotIn("warning", report["stderr"])
        return report

    def random_function(self, pick):
        """The values of a chain of three calls that ends in a list, or None."""
        known = [("l", self.inputs), ("i", [2] * len(self.inputs))]
        for _ in range(3):
            _, types, meaning = LIBRARY[pick.choice(sorted(LIBRARY))]
            operands = [pick.choice([v for t, v in known[-2:] if t == kind] or
                                    [v for t, v in known if t == kind]) for kind in types[:-1]]
            try:
                known.append((types[-1], list(map(meaning, *operands))))
            except IndexError:
                return None
        return known[-1][1] if known[-1][0] == "l" else None

    def test_it_never_changes_the_optimum(self):
        pick = random.Random(2)
        functions = filter(None, iter(lambda: self.random_function(pick), ...))
        for _, outputs in zip(range(6), functions):
            task = self.list_task([("pos", *pair) for pair in zip(self.inputs[:12], outputs)],
                                  bias="max_vars(5). max_body(4).")
            exact, both = (self.report("learn", task, flag) for flag in ("--search=exact", FIRST))
            self.assertEqual((both["status"], both["size"]), ("optimal", exact["size"]))

    def test_a_rare_constant_among_many(self):
        task = self.list_task(self.pairs(lambda a: [173, *a[1:][::-1]]), constants=200)
        self.assertEqual(rules(self.alone(task)),
                         ["f(A,B) :- rest(A,C), c173(D), flip(C,E), push(D,E,B)."])

    def test_the_last_call_is_inverted(self):
        task = self.list_task(self.pairs(lambda a: a[2:][::-1] + [sum(a), len(a), *a]),
                              bias="max_vars(9).")
        report = self.alone(task)
        self.assertEqual((report["fn"], report["size"]), (0, 9))

    def test_rules_get_the_conditions_that_the_negatives_demand(self):
        def outputs(a):
            return (a[1:], a[::-1]) if a[0] % 2 else (a[::-1], a[1:])
        examples = [(sign, a, output) for a in self.inputs
                    for sign, output in zip(("pos", "neg"), outputs(a))]
        report = self.alone(self.list_task(examples, bias="enable_negation."))
        self.assertEqual(rules(report), ["f(A,B) :- first(A,C), flip(A,B), \\+ odd(C).",
                                         "f(A,B) :- first(A,C), rest(A,B), odd(C)."])

    def test_two_inputs_and_two_outputs(self):
        examples = [("pos", a, b, b[::-1] + a, a[0] + len(b))
                    for a, b in zip(self.inputs, self.inputs[1:])]
        report = self.alone(self.list_task(examples, "llli", 2, bias="max_vars(8)."))
        self.assertEqual((report["fn"], report["size"]), (0, 6))

    def test_a_wrong_label_gets_no_rule(self):
        examples = self.pairs(lambda a: [len(a), *a[1:]])
        examples[0] = ("pos", self.inputs[0], self.inputs[0][1:])
        report = self.alone(self.list_task(examples), "--noisy")
        self.assertEqual((report["fn"], report["size"]), (1, 4))

    def test_it_keeps_to_the_constraints(self):
        task = self.list_task(self.pairs(lambda a: [a[0], *a]), bk="top([X|_],X).\n",
                              bias=":- body_literal(_,first,_,_). body_pred(top,2). "
                              + declare("top", "li"))
        self.assertEqual(rules(self.alone(task)), ["f(A,B) :- top(A,C), push(C,A,B)."])


class ExpensivePredicates(Lists):
    HUGE = {"bk": "big(L,N) :- sum_list(L,S), N is S*100. blank(N,L) :- numlist(1,N,L).\n",
            "bias": "body_pred(big,2). body_pred(blank,2). max_vars(5). max_body(4).\n"
                    + declare("big", "li") + declare("blank", "il")}

    def test_a_rule_that_needs_a_huge_value_is_still_proved(self):
        examples = [("pos", a, (sum(a) * 100 + 1) * sum(a) * 50) for a in self.inputs[:3]]
        report = self.report("learn", self.list_task(examples, "li", **self.HUGE), "--max-body=3",
                             "--tune=modest_number=100,modest_inferences=10")
        self.assertEqual((report["status"], rules(report)),
                         ("optimal", ["f(A,B) :- big(A,C), blank(C,D), total(D,B)."]))

    def test_a_number_of_millions_of_digits_hides_no_program(self):
        task = self.task("head_pred(f,2). functional(f). body_pred(s,2). body_pred(tower,2).\n"
                         "direction(s,(in,out)). direction(tower,(in,out)). max_body(2).",
                         "s(X,Y) :- Y is X+1. tower(X,Y) :- X < 9, Y is 2**(7**X).",
                         "pos(f(1,3)). pos(f(4,6)). pos(f(8,10)).")
        self.assertEqual(rules(self.report("learn", task)), ["f(A,B) :- s(A,C), s(C,B)."])

    SQUARES = ("head_pred(f,2). functional(f). body_pred(s,2). body_pred(times,3). max_body(2).\n"
               "direction(f,(in,out)). direction(s,(in,out)). direction(times,(in,in,out)).\n",
               "s(X,Y) :- integer(X), Y is X+1.\n"
               "times(X,Y,Z) :- integer(X), integer(Y), Z is X*Y.\n")

    def test_nor_does_a_power_that_would_take_minutes(self):
        bias, bk = self.SQUARES
        task = self.task(bias + "body_pred(pw,3). direction(pw,(in,in,out)).",
                         bk + "pw(X,Y,Z) :- Z is X**(Y**Y).",
                         "".join(f"pos(f({n},{n * n + 1})).\n" for n in (9, 10, 3, 12)))
        report = self.report("learn", task)
        self.assertEqual((report["status"], rules(report)),
                         ("optimal", ["f(A,B) :- times(A,A,C), s(C,B)."]))
        self.assertIn("pw/3", report["proviso"])

    def test_nor_does_a_shift_on_which_prolog_would_abort(self):
        task = self.task("head_pred(f,3). body_pred((shl;add),3). max_vars(4).\n"
                         "direction((f;shl;add),(in,in,out)).",
                         "shl(A,B,C) :- C is A<<B. add(A,B,C) :- C is A+B.",
                         f"pos(f(41,{2**46},1)). pos(f(1,2,3)). neg(f(1,2,4)).")
        report = self.report("learn", task, "--max-body=2", "--diagnose=0", status=1)
        self.assertEqual(report["status"], "no_solution")
        self.assertIn("shl/3", report["proviso"])

    def test_one_very_slow_call_is_enough_to_put_a_predicate_last(self):
        task = self.task("head_pred(f,1). body_pred((p;slow),1).",
                         "p(a). p(b). slow(X) :- sleep(2), X = a.",
                         "pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).")
        self.assertEqual(rules(self.report("learn", task, "--timeout=5")), ["f(A) :- p(A)."])

    def test_what_passes_a_slow_predicate_waits_with_it(self):
        bias, bk = self.SQUARES
        task = self.task(bias + "body_pred(maplist,3). body_pred(slow,2).\n"
                         "direction(slow,(in,out)).",
                         bk + "slow(X,X) :- sleep(0.15).",
                         "pos(f([3,4,5,6,7],[10,17,26,37,50])). pos(f([9,2,8],[82,5,65])).")
        report = self.report("learn", task, "--timeout=2.5")
        self.assertEqual((report["size"], report["fn"]), (5, 0))
        self.assertRegex(report["stderr"], r"tried last: slow/2, maplist\(slow\)/2")

    def test_a_call_that_outlasts_the_time_limit_is_named(self):
        task = self.task("head_pred(f,1). body_pred(stuck,1).",
                         "stuck(_) :- repeat, sleep(100).", "pos(f(1)). neg(f(2)).")
        self.assertIn("it was still calling stuck/1", lakatos("learn", task, "--timeout=1").stderr)

    def test_stats_give_the_time_of_each_predicate(self):
        task = self.list_task(self.pairs(lambda a: a[1:][::-1]))
        timed = re.findall(r"ms in (\w+)/\d", self.report("learn", task, "--stats")["stderr"])
        self.assertEqual(sorted(timed), sorted([*LIBRARY, *TESTS, "c0", "c1", "c2"]))

    def test_a_timeout_names_the_predicate_that_took_most(self):
        task = self.task("head_pred(f,1). body_pred(quick,1). body_pred(slow,1).",
                         "quick(X) :- X > 100. slow(X) :- sleep(0.01), X mod 3 > 0.",
                         "".join(f"{'pos' if n % 3 else 'neg'}(f({n})).\n" for n in range(1000)))
        report = self.report("learn", task, "--timeout=1.5", "--diagnose=0", status=1)
        self.assertIn("the predicate that took most time is slow/1", report["stderr"])

    def wide_task(self, arity):
        """Only the last column matters, and no type keeps the others apart."""
        pick = random.Random(1)
        rows = [[f"e{n}", *(f"v{pick.randrange(4)}" for _ in range(arity - 1))] for n in range(80)]
        return self.task(
            f"head_pred(f,1). body_pred(r,{arity}). body_pred(g,1). max_vars({arity}).",
            "g(v0).\n" + "".join(f"r({','.join(row)}).\n" for row in rows),
            "".join(f"{'pos' if row[-1] == 'v0' else 'neg'}(f({row[0]})).\n" for row in rows))

    def test_a_wide_relation_is_first_used_once(self):
        report = self.report("learn", self.wide_task(7), "--stats")
        self.assertEqual((report["status"], report["size"]), ("optimal", 3))
        self.assertIn("with one wide literal", report["stderr"])

    def test_one_that_is_too_wide_costs_only_the_proof(self):
        report = self.report("learn", self.wide_task(12))
        self.assertEqual((report["status"], report["size"], report["lower_bound"]),
                         ("heuristic", 3, 0))
        self.assertIn("r/12 allows too many kinds of literal", report["stderr"])

    def test_wide_slow_and_huge_predicates_together_do_not_hide_a_small_rule(self):
        pick = random.Random(1)
        nodes = range(60)
        after, good = [pick.choice(nodes) for _ in nodes], pick.sample(nodes, 25)
        task = self.task(
            "head_pred(f,1). max_vars(6). body_pred(r,6). body_pred(slow,2). body_pred(huge,2).\n"
            "body_pred(upto,2). body_pred(next,2). body_pred(good,1).\n"
            "direction(P,(in,out)) :- body_pred(P,2).",
            "slow(X,Y) :- integer(X), forall(between(1,2000,N), N > 0), Y is X + 1.\n"
            "huge(X,Y) :- integer(X), Y is (X + 2) ** 7. upto(X,L) :- integer(X), numlist(0,X,L).\n"
            + "".join(f"r({n},{','.join(str(pick.choice(nodes)) for _ in range(5))}).\n"
                      f"next({n},{after[n]}).\n" for n in nodes)
            + "".join(f"good({n}).\n" for n in good),
            "".join(f"{'pos' if after[n] in good else 'neg'}(f({n})).\n" for n in nodes))
        report = self.report("learn", task, "--stats", "--tune=slow_predicate_delay=5000000")
        self.assertEqual(rules(report), ["f(A) :- next(A,B), good(B)."])
        self.assertIn("column generation, without slow or wide predicates", report["stderr"])

    def test_a_slow_predicate_is_left_out_of_a_second_search(self):
        task = self.task(
            "head_pred(f,1). body_pred(next,2). body_pred(odd,1). body_pred(slow,2). max_vars(3).\n"
            "direction(f,(in,)). direction(odd,(in,)).\n"
            "direction(next,(in,out)). direction(slow,(in,out)).",
            "next(X,Y) :- Y is X // 2. odd(X) :- 1 is X mod 2.\n"
            "slow(X,Y) :- forall(between(1,1000,N), N > 0), Y is X + 100.",
            "".join(f"{'pos' if n & 4 else 'neg'}(f({n})).\n" for n in range(40)))
        report = self.report("learn", task, "--stats", "--tune=slow_predicate_delay=0")
        self.assertEqual((report["status"], report["size"]), ("optimal", 4))
        self.assertIn("column generation, without slow predicates", report["stderr"])


class RuleByRule(InFolder):
    def test_it_finds_a_program_of_several_recursive_rules(self):
        """Each kind of edge extends a path, so the program has size 14."""
        pick = random.Random(1)
        tree = [(f"e{n % 4}", pick.randrange(n), n) for n in range(1, 40)]
        edges = tree + [(name, start + 40, end + 40) for name, start, end in tree]
        task = self.task(
            "head_pred(f,1). body_pred(root,1). body_pred((e0;e1;e2;e3),2). enable_recursion.\n"
            "max_vars(2). max_body(2).",
            "root(0).\n" + "".join(f"{name}({a},{b}).\n" for name, a, b in sorted(edges)),
            "".join(f"{'pos' if n < 40 else 'neg'}(f({n})).\n" for n in range(80)))
        report = self.report("learn", task, "--stats",
                             "--tune=rule_by_rule_delay=0,rule_by_rule_weight=1000")
        self.assertEqual((report["status"], report["size"]), ("optimal", 14))
        self.assertIn("steps of rule by rule", report["stderr"])
