"""Backgrounds that throw, loop or hold unusual terms, and what is given without effect."""

import subprocess

from support.product import BIAS, BK, InFolder, counts, lakatos, rules

AGES = "age(a,70). age(b,80). age(c,20). "
ONE_PREDICATE = "head_pred(f,1). body_pred(old,1). "
FILLER = "".join(f"r(z{n}).\n" for n in range(40))


class Tasks(InFolder):
    def learned(self, *options, status=0, **files):
        return self.report("learn", self.task(**files), "--diagnose", 0, *options, status=status)

    def assert_prolog_agrees(self, report):
        program = self.write("program.pl", report["program"])
        files = [str(self.folder / "bk.pl"), str(program), str(self.folder / "exs.pl")]
        goal = (f"consult({files}), aggregate_all(count, (pos(A), once(A)), P), "
                "aggregate_all(count, (neg(A), once(A)), N), print(P-N)")
        done = subprocess.run(["swipl", "-q", "-g", goal, "-t", "halt"], capture_output=True,
                              text=True, timeout=60)
        self.assertEqual(done.stdout, f"{report['tp']}-{report['fp']}", done.stderr)

    def problems(self):
        problems = self.report("check", self.folder)["problems"]
        return {found["kind"]: found["message"] for found in problems}


class FailedCalls(Tasks):
    def test_loading_a_library_does_not_count_against_the_limit(self):
        report = self.learned("--inferences", 1000, bias=ONE_PREDICATE,
                              bk=AGES + "old(X) :- age(X,A), sum_list([A,1],S), S > 60.")
        self.assertEqual((report["status"], rules(report), report["stderr"]),
                         ("optimal", ["f(A) :- old(A)."], ""))

    def test_an_error_is_named_everywhere(self):
        report = self.learned(bias=ONE_PREDICATE,
                              bk=AGES + "age(d,young). old(X) :- age(X,A), A > 60.",
                              exs="pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).", status=1)
        cause = r"old\(d\) throws type_error\(evaluable,young"
        self.assertRegex(report["stderr"], "warning: .*" + cause)
        self.assertRegex(report["diagnosis"][0]["message"], cause)
        self.assertIn("old/1 that throws", report["proviso"])
        self.assertRegex(self.problems()["call_throws"], cause)

    def test_a_sound_background_has_no_proviso(self):
        report = self.learned(bias=ONE_PREDICATE, bk=AGES + "old(X) :- age(X,A), A > 60.")
        self.assertEqual((report["stderr"], report.get("proviso"), self.problems()), ("", None, {}))

    def test_an_undefined_callee_that_costs_a_mode(self):
        report = self.learned(bias=BIAS + "body_pred(years,2). type(years,(person,number)).",
                              bk=BK + AGES + "years(X,Y) :- aeg(X,Y).")
        self.assertIn("calls aeg/2, which is not defined; did you mean age/2?", report["stderr"])

    def test_check_reads_rules_that_no_call_reaches(self):
        self.task(bias=ONE_PREDICATE,
                  bk=AGES + ":- dynamic seen/1.\nold(X) :- seen(X) ; last([1],1), f(X).\n"
                  "old(X) :- X == never, maplist(ripe, [X]).")
        self.assertRegex(self.problems()["undefined_callee"], r"bk.pl:3: old/1 calls ripe/1, which")

    def test_a_limit_is_named_and_can_be_raised(self):
        files = {"bias": ONE_PREDICATE, "exs": "pos(f(3000)). neg(f(0)).",
                 "bk": "old(N) :- integer(N), N > 0, \\+ (between(1,N,D), atom_length(D,9))."}
        report = self.learned("--inferences", 1000, status=1, **files)
        self.assertIn("old(3000) passes the limit of 1000 inferences", report["stderr"])
        self.assertIn("old/1 that passes a limit", report["proviso"])
        self.assertEqual(rules(self.learned(**files)), ["f(A) :- old(A)."])


class Cycles(Tasks):
    EDGES = "e(a,b). e(b,c). e(c,a). e(c,goal). e(x,y). e(y,x). end(goal). "
    BIAS = "head_pred(f,1). body_pred(reach,2). body_pred(end,1). max_vars(2). "
    EXS = "pos(f(a)). pos(f(b)). neg(f(x)). neg(f(goal))."
    STEP = "reach(X,Y) :- e(X,Y). "

    def test_a_helper_that_loops_is_tabled(self):
        for helper, tabled in (
                (self.STEP + "reach(X,Y) :- e(X,Z), reach(Z,Y).", "reach/2"),
                ("reach(X,Y) :- reach(X,Z), e(Z,Y). " + self.STEP, "reach/2"),
                (self.STEP + "reach(X,Y) :- reach(X,Z), reach(Z,Y).", "reach/2"),
                ("reach(X,Y) :- path(X,Y), X \\== Y. "
                 "path(X,Y) :- e(X,Z), (Y = Z ; path(Z,Y)).", "path/2")):
            for directions in ("", "direction(reach,(in,out))."):
                with self.subTest(helper + directions):
                    report = self.learned(bias=self.BIAS + directions, bk=self.EDGES + helper,
                                          exs=self.EXS)
                    self.assertEqual((report["status"], report["size"], report["stderr"]),
                                     ("optimal", 3, ""))
                    self.assertIn(f":- table {tabled}.", report["program"])
                    self.assert_prolog_agrees(report)

    def test_a_helper_is_left_alone_without_a_cycle(self):
        chain = "".join(f"e(n{n},n{n + 1}). " for n in range(60)) + "e(a,n0). e(b,n60). end(n60). "
        report = self.learned(bias=self.BIAS, exs=self.EXS,
                              bk=chain + self.STEP + "reach(X,Y) :- e(X,Z), reach(Z,Y).")
        self.assertNotIn("table", report["program"])

    def test_a_helper_is_left_alone_where_its_order_shows(self):
        report = self.learned("--inferences", 20000, exs=self.EXS, status=1,
                              bias=self.BIAS + "body_pred(first,2). "
                              "direction(reach,(in,out)). max_body(1).",
                              bk=self.EDGES + self.STEP + "reach(X,Y) :- e(X,Z), reach(Z,Y). "
                              "first(X,Y) :- once(reach(X,Y)).")
        self.assertRegex(report["stderr"], r"reach\(.*passes the limit")


class Terms(Tasks):
    def test_an_example_with_a_blank_inside(self):
        report = self.learned(bias="head_pred(f,1). body_pred(first,2). body_pred(loan,1).",
                              bk="first([H|_],H). loan(T) :- nonvar(T), T = lent(_,_).",
                              exs="pos(f([lent(_,saw)])). pos(f([lent(m,_),x])). neg(f([x,_])).")
        self.assertEqual((report["status"], counts(report)), ("optimal", (2, 0, 1, 0)))
        self.assert_prolog_agrees(report)

    def test_a_blank_argument_means_any_value(self):
        report = self.learned(bias="head_pred(f,2). body_pred(p,2). body_pred(wide,2).",
                              bk="p(a,x). p(b,y). wide(a,x). wide(b,y). wide(c,z).",
                              exs="pos(f(a,x)). pos(f(b,_)). neg(f(c,_)).")
        self.assertEqual((report["status"], rules(report)), ("optimal", ["f(A,B) :- p(A,B)."]))
        self.assert_prolog_agrees(report)

    def test_a_named_variable_is_refused_as_written(self):
        self.task(exs="pos(f(a)).\npos(f(g(_,Bob))).")
        self.assert_refused(lakatos("learn", self.folder), "exs.pl:2:", "f(g(_,Bob))", "quote")

    def test_dicts_go_both_ways_and_print(self):
        bk = "p(a,cask{age:12}). p(b,cask{age:12}). p(c,cask{age: -2, tag:_{}}). "
        report = self.learned(bk=bk + "q(D) :- is_dict(D), D.age > 10.")
        self.assertEqual(rules(report), ["f(A) :- p(A,B), q(B)."])
        report = self.learned(bk=bk.replace(", tag:_{}", ""),
                              bias="head_pred(f,1). body_pred(p,2). "
                              "enable_constants. max_vars(1).")
        self.assertEqual(rules(report), ["f(A) :- p(A,cask{age: 12})."])
        self.assert_prolog_agrees(report)

    def test_rationals_and_flags_of_the_syntax(self):
        for bk, positive in (("r(1r3). r(b).", "1r3"), ("r(1r3).\n" + FILLER, "1r3"),
                             (":- set_prolog_flag(character_escapes,false).\n"
                              + FILLER + "r('a\\\\b').",
                              "'a\\\\\\\\b'"),
                             ("user:s(a). r(X) :- user:s(X).", "a")):
            with self.subTest(bk[:50]):
                report = self.learned("--folds", 2, bias="head_pred(f,1). body_pred(r,1).", bk=bk,
                                      exs=f"pos(f({positive})). neg(f(no)).")
                self.assertEqual(rules(report), ["f(A) :- r(A)."])


class Names(Tasks):
    def test_a_target_may_have_the_name_of_a_library_predicate(self):
        report = self.learned(bias="head_pred(last,2). body_pred(p,2).",
                              bk="p(X,Y) :- member(X-Y,[a-b]).",
                              exs="pos(last(a,b)). neg(last(a,c)).")
        self.assertEqual((report["status"], report["stderr"]), ("optimal", ""))


class WithoutEffect(Tasks):
    def test_declarations(self):
        for declaration, message in (
                ("max_invented(1).", "max_invented has no effect without enable_pi"),
                ("max_recursive_calls(2).", "max_recursive_calls has no effect"),
                ("max_magic(1).", "max_magic has no effect"),
                ("max_numeric(1).", "max_numeric has no effect"),
                ("body_pred(f,1).", "no rule will call f/1, as it is the target; enable_recursion"),
                ("type(other,(t,)).", "type has no effect for other"),
                ("bad_body(other,(0,)).", "bad_body has no effect for other"),
                ("type(q,1,t).", "this type is ignored"),
                ("body_pred(spare,1). direction(sprae,(in,)).", "this direction is ignored: sprae"),
                ("f(1).", "unknown declaration f/1")):
            with self.subTest(declaration):
                report = self.learned(bias=BIAS + declaration)
                self.assertIn(f"bias.pl:2: {message}", report["stderr"])

    def test_a_constraint_across_rules(self):
        for constraint, warns in (
                (":- clause(1).", True),
                (":- not body_literal(_,_,_,_).", True),
                (":- body_literal(C,p,_,_), body_literal(D,q,_,_), C != D.", True),
                (":- #count{C: body_literal(C,_,_,_)} > 1.", True),
                (":- body_literal(_,p,_,_), body_literal(_,q,_,_).", True),
                (":- body_literal(C,p,_,_), body_literal(C,q,_,_).", False)):
            report = self.learned(bias="head_pred(f,1). body_pred((p;q),1).\n" + constraint,
                                  bk="p(a). q(b).")
            self.assertEqual("bias.pl:2: this constraint speaks of several" in report["stderr"],
                             warns, constraint)

    def test_a_constraint_across_targets_that_cannot_call_each_other(self):
        bias = """head_pred((f;g),2). body_pred((e;copy),2). enable_recursion. max_vars(3).
                  max_body(2). uses(T,P) :- head_literal(C,T,_,_), body_literal(C,P,_,_).\n"""
        bk = "".join(f"e({n},{n + 1}). copy({n},{n + 1}).\n" for n in range(5))
        exs = "".join(f"{'pos' if a < b else 'neg'}({name}({a},{b})).\n"
                      for name in "fg" for a in range(6) for b in range(6))
        apart = ":- uses(f,P), uses(g,P)."
        report = self.learned(bias=bias + apart, bk=bk, exs=exs)
        used = {(rule["head"]["predicate"], literal["predicate"])
                for rule in report["rules"] for literal in rule["body"]}
        self.assertEqual((report["status"], report["size"], len(used)), ("optimal", 10, 4))
        self.assertEqual(len({name for _, name in used}), 4)
        shared = report["program"].replace("copy(", "e(")
        judged = lakatos("test", self.folder, self.write("shared.pl", shared))
        self.assertIn("breaks the constraint at", judged.stdout + judged.stderr)

    def test_a_constraint_across_the_heads_of_rules_without_calls(self):
        """Both targets would use p. Doing without it costs f one literal, and g two."""
        bias = """head_pred((f;g),1). body_pred((p;q;r;s;t;u),1). max_body(3).
                  uses(T,P) :- head_literal(C,T,_,_), body_literal(C,P,_,_).
                  :- uses(f,P), uses(g,P).\n"""
        bk = """p(a). p(b). q(a). q(c). r(a). r(d). s(b). s(c). s(d). t(b). t(c). t(e).
                u(b). u(d). u(e)."""
        exs = "pos(f(a)). pos(g(b)). " + "".join(f"neg({t}({x})). " for t in "fg" for x in "cde")
        for more, *flags in (("",), ("", "--cost", "error,size"), ("", "--all-opt"), ("", "--join"),
                             (":- body_literal(C,q,_,_), not body_literal(C,r,_,_).",)):
            report = self.learned(*flags, bias=bias + more, bk=bk, exs=exs)
            self.assertEqual((report["status"], report["size"]), ("optimal", 5), flags)
            self.assertIn("g(A) :- p(A).", report["program"])
            self.assertEqual("warning" in report["stderr"], "not" in more)
        judged = lakatos("test", self.folder, self.write("both.pl", "f(A) :- p(A). g(A) :- p(A)."))
        self.assertIn("beside a rule for f/1", judged.stdout)

    def test_a_constraint_across_heads_may_measure_the_rules(self):
        bk = "p(a). q(b). r(a). r(c). s(a). s(d). t(b). t(c). u(b). u(d)."
        exs = "pos(f(a)). pos(g(b)). " + "".join(f"neg({t}({x})). " for t in "fg" for x in "cd")
        bias = """head_pred((f;g),1). body_pred((p;q;r;s;t;u),1). max_body(3).
                  :- head_literal(C,f,_,_), head_literal(D,g,_,_),
                     body_size(C,1), body_size(D,1)."""
        report = self.learned(bias=bias, bk=bk, exs=exs)
        self.assertEqual((report["status"], report["size"]), ("optimal", 5))

    def test_max_clauses(self):
        for bound in (1, 2):
            report = self.learned(bk="q(a). r(b).",
                                  bias=f"head_pred(f,1). body_pred((q;r),1). max_clauses({bound}).")
            self.assertEqual("max_clauses" in report["stderr"], bound == 1)

    def test_options(self):
        said = self.learned("--target", "y")["stderr"]
        self.assertIn("--target is ignored: it is for tables", said)
        table = self.write("t.csv", "x,y\n" + "1,a\n2,b\n" * 10)
        said = self.report("learn", table, "--join", "--max-body", 3)["stderr"]
        self.assertIn("--join is ignored: it is for tasks", said)
        self.assertNotIn("--max-body", said)
        self.assertIn("--nuwls is ignored", lakatos("popper", self.folder, "--nuwls").stderr)
