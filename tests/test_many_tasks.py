"""`lakatos learn` on several tasks: its lines, its summary and its --output folder."""

import json
import os
import signal
import subprocess

from support.product import BIAS, BK, EXS, InFolder, command

RULE = "f(A) :- p(A,B), q(B)."
RULES_BK = "p(a,x). p(b,y). p(c,z). r(x). r(y). q(X) :- r(X), \\+ X = z.\n"
ENDLESS_BK = BK + ":- repeat, sleep(0.01), fail.\n"


def without_times(line):
    return {name: value for name, value in line.items() if name not in ("seconds", "skipped")}


class Batch(InFolder):
    def add(self, name, bias=BIAS, bk=BK, exs=EXS):
        for file, text in {"bias": bias, "bk": bk, "exs": exs}.items():
            self.write(f"{name}/{file}.pl", text)
        return name

    def run_learn(self, *arguments, **more):
        return subprocess.run(command("learn", *arguments), cwd=self.folder, capture_output=True,
                              text=True, timeout=60, **more)

    def lines(self, *arguments, status=0, **more):
        done = self.run_learn(*arguments, **more)
        self.stderr = done.stderr
        self.assertEqual(done.returncode, status, done.stderr)
        return sorted(map(json.loads, done.stdout.splitlines()), key=lambda line: line["number"])

    def skipped(self, *arguments, **more):
        lines = self.lines(*arguments, "-o", "out", **more)
        return [line["task"] for line in lines if line.get("skipped")]


class Streams(Batch):
    def test_a_table_on_standard_input_is_never_skipped(self):
        for target in ("old", "new"):
            table = f"x,{target}\n" + "a,yes\nb,no\n" * 10
            lines = self.lines("-", self.add("a"), "-o", "out", input=table)
            self.assertIn(target, lines[0]["program"])


class Lines(Batch):
    def test_each_task_gets_what_it_gets_alone(self):
        # One learner takes them in turn, so a background that leaked would change the next result.
        tasks = [self.add("a", bk=RULES_BK), self.add("b", bk=RULES_BK.replace("r(y).", "")),
                 self.add("c", bk=RULES_BK), self.add("d")]
        alone = [json.loads(self.run_learn(task, "--json", "--diagnose=0").stdout)
                 for task in tasks]
        for threads in (1, 3):
            lines = self.lines(*tasks, "--threads", threads, "--diagnose=0", status=1)
            self.assertEqual([line["task"] for line in lines], tasks)
            for line, expected in zip(lines, alone):
                self.assertEqual(without_times(line), without_times(line | expected))
            self.assertRegex(self.stderr, r"4 tasks in .*3 optimal")

    def test_a_failure_stops_no_other(self):
        tasks = [self.add("syntax", bk="p(a,"), "absent", self.add("endless", bk=ENDLESS_BK),
                 self.add("crash", bk=BK + ":- current_prolog_flag(pid, P), process_kill(P, 9).\n"),
                 self.add("good")]
        lines = self.lines(*tasks, "--threads", 1, "--timeout", 1, status=2)
        self.assertEqual([line["status"] for line in lines],
                         ["failed", "failed", "timeout", "crashed", "optimal"])
        self.assertIn("syntax/bk.pl:1", lines[0]["error"])
        self.assertIn(f"syntax failed: {lines[0]['error']}", self.stderr)
        self.assertIn("3 failed", self.stderr)

    def test_a_killed_learner_loses_one_task(self):
        kill_learner = BK + ':- shell("kill -9 $(cut -d\' \' -f4 /proc/$PPID/stat)").\n'
        lines = self.lines(self.add("a", bk=kill_learner), self.add("b"), "--threads", 1, status=2)
        self.assertEqual([line.get("error_kind") for line in lines], ["crashed", None])

    def test_warnings_name_their_task(self):
        lines = self.lines(self.add("a"), self.add("b", bias=BIAS + "body_pred(nope,1)."))
        self.assertNotIn("warnings", lines[0])
        self.assertIn(f"warning: b: {lines[1]['warnings'][0]}", self.stderr)

    def test_a_list_as_users_save_it(self):
        self.add("a"), self.add("with space")
        self.write("list", "\ufeff# mine\r\na/ \r\n\r\nwith space".encode())
        lines = self.lines("a", "--tasks", "list")
        self.assertEqual([line["task"] for line in lines], ["a", "a/", "with space"])
        self.assertIn(RULE, self.lines("--tasks", "-", input="a\n")[0]["program"])

    def test_refusals(self):
        self.add("a")
        self.write("empty", "# none\n")
        self.write("wide", "a\n".encode("utf-16"))
        for arguments, cause in [(["--tasks", "empty"], "empty: it lists no task"),
                                 (["--tasks", "wide"], "wide:1: this is not UTF-8"),
                                 (["a", "a", "--report", "x.html"], "--report names one file"),
                                 (["a", "a", "-o", "empty"], "it must be a folder")]:
            self.assert_refused(self.run_learn(*arguments), cause)


class OutputFolder(Batch):
    def test_a_rerun_skips_what_is_done(self):
        first = self.lines(self.add("a"), self.add("b"), "-o", "out")
        self.assertEqual((self.folder / "out/a.pl").read_text(), first[0]["program"])
        again = self.lines("a", "b", self.add("c"), "-o", "out")
        self.assertEqual([line.get("skipped") for line in again], [True, True, None])
        self.assertEqual([line | {"skipped": True} for line in first], again[:2])
        self.assertEqual(self.skipped("./a/", "b", "--timeout", 9, "--threads", 1), ["./a/", "b"])

    def test_what_has_changed_is_learned_again(self):
        self.write("shared.pl", BK)
        tasks = [self.add("a"), self.add("b", bk=":- consult('../shared.pl')."), self.add("c"),
                 self.add("d")]
        self.skipped(*tasks)
        self.write("a/exs.pl", EXS + "neg(f(d)).")
        self.write("shared.pl", BK + "q(w).")
        (self.folder / "out/c.pl").unlink()
        self.assertEqual(self.skipped(*tasks), ["d"])
        self.assertEqual(self.skipped(*tasks, "--max-body", 4), [])

    def test_a_timeout_is_done_until_it_gets_a_longer_limit(self):
        tasks = self.add("a"), self.add("b", bk=ENDLESS_BK)
        self.lines(*tasks, "-o", "out", "--timeout", 0.5, status=1)
        self.assertEqual(self.skipped(*tasks, "--timeout", 0.5, status=1), ["a", "b"])
        self.assertEqual(self.skipped(*tasks, "--timeout", 0.4, status=1), ["a", "b"])
        self.assertEqual(self.skipped(*tasks, "--timeout", 0.6, status=1), ["a"])

    def test_a_run_that_learns_nothing_replaces_nothing(self):
        self.skipped(self.add("a"), self.add("b"))
        self.add("b", bk=ENDLESS_BK)
        self.skipped("a", "b", "--timeout", 0.2, status=1)
        self.assertIn(RULE, (self.folder / "out/b.pl").read_text())

    def test_an_edited_program_is_kept(self):
        self.skipped(self.add("a"), self.add("b"))
        self.write("out/b.pl", "mine.")
        lines = self.lines("a", "b", "-o", "out", "--max-vars", 5, status=2)
        self.assertIn("out/b.pl has been edited", lines[1]["error"])
        self.assertEqual((self.folder / "out/b.pl").read_text(), "mine.")

    def test_each_path_has_files_of_its_own(self):
        inner = f"__/{self.folder.name}/a"
        (self.folder / inner).mkdir(parents=True)
        self.skipped(self.add("a"), self.folder / "a", f"../{self.folder.name}/a", self.add(inner))
        self.assertEqual(len(list(self.folder.glob("out/**/*.pl"))), 4)

    def test_a_new_table_in_a_database_is_seen(self):
        rows = "".join(f"{i},{i % 7},{i % 7 > 3}\n" for i in range(30))
        self.write("db/t.csv", "id,x,y\n" + rows)
        arguments = "db", "db", "--target", "t.y", "--threads", 1
        self.assertEqual(self.skipped(*arguments), ["db"])
        self.write("db/u.csv", "t_id,z\n1,a\n2,b\n")
        self.assertEqual(self.skipped(*arguments), ["db"])

    def test_no_other_file_is_replaced(self):
        self.write("a.pl", "mine.")
        lines = self.lines(self.add("a"), self.add("b"), "-o", ".", status=2)
        self.assertIn("would replace ./a.pl", lines[0]["error"])
        self.assertEqual((self.folder / "a.pl").read_text(), "mine.")
        self.assertIn(RULE, (self.folder / "b.pl").read_text())

    def test_a_model_is_saved_whole(self):
        self.write("t.csv", "x,y\n" + "".join(f"{i},{i > 9}\n" for i in range(20)))
        self.lines("--tasks", "-", "--target", "y", "-o", "out", input="t.csv")
        self.run_learn("t.csv", "--target", "y", "-o", "alone.pl")
        self.assertEqual((self.folder / "out/t.csv.pl").read_text(),
                         (self.folder / "alone.pl").read_text())

    def test_an_interrupted_batch_goes_on_later(self):
        tasks = self.add("a"), self.add("b", bk=ENDLESS_BK), self.add("c")
        with subprocess.Popen(command("learn", *tasks, "-o", "out", "--threads", 1), text=True,
                              cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as running:
            self.assertEqual(json.loads(running.stdout.readline())["task"], "a")
            running.send_signal(signal.SIGTERM)
            self.assertIn("not learned; the same command goes on", running.communicate()[1])
        self.assertEqual(running.returncode, 1)
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a.json", "a.pl"])
        self.add("b")
        self.assertEqual(self.skipped(*tasks), ["a"])
