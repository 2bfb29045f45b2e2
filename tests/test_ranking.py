"""--model score and --model tree on Prolog tasks, checked in plain SWI-Prolog."""

import math
import random
import re
import subprocess
from statistics import mean

from support.product import InFolder, counts, lakatos

SHAPES = ("score", "tree")
PAIRS_BIAS = """head_pred(works_with,2). body_pred(wrote,2). body_pred(senior,1).
type(works_with,(person,person)). type(wrote,(person,paper)). type(senior,(person,)).
max_vars(4). max_body(3).
"""
THINGS_BIAS = "head_pred(f,1). body_pred(has,2). body_pred(red,1). body_pred(big,1). max_vars(3).\n"


def examples(labels):
    return "".join(f"{'pos' if label else 'neg'}({atom}).\n" for atom, label in labels.items())


class Ranking(InFolder):
    def pairs(self):
        """Two people work together if they share at least two papers."""
        rng = random.Random(1)
        papers = {f"p{i}": set(rng.sample(range(12), 4)) for i in range(24)}
        self.labels = {f"works_with({a},{b})": len(papers[a] & papers[b]) >= 2
                       for a in papers for b in papers if a < b}
        facts = [f"wrote({person},t{paper}).\n" for person in papers for paper in papers[person]]
        facts += [f"senior(p{i}).\n" for i in range(0, 24, 3)]
        return self.task(PAIRS_BIAS, "".join(facts), examples(self.labels))

    def things(self, chance, count=300, bias=THINGS_BIAS, more=""):
        """Each thing has two pieces. `chance` gets their pairs of whether red and whether big."""
        rng = random.Random(2)
        facts, self.labels = [], {}
        for i in range(count):
            pieces = [(rng.random() < 0.4, rng.random() < 0.4) for _ in range(2)]
            for j, (red, big) in enumerate(pieces):
                facts += [f"has(t{i},c{i}_{j})."] + [f"red(c{i}_{j})."] * red
                facts += [f"big(c{i}_{j})."] * big
            self.labels[f"f(t{i})"] = rng.random() < chance(pieces)
        return self.task(bias, "\n".join(sorted(facts)) + "\n" + more, examples(self.labels))

    def noisy_things(self, **more):
        return self.things(lambda pieces: 0.9 if (True, True) in pieces else
                           0.4 if any(red for red, _ in pieces) else 0.05, **more)

    def learn(self, shape, *options, path=None):
        report = self.report("learn", path or self.folder, "--model", shape, *options)
        self.assertNotRegex(report["stderr"], "search counted|bug in Lakatos|could not run")
        return report

    def run_in_prolog(self, program):
        """Whether each example follows, and its one probability."""
        self.write("program.pl", program)
        goal = (f"forall(member(A,[{','.join(self.labels)}]), (findall(P,probability(A,P),[Q]), "
                "(call(A) -> H = 1 ; H = 0), format('~w ~w~n',[H,Q])))")
        self.write("ask.pl", f"ask :- {goal}.\n")
        done = subprocess.run(["swipl", "-q", "-g", "consult([bk,program,ask]), ask", "-t", "halt"],
                              cwd=self.folder, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        return [(line[0] == "1", float(line[2:])) for line in done.stdout.splitlines()]

    def confusion(self, answers):
        found = [(label, holds) for label, (holds, _) in zip(self.labels.values(), answers)]
        return tuple(map(found.count, [(True, True), (True, False), (False, False), (False, True)]))

    def test_a_count_of_bindings_is_found(self):
        self.pairs()
        for shape in SHAPES:
            report = self.learn(shape)
            self.assertEqual((report["status"], report["fn"], report["fp"]), ("heuristic", 0, 0))
            self.assertRegex(report["program"], r"aggregate_all\(count,.*(>=|<) 2")
            self.assertNotIn("lower_bound", report)

    def test_prolog_agrees_in_any_order_of_clauses(self):
        self.noisy_things()
        for shape in SHAPES:
            report = self.learn(shape)
            answers = self.run_in_prolog(report["program"])
            self.assertEqual(self.confusion(answers), counts(report))
            self.assertTrue(all(holds == (chance > 0.5) for holds, chance in answers))
            self.assertGreater(len(set(answers)), 2)
            backwards = "".join(rule["text"] + "\n" for rule in reversed(report["rules"]))
            self.assertEqual(self.run_in_prolog(backwards), answers)

    def test_a_tree_uses_a_variable_bound_above(self):
        self.noisy_things(count=600)
        self.assertRegex(self.learn("tree")["program"],
                         r"has\(A,(\w)\), (red\(\1\), big\(\1\)|big\(\1\), red\(\1\))")

    def test_points_are_whole_and_the_table_is_the_programs(self):
        self.noisy_things()
        report = self.learn("score")
        target, = report["targets"]
        points = [rule["points"] for rule in report["rules"] if "points" in rule]
        self.assertTrue(len(points) > 1 and all(isinstance(each, int) for each in points))
        self.assertIn(f"exp(-{target['unit']} * ", report["program"])
        for row in target["table"]:
            self.assertAlmostEqual(row["probability"],
                                   1 / (1 + math.exp(-target["unit"] * row["points"])))

    def test_thinned_negatives_leave_probabilities_right(self):
        self.things(lambda pieces: 0.04 if (True, True) in pieces else 0.002, count=16000)
        for shape in SHAPES:
            report = self.learn(shape, "--effort", "0.05", "--balanced")
            answers = self.run_in_prolog(report["program"])
            self.assertEqual(self.confusion(answers), counts(report))
            self.assertAlmostEqual(mean(chance for _, chance in answers) /
                                   mean(self.labels.values()), 1, delta=0.35)
            self.assertGreater(report["tp"], 3 * report["fn"])

    def test_weights_move_the_threshold_alone(self):
        self.noisy_things()
        for shape in SHAPES:
            plain = self.run_in_prolog(self.learn(shape)["program"])
            eager = self.run_in_prolog(self.learn(shape, "--fn-weight", "4")["program"])
            self.assertEqual(eager, [(chance > 0.2, chance) for _, chance in plain])
            self.assertNotEqual(eager, plain)

    def test_bounds_hold(self):
        self.noisy_things()
        self.assertEqual(self.learn("score", "--max-rules", 1)["program"].count("\npoints("), 2)
        self.assertEqual(len(self.learn("tree", "--max-rules", 2)["targets"][0]["leaves"]), 2)
        for shape in SHAPES:
            bounded = self.learn(shape, "--max-literals", 13)
            self.assertIn(bounded["size"], range(10, 14))
            tested = self.report("test", self.folder, self.write("p.pl", bounded["program"]))
            self.assertEqual(tested["size"], bounded["size"])
            done = lakatos("learn", self.folder, "--model", shape, "--max-literals", 4)
            self.assert_refused(done, "before its first test")
            self.assertNotIn("red", self.learn(shape, "--max-body", 1)["program"])

    def test_export_gives_sentences_and_nothing_else(self):
        self.pairs()
        for shape, ending in ("score", r"THEN \+\d+"), ("tree", r"THEN the probability is 0\.9"):
            program = self.write("p.pl", self.learn(shape)["program"])
            text = lakatos("export", program, "--to", "text").stdout
            self.assertRegex(" ".join(text.split()),
                             r"IF C counts each D for which \(wrote\(.,D\) AND wrote\(.,D\)\) "
                             "AND C >= 2 " + ending)
            self.assertRegex(text, r"IF the \w+ is above .* THEN works_with\(A,B\)")
            self.assert_refused(lakatos("export", program, "--to", "python"), "Prolog background")

    def test_the_bias_constrains_each_test(self):
        self.noisy_things(bias=THINGS_BIAS + ":- body_literal(_,big,_,_).\n")
        for shape in SHAPES:
            program = self.learn(shape)["program"]
            self.assertEqual(("red" in program, "big" in program), (True, False))

    def test_threads_change_nothing(self):
        self.noisy_things()
        for shape in SHAPES:
            self.assertEqual(self.learn(shape, "--threads", 1)["program"],
                             self.learn(shape, "--threads", 3)["program"])

    def test_several_targets_and_names_that_are_taken(self):
        self.things(lambda pieces: pieces[0][0] or pieces[1][0], count=100,
                    bias=THINGS_BIAS + "head_pred(g,1).\n", more="points(a,b,c).\nnode(a,b,c).\n")
        self.labels |= {"g" + atom[1:]: not label for atom, label in self.labels.items()}
        self.write("exs.pl", examples(self.labels))
        for shape in SHAPES:
            report = self.learn(shape)
            self.assertEqual((report["fn"], report["fp"]), (0, 0))
            self.assertEqual(self.confusion(self.run_in_prolog(report["program"])), counts(report))

    def test_aleph_constants_in_heads_and_thresholds(self):
        sizes = {f"t{i}": i for i in range(60)}
        self.write("task.b", ":- modeh(1,kind(+thing,#kind)).\n:- modeb(1,size(+thing,-size)).\n"
                   ":- modeb(1,gteq(+size,#size)).\n:- determination(kind/2,size/2).\n"
                   ":- determination(kind/2,gteq/2).\n"
                   "gteq(X,Y) :- nonvar(X), nonvar(Y), X >= Y.\ngteq(X,X) :- nonvar(X).\n" +
                   "".join(f"size({thing},{size}).\n" for thing, size in sizes.items()))
        for name, kinds in ("task.f", ("small", "large")), ("task.n", ("large", "small")):
            self.write(name, "".join(f"kind({thing},{kinds[size >= 40]}).\n"
                                     for thing, size in sizes.items()))
        for shape in SHAPES:
            report = self.learn(shape)
            self.assertLessEqual(report["fn"] + report["fp"], 8, report["program"])

    def test_what_cannot_apply_is_refused_or_named(self):
        self.task()
        for option in ["--cost", "error"], ["--all-opt"], ["--search", "exact"], ["--compress"]:
            self.assert_refused(lakatos("learn", self.folder, "--model", "tree", *option),
                                option[0], "--model rules")
        self.assertIn("--join is ignored", self.learn("score", "--join")["stderr"])
        self.things(lambda _: 0.5, count=10, bias=THINGS_BIAS + "enable_recursion.\n")
        self.assertIn("recursion", self.learn("score")["stderr"])
        self.things(lambda _: 0.5, count=10, more="probability(a,1).\n")
        self.assert_refused(lakatos("learn", self.folder, "--model", "score"), "probability/2")
        self.things(lambda _: 1, count=10)
        self.assert_refused(lakatos("learn", self.folder, "--model", "score"), "negative examples")

    def test_figures_of_any_program_with_probabilities(self):
        self.task(exs="pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).")
        table = "".join(f"probability(f({name}),{chance}).\n"
                        for name, chance in zip("abcd", (0.9, 0.4, 0.4, 0.6)))
        rule = "f(A) :- probability(f(A),P), P > 0.5.\n"
        report = self.report("test", self.folder, self.write("program.pl", table + rule))
        self.assertAlmostEqual(report["auc"], 2.5 / 4)
        self.assertAlmostEqual(report["average_precision"], (1 + 2 / 4) / 2)
        self.assertAlmostEqual(report["log_loss"], -math.log(0.9 * 0.4 * 0.6 * 0.4) / 4)
        report = self.report("test", self.folder,
                             self.write("program.pl", table.replace("0.6", "6") + rule))
        self.assertNotIn("auc", report)
        self.assertIn("f(d) no number from 0 to 1", report["stderr"])

    def test_folds_and_the_report(self):
        self.noisy_things()
        page = self.folder / "page.html"
        for shape in SHAPES:
            estimate = self.learn(shape, "--folds", 2, "--report", page)["cross_validation"]
            self.assertGreater(estimate["auc"], 0.8)
            self.assertLess(estimate["log_loss"], 0.55)
            drawn = page.read_text().split("<h2>Points" if shape == "score" else "<h2>Tree")[1]
            self.assertRegex(drawn.split("<h2>")[0], r"has\(A,B\), (red|big)\(B\)")
            self.assertIn("ROC", drawn)
            if shape == "score":
                self.assertIn("<small>1</small>", drawn.split("<h2>")[0])
                self.assertRegex(drawn.split("<h2>")[0], r"total .* 0 .*\nprobability .* 50% ")

    def test_explain_shows_the_points_and_the_path(self):
        self.noisy_things()
        for shape in SHAPES:
            answers = self.run_in_prolog(self.learn(shape)["program"])
            for wanted in True, False:
                atom, (_, chance) = next(each for each in zip(self.labels, answers)
                                         if each[1][0] == wanted)
                text = lakatos("explain", self.folder, self.folder / "program.pl", atom).stdout
                self.assertIn(f"% probability {chance:.4g}", text)
                if shape == "tree":
                    self.assertIn(f"node(1,{atom},{chance})", text)
                else:
                    added = re.findall(r"─ points\(\d+,f\(t\d+\),(-?\d+)\)", text)
                    self.assertIn(f"total_points({atom},{sum(map(int, added))})", text)

    def test_the_empty_program_names_options_that_do_better(self):
        self.things(lambda pieces: 0.3 if (True, True) in pieces else 0.01,
                    bias=THINGS_BIAS + "max_body(3).\n")
        report = self.report("learn", self.folder, "--noisy", "--diagnose", 5)
        self.assertEqual(report["size"], 0)
        self.assertEqual(len(report["diagnosis"]), 2)
        for finding in report["diagnosis"]:
            options, tp, fp = re.match(r"with (.*), a \w+ proves (\d+) .* and (\d+) of",
                                       finding["message"]).groups()
            other = self.report("learn", self.folder, "--noisy", *options.split())
            self.assertEqual((other["tp"], other["fp"]), (int(tp), int(fp)))
        self.assertNotIn("diagnosis", self.report("learn", self.folder, "--noisy", "--diagnose", 0))
