"""What `learn` says when no program fits."""

from support.product import BIAS, BK, EXS, InFolder

CHAIN = "".join(f"next(n{i},n{i + 1}).\n" for i in range(9))


def pairs(steps):
    """Examples of f(A,B) where B is one of these numbers of steps after A."""
    label = {True: "pos", False: "neg"}
    return "".join(
        f"{label[b - a in steps]}(f(n{a},n{b})).\n" for a in range(10) for b in range(10)
    )


class Diagnosis(InFolder):
    def diagnose(self, *flags, **files):
        """The messages by kind, each of which is on stderr too."""
        report = self.report("learn", self.task(**files), "--diagnose", 40, *flags, status=1)
        found = {}
        for finding in report["diagnosis"]:
            self.assertIn(finding["message"], report["stderr"])
            found[finding["kind"]] = found.get(finding["kind"], "") + finding["message"] + "\n"
        return found

    def test_a_success_has_none(self):
        report = self.report("learn", self.task())
        self.assertEqual((report.get("diagnosis"), report["stderr"]), (None, ""))

    def test_example_with_both_labels(self):
        self.assertIn("f(b)", self.diagnose(exs=EXS + "neg(f(b)).")["contradiction"])

    def test_pair_that_differs_only_in_names(self):
        found = self.diagnose(bk=BK + "p(d,w).", exs=EXS + "pos(f(d)).")
        self.assertIn("tell the positive f(d) from the negative f(c)", found["indistinguishable"])
        self.assertIn("1 of 3 positives: f(d)\n", found["uncovered"])

    def test_positive_that_only_lacks_something(self):
        found = self.diagnose(exs="pos(f(c)). neg(f(a)).")
        self.assertIn("only negation", found["indistinguishable"])
        self.assertIn("with enable_negation there is a program of size 3", found["switch"])

    def test_misspelt_constant(self):
        found = self.diagnose("--diagnose", 0, bk=BK + "p(stall,x).", exs=EXS + "pos(f(stal)).")
        self.assertIn("stal, in f(stal); did you mean stall?", found["unknown_constant"])

    def test_undefined_predicate(self):
        self.assertIn("qq/1", self.diagnose(bias=BIAS.replace("(q,", "(qq,"))["undefined"])

    def test_type_that_nothing_reaches(self):
        found = self.diagnose(bias=BIAS + "type(f,(s,)). type(p,(s,item)). type(q,(itme,)).")
        self.assertIn("q/1: no predicate links its type itme", found["unreachable"])
        self.assertIn("without the types there is a program of size 3", found["declaration"])

    def test_input_that_nothing_binds(self):
        bias = "type(f,(s,)). type(p,(s,i)). type(q,(i,)). direction(p,(in,in)). "
        bias += "direction(q,(in,))."
        found = self.diagnose(bias=BIAS + bias)
        self.assertIn("p/2: its argument 2 is an input", found["unreachable"])
        self.assertIn("without the directions", found["declaration"])

    def test_constraint_is_named_with_its_line(self):
        found = self.diagnose(bias=BIAS + ":- body_size(_,5).\n% a.b\n:- body_literal(_,q,\n _,_).")
        self.assertIn("bias.pl:4: without the constraint `:- body_literal(_,q, _,_).` there is a "
                      "program of size 3", found["constraint"])
        self.assertNotIn("body_size", found["constraint"])

    def test_limits(self):
        bias = "head_pred(f,2). body_pred(next,2). max_vars({}). max_body({})."
        for limits, fix in {(2, 3): "max_vars(4)", (4, 1): "max_body(3)"}.items():
            found = self.diagnose(bias=bias.format(*limits), bk=CHAIN, exs=pairs([3]))
            self.assertEqual(found["limit"], f"with {fix} there is a program of size 4\n")
            self.assertNotIn("indistinguishable", found)

    def test_a_limit_given_as_an_option_is_named_as_one(self):
        self.assertIn("with --max-body 2 there", self.diagnose("--max-body", 1)["limit"])

    def test_recursion(self):
        bias = "head_pred(f,2). body_pred(next,2). max_vars(3). max_body(2)."
        found = self.diagnose(bias=bias, bk=CHAIN, exs=pairs(range(1, 10)))
        self.assertIn("with enable_recursion there is a program of size 5", found["switch"])

    def test_a_search_that_never_ends_leaves_time_for_trials(self):
        bias = "head_pred(f,2). body_pred(next,2). max_vars(3). max_body(3). enable_recursion."
        task = self.task(bias=bias, bk=CHAIN, exs=pairs([3]))
        report = self.report("learn", task, "--timeout", 3, status=1)
        kinds = {finding["kind"] for finding in report["diagnosis"]}
        self.assertEqual(report["status"], "timeout")
        self.assertIn("timeout", kinds)
        self.assertTrue(kinds & {"limit", "undecided"}, kinds)  # which one depends on the speed

    def test_unused_head_argument(self):
        bias = "head_pred(f,2). body_pred(q,1)."
        found = self.diagnose(bias=bias, exs="pos(f(x,1)). pos(f(y,2)). neg(f(z,1)).")
        self.assertIn("with non_datalog there is a program of size 2", found["switch"])

    def test_constants(self):
        found = self.diagnose(bias="head_pred(f,1). body_pred(p,2).", bk="p(a,x). p(b,x). p(c,z).")
        self.assertIn("with enable_constants there is a program of size 2", found["switch"])

    def test_join(self):
        bias = BIAS + "body_pred(r,1). max_vars(2). max_body(2)."
        bk = "p(a,x). p(a,y). p(b,x). p(c,y). q(x). r(y)."
        files = {"bias": bias, "bk": bk, "exs": "pos(f(a)). neg(f(b)). neg(f(c))."}
        found = self.diagnose("--diagnose", 5, **files)  # the trial of recursion never ends
        self.assertIn("with --join there is a program of size 5", found["switch"])
        found = self.diagnose("--join", "--max-body", 1, "--diagnose", 0, **files)
        self.assertIn("f(a)", found["uncovered"])

    def test_wrong_label(self):
        bk = "".join(f"p({n},{'x' if n < 6 else 'z'}).\n" for n in range(9)) + "q(x)."
        exs = "".join(f"{'pos' if n < 6 else 'neg'}(f({n})).\n" for n in range(9)) + "neg(f(0))."
        self.assertIn("size 3 with 1 error\n", self.diagnose(bk=bk, exs=exs)["noise"])

    def test_trials_can_be_switched_off(self):
        self.assertEqual(list(self.diagnose("--max-body", 1, "--diagnose", 0)), ["uncovered"])
