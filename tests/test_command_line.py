"""The command line's own work: arguments, Popper's output, the manual and completions."""

import re
import subprocess
import unittest

from support.product import BIAS, BK, EXS, ROOT, InFolder, lakatos

BLOCK = """********** SOLUTION **********
Precision:1.00 Recall:1.00 TP:2 FN:0 TN:1 FP:0 Size:3
f(V0):- p(V0,V1),q(V1).
******************************
"""


class Popper(InFolder):
    def test_prints_the_result_block(self):
        done = lakatos("popper", self.task())
        self.assertEqual((done.returncode, done.stdout), (0, BLOCK))

    def test_ignores_solver_choices(self):
        flags = """--nuwls --solver rc2 --anytime-solver nuwls --anytime-timeout 5 --bkcons
            --eval-timeout 0.001 --datalog -vv --debug --stats -q --timeout 30 --max-vars 4"""
        done = lakatos("popper", self.task(), *flags.split())
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, BLOCK, ""))
        self.assertEqual(lakatos("learn", self.task(), "--nuwls").returncode, 2)

    def test_no_solution_is_no_failure(self):
        done = lakatos("popper", self.task(), "--max-body", 1)
        self.assertEqual((done.returncode, done.stdout), (0, "NO SOLUTION\n"))

    def test_prints_a_partial_program(self):
        done = lakatos("popper", self.task(exs=EXS + "pos(f(d))."))
        self.assertEqual(done.returncode, 0)
        self.assertIn("Precision:1.00 Recall:0.67 TP:2 FN:1 TN:1 FP:0 Size:3\n", done.stdout)

    def test_noisy_adds_the_cost(self):
        bk = "".join(f"q({i}). " for i in range(6))
        exs = "".join(f"pos(f({i})). " for i in range(7))
        done = lakatos("popper", self.task("head_pred(f,1). body_pred(q,1).", bk, exs), "-n")
        self.assertIn("TP:6 FN:1 TN:0 FP:0 Size:2 MDL:3\nf(V0):- q(V0).\n", done.stdout)

    def test_all_opt_prints_a_block_for_each(self):
        task = self.task(BIAS + "body_pred(same,1).", BK + "same(x). same(y).")
        printed = lakatos("popper", task, "--all-opt").stdout
        other = BLOCK.replace("q(", "same(")
        self.assertIn(printed, (BLOCK + other, other + BLOCK))

    def test_bad_input_fails(self):
        done = lakatos("popper", self.task(bk="p(a,x)\nq(x)."))
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("bk.pl:1", done.stderr)

    def test_names_singletons_and_keeps_quoted_text(self):
        name = r"'Has, A :- \'B'"
        bias = 'head_pred(f,1). body_pred("Has, A :- \'B",3).'
        done = lakatos("popper", self.task(bias, f"{name}(a,1,2). {name}(b,3,4)."))
        self.assertIn(f"\nf(V0):- {name}(V0,V1,V2).\n", done.stdout)

    def test_files_may_be_anywhere(self):
        flags = []
        for flag, name in {"--ex-file": "exs", "--bk-file": "bk", "--bias-file": "bias"}.items():
            flags += [flag, (self.task() / f"{name}.pl").rename(self.folder / f"other_{name}")]
        self.task(bias="broken", bk="broken", exs="broken")
        self.assertEqual(lakatos("popper", self.folder, *flags).stdout, BLOCK)
        self.assertEqual(lakatos("popper", *flags).stdout, BLOCK)
        self.assertIn("f(A) :- p(A,B), q(B).", lakatos("learn", self.folder, *flags).stdout)


class FunctionalTest(InFolder):
    """Without negatives, `near` fits; it is a function only where `right` narrows it."""

    BIAS = "head_pred(f,2). body_pred(near,2). body_pred(right,1). max_vars(2).\n"
    FACTS = "".join(f"near({i},l{i}). near({i},r{i}). right(r{i}).\n" for i in range(6))
    EXS = "".join(f"pos(f({i},r{i})).\n" for i in range(6))
    OTHER_ANSWER = "non_functional(f(A,B)) :- f(A,C), C \\= B.\n"

    def learn(self, test, *flags, bias=BIAS, facts=FACTS):
        found = self.report("learn", self.task(bias, facts + test, self.EXS), *flags)
        self.assertEqual("not proved" in found["stderr"], found["status"] == "heuristic")
        return [found[field] for field in ("status", "size", "tp", "tn", "fp")]

    def test_finds_the_smallest_function(self):
        self.assertEqual(self.learn(self.OTHER_ANSWER), ["optimal", 2, 6, 0, 0])
        counting = "non_functional(f(A,_)) :- findall(C, f(A,C), [_,_|_]).\n"
        for test in (self.OTHER_ANSWER, counting):
            self.assertEqual(self.learn(test, "--functional-test"), ["optimal", 3, 6, 0, 0])

    def test_keeps_the_backgrounds_own_answers(self):
        facts = self.FACTS + "f(0,r0).\n"
        found = self.learn(self.OTHER_ANSWER, "--functional-test", facts=facts)
        self.assertEqual(found, ["optimal", 3, 6, 0, 0])

    def test_a_guess_gives_up_the_proof(self):
        facts = self.FACTS + "near(0,m).\n"
        three = "non_functional(f(A,_)) :- findall(C, f(A,C), [_,_,_|_]).\n"
        found = self.learn(three, "--functional-test", facts=facts)
        self.assertEqual(found, ["heuristic", 3, 6, 0, 0])

    def test_holds_under_other_costs_and_for_ties(self):
        found = self.learn(self.OTHER_ANSWER, "--functional-test", "--noisy")
        self.assertEqual(found, ["optimal", 3, 6, 0, 0])
        only = "".join(f"only({i},r{i}).\n" for i in range(6))
        bias = self.BIAS + "body_pred(only,2)."
        task = self.task(bias, self.FACTS + only + self.OTHER_ANSWER, self.EXS)
        found = self.report("learn", task, "--functional-test", "--all-opt")
        self.assertEqual(found["optimal_programs"], ["f(A,B) :- only(A,B).\n"])
        self.assertEqual(found["tn"], 0)

    def test_no_function_is_no_solution(self):
        task = self.task(self.BIAS + "max_body(1).", self.FACTS + self.OTHER_ANSWER, self.EXS)
        self.assertEqual(lakatos("popper", task, "--functional-test").stdout, "NO SOLUTION\n")

    def test_needs_its_rule(self):
        self.assert_refused(lakatos("learn", self.task(), "--functional-test"), "non_functional/1")


class Arguments(InFolder):
    def test_suggests_the_nearest_option(self):
        done = lakatos("learn", self.task(), "--max-vras", 3)
        self.assertEqual(done.returncode, 2)
        self.assertIn("did you mean --max-vars?", done.stderr)

    def test_quiet_hides_warnings_but_not_errors(self):
        task = self.task(bias=BIAS + "body_pred(missing,1).")
        self.assertIn("missing/1", lakatos("learn", task).stderr)
        self.assertEqual(lakatos("learn", task, "--quiet").stderr, "")
        self.assertIn("nowhere", lakatos("learn", task / "nowhere", "--quiet").stderr)


class Generated(unittest.TestCase):
    def test_every_format_has_every_option(self):
        options = re.findall(r"^ +(?:-\w, )?--([\w-]+)", lakatos("help", "popper").stdout, re.M)
        self.assertIn("max-vars", options)
        for form in ("man", "markdown", "bash", "zsh", "fish"):
            text = lakatos("--generate", form).stdout.replace("\\-", "-").replace(" -l ", " --")
            self.assertEqual([name for name in options if f"--{name}" not in text], [], form)

    def test_bash_completes(self):
        def complete(*words):
            script = f"""{lakatos("--generate", "bash").stdout}
                COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _lakatos lakatos "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
                echo "${{COMPREPLY[@]}}" """
            command = ["bash", "-c", script, "bash", "lakatos", *words]
            return subprocess.check_output(command, text=True).split()

        self.assertEqual(complete("pop"), ["popper"])
        self.assertEqual(complete("learn", "task", "--max-v"), ["--max-vars"])
        self.assertEqual(complete("learn", "--no-pruning", "irr"), ["irreflexive"])
        self.assertEqual(complete("learn", "--nuw"), [])


class Layers(InFolder):
    def test_reports_includes_that_go_the_wrong_way(self):
        sources = {"src/base/a.c": "bias/task.h", "src/task/b.c": "runtime/run.h",
                   "src/eval/c.c": "SWI-Prolog.h", "cli/d.c": "runtime/run.h"}
        for path, included in sources.items():
            (self.folder / path).parent.mkdir(parents=True)
            (self.folder / path).write_text(f'#include "{included}"\n')
        command = [ROOT / "scripts/check-layers", self.folder]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        blamed = re.findall(r"^(\S+):1:", done.stderr, re.M)
        self.assertEqual(blamed, ["cli/d.c", "src/base/a.c", "src/eval/c.c"])
