"""The Python functions."""

import gc
import math
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

import lakatos
from support.product import BIAS, BK, EXS, InFolder
from support.small_tasks import random_task

TASK = {"bk": BK, "exs": EXS, "bias": BIAS}
SLOW = TASK | {"bk": ":- sleep(30).\n" + BK}


def program_for(seed):
    return lakatos.learn(**random_task(seed)).program


class Learn(InFolder):
    def test_a_task_gives_a_score_or_a_tree(self):
        task = {"bias": "head_pred(f,1). body_pred(q,1).",
                "bk": "".join(f"q({i}).\n" for i in range(20)),
                "exs": "".join(f"{'pos' if i < 20 else 'neg'}(f({i})).\n" for i in range(40))}
        for shape in "score", "tree":
            result = lakatos.learn(**task, model=shape)
            self.assertEqual((result.status, result.score), ("heuristic", (20, 0, 20, 0)))
            self.assertIn("probability", [rule.head.predicate for rule in result.rules])
            self.assertEqual(lakatos.test(self.task(**task), result).fields["auc"], 1)

    def test_many_tasks_give_results_and_errors_in_order(self):
        paths = [self.task(), self.folder / "absent", f"{self.folder}/"]
        with self.assertWarnsRegex(lakatos.InputWarning, "absent failed"):
            results = lakatos.learn_many(paths, output=self.folder / "out", threads=1)
        good, bad, again = results.values()
        self.assertEqual(good.program, lakatos.learn(self.folder).program)
        self.assertIsInstance(bad, lakatos.InputError)
        self.assertEqual((again.rules, again.fields["skipped"]), (good.rules, True))
        self.assertEqual(lakatos.learn_many([]), {})
        self.assertRaises(lakatos.UsageError, lakatos.learn_many, self.folder)

    def test_gives_rules_score_and_status(self):
        result = lakatos.learn(self.task())
        self.assertEqual((result.status, result.size, result.succeeded), ("optimal", 3, True))
        self.assertEqual((result.score, result.score.recall), ((2, 0, 1, 0), 1))
        (rule,) = result.rules
        self.assertEqual(str(rule), "f(A) :- p(A,B), q(B).")
        literals = [(each.predicate, each.arguments) for each in (rule.head, *rule.body)]
        self.assertEqual(literals, [("f", ("A",)), ("p", ("A", "B")), ("q", ("B",))])
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_strings_are_files(self):
        expected = lakatos.learn(self.task()).program
        self.assertEqual(lakatos.learn(**TASK).program, expected)
        listed = lakatos.learn(bk=BK.split(), bias=BIAS, pos=["f(a)", "f(b)"], neg=["f(c)"])
        self.assertEqual(listed.program, expected)
        self.assertEqual(lakatos.learn(self.task(), exs="pos(f(c)).").score.tp, 1)

    def test_options(self):
        result = lakatos.learn(**TASK, max_body=1, stats=False)
        self.assertEqual((result.status, result.succeeded), ("no_solution", False))
        self.assertTrue(math.isnan(result.score.precision))
        with self.assertRaisesRegex(lakatos.UsageError, "did you mean --max-vars"):
            lakatos.learn(**TASK, max_vras=3)

    def test_errors_and_warnings(self):
        with self.assertRaisesRegex(lakatos.InputError, "<bk>:2"):
            lakatos.learn(**TASK | {"bk": "p(a,b).\nq(."})
        with self.assertWarnsRegex(lakatos.InputWarning, "missing/1") as caught:
            lakatos.learn(**TASK | {"bias": BIAS + "body_pred(missing,1)."})
        self.assertEqual(caught.filename, __file__)

    def test_html_keeps_text_as_text(self):
        bias = 'head_pred(f,1). body_pred("<b>",1).'
        html = lakatos.learn(bk="'<b>'(a).", pos=["f(a)"], bias=bias)._repr_html_()
        self.assertIn("&lt;b&gt;", html)
        self.assertNotIn("<b>", html)

    def test_a_result_serves_as_a_program(self):
        result = lakatos.learn(self.task())
        self.assertEqual(lakatos.test(self.folder, result).fields["tp"], 2)
        self.assertIn("q(y)", lakatos.explain(self.folder, result, "f(b)").text)
        self.assertFalse(lakatos.explain(self.folder, result, "f(c)").succeeded)

    def test_the_other_commands(self):
        self.assertIn("p/2", lakatos.check(self.task()).text)
        self.assertIn("q(z)", lakatos.abduce(self.folder, lakatos.learn(self.folder), "f(c)").text)
        self.assertTrue(lakatos.subsumes("h(X) :- b(X)", "h(X) :- b(X), c(X)"))
        self.assertFalse(lakatos.subsumes("h(X) :- b(X), c(X)", "h(X) :- b(X)"))

    def test_a_table(self):
        rows = "".join(f"{cm},{cm > 4}\n" for cm in range(10))
        table = self.write("sizes.csv", "cm,big\n" + 6 * rows)
        model = lakatos.learn(table, target=["big"])
        self.assertEqual(sum(rule.size for rule in model.rules), model.size)
        self.assertEqual(model.rules[0].body[0].arguments, ("cm", "4"))
        self.assertIn(model.rules[0].text, model.program)
        self.assertEqual(lakatos.predict(model, table).text.split()[5:7], ["False", "True"])
        self.assertIn("number(2, cm, 1).", lakatos.facts(model, table).text)
        self.assertIn(model.rules[0].sentence, " ".join(lakatos.export(model).text.split()))
        self.assertIn(escape(model.rules[0].sentence), model._repr_html_())
        self.assertIn('FROM "sizes"', lakatos.export(model, "sqlite", table="sizes").text)

    def test_prologs_plug_ins_load(self):
        bk = ":- use_module(library(sha)).\np(a,x) :- sha_hash(a, _, []).\nq(x)."
        self.assertEqual(lakatos.learn(bk=bk, bias=BIAS, pos=["f(a)"]).score.tp, 1)


class Stopping(InFolder):
    def test_progress_can_end_the_search(self):
        self.assertEqual(lakatos.learn(**SLOW, progress=lambda _: False).status, "interrupted")

    def test_an_exception_in_progress_reaches_the_caller(self):
        with self.assertRaises(ZeroDivisionError):
            lakatos.learn(**SLOW, progress=lambda _: 1 / 0)

    def test_ctrl_c(self):
        """The timer could not fire if the call held the interpreter's lock."""
        # A job that a shell starts in the background inherits an ignored SIGINT.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, inherited)
        main = threading.main_thread().ident
        threading.Timer(0.1, signal.pthread_kill, (main, signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt) as caught:
            lakatos.learn(**SLOW)
        self.assertEqual(caught.exception.result.status, "interrupted")


class ManyTasks(InFolder):
    def test_agree_with_the_command_line(self):
        expected = [self.printed(seed) for seed in range(40)]
        self.assertGreater(len(set(expected)), 10)
        self.assertEqual(list(map(program_for, range(40))), expected)
        with ThreadPoolExecutor(4) as threads:
            self.assertEqual(list(threads.map(program_for, range(40))), expected)
        with multiprocessing.get_context("fork").Pool(2) as processes:
            self.assertEqual(processes.map_async(program_for, range(40)).get(60), expected)

    def printed(self, seed):
        command = ["lakatos", "learn", self.task(**random_task(seed))]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def test_leave_no_thread_or_file_open(self):
        def held():
            gc.collect()
            return [len(list(Path("/proc/self", kind).iterdir())) for kind in ("fd", "task")]

        program_for(1)
        files, threads = held()
        for seed in range(50):
            program_for(seed)
        self.assertLessEqual(held()[0], files)
        self.assertLessEqual(held()[1], threads + 1)  # the last call's may still be ending

    def test_scikit_learn_is_imported_only_when_needed(self):
        script = "import sys, lakatos; print('sklearn' in sys.modules)"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script]), b"False\n")
