"""functional/1 and closed_world/1, against the same negatives written out."""

import itertools
import json
import os
from random import Random

from enumerator.files import read_program, task_flags
from enumerator.implied import with_declaration
from enumerator.planting import plant
from enumerator.space import allowed
from support.product import InFolder, counts, lakatos, rules

FEATURES = ("constants", "thresholds", "negation", "metarules", "forbid", "require", "max-rules",
            "recursion", "invention", "targets", "join")
COSTS = ("fit", "fit", "fit", "mdl", "mdl", "error,size", "fn,fp,size", "fp,fn,size")
TASKS = int(os.environ.get("IMPLIED_TASKS", 22))
# With these the search starts from almost no negative, and must find those that matter.
LAZILY = "--tune=listed_implied=0,first_implied=0"


def planted_tasks(declaration):
    for number, feature in enumerate(itertools.islice(itertools.cycle(FEATURES), TASKS)):
        random = Random(f"{declaration} {number}")
        for _ in range(20):
            planted = plant(random, [feature], [feature], random.choice(COSTS))
            if found := planted and with_declaration(random, planted, declaration):
                yield f"{number} {feature}", random, *found
                break


class AgainstEnumeration(InFolder):
    def compare(self, random, planted, files):
        scorer, task = planted.scorer, planted.scorer.task
        for name, text in files.items():
            self.write(name, text)
        flags = [*task_flags(task), *random.choice([[], [LAZILY], [LAZILY], ["--tune=least"]])]
        done = lakatos("learn", self.folder, "--json", "--diagnose=0", "--timeout=40", *flags)
        story = "\n".join([" ".join(flags), done.stdout, done.stderr, *files.values()])
        report = json.loads(done.stdout)
        program = read_program(task, report["program"])
        errors = scorer.errors(scorer.cover(scorer.evaluator.model(program)))
        self.assertTrue(allowed(scorer, program, surely=False), story)
        self.assertEqual((report["fn"], report["fp"] + report["implied_fp"]), errors, story)
        self.assertIn(report["status"], ("optimal", "no_solution"), story)
        self.assertEqual(*(scorer.promised(scorer.price_of(each))
                           for each in (program, planted.optimum)), story)

    def compare_all(self, declaration):
        tasks = list(planted_tasks(declaration))
        self.assertGreater(len(tasks), 0.6 * TASKS)
        for name, *task in tasks:
            with self.subTest(name):
                self.compare(*task)

    def test_a_closed_world_has_the_optimum_of_its_negatives(self):
        self.compare_all("closed_world")

    def test_so_has_a_functional_target(self):
        self.compare_all("functional")


ROADS = "road(a,b). road(b,c). road(c,d). road(b,e). road(f,d).\n"
TWO_AWAY = "pos(f(a,c)). pos(f(a,e)). pos(f(b,d)).\n"
CLOSED = "head_pred(f,2). body_pred(road,2). type(f,(t,t)). type(road,(t,t)). closed_world(f).\n"
CITIES = "".join(f"city(k{n},a{n}). city(k{n},b{n}). seat(a{n}).\n" for n in range(8))
CAPITALS = "".join(f"pos(f(k{n},a{n})).\n" for n in range(8))
FUNCTIONAL = "head_pred(f,2). body_pred(city,2). body_pred(seat,1). functional(f).\n"


def all_counts(report):
    return (*counts(report), report["implied_fp"], report["implied_negatives"])


class Commands(InFolder):
    def chain(self, towns):
        return self.task(CLOSED, "".join(f"road({n},{n + 1}).\n" for n in range(towns - 1)),
                         "".join(f"pos(f({n},{n + 2})).\n" for n in range(towns - 2)))

    def test_a_hundred_million_negatives_are_not_listed(self):
        report = self.report("learn", self.chain(10000), "--memory=500")
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 3, (9998, 0, 0, 0)))
        self.assertEqual((report["implied_negatives"], report["implied_fp"]), (10**8 - 9998, 0))

    def test_values_come_from_facts_rules_examples_and_the_type_itself(self):
        task = self.task(CLOSED + "body_pred(ferry,2). type(ferry,(t,day)).",
                         ROADS + "ferry(X,monday) :- port(X). port(g). t(h).\n",
                         TWO_AWAY + "neg(f(i,a)).")
        target = self.report("check", task)["predicates"][0]
        self.assertEqual(target["closed_world"], 9 * 9 - 4)

    def test_test_counts_them_apart_as_learn_does(self):
        task = self.task(CLOSED, ROADS, TWO_AWAY + "neg(f(a,b)). neg(f(d,a)).")
        learned = self.report("learn", task)
        tested = self.report("test", task, self.write("learned.pl", learned["program"]))
        self.assertEqual(all_counts(tested), all_counts(learned))
        wide = self.write("wide.pl", "f(A,B) :- road(A,_), road(_,B).")
        report = self.report("test", task, wide)
        self.assertEqual((all_counts(report), report["precision"]), ((3, 0, 1, 1, 12, 31), 3 / 16))
        self.assertIn("proves 12 of the 31 implied negatives", lakatos("test", task, wide).stdout)
        self.write("test/exs.pl", "pos(f(a,c)). neg(f(c,a)).")
        self.assertEqual(counts(self.report("test", self.folder / "test", wide)), (1, 0, 1, 0))
        either = self.write("either.pl", "f(A,B) :- city(A,B).")
        report = self.report("test", self.task(FUNCTIONAL, CITIES, CAPITALS), either)
        self.assertEqual((all_counts(report), report["rules"][0]["fp"]), ((8, 0, 0, 0, 8, None), 8))

    def test_folds_share_them_out_and_take_no_held_out_positive_for_one(self):
        estimate = self.report("learn", self.chain(80), "--folds=3")["cross_validation"]
        self.assertEqual(all_counts(estimate), (78, 0, 0, 0, 0, 80 * 80 - 78))
        task = self.task(FUNCTIONAL, CITIES, CAPITALS)
        self.assertEqual(all_counts(self.report("learn", task, "--folds=2")["cross_validation"]),
                         (8, 0, 0, 0, 0, None))

    def test_scores_and_trees_learn_from_them(self):
        for model in ("score", "tree"):
            report = self.report("learn", self.chain(30), f"--model={model}")
            self.assertEqual((counts(report), report["implied_fp"]), ((28, 0, 0, 0), 0))
            scores = self.report("test", self.folder, self.write("model.pl", report["program"]))
            self.assertEqual((all_counts(scores), scores["auc"]), ((28, 0, 0, 0, 0, 872), 1))
        self.assert_refused(lakatos("learn", self.chain(600), "--model=score"), "360000 atoms")

    def test_a_model_of_a_function_says_which_negatives_it_counted(self):
        task = self.task("head_pred(f,2). body_pred(near,2). functional(f). type(f,(a,b)).\n"
                         "direction(near,(in,out)).", "near(X,Y) :- Y is X+1 ; Y is X+2.",
                         "pos(f(10,12)). pos(f(20,22)). pos(f(30,32)).")
        report = self.report("learn", task, "--model=tree")
        self.assertEqual((report["implied_fp"], report["implied_negatives"]), (0, 6))
        self.assertIn("of the 6 implied negatives over the typed values", report["program"])

    def test_a_statement_that_clingo_drops_is_named(self):
        report = self.report("learn", self.task(FUNCTIONAL + "body_pred(big/1).", CITIES, CAPITALS))
        self.assertIn("bias.pl:2: operation undefined: (big/1)", report["stderr"])

    def test_a_tie_that_gives_a_wrong_output_is_not_listed(self):
        task = self.task(FUNCTIONAL + "body_pred(big,1).", CITIES + "big(b3). big(X) :- seat(X).",
                         CAPITALS)
        report = self.report("learn", task, "--all-opt", LAZILY)
        self.assertEqual((rules(report), len(report["optimal_programs"])),
                         (["f(A,B) :- seat(B), city(A,B)."], 1))

    def test_a_recursive_function_of_lists(self):
        task = self.task(
            "head_pred(f,2). body_pred(head,2). body_pred(tail,2). body_pred(empty,1).\n"
            "direction(head,(in,out)). direction(tail,(in,out)). direction(empty,(in,)).\n"
            "enable_recursion. functional(f).",
            "head([H|_],H). tail([_|T],T). empty([]).",
            "pos(f([a,b,c],c)). pos(f([d],d)). pos(f([e,f,g,h,i],i)). pos(f([c,a],a)).")
        report = self.report("learn", task)
        self.assertEqual((report["status"], report["size"]), ("optimal", 7))

    def test_what_contradicts_them_is_refused(self):
        for bias, exs, option, message in [
                (FUNCTIONAL, CAPITALS, "--balanced", "no end of them"),
                (FUNCTIONAL, CAPITALS, "--cost=positive", "--cost positive"),
                (FUNCTIONAL, CAPITALS, "--functional-test", "--functional-test"),
                (FUNCTIONAL, "pos(f(k1,_)).", "-v", "holds _"),
                (FUNCTIONAL + "direction(f,(in,in)).", CAPITALS, "-v", "bias.pl:1: f cannot be"),
                (FUNCTIONAL + "closed_world(f/2).", CAPITALS, "-v", "write closed_world(f)"),
                (FUNCTIONAL.replace("(f)", "(f / 2)"), CAPITALS, "-v", "write functional(f)"),
                (FUNCTIONAL + "closed_world(city).", CAPITALS, "-v", "bias.pl:2: closed_world")]:
            self.assert_refused(lakatos("learn", self.task(bias, CITIES, exs), option), message)
