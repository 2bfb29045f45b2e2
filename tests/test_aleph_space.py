"""The rules that Aleph's modes, settings and hooks allow."""

from itertools import combinations
from random import Random

from support.aleph import COLOUR, EVEN, HEAD, ITEMS, RED, WEIGHT, AlephFolder
from support.product import counts, lakatos, rules

# Column generation, and then the search by parts.
COSTS = (("--cost", "fp,fn,size", "--tune", "first_answer=0"), ("--noisy",), ())
STEPS = ":- modeh(1,f(+n)), modeb(1,f(+n)), modeb(1,down(+n,-n)).\ndown(X,Y) :- X > 2, Y is X-3.\n"
EVEN_WEIGHT = ":- modeb(1,weight(+item,-mass)), modeb(1,even(+mass)).\neven(N) :- N mod 2 =:= 0.\n"
BY_WEIGHT = ["f(A) :- weight(A,B), even(B)."]
MENTIONS = "mentions(Body,Goal) :- goals_to_list(Body,Goals), memberchk(Goal,Goals).\n"


class Space(AlephFolder):
    def proved(self, *flags):
        report = self.learned(self.folder, "--timeout", 10, *flags)
        self.assertEqual(report["status"], "optimal", report["stderr"])
        return rules(report)

    def assert_learns(self, wanted):
        for cost in COSTS:
            self.assertEqual(self.proved(*cost), wanted, cost)

    def steps(self, settings=""):
        self.files(STEPS + settings, [f"f({n})" for n in range(0, 30, 3)],
                   [f"f({n})" for n in range(20) if n % 3])

    def test_a_head_may_repeat_a_variable(self):
        modes = ":- modeh(1,f(+n,+n,-n)), modeb(1,+n >= +n), modeb(1,+n < +n).\n"
        pairs = [(a, b) for a in range(4) for b in range(4)]
        self.files(modes, [f"f({a},{b},{max(a, b)})" for a, b in pairs],
                   [f"f({a},{b},{min(a, b)})" for a, b in pairs if a != b])
        for cost in COSTS:
            self.assertEqual([rule.split(" :- ")[0] for rule in self.proved(*cost)],
                             ["f(A,B,A)", "f(A,B,B)"])

    def test_a_rule_needs_no_body(self):
        self.files(":- modeh(1,f(+n,+n)).\n", [f"f({n},{n})" for n in range(4)],
                   ["f(0,1)", "f(2,1)"])
        self.assert_learns(["f(A,A)."])
        self.assertEqual(rules(self.learned(self.folder, "--search", "heuristic")), ["f(A,A)."])
        self.files(":- modeh(1,f(+n,#sign)).\n", [f"f({n},plus)" for n in range(4)], ["f(1,minus)"])
        self.assert_learns(["f(_,plus)."])

    def test_a_repeated_variable_passes_a_value_out_of_a_recursion(self):
        modes = """:- modeh(1,f(+n,-n)), modeb(1,f(+n,-n)), modeb(1,down(+n,-n)), modeb(1,low(+n)).
            down(X,Y) :- X > 2, Y is X-3.\nlow(X) :- X < 3.\n"""
        self.files(modes, [f"f({n},{n % 3})" for n in range(12)],
                   [f"f({n},{m})" for n in range(12) for m in {n, 0, 1, 2} - {n % 3}])
        self.assertEqual(self.proved(), ["f(A,A) :- low(A).", "f(A,B) :- down(A,C), f(C,B)."])

    def test_an_example_is_a_rule_only_as_a_base_case(self):
        self.steps()
        self.assert_learns(["f(0).", "f(A) :- down(A,B), f(B)."])
        self.files(HEAD, ["f(a)"], ["f(b)", "f(c)"])
        self.assert_learns([])

    def test_a_rule_may_make_two_recursive_calls(self):
        modes = """:- modeh(1,f(+t)), modeb(*,f(+t)), modeb(1,fork(+t,-t,-t)).
            fork(n(L,R),L,R).\n"""
        good = ["l", "n(l,l)", "n(n(l,l),l)", "n(l,n(l,l))", "n(n(l,l),n(l,l))"]
        bad = ["x", "n(x,l)", "n(l,x)", "n(n(l,x),l)", "n(l,n(x,l))", "n(n(x,l),l)", "n(l,n(l,x))"]
        self.files(modes, [f"f({t})" for t in good], [f"f({t})" for t in bad])
        self.assertEqual(self.proved(), ["f(A) :- fork(A,B,C), f(B), f(C).", "f(l)."])
        self.assertEqual(len(self.learned(self.folder, "--all-opt")["optimal_programs"]), 1)

    def test_an_output_is_bound(self):
        modes = ":- modeh(1,f(+item,-mass)), modeb(1,colour(+item,#colour)).\n"
        examples = [[f"f(i{n + k},{n + k})" for n in EVEN] for k in (0, 1)]
        self.files(modes + ":- modeb(1,weight(+item,-mass)).\n" + ITEMS, *examples)
        self.assert_learns(["f(A,B) :- colour(A,red), weight(A,B)."])
        unbound = self.write("unbound.pl", "f(A,B) :- colour(A,red).\n")
        self.assertIn("output B", str(self.report("test", self.folder, unbound)["violations"]))
        self.files(modes + ITEMS, *examples)
        self.assertIn("argument 2 of f/2 is an output", self.learned(self.folder)["stderr"])

    def test_each_mode_keeps_its_recall(self):
        modes = """:- modeh(1,f(+a)), modeb(1,p(+a,+b)), modeb(1,q(+b)), modeb(1,r(+b)).
            :- set(clauselength,5).\np(x,1). p(x,2). p(y,1). p(z,2). q(1). r(2).\n"""
        for recall, errors in ((1, 1), (2, 0)):
            self.files(f"{modes}:- modeb({recall},p(+a,-b)).\n", ["f(x)"], ["f(y)", "f(z)"])
            report = self.learned(self.folder)
            self.assertEqual(report["fn"] + report["fp"], errors)

    def test_settings_count_the_examples_that_the_background_proves(self):
        for given, setting, found in (("f(i0).", "minpos,6", RED), ("f(i0).", "minpos,7", [])):
            self.items(f"{COLOUR}:- set({setting}), set(noise,0).\n{given}\n")
            self.assert_learns(found)
        self.items(f"{COLOUR}:- set(noise,0).\nf(i0).\n", range(2, 12, 2))
        self.assert_learns([])

    def test_settings_hold_in_recursive_programs(self):
        for setting, size in (("minpos,9", 4), ("minpos,10", 0), ("noise,0", 4)):
            self.steps(f":- set({setting}), set(minacc,0.9), set(clauselength,3).\n")
            self.assertEqual(self.learned(self.folder, "--noisy")["size"], size, setting)
        for noise in (0, 1):
            self.steps(f":- set(noise,{noise}), set(clauselength,3).\ndown(4,0).\n")
            self.write("t.n", "f(1). f(2). f(4). f(5). f(8).\n")
            report = self.learned(self.folder, "--noisy", "--fn-weight", 2)
            self.assertEqual((report["size"], report["fp"]), (4, noise))

    def test_prune_and_constraints_reject_rules(self):
        for hook in ("prune((_ :- Body)) :- mentions(Body,colour(_,_)).",
                     "false :- hypothesis(_,Body,_), mentions(Body,colour(_,_)).",
                     "aleph_false :- hypothesis(_,Body,_), mentions(Body,colour(_,_)).",
                     "false :- f(stranger).\ncolour(stranger,red)."):
            self.items(f"{COLOUR}{EVEN_WEIGHT}{MENTIONS}{hook}\n")
            self.assert_learns(BY_WEIGHT)
            verdict = self.report("test", self.folder, self.write("red.pl", RED[0]))
            self.assertIn("prune/1 or a constraint", str(verdict["violations"]))

    def test_a_rule_is_printed_in_an_order_that_prune_allows(self):
        for first in ("colour(_,_)", "big(_)"):
            self.items(f"{COLOUR}:- modeb(1,big(+item)).\nbig(I) :- weight(I,N), N > 3.\n"
                       f"prune((_ :- {first})).\n", range(4, 12, 2))
            for cost in COSTS:
                (rule,) = self.proved(*cost)
                self.assertEqual(rule.index("big") < rule.index("colour"), first != "big(_)")

    def test_hooks_judge_recursive_programs_and_thresholds(self):
        self.steps("prune((f(X) :- true)) :- X == 0.\n")
        self.assertEqual(self.proved("--noisy"), ["f(3).", "f(A) :- down(A,B), f(B)."])
        self.items(f"{WEIGHT}:- modeb(1,gteq(+mass,#mass)).\n{MENTIONS}"
                   "gteq(X,X) :- !.\ngteq(X,Y) :- X >= Y.\n"
                   "prune((_ :- Body)) :- mentions(Body,gteq(_,6)).\n", range(6, 12))
        self.assertEqual(self.proved("--noisy", "--fp-weight", 5),
                         ["f(A) :- weight(A,B), gteq(B,7)."])

    def test_broken_hooks_are_named(self):
        self.items(COLOUR + "prune(Rule) :- unwanted(Rule).\n")
        self.assert_refused(lakatos("learn", self.folder), "prune/1", "unwanted")
        self.items(COLOUR + "false :- hypothesis(_,Body,_), unwanted(Body).\n")
        self.assertIn("unwanted", self.report("learn", self.folder)["stderr"])

    def test_rules_that_only_break_a_constraint_together_are_not_both_printed(self):
        self.items(f"""{HEAD}:- modeb(1,p(+item)), modeb(1,q(+item)).
            p(i0). p(i2). p(i4). q(i6). q(i8). q(i10).\nfalse :- f(i0), f(i6).\n""")
        for flags in ((), ("--all-opt",)):
            report = self.report("learn", self.folder, *flags)
            self.assertEqual((len(rules(report)), counts(report), report["status"]),
                             (1, (3, 3, 6, 0), "optimal"))

    def test_the_best_rules_that_keep_to_a_constraint_together_are_found(self):
        """Against every set of rules. The constraints speak of items that are no examples."""
        examples = set(range(12))
        for seed in range(25):
            random = Random(seed)
            tests = [frozenset(random.sample(range(18), 8)) for _ in range(4)]
            positives = (tests[0] | tests[1] | tests[2] & tests[3]) & examples
            banned = [set(random.sample(range(12, 18), random.choice([2, 2, 3]))) for _ in range(3)]
            bodies = [(1 + len(body), frozenset(range(18)).intersection(*body))
                      for count in range(3) for body in combinations(tests, count)]
            least = min(sum(size for size, _ in chosen) + 3 * len(cover & examples ^ positives)
                        for count in range(6) for chosen in combinations(bodies, count)
                        for cover in [set().union(*(items for _, items in chosen))]
                        if not any(items <= cover for items in banned))
            lines = [":- set(clauselength,3)."]
            for i, test in enumerate(tests):
                lines += [f":- modeb(1,p{i}(+item)).", *(f"p{i}(i{n})." for n in sorted(test))]
            lines += [f"false :- {', '.join(f'f(i{n})' for n in items)}." for items in banned]
            self.items(HEAD + "\n".join(lines) + "\n", positives)
            report = self.report("learn", self.folder, "--fn-weight", 3, "--fp-weight", 3)
            self.assertEqual((report["status"], report["cost"]), ("optimal", least), seed)

    def test_a_constraint_may_keep_two_targets_apart(self):
        self.files(""":- modeh(1,f(+n)), modeh(1,g(+n)).
            :- modeb(1,p(+n)), modeb(1,q(+n)), modeb(1,r(+n)).
            p(a). p(b). p(z). q(a). q(b). q(d). r(d). r(e). r(z).\nfalse :- f(X), g(X).\n""",
                   ["f(a)", "f(b)", "g(d)", "g(e)"], ["f(d)", "g(a)"])
        report = self.learned(self.folder)
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 5, (4, 0, 2, 0)))
        self.assertNotIn("warning", report["stderr"])

    def test_a_constraint_ends_on_recursion_over_a_cycle(self):
        self.files(""":- modeh(1,f(+n)), modeb(1,f(+n)), modeb(*,e(+n,-n)), modeb(1,goal(+n)).
            :- set(clauselength,3).
            e(a,b). e(b,c). e(c,d). e(d,g). e(x,y). e(y,x). goal(g).\nfalse :- f(x).\n""",
                   [f"f({node})" for node in "abcdg"], ["f(y)"])
        self.assertEqual(self.proved("--cost", "error,size"),
                         ["f(A) :- e(A,B), f(B).", "f(g)."])

    def test_each_target_keeps_to_its_own_determinations(self):
        self.files(""":- modeh(1,f(+n)), modeh(1,g(+n)).
            :- modeb(1,p(+n)), modeb(1,q(+n)), modeb(1,r(+n)).
            :- determination(f/1,p/1), determination(f/1,q/1), determination(g/1,r/1).
            p(a). p(b). p(c). q(a). q(b). q(d). r(a). r(b).\n""",
                   ["f(a)", "f(b)", "g(a)", "g(b)"], ["f(c)", "f(d)", "g(c)"])
        of_f, of_g = self.proved("--cost", "error,size")
        self.assertRegex(of_f, r"f\(A\) :- [pq]\(A\), [pq]\(A\)\.")
        self.assertEqual(of_g, "g(A) :- r(A).")

    def test_a_lazy_predicate_computes_its_constants(self):
        self.items(f"""{WEIGHT}:- modeb(1,within(+mass,#int,#int)), lazy_evaluate(within/3).
            within([Positives,_],Low,High) :- !, min_list(Positives,Low), max_list(Positives,High).
            within(X,Low,High) :- number(Low), X >= Low, X =< High.\n""", range(3, 9))
        report = self.learned(self.folder, "--folds", 3)
        self.assertEqual((rules(report), counts(report), report["status"]),
                         (["f(A) :- weight(A,B), within(B,3,8)."], (6, 0, 6, 0), "optimal"))

    def test_a_longer_program_is_proved_once_a_lazy_predicate_has_seen_every_shorter_body(self):
        self.items(f"""{WEIGHT}:- modeb(1,colour(+item,#colour)).
            :- modeb(1,within(+mass,#int,#int)), lazy_evaluate(within/3).
            within([Positives,_],Low,High) :- !, min_list(Positives,Low), max_list(Positives,High).
            within(X,Low,High) :- number(Low), X >= Low, X =< High.\n""", (4, 6, 8))
        report = self.learned(self.folder)
        self.assertEqual((report["size"], report["status"], report["lower_bound"]),
                         (4, "optimal", 4))
