"""The independent checker: what `lakatos test` says of a program and its bias, and what `learn`
does with a result that fails its check."""

from support.product import InFolder, counts, lakatos, rules

BK = """p(a). p(b). q(a). e(a,b). e(b,c). has(a,red). has(b,red). w(a,1). w(b,2). w(c,5).
t(a,b,c). gteq(X,Y) :- X >= Y.
"""
EXS = "pos(f(a)). pos(f(b)). neg(f(c)).\n"
BIAS = """head_pred(f,1). body_pred(p,1). body_pred(q,1). body_pred(e,2). body_pred(has,2).
body_pred(w,2).
"""
TYPES = """type(f,(o,)). type(p,(o,)). type(q,(k,)). type(e,(o,o)). type(has,(o,k)). \
type(w,(o,int)).
"""
DIRECTIONS = "direction(f,(in,)). direction(e,(in,out)). direction(p,(in,)).\n"
GEQ = "numerical_pred(geq,2). "
PATH = "f(A) :- p(A).\nf(A) :- e(A,B), f(B)."
INVENTS = "f(A) :- inv1(A).\ninv1(A) :- p(A)."
TWO_PATHS = PATH + "\ng(A) :- q(A).\ng(A) :- e(A,B), g(B)."

# Each row: a program; more bias, which it is outside; the line and words of the reason; and more
# bias, which it is inside (None if nothing allows it).
POPPER = [
    ("f(A) :- t(A,_,_).", "", 1, "t/3 is not a body_pred", "body_pred(t,3)."),
    ("f(A) :- ( p(A) ; q(A) ).", "", 1, "a body is a conjunction", None),
    ("f(A) :- q(A).\np(A) :- q(A).", "", 2, "p/1 has no head_pred", "head_pred(p,1)."),
    ("g(X,X) :- p(X).", "head_pred(g,2).", 1, "repeats the variable X", None),
    ("f(A) :- p(A), p(A).", "", 1, "it repeats p(A)", None),
    ("f(_).", "non_datalog.", 1, "needs a body", None),
    ("g(X,Y) :- p(X).", "head_pred(g,2).", 1, "Y is not in the body",
     "head_pred(g,2). non_datalog."),
    ("f(A) :- p(A), q(Far).", "", 1, "q(Far) is not connected", None),
    ("f(A) :- p(A), q(A).", "max_body(1).", 1, "2 body literals, and max_body allows 1",
     "max_body(2)."),
    ("f(A) :- e(A,B), e(B,_).", "max_vars(2).", 1, "3 variables, and max_vars allows 2",
     "max_vars(3)."),
    ("f(A) :- q(A).", TYPES, 1, "A has the type o in f(A), but k in q(A)", ""),
    ("f(A) :- e(B,A), p(B).", DIRECTIONS, 1, "in e(B,A), B must be bound", ""),
    ("f(A) :- has(A,red).", TYPES, 1, "needs magic_value_type", TYPES + "magic_value_type(k)."),
    ("f(A) :- has(A,red), e(A,b).", "enable_constants. max_magic(1).", 1, "max_magic allows 1",
     "enable_constants."),
    ("f(A) :- p(A), q(a).", "enable_constants.", 1, "q(a) keeps no variable", None),
    ("f(A) :- e(A,[B]), p(B).", "enable_constants.", 1, "must be a variable or a constant", None),
    ("f(A) :- p(A), f(a).", "enable_constants. enable_recursion.", 1, "a must be a variable", None),
    ("f(A) :- w(A,B), B >= 2.", "", 1, "matches no numerical_pred", GEQ),
    ("f(A) :- B >= 2, w(A,B).", GEQ, 1, "B must be bound", None),
    ("f(A) :- w(A,B), B >= B.", GEQ, 1, "must be a number", None),
    ("f(A) :- w(A,B), B >= 9.", GEQ + "bounds(geq,1,(0,5)).", 1, "outside the declared bounds",
     GEQ + "bounds(geq,1,(0,9))."),
    ("f(A) :- w(A,B), B >= 1.5.", GEQ + "type(geq,(int,int)).", 1, "must be an integer", GEQ),
    ("f(A) :- w(A,B), C is B + B, C >= 2.", GEQ + "numerical_pred(add,3). max_numeric(1).", 1,
     "max_numeric allows 1", GEQ + "numerical_pred(add,3)."),
    ("f(A) :- \\+ p(A).", "", 1, "needs enable_negation", "enable_negation."),
    ("f(A) :- \\+ e(A,_).", "enable_negation.", 1, "must be bound", None),
    ("f(A) :- \\+ g(A).", "head_pred(g,1). body_pred(g,1). enable_negation.", 1, "are not negated",
     None),
    ("f(A) :- \\+ inv1(A).\ninv1(A) :- e(A,B), f(B).",
     "enable_negation. enable_pi. enable_recursion.",
     1, "depend on its own negation", None),
    ("f(A) :- e(A,B), p(B).", 'metarule("P(A) :- Q(B,A), R(B)").', 1, "matches no metarule",
     'metarule("P(A) :- R(B), e(A,B)").'),
    (PATH, "", 2, "needs enable_recursion", "enable_recursion."),
    ("f(A) :- e(A,B), f(B), e(B,C), f(C).", "enable_recursion.", 1, "max_recursive_calls allows 1",
     "enable_recursion. max_recursive_calls(2)."),
    ("f(A) :- g(A).", "head_pred(g,1).", 1, "a target that has no body_pred",
     "head_pred(g,1). body_pred(g,1)."),
    (TWO_PATHS, "head_pred(g,1). body_pred(g,1). enable_recursion. max_clauses(2).", None,
     "max_clauses allows 2", "head_pred(g,1). enable_recursion. max_clauses(2)."),
    (INVENTS, "", 2, "needs enable_pi", "enable_pi."),
    ("f(A) :- inv1(A).\ninv1(A) :- inv2(A).\ninv2(A) :- p(A).", "enable_pi. max_invented(1).", None,
     "max_invented allows 1", "enable_pi."),
    ("f(A) :- inv1(A,A,A).\ninv1(A,B,C) :- e(A,B), p(C).", "enable_pi.", 2, "from 1 to 2 arguments",
     "enable_pi. body_pred(t,3)."),
    ("f(A) :- inv1(A,A,A).\ninv1(A,B,C) :- e(A,B), p(C).", "enable_pi. max_invented_arity(2).", 2,
     "max_invented_arity allows 2", "enable_pi. max_invented_arity(3)."),
    ("f(A) :- inv1(A).\ninv1(A) :- q(A).", "enable_pi. " + TYPES, 2, "has the type", "enable_pi."),
    ("f(A) :- inv1(B,A), p(B).\ninv1(A,B) :- e(A,B).", "enable_pi. " + DIRECTIONS, 2,
     "must be bound",
     "enable_pi."),
    ("f(A) :- q(A).\nf(A) :- p(A).", ":- body_size(_,3).\n:- body_literal(_,p,_,_).", 2,
     "bias.pl:4",
     ":- body_literal(C,p,_,_), body_literal(D,q,_,_)."),
    ("f(A) :- e(A,B), e(B,_).", "bad_body(e,(0,1)). bad_body(e,(0,2)).", 1, "bad_body forbids",
     "bad_body(e,(0,1))."),
    (PATH, "enable_recursion.\n:- body_literal(0,p,_,_).", None, "bias.pl:4",
     "enable_recursion.\n:- body_literal(1,p,_,_)."),
    ("f(A) :- has(A,B), q(B).", TYPES + ":- var_type(_,_,k).", 1, "bias.pl:4",
     TYPES + ":- var_type(_,_,int)."),
]
MODES = """:- modeh(1,f(+o)). :- modeb(*,p(+o)). :- modeb(*,q(+o)). :- modeb(*,w(+o,-n)).
"""
STEP = ":- modeb(*,e(+o,-o)). "
ALEPH = [
    ("f(A) :- e(A,_).", "", 1, "matches no modeb", STEP),
    ("f(A) :- has(A,red).", ":- modeb(*,has(+o,-k)).", 1, "needs # in the mode",
     ":- modeb(*,has(+o,-k)). :- modeb(*,has(+o,#k))."),
    ("f(A) :- has(A,_).", ":- modeb(*,has(+o,#k)).", 1, "must be a constant",
     ":- modeb(*,has(+o,-k))."),
    ("f(A) :- e(A,B), e(A,C), p(C).", ":- modeb(1,e(+o,-o)).", 1, "the recall is 1",
     ":- modeb(2,e(+o,-o))."),
    ("f(A) :- e(A,B), e(B,C), p(C).", STEP, 1, "p(C) is more than 2 layers", STEP + ":- set(i,3)."),
    ("f(A) :- p(A), q(A).", ":- set(clauselength,2).", 1, "clauselength allows 1", ""),
    ("f(A) :- w(A,B), B >= 2.", "", 1, "matches no modeb", ":- modeb(*,gteq(+n,#n))."),
    ("f(A) :- not(p(A)).", "", 1, "matches no modeb", ":- modeb(*,not(p(+o)))."),
    (PATH, STEP, 2, "a modeb of the target", STEP + ":- modeb(*,f(+o))."),
    ("g(A,B) :- p(A), q(A).", ":- modeh(1,g(+o,-n)).", 1, "nothing binds the head's output B",
     ":- modeh(1,g(+o,+n))."),
    ("f(A) :- p(A).", "prune((_ :- p(_))).", 1, "prune/1", "prune((_ :- q(_)))."),
    ("f(a).", "", 1, "base case of a recursion", None),
]


class InsideTheBias(InFolder):
    def verdict(self, program, *flags):
        report = self.report("test", self.folder, self.write("program.pl", program + "\n"), *flags)
        self.assertEqual(report["in_bias"], not report["violations"], report["stderr"])
        return [(violation["line"], violation["reason"]) for violation in report["violations"]]

    def assert_reason(self, verdict, line, words):
        self.assertTrue(any(at == line and words in reason for at, reason in verdict), verdict)

    def check_rows(self, rows, declare):
        for program, outside, line, words, inside in rows:
            with self.subTest(program=program, bias=outside):
                declare(outside)
                self.assert_reason(self.verdict(program), line, words)
                if inside is not None:
                    declare(inside)
                    self.assertEqual(self.verdict(program), [])

    def test_each_reason_of_a_popper_bias(self):
        self.check_rows(POPPER, lambda more: self.task(BIAS + more + "\n", BK, EXS))

    def test_each_reason_of_alephs_modes(self):
        def declare(more):
            self.write("task.f", "f(a). f(b).\n" + "g(a,1).\n" * ("modeh" in more))
            self.write("task.b", MODES + more + "\n" + BK)
        self.check_rows(ALEPH, declare)

    def test_options_change_the_space(self):
        self.task(BIAS, BK, EXS)
        program = "f(A) :- p(A), e(A,B), q(B).\nf(A) :- q(A)."
        self.assert_reason(self.verdict(program, "--max-rules=1"), None, "--max-rules is 1")
        self.assert_reason(self.verdict(program, "--max-literals=5"), None, "it has 6 literals")
        self.assert_reason(self.verdict(program, "--max-vars=1"), 1, "it has 2 variables")
        self.assertEqual(self.verdict(program, "--max-body=2", "--join"), [])
        self.assert_reason(self.verdict(program, "--max-body=1", "--join"), 1, "part with e(A,B)")

    def test_constraints_judge_the_parts_of_a_big_rule_and_all_its_literals(self):
        program = "f(A) :- p(A), once((e(A,B), q(B)))."
        bias = BIAS + "max_body(2).\n:- body_literal(C,%s,_,_), body_literal(C,q,_,_).\n"
        self.task(bias % "p", BK, EXS)
        self.assert_reason(self.verdict(program, "--join"), 1, "its literals together")
        self.task(bias % "e", BK, EXS)
        self.assert_reason(self.verdict(program, "--join"), 1, "bias.pl:4")

    def test_a_join_may_have_recursive_parts(self):
        self.task(BIAS + "enable_recursion.\n", BK, EXS)
        program = "f(A) :- p(A), once(inv1(A)).\n" + PATH.replace("f(", "inv1(")
        self.assertEqual(self.verdict(program, "--join"), [])
        self.assert_reason(self.verdict(program), 2, "needs enable_pi")

    def test_the_text_gives_each_reason(self):
        self.task(BIAS, BK, EXS)
        program = self.write("program.pl", ":- dynamic f/1.\nf(A) :- t(A,_,_).\nf(A) :- p(A).\n")
        self.assertTrue(lakatos("test", self.folder, program, "--max-rules=1").stdout.endswith(
            "outside the bias:\n  the rule at line 2: t/3 is not a body_pred\n"
            "  the program: it has 2 rules, and --max-rules is 1\n"))

    def test_held_out_examples_have_their_tasks_bias(self):
        self.task(BIAS, BK, EXS)
        held_out = self.write("test/exs.pl", EXS).parent
        report = self.report("test", held_out, self.write("program.pl", PATH))
        self.assertIs(report["in_bias"], False)

    def test_scores_need_no_bias(self):
        self.task("head_pred(f,1", BK, EXS)
        program = self.write("program.pl", "f(A) :- p(A).\n")
        report = self.report("test", self.folder, program)
        self.assertEqual((report["in_bias"], counts(report)), (None, (2, 0, 1, 0)))
        self.assertIn("cannot tell whether the program is inside the bias", report["stderr"])
        (self.folder / "bias.pl").unlink()
        report = self.report("test", self.folder, program)
        self.assertEqual((report["in_bias"], report["stderr"]), (None, ""))


class LearnedPrograms(InFolder):
    """The search remembers the answers of the background, so one that changes them misleads it."""

    # It looks for f/1 in a way that Lakatos cannot take for a call of the target.
    LOADED = "loaded :- char_code(Name, 102), current_predicate(Name/1).\n"

    def learn(self, bk, *flags, bias="", status=1):
        self.task("head_pred(f,1). body_pred(p,1).\n" + bias, self.LOADED + bk, EXS)
        return self.report("learn", self.folder, *flags, status=status)

    def test_wrong_counts_are_replaced(self):
        for flags in ([], ["--all-opt"]):
            report = self.learn("p(a). p(b). p(c) :- loaded.\n", *flags)
            self.assertEqual((report["status"], counts(report)), ("heuristic", (2, 0, 0, 1)))
            self.assertEqual(rules(report), ["f(A) :- p(A)."])
            self.assertIn("SWI-Prolog gives tp 2 and fp 1", report["stderr"])
            self.assertIn("not proved: it failed its check", report["stderr"])

    def test_an_example_that_throws_costs_the_proof(self):
        report = self.learn("p(a). p(b). p(c) :- loaded, throw(oops).\n", status=0)
        self.assertEqual((report["status"], counts(report)), ("heuristic", (2, 0, 1, 0)))
        self.assertIn("f(c) threw oops", report["stderr"])

    def test_a_rule_outside_the_space_is_not_printed(self):
        self.task("head_pred(f,1). body_pred(has,2). enable_constants.\n",
                  self.LOADED + "has(a,red). has(b,red) :- \\+ loaded. has(c,blue).\n", EXS)
        report = self.report("learn", self.folder, status=1)
        self.assertEqual((report["status"], rules(report)), ("heuristic", []))
        self.assertEqual(counts(report), (0, 2, 1, 0))
        self.assertIn("must cover two positives", report["stderr"])

    def test_a_target_may_have_the_name_of_a_library_predicate(self):
        self.task("head_pred(subset,2). body_pred(e,2).\n", "e(X,Y) :- succ(X,Y).\n",
                  "pos(subset(1,2)). pos(subset(3,4)). neg(subset(2,1)). neg(subset(1,3)).\n")
        report = self.report("learn", self.folder, "--folds=2")
        self.assertEqual((report["status"], report["stderr"]), ("optimal", ""))
        self.assertEqual(counts(report["cross_validation"]), (2, 0, 2, 0))

    def test_each_fold_is_checked(self):
        self.task("head_pred(f,1). body_pred(p,1).\n",
                  self.LOADED + "p(X) :- integer(X), ( X < 5 ; loaded ).\n",
                  "".join(f"{'pos' if n < 5 else 'neg'}(f({n})).\n" for n in range(10)))
        report = self.report("learn", self.folder, "--folds=2", status=1)
        statuses = [fold["status"] for fold in report["cross_validation"]["folds"]]
        self.assertEqual(statuses, ["heuristic", "heuristic"])

    def test_a_slow_program_is_not_taken_for_one_that_loops(self):
        slow = "forall(between(1,1100000,_), atom(X))"
        report = self.learn(f"p(X) :- X \\== c, ( loaded -> {slow} ; true ).\n", status=0)
        self.assertEqual((report["status"], counts(report)), ("optimal", (2, 0, 1, 0)))
