"""Aleph's tasks: where they are found, and what each declaration does."""

from support.aleph import COLOUR, EVEN, HEAD, ITEMS, RED, WEIGHT, AlephFolder
from support.product import ROOT, counts, lakatos, rules


class Aleph(AlephFolder):
    def test_the_folder_the_stem_or_any_file_names_the_task(self):
        self.items(COLOUR)
        for name in ("", "t", "t.b", "t.f", "t.n"):
            self.assertEqual(rules(self.report("learn", self.folder / name)), RED)
        self.write("u.b", "")
        self.assert_refused(lakatos("learn", self.folder), "2 Aleph tasks")
        self.assert_refused(lakatos("learn", self.folder / "u"), "u.f: No such file")
        self.assert_refused(lakatos("learn", self.folder / "v"), "no such file or folder")

    def test_a_threshold_is_known_by_its_behaviour(self):
        for mode, rule in (("gteq(+mass,#int)", "gteq(X,Y) :- number(Y), X >= Y."),
                           ("under(#int,+mass)", "under(X,Y) :- integer(X), X < Y."),
                           ("+mass >= #int", "")):
            self.items(f"{WEIGHT}:- modeb(1,{mode}).\n{rule}\n", range(6, 12))
            report = self.learned(self.folder)
            self.assertEqual(counts(report), (6, 0, 6, 0))
            self.assertRegex(rules(report)[0], r"weight\(A,B\), B >= [56]")

    def test_determinations_choose_among_modes(self):
        modes = COLOUR + ":- modeb(1,even(+item)).\neven(I) :- colour(I,red).\n"
        report = self.learned(self.items(modes + ":- determination(f/1,even/1).\n"))
        self.assertEqual(rules(report), ["f(A) :- even(A)."])
        self.assertIn("colour/2 (no determination)", report["stderr"])

    def test_nested_terms_in_a_body_mode(self):
        modes = HEAD + ":- modeb(*,tags(+item,[#colour|-rest])).\ntags(I,[C,I]) :- colour(I,C).\n"
        self.assertEqual(rules(self.learned(self.items(modes))), ["f(A) :- tags(A,[red|_])."])

    def test_nested_terms_in_a_head_mode(self):
        modes = ":- mode(1,f(box(+item))).\n:- modeb(1,colour(+item,red)).\n"
        self.files(modes + ITEMS, *([f"f(box(i{n + k}))" for n in EVEN] for k in (0, 1)))
        self.assertEqual(rules(self.learned(self.folder)), ["f(A) :- A = box(B), colour(B,red)."])

    def test_constants_in_the_head(self):
        modes = ":- modeh(1,f(+item,#parity)), modeb(1,colour(+item,#colour)).\n"
        labels = ("even", "odd")
        right, wrong = ([f"f(i{n},{labels[(n + k) % 2]})" for n in range(12)] for k in (0, 1))
        self.assertEqual(rules(self.learned(self.files(modes + ITEMS, right, wrong))),
                         ["f(A,even) :- colour(A,red).", "f(A,odd) :- colour(A,blue)."])

    def test_clauselength_and_depth_bound_a_rule(self):
        modes = WEIGHT + ":- modeb(1,even(+mass)).\neven(N) :- N mod 2 =:= 0.\n"
        for setting, size in (("i,2", 3), ("i,1", 0), ("clauselength,2", 0)):
            report = self.learned(self.items(f"{modes}:- set({setting}).\n"), "--noisy")
            self.assertEqual((report["size"], report["status"]), (size, "optimal"), setting)

    def test_recall_bounds_the_answers_of_one_call_in_a_rule(self):
        parts = ("xy", "x", "xy", "y")
        has = "".join(f"has(i{n},{x}). " for n in range(12) for x in parts[n % 4])
        for recall, fits in ((2, True), (1, False)):
            task = self.items(f"{HEAD}:- modeb({recall},has(+item,#part)).\n{has}\n")
            self.assertEqual(counts(self.learned(task)) == (6, 0, 6, 0), fits)

    def test_the_cost_allows_errors_within_the_settings(self):
        for setting, found in (("noise,1", RED), ("noise,0", []), ("minpos,6", []),
                               ("minacc,0.8", RED), ("minacc,0.9", [])):
            task = self.items(f"{COLOUR}:- set({setting}).\n", range(2, 12, 2))
            self.assertEqual(rules(self.learned(task, "--noisy")), found, setting)

    def test_one_warning_names_what_is_ignored(self):
        more = ":- set(nodes,9), commutative(colour/2).\nrefine(_,_).\ncost(_,_,0).\n"
        warning = self.learned(self.items(COLOUR + more), "--noisy")["stderr"]
        self.assertEqual(warning.count("\n"), 1, warning)
        for name in ("set(nodes,_)", "commutative/1", "refine/2", "cost/3"):
            self.assertIn(name, warning)

    def test_positives_alone_by_setting_or_for_want_of_negatives(self):
        types = "".join(f"item(j{n}).\n" for n in range(8))
        for setting in ("", ":- set(evalfn,posonly).\n"):
            (self.items(COLOUR + setting + types) / "t.n").unlink()
            report = self.learned(self.folder)
            self.assertEqual((rules(report), report["cost_function"], report["unlabelled"]),
                             (RED, "positive", 14))
            self.assertEqual("no negative example" in report["stderr"], not setting)

    def test_few_examples_get_the_rule_that_fits(self):
        modes = WEIGHT + ":- modeb(1,small(+mass)), modeb(1,colour(+item,#colour)).\n"
        task = self.items(modes + "small(N) :- N < 4.\n", (0, 2))
        report = self.learned(task)
        self.assertEqual((report["size"], counts(report)), (4, (2, 0, 10, 0)))
        self.assertIn("an error costs 5 literals", report["stderr"])
        self.assertEqual(self.learned(task, "--cost", "mdl")["size"], 0)

    def test_the_dependent_argument_is_a_class(self):
        modes = ":- set(dependent,2), modeh(1,f(+item,-parity)), modeb(1,colour(+item,#colour)).\n"
        self.files(modes + ITEMS, [f"f(i{n},{('even', 'odd')[n % 2]})" for n in range(12)], [])
        report = self.learned(self.folder)
        self.assertEqual((rules(report), counts(report)),
                         (["f(A,even) :- colour(A,red).", "f(A,odd) :- colour(A,blue)."],
                          (12, 0, 12, 0)))

    def test_a_slow_predicate_is_tried_last(self):
        slow = """:- modeb(1,slow(+item)).
            slow(I) :- forall(between(1,60000,N), integer(N)), colour(I,red).\n"""
        self.files(HEAD + slow + ITEMS, [f"f(i{n})" for n in EVEN], [f"f(j{n})" for n in range(30)])
        report = self.report("learn", self.folder, "--timeout", 10)
        self.assertIn("tried last: slow/1", report["stderr"])
        self.assertEqual((rules(report), report["status"]), (["f(A) :- slow(A)."], "optimal"))

    def test_errors_name_the_line(self):
        for line, cause in (("modeb(0,g(+item))", "recall"), ("modeb(1,g(X,X))", "twice"),
                            ("determination(f,g/1)", "name/arity"), ("set(minacc,80)", "0 to 1"),
                            ("modeb(1,g(+item)", "yntax error"), ("lazy_evaluate(g)", "name/arity"),
                            ("set(tree_type,regression)", "not a number")):
            self.items(f"{COLOUR}:- {line}.\n")
            self.assert_refused(lakatos("learn", self.folder), "t.b:3:", cause)
        self.files(COLOUR, ["f(a)", "g(b)"], [])
        self.assert_refused(lakatos("learn", self.folder), "t.f:2:", "modeh")
        self.files(COLOUR, ["f(a)"], ["f(X) :- g(X)"])
        self.assert_refused(lakatos("learn", self.folder), "t.n:1:", "not a rule")

    def test_the_example(self):
        report = self.learned(ROOT / "examples/bridges")
        held_out = self.report("test", ROOT / "examples/bridges/test", self.folder / "program.pl")
        self.assertEqual((report["size"], report["fn"] + report["fp"]), (6, 3))
        self.assertEqual(held_out["accuracy"], 1)
