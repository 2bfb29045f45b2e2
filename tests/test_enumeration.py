"""`lakatos learn` against the enumerator, on random tasks that cover every pair of features.

    ENUMERATOR_SEEDS=2-20   runs these rounds instead of round 1; each has tasks of its own
    ENUMERATOR_ONLY=join    runs only the tasks with this feature
    ENUMERATOR_KEEP=FOLDER  saves each task that fails there
"""

import itertools
import json
import os
import re
import shutil
import subprocess
from random import Random

from enumerator.files import atom_text, background, read_program, rule_text, task_files, task_flags
from enumerator.planting import RESTRICTIONS, features_that_matter, plant
from enumerator.space import allowed
from enumerator.tasks import size
from support.product import ROOT, InFolder, lakatos

FEATURES = ("constants", "thresholds", "negation", *RESTRICTIONS, "recursion", "invention",
            "targets", "join", "aleph", "cuts", "errors", "open answers", "repeats",
            "big numbers", "higher order")
COSTS = ("fit", "mdl", "positive", "error", "error,size", "fn,fp", "fn,fp,size", "fp,fn",
         "fp,fn,size")
# Aleph's files cannot ask for these, and its default cost is mdl.
NOT_IN_ALEPH = ("metarules", "invention", "higher order", "fit")
# Sums and products are tried without calls, since they never stop making new values.
WITH_ARITHMETIC = ("arithmetic", "thresholds", "negation", "constants", *RESTRICTIONS)
# With these, programs that fit many wrong labels are too many to enumerate.
WITHOUT_END = ("recursion", "invention", "higher order", "targets", "join")
ATTEMPTS, MIXTURES = 2000, 250
SECONDS = 40  # for one task; each needs far less


def possible(features):
    """Beside Aleph's hooks, which forbid and require, a comparison is not a threshold."""
    has_hooks = "aleph" in features and {"forbid", "require"} & set(features)
    return (not ("aleph" in features and set(NOT_IN_ALEPH) & set(features))
            and not ("higher order" in features and {"metarules", "join"} & set(features))
            and not (has_hooks and "thresholds" in features)
            and not ("arithmetic" in features and set(features) - {*WITH_ARITHMETIC, *COSTS}))


def is_selected(features):
    only = os.environ.get("ENUMERATOR_ONLY")
    return possible(features) and (not only or only in features)


def seeds():
    first, _, last = os.environ.get("ENUMERATOR_SEEDS", "1").partition("-")
    return range(int(first), int(last or first) + 1)


def every_pair():
    pairs = [*itertools.combinations(FEATURES, 2), *itertools.product(FEATURES, COSTS),
             *(("arithmetic", other) for other in WITH_ARITHMETIC[1:])]
    return [pair for pair in pairs if is_selected(pair)]


def costs_for(random, features):
    return [cost for cost in random.sample(COSTS, len(COSTS)) if possible({*features, cost})]


def tasks_for_pairs(seed, left):
    """Takes each pair out of `left` once both its features matter to the optimum of a task."""
    for pair in every_pair():
        random = Random(f"{seed} {pair}")
        wanted = [feature for feature in pair if feature not in COSTS]
        costs = [cost for cost in pair if cost in COSTS] or costs_for(random, wanted)
        costs.sort(key=lambda cost: -sum({cost, feature} in left for feature in wanted))
        for attempt in range(ATTEMPTS):
            if set(pair) not in left:
                break
            planted = plant(random, wanted, wanted, costs[attempt // 10 % len(costs)])
            if features := planted and features_that_matter(planted, wanted):
                left -= set(map(frozenset, itertools.combinations(features, 2)))
                yield planted, features, random


def mixtures(seed):
    """Up to four features, of which the optimum may need none."""
    for number in itertools.count():
        random = Random(f"{seed} {number}")
        noisy = random.random() < 0.5
        choices = [feature for feature in FEATURES if not noisy or feature not in WITHOUT_END]
        enabled = random.sample(choices, random.choice([0, 0, 1, 1, 2, 3, 4]))
        if len(enabled) < 2 and random.random() < 0.3:
            enabled.append("arithmetic" if noisy else "recursion")
        cost = random.choice(["fit", "fit", "fit", "mdl", *COSTS])
        if is_selected({*enabled, cost}):
            if planted := plant(random, enabled[-2:], enabled, cost, noisy):
                yield planted, {*enabled, cost}, random


def pruning_rules():
    table = (ROOT / "src/runtime/pruning.def").read_text()
    return re.findall(r'^PRUNING\(\w+, "([^"]+)"', table, re.M)


class AgainstEnumeration(InFolder):
    @classmethod
    def setUpClass(cls):
        cls.rules = pruning_rules()

    def random_flags(self, random, task):
        """None of these may change the optimum. Without two of the rules, joins are too many."""
        kept = ("dominance", "siblings") if task.join else ()
        rules = [rule for rule in self.rules if rule not in kept]
        one = random.choice(rules)
        off = random.choice([[], [one], [one], [rule for rule in rules if rule != one], rules])
        is_flat = not (task.recursion or task.invention or task.callable_targets or task.join
                       or task.higher_order)
        return ([f"--threads={random.choice([1, 1, 3])}"]
                + [f"--no-pruning={','.join(off)}"] * bool(off)
                + ["--tune=least"] * (random.random() < 0.4)
                + ["--search=exact"] * (random.random() < 0.3)
                + ["--all-opt"] * (is_flat and random.random() < 0.1))

    def counts_in_prolog(self, task, program):
        atoms = [",".join(atom_text(task, *atom) for atom in task.listed(atoms))
                 for atoms in (task.positives, task.negatives)]
        files = [self.write("prolog/bk.pl", "\n".join(background(task)) + "\n"),
                 self.write("prolog/program.pl", program)]
        goal = (f"forall('$member'(Atoms,[[{atoms[0]}],[{atoms[1]}]]),"
                "(findall(x,('$member'(A,Atoms),once(A)),Xs),length(Xs,N),writeln(N)))")
        swipl = ["swipl", "-q", "-f", "none", "--no-packs", "-g", goal, "-t", "halt", *files]
        done = subprocess.run(swipl, capture_output=True, text=True, timeout=60, input="")
        self.assertEqual(done.returncode, 0, done.stderr)
        tp, fp = map(int, done.stdout.split())
        return len(task.listed(task.positives)) - tp, fp

    def compare(self, planted, done):
        """Returns whether the enumerator is sure of the printed program, and so of its cost."""
        scorer, task = planted.scorer, planted.scorer.task
        self.assertIn(done.returncode, (0, 1))
        report = json.loads(done.stdout)
        program = read_program(task, report["program"])
        self.assertTrue(allowed(scorer, program, surely=False), "outside the space")
        errors = report["fn"], report["entailed" if task.cost == "positive" else "fp"]
        counted = expected = scorer.errors(scorer.cover(scorer.evaluator.model(program)))
        if task.has_calls(program) or any(p.definition for p in task.background.values()):
            counted = self.counts_in_prolog(task, report["program"])
        # A cut can give the printed order of literals a meaning of its own.
        is_sure = counted == expected and allowed(scorer, program, surely=True)
        self.assertEqual((report["size"], errors), (size(program), counted), "wrong counts")
        self.assertEqual(report["status"], "no_solution" if task.cost == "fit" and any(errors)
                         else "optimal", "no proof")
        found = scorer.promised(scorer.price(size(program), *errors))
        least = scorer.promised(scorer.price_of(planted.optimum))
        self.assertLessEqual(found, least, "a false proof")
        self.assertTrue(found == least or not is_sure, "the enumerator missed this program")
        for tie in (read_program(task, text) for text in report.get("optimal_programs", [])):
            if "cut" not in task.background and allowed(scorer, tie, surely=True):
                self.assertEqual(scorer.promised(scorer.price_of(tie)), found, "a false tie")
        return is_sure

    def learn(self, name, planted, random):
        task = planted.scorer.task
        files, flags = task_files(task), task_flags(task) + self.random_flags(random, task)
        shutil.rmtree(self.folder / "task", ignore_errors=True)
        for file, text in files.items():
            self.write(f"task/{file}", text)
        done = lakatos("learn", self.folder / "task", "--json", f"--timeout={SECONDS}",
                       "--diagnose=0", *flags)
        try:
            return self.compare(planted, done)
        except AssertionError as failure:
            printed = json.loads(done.stdout or "{}").get("program", "")
            story = "\n".join([str(failure), " ".join(flags), printed + done.stderr,
                               "The enumerator has:", *map(rule_text, planted.optimum), ""])
            if kept := os.environ.get("ENUMERATOR_KEEP"):
                self.write("task/failure.txt", story)
                shutil.copytree(self.folder / "task", os.path.join(kept, name), dirs_exist_ok=True)
            else:
                story += "".join(f"\n{file}:\n{text}" for file, text in files.items())
            raise AssertionError(story) from None

    def learn_all(self, kind, seed, tasks):
        sure = []
        for number, (planted, features, random) in enumerate(tasks):
            name = "-".join([kind, str(seed), str(number), *sorted(features)]).replace(" ", "_")
            with self.subTest(name):
                sure.append(self.learn(name, planted, random))
        self.assertGreater(sum(sure), 0.8 * len(sure))

    def test_every_pair_of_features_gets_its_optimum_and_a_proof(self):
        for seed in seeds():
            uncovered = set(map(frozenset, every_pair()))
            self.learn_all("pair", seed, tasks_for_pairs(seed, uncovered))
            with self.subTest(seed=seed):
                self.assertEqual(uncovered, set())

    def test_mixtures_of_features_do_too(self):
        for seed in seeds():
            self.learn_all("mixture", seed, itertools.islice(mixtures(seed), MIXTURES))
