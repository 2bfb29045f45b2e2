"""What a Popper folder may hold, and what is said of one that is wrong."""

from support.product import BIAS, BK, EXS, InFolder, counts, lakatos, rules

SOLUTION = ["f(A) :- p(A,B), q(B)."]
# Under this bias the smallest rule is f(A) :- r(A). Each addition rules that out.
SHORTCUT = {"bias": BIAS + "body_pred(r,1). max_vars(3). max_body(3).\n", "bk": BK + "r(a). r(b)."}
RULING_OUT = [
    "bad_body(r,Vars) :- vars(1,Vars).",
    ":- body_literal(_,r,_,_).",
    ":- clause(C), not body_literal(C,q,1,_).",
    ":- body_size(_,1).",
    ":- head_literal(C,f,1,Vars), body_literal(C,_,1,Vars).",
    ":- clause(C), not clause_var(C,1).",
    ":- head_var(C,V), body_literal(C,_,1,(V,)).",
    ":- clause(C), #count{V : body_var(C,V)} < 2.",
    "type(f,(s,)). type(p,(s,t)). :- clause(C), #count{V : var_type(C,V,t)} != 1.",
    ":- var_in_literal(_,r,_,0).",
    ":- body_literal(_,_,1,Vars), var_member(0,Vars).",
    ":- body_literal(_,_,1,Vars), var_pos(0,Vars,0).",
    "type(f,0,s). type(r,0,t).",
    "type(f,(s,)). type(r,(t,)).",
]
ERRORS = [
    ("bk", BK + "q(w\nq(v).\n", "bk.pl:2:", "yntax error"),
    ("bk", BK + "\nq(w), q(v).\n", "bk.pl:3:", "comma"),
    ("bk", BK + "q(X) :- 3.\n", "bk.pl:2:", "callable"),
    ("bk", BK + "\n/* open\n", "bk.pl:3:", "comment"),
    ("bk", BK + ":- [absent].\n", "bk.pl:2:", "absent"),
    ("bk", BK.encode() + b"q('caf\xe9').\n", "bk.pl:2:", "UTF-8"),
    ("exs", EXS + "pos(f(d)\n", "exs.pl:2:", "yntax error"),
    ("exs", EXS + "pos(g(a)).\n", "exs.pl:2:", "head_pred"),
    ("exs", EXS + "neg(f(a,b)).\n", "exs.pl:2:", "arity"),
    ("exs", EXS + "\npos(f(Ann)).\n", "exs.pl:3:", "variable"),
    ("exs", "neg(f(c)).\n", "exs.pl:", "no example"),
    ("bias", BIAS + "max_vars(3)\nmax_body(2).\n", "bias.pl:3:", "syntax error"),
    ("bias", BIAS + "body_perd(r,1).\n", "bias.pl:2:", "body_pred"),
    ("bias", BIAS + "headpred(g,1).\n", "bias.pl:2:", "head_pred"),
    ("bias", BIAS + "direction(p,(in,up)).\n", "bias.pl:2:", "in or out"),
    ("bias", BIAS + "max_vars(many).\n", "bias.pl:2:", "max_vars"),
    ("bias", BIAS + ":- body_size(C,N), M > N.\n", "bias.pl:2:", "unsafe"),
    ("bias", "body_pred(p,2).\n", "bias.pl:", "head_pred"),
]
WARNINGS = [
    ("bk", BK + ":- absent.\n", "bk.pl:2: Unknown procedure: absent/0\n"),
    ("bk", BK + ":- q(w).\n", "bk.pl:2:", "failed: q(w)"),
    ("bias", BIAS + "max_var(3).\n", "bias.pl:2:", "max_vars/1"),
    ("bias", BIAS + "body_pred(qq,1).\n", "bias.pl:2:", "q/1"),
    ("bias", BIAS + ":- body_litteral(_,q,_,_).\n", "bias.pl:2:", "body_litteral"),
    ("exs", EXS + "postive(f(d)).\n", "exs.pl:2:", "postive/1"),
]


class Accepted(InFolder):
    def learned(self, **files):
        return self.report("learn", self.task(**files))

    def test_constraints_in_every_word_of_the_vocabulary(self):
        self.assertEqual(rules(self.learned(**SHORTCUT)), ["f(A) :- r(A)."])
        for addition in RULING_OUT:
            with self.subTest(addition):
                report = self.learned(bias=SHORTCUT["bias"] + addition, bk=SHORTCUT["bk"])
                self.assertEqual((report["size"], report["stderr"]), (3, ""))

    def test_declarations_without_effect(self):
        report = self.learned(bias=BIAS + "body_pred(r,1). allow_singletons. max_clauses(1).",
                              bk=BK + "r(d).", exs=EXS + "pos(f(d)).")
        self.assertEqual(len(report["rules"]), 2)
        self.assertRegex(report["stderr"], r"\Awarning: .*max_clauses.*\n\Z")

    def test_a_head_variable_may_be_unused_only_in_non_datalog(self):
        files = {"bk": "q(a).", "exs": "pos(f(a,b)). neg(f(b,b))."}
        bias = "head_pred(f,2). body_pred(q,1). "
        self.report("learn", self.task(bias=bias, **files), status=1)
        self.assertEqual(rules(self.learned(bias=bias + "non_datalog.", **files)),
                         ["f(A,_) :- q(A)."])

    def test_libraries_and_own_definitions_of_their_names(self):
        report = self.learned(
            bk=":- use_module(library(clpfd)).\nbig(X) :- X #> 5.\nsucc(X,Y) :- Y is X * 2.\n",
            bias="head_pred(f,1). body_pred(big,1). body_pred(succ,2). body_pred(last,2).",
            exs="#!examples\npos(f([1,3])). pos(f([4])). neg(f([9,2])). neg(f([])).")
        self.assertEqual(rules(report), ["f(A) :- last(A,B), succ(B,C), big(C)."])

    def test_lines_may_end_in_cr_alone(self):
        files = {"bias": BIAS, "bk": BK, "exs": EXS}
        report = self.learned(**{name: f"% note\r{text.strip()}\r" for name, text in files.items()})
        self.assertEqual(rules(report), SOLUTION)

    def test_a_comment_need_not_be_utf8(self):
        comment = b"% Andr\xe9\n"
        background = b"r :- true. " + comment + BK.encode()
        report = self.learned(bias=comment + BIAS.encode(), bk=background)
        self.assertEqual((rules(report), report["stderr"]), (SOLUTION, ""))

    def test_examples_may_come_from_rules(self):
        report = self.learned(exs="pos(f(X)) :- member(X,[a,b]).\nneg(f(X)) :- p(X,z).")
        self.assertEqual((rules(report), counts(report)), (SOLUTION, (2, 0, 1, 0)))


class Wrong(InFolder):
    def test_errors_name_the_file_the_line_and_the_cause(self):
        for name, text, *parts in ERRORS:
            with self.subTest(text):
                self.assert_refused(lakatos("learn", self.task(**{name: text})), *parts)

    def test_an_error_in_a_loaded_file(self):
        self.write("more.pl", "q(u).\nq(v w).\n")
        self.assert_refused(lakatos("learn", self.task(bk=BK + ":- [more].")), "more.pl:2:")

    def test_a_missing_file(self):
        (self.task() / "exs.pl").unlink()
        self.assert_refused(lakatos("learn", self.folder), "exs.pl: No such file")

    def test_warnings_do_too(self):
        for name, text, *parts in WARNINGS:
            with self.subTest(text):
                report = self.report("learn", self.task(**{name: text}))
                self.assertEqual(rules(report), SOLUTION)
                for part in parts:
                    self.assertIn(part, report["stderr"])
