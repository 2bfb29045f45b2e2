"""Unruly backgrounds, input past the limits, and a system that refuses."""

import json
import os
import resource
import signal
import subprocess
from random import Random

from support.product import BIAS, BK, EXS, InFolder, command, lakatos, rules

SOLUTION = ["f(A) :- p(A,B), q(B)."]
DEEP = "g(" * 10001 + "a" + ")" * 10001
# A space too large to finish, in which the positive f(1) is soon covered.
ENDLESS = {
    "bias": "head_pred(f,1). body_pred(one,1). body_pred((s;t;u),2). max_vars(9). max_body(14).",
    "bk": "one(1). " + "".join(f"{p}({n},{(n * k + j) % 23}). " for n in range(23) for j in (1, 2)
                               for p, k in (("s", 2), ("t", 3), ("u", 5)))
          + "".join(f"{p}({n},5). " for n in ("twin", "other") for p in "stu"),
    "exs": "pos(f(1)). pos(f(twin)). neg(f(other))."}


class Backgrounds(InFolder):
    def test_a_predicate_that_misbehaves_is_passed_over(self):
        bodies = ["r0(X), r0(X)", "halt", "system:halt(3)", "abort", "read(_), fail",
                  "length(L,1000000000), L = [_|_]", "print(X), told, write(X), nl, fail",
                  "shell('echo noise'), fail", "Y = g(Y), X = Y"]
        self.task(bk=BK + "".join(f"r{n}(X) :- {body}.\n" for n, body in enumerate(bodies)),
                  bias=BIAS + "".join(f"body_pred(r{n},1). direction(r{n},(in,)). "
                                      for n in range(len(bodies))))
        self.assertEqual(rules(self.report("learn", self.folder)), SOLUTION)

    def test_directives_may_print_and_halt(self):
        self.task(bk=f":- writeln(noise), halt.\n{BK}:- initialization(halt(1)).\n")
        report = self.report("learn", self.folder)
        self.assertEqual(rules(report), SOLUTION)
        self.assertRegex(report["stderr"], r"(?s)bk.pl:1: .*halt.*bk.pl:3: .*halt")

    def test_loading_that_never_ends(self):
        for files, activity in (
                ({"bk": ":- sleep(100)."}, "directives"),
                ({"exs": "pos(f(a)) :- repeat, fail."}, "examples"),
                ({"bias": BIAS + "n(1..2000). m :- n(A), n(B), n(C), A+B+C < 0."}, "grounding")):
            report = self.report("learn", self.task(**files), "--timeout", 0.5, status=1)
            self.assertEqual((report["status"], report["size"]), ("timeout", 0))
            self.assertIn(activity, report["stderr"])

    def test_a_term_that_overflows_the_c_stack(self):
        self.task(bk="""deep(0,a) :- !.
                        deep(N,g(T,x)) :- M is N - 1, deep(M,T).
                        :- deep(500000,T), assertz(kept(T)).""")
        report = self.report("learn", self.folder, status=2)
        self.assertEqual(report["status"], "crashed")
        self.assertRegex(report["stderr"], "while loading.*very deep term")

    def test_the_memory_limit(self):
        self.task(bk=":- numlist(1,100000,L), repeat, assertz(kept(L)), fail.")
        report = self.report("learn", self.folder, "--memory", 100, status=1)
        self.assertEqual(report["status"], "memory")

    def test_the_memory_limit_counts_other_programs(self):
        self.task(bk=":- shell('(head -c 300000000 /dev/zero; sleep 100) | tail').")
        report = self.report("learn", self.folder, "--memory", 100, status=1)
        self.assertEqual(report["status"], "memory")


class Limits(InFolder):
    def test_input_past_a_limit_is_refused(self):
        for files, *parts in (
                ({"bk": f"{BK}q({DEEP})."}, "bk.pl:2:", "10000 deep"),
                ({"bias": f"{BIAS}x({DEEP})."}, "bias.pl:2:", "10000 deep"),
                ({"bias": BIAS + "\0"}, "bias.pl:2:", "NUL"),
                ({"exs": EXS + "pos(f(L)) :- L = [a|L]."}, "exs.pl:", "cyclic"),
                ({"bias": BIAS + "body_pred(w,13)."}, "bias.pl:2:", "0 to 12"),
                ({"bias": BIAS + "max_vars(33)."}, "bias.pl:2:", "to 32"),
                ({"bias": BIAS + "body_pred(w(1..20001),1)."}, "more than 20000 predicates"),
                ({"bias": BIAS + "n(0). n(X+1) :- n(X)."}, "more than 400000 facts")):
            self.assert_refused(lakatos("learn", self.task(**files)), *parts)

    def test_a_file_too_large(self):
        os.truncate(self.task() / "bk.pl", (2 << 30) + 1)
        self.assert_refused(lakatos("learn", self.folder), "bk.pl: the file is larger than 2 GB")


class Outputs(InFolder):
    def test_no_output_replaces_an_input(self):
        self.task(bk=":- use_module(own). :- include(part). :- autoload(later, [z/1]). "
                  f":- open('{self.folder}/data', read, _)."
                  f" :- see('{self.folder}/seen'), seen, see(user_input).")
        inputs = {"own.pl": ":- module(own, []).", "part.pl": BK, "data": "1", "seen": "2",
                  "later.pl": ":- module(later, [z/1]). z(1)."}
        for name, text in inputs.items():
            self.write(name, text)
        (self.folder / "link").symlink_to("bias.pl")
        for name in (*inputs, "bk.pl", "exs.pl", "link"):
            for option in ("--output", "--report"):
                before = (self.folder / name).read_text()
                self.assert_refused(lakatos("learn", self.folder, option, self.folder / name),
                                    f"{option} {self.folder / name} would replace the input")
                self.assertEqual((self.folder / name).read_text(), before)

    def test_no_output_replaces_a_file_of_the_task_that_is_not_read(self):
        self.task(bias=BIAS + '#include "more.lp".')
        self.write("more.lp", "max_vars(3).")
        program, other = self.write("f.pl", SOLUTION[0]), self.write("other.pl", BK)
        self.write("test/exs.pl", EXS)
        for name, *words in (
                ("test/exs.pl", "learn", self.folder),
                ("bk.pl", "learn", self.folder, "--bk-file", other),
                ("bias.pl", "check", self.folder, "--suggest-bias"),
                ("bias.pl", "explain", self.folder, program, "f(a)"),
                ("more.lp", "explain", self.folder, program, "f(a)"),
                ("exs.pl", "abduce", self.folder / "bk.pl", program, "f(a)"),
                ("exs.pl", "test", self.folder / "test", program)):
            before = (self.folder / name).read_text()
            self.assert_refused(lakatos(*words, "-o", self.folder / name), "would replace the")
            self.assertEqual((self.folder / name).read_text(), before)
        self.report("learn", self.folder, "-o", program)

    def test_no_output_replaces_a_file_of_an_aleph_task_that_is_not_read(self):
        self.write("t.b", ":- modeh(1,f(+t)). :- modeb(1,q(+t)). :- determination(f/1,q/1).\n"
                          ":- set(test_pos,'later.txt'). q(a).")
        files = {"t.f": "f(a).", "t.n": "f(b).", "later.txt": "f(a).", "test/t.f": "f(a)."}
        for name, text in files.items():
            self.write(name, text)
        stem = self.folder / "t"
        for name, *words in (("later.txt", "learn", stem), ("test/t.f", "learn", stem),
                             ("t.n", "explain", stem, "q(a)")):
            self.assert_refused(lakatos(*words, "-o", self.folder / name), "would replace the")
            self.assertEqual((self.folder / name).read_text(), files[name])

    def test_a_dash_is_the_standard_output(self):
        def run(*flags):
            return subprocess.run(command("learn", ".", *flags), cwd=self.task(), check=True,
                                  capture_output=True, text=True)
        self.assertEqual(run("-o", "-").stdout, run().stdout)
        self.assertEqual(rules(json.loads(run("-o", "-", "--json").stdout)), SOLUTION)
        for option, start in (("--dot", "digraph"), ("--report", "<!DOCTYPE")):
            done = run(option, "-")
            self.assertTrue(done.stdout.startswith(start), done.stdout[:80])
            self.assertRegex(done.stdout, r"(}|</html>)\n$")
            self.assertIn(SOLUTION[0], done.stderr)
        self.assertFalse((self.folder / "-").exists())

    def test_two_outputs_need_two_files(self):
        path = self.folder / "both"
        (self.folder / "link").symlink_to("both")
        for other in (path, f"{self.folder}/./both", self.folder / "link"):
            self.assert_refused(lakatos("learn", self.task(), "-o", path, "--dot", other), "both")
            self.assertFalse(path.exists())

    def test_a_background_that_changes_directory_hides_no_input(self):
        data = self.write("inner/data", "1")
        self.task(bk=BK + ":- working_directory(_, inner), open(data, read, _).")
        done = subprocess.run(command("learn", ".", "-o", "inner/data"), cwd=self.folder,
                              capture_output=True, text=True)
        self.assert_refused(done, "would replace the input")
        self.assertNotIn("warning", done.stderr)
        self.assertEqual(data.read_text(), "1")

    def test_a_named_pipe_is_waited_for_until_a_signal(self):
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        words = command("learn", self.task(), "--verbose", "--output", pipe)
        with subprocess.Popen(words, stderr=subprocess.DEVNULL):
            self.assertIn(SOLUTION[0], pipe.read_text())
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
            next(line for line in running.stderr if b"in all" in line)
            running.send_signal(signal.SIGINT)
            try:
                printed = running.communicate(timeout=30)[0].decode()
            finally:
                running.kill()
        self.assertEqual(running.returncode, 2)
        self.assertIn(SOLUTION[0], printed)

    def test_an_output_may_have_the_longest_name(self):
        self.report("learn", self.task(), "--output", self.folder / ("n" * 255))

    def test_an_open_stream_is_written_where_it_stands(self):
        log = self.write("log", "earlier\n")
        with log.open("a") as stream:
            words = command("learn", self.task(), "-o", "/dev/stdout", "--dot", "/dev/fd/1")
            subprocess.run(words, stdout=stream, check=True)
        self.assertRegex(log.read_text(), r"(?s)^earlier\n% optimal.*digraph")

    def test_a_link_stays_a_link(self):
        link = self.folder / "link"
        link.symlink_to("later.pl")
        self.report("learn", self.task(), "--output", link)
        self.assertIn(SOLUTION[0], (self.folder / "later.pl").read_text())

    def test_a_run_that_learned_nothing_fails_and_writes_nothing(self):
        old = self.write("old", "old")
        self.task(bk=BK + "q(X) :- atom(X), sleep(100).")
        for option in ("--output", "--report"):
            self.report("learn", self.folder, "--noisy", "--timeout", 0.2, option, old, status=1)
            self.assertEqual(old.read_text(), "old")
        done = lakatos("popper", self.folder, "--timeout", 0.2)
        self.assertEqual((done.returncode, done.stdout), (1, "NO SOLUTION\n"))

    def test_a_task_stopped_before_its_models_first_test_fails_and_writes_nothing(self):
        old = self.write("old", "old")
        # The first calls answer, so the task is loaded and has its constant model.
        self.task(bk=BK + "q(_) :- flag(calls, N, N + 1), N > 150, sleep(100).\n"
                  + "".join(f"p(e{n},v{n}).\n" for n in range(400)),
                  exs="".join(f"{'pos' if n % 2 else 'neg'}(f(e{n})).\n" for n in range(400)),
                  bias=BIAS + "direction(f,(in,)). direction(p,(in,out)). direction(q,(in,)).")
        for shape in ("tree", "score"):
            report = self.report("learn", self.folder, "--model", shape, "--timeout", 0.5,
                                 "--output", old, status=1)
            self.assertEqual((report.get("constant", True), old.read_text()), (True, "old"))

    def test_the_empty_program_is_an_answer_once_short_rules_are_ruled_out(self):
        # Each positive has a negative twin with the same facts, so no rule can pay for itself.
        draw = Random(1).randrange
        edges = [(k, draw(200), draw(200)) for k in range(12) for _ in range(600)]
        self.task(bk="".join(f"p{k}({a + i},{b + i}).\n" for k, a, b in edges for i in (0, 200)),
                  exs="".join(f"{'pos' if n < 50 else 'neg'}(f({n})).\n" for n in range(400)),
                  bias="head_pred(f,1).\n" + "".join(f"body_pred(p{k},2).\n" for k in range(12)))
        output = self.folder / "program"
        report = self.report("learn", self.folder, "--noisy", "--timeout", 1, "--output", output)
        self.assertEqual((report["status"], report["size"]), ("timeout", 0))
        self.assertEqual(output.read_text(), report["program"])

    def test_a_table_stopped_before_its_first_rule_fails_and_writes_nothing(self):
        old = self.write("old", "old")
        # No rule can help here, and the folds outlast the first look at the memory.
        table = self.write("t.csv", "a,y\n" + "p,yes\np,no\nq,yes\nq,no\n" * 50)
        for shape in ("rules", "tree", "score"):
            done = lakatos("learn", table, "--model", shape, "--folds", 100, "--memory", 1,
                           "--output", old)
            self.assertEqual((done.returncode, old.read_text()), (1, "old"), done.stderr)

    def test_a_rewritten_model_still_says_that_it_was_cut_short(self):
        table = self.write("t.csv", "a,y\n" + "p,yes\nq,no\n" * 20)
        heading, rest = lakatos("learn", table).stdout.split("\n", 1)
        note = "% Stopped early (timeout): this is the best model found by then."
        model = self.write("model.pl", f"{heading}\n{note}\n{rest}")
        self.assertIn(note, lakatos("calibrate", model, table).stdout)

    def crashed(self, on_reloading, *options):
        """The result of a worker that is killed once it has a program."""
        mark = self.folder / "loaded"
        mark.unlink(missing_ok=True)
        self.task(**ENDLESS | {"bk": ENDLESS["bk"] + f"""
            :- exists_file('{mark}') -> {on_reloading} ; shell('touch {mark}; echo $PPID >&2')."""})
        output = self.folder / "program.pl"
        words = command("learn", self.folder, "--json", "--verbose", "--output", output, *options)
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
            worker = int(running.stderr.readline())
            next(line for line in running.stderr if b"errors 1" in line)
            os.kill(worker, signal.SIGKILL)
            report = json.loads(running.communicate(timeout=30)[0])
        self.assertEqual((running.returncode, report["status"], report["tp"]), (2, "crashed", 1))
        self.assertEqual(output.read_text(), report["program"])
        return report

    def test_a_crash_leaves_the_best_program_which_another_worker_checks(self):
        unchecked = self.crashed("sleep(100)")
        self.assertFalse(unchecked["checked"])
        checked = self.crashed("true", "--tune", "recheck_milliseconds=20000")
        self.assertTrue(checked["checked"])
        comment = "% the run ended before it was checked; `lakatos test` checks it\n"
        self.assertEqual(unchecked["program"].replace(comment, "", 1), checked["program"])
        self.assertNotEqual(unchecked["program"], checked["program"])


class System(InFolder):
    def test_a_full_disk_leaves_the_old_file(self):
        output = self.write("out/program.pl", "old")
        done = subprocess.run(command("learn", self.task(), "--output", output), text=True,
                              capture_output=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
        self.assertEqual(done.returncode, 2)
        self.assertIn("program.pl: cannot write", done.stderr)
        self.assertIn(SOLUTION[0], done.stdout)
        self.assertEqual([file.read_text() for file in output.parent.iterdir()], ["old"])

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run(command("learn", self.task()), stdout=writing, stderr=subprocess.PIPE)
        os.close(writing)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write the output", done.stderr)

    def interrupted(self, number, cue):
        output = self.write("program.pl", "old")
        words = command("learn", self.folder, "--json", "--verbose", "--output", output)
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
            next(line for line in running.stderr if cue in line)
            running.send_signal(number)
            report = json.loads(running.communicate(timeout=30)[0])
        self.assertEqual((running.returncode, report["status"]), (1, "interrupted"))
        self.assertEqual(output.read_text(), report["program"] if report["size"] else "old")
        return report

    def test_a_signal_during_the_search_gives_the_best_program(self):
        self.task(**ENDLESS)
        for number in (signal.SIGINT, signal.SIGTERM):
            report = self.interrupted(number, b"errors 1")
            self.assertEqual((report["tp"], report["checked"]), (1, True))

    def test_a_signal_during_loading(self):
        self.task(bias=BIAS + "cue.", bk=":- sleep(100).")
        self.assertEqual(self.interrupted(signal.SIGTERM, b"cue")["size"], 0)
