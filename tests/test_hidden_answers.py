"""Answers that a background gives only to a call with more arguments bound."""

from support.product import InFolder, counts, lakatos, rules

NODES = 300
EDGES = "".join(f"e({n},{(7 * n + 1) % NODES}).\n" for n in range(NODES)) + "k(5). k(8).\n"
BOTH = "h(X,Y) :- e(X,Y).\nh(277,5).\n"
# In each, g(277,5) holds, but g(277,Y) does not give it.
RARE = (
    "g(X,Y) :- X == 277, e(X,Y), !.\ng(X,Y) :- h(X,Y).",
    "g(X,Y) :- ( X == 277, e(X,Y) -> true ; h(X,Y) ).",
    "g(X,Y) :- catch(call(once, h(X,Y)), _, fail).",
    "g(X,Y) :- findall(Z, h(X,Z), All), memberchk(Y, All).",
    "g(X,Y) :- e(X,Y).\ng(277,Y) :- nonvar(Y), Y = 5.",
    "g(X,Y) :- e(X,Y).\ng(277,Y) :- \\+ e(277,Y), Y = 5.",
    "g(X,Y) :- e(X,Y).\ng(277,Y) :- Y @> 4, Y = 5.",
    "g(X,Y) :- e(X,Y).\ng(277,Y) :- Y =@= 5, Y = 5.",
)
BIAS = "head_pred(f,1). body_pred(g,2). body_pred(k,1). max_vars(2). max_body(2)."
EXAMPLES = "".join(f"{'pos' if n == 277 or (7 * n + 1) % NODES in (5, 8) else 'neg'}(f({n})).\n"
                   for n in range(NODES))


class HiddenAnswers(InFolder):
    def test_one_hidden_answer_among_hundreds_is_found(self):
        for clauses in RARE:
            report = self.report("learn", self.task(BIAS, f"{EDGES}{BOTH}{clauses}\n", EXAMPLES))
            self.assertEqual((report["status"], rules(report)),
                             ("optimal", ["f(A) :- k(B), g(A,B)."]), clauses)

    def test_an_answer_that_the_rules_do_not_name_is_found_or_the_proof_says_so(self):
        for clauses in ("g(X,Y) :- e(X,Y).\ng(277,Y) :- number(Y), Y > 4, Y < 6.",
                        "g(X,Y) :- e(X,Y).\ng(277,Y) :- subtract([Y],[1],[5]).",
                        "g(X,Y) :- limit(1,h(X,Y)).\n" + BOTH,
                        "g(277,5) => true.\ng(X,Y) => e(X,Y)."):
            done = lakatos("learn", self.task(BIAS, f"{EDGES}{clauses}\n", EXAMPLES))
            self.assertRegex(done.stdout, r"f\(A\) :- k\(B\), g\(A,B\)|assumes that g/2")

    def test_looking_behind_a_cut_has_no_side_effect(self):
        mark = self.folder / "mark"
        clauses = f"g(X,Y) :- !, h(X,Y).\ng(_,_) :- open('{mark}', write, _).\n"
        self.report("learn", self.task(BIAS, EDGES + BOTH + clauses, EXAMPLES))
        self.assertFalse(mark.exists())

    def test_an_open_answer_holds_for_every_constant(self):
        task = self.task("head_pred(f,1). body_pred(o,2). magic_value(o,1).",
                         "o(a,_). o(b,k). o(c,m).\n", "pos(f(a)). pos(f(c)). neg(f(b)).\n")
        report = self.report("learn", task)
        self.assertEqual((rules(report), counts(report)), (["f(A) :- o(A,m)."], (2, 0, 1, 0)))

    def test_a_constant_that_no_call_returns_is_a_candidate(self):
        bias = "head_pred(f,1). body_pred(kind,2). magic_value(kind,1). max_body(1). "
        facts = "p(a). p(b). p(c). q(a). q(b). r(X,small) :- p(X). r(X,round) :- q(X).\n"
        for direction, clauses in (
                ("", "kind(X,small) :- p(X), !.\nkind(X,round) :- q(X)."),
                ("direction(kind,(in,out)).", "kind(X,K) :- r(X,K), !."),
                ("direction(kind,(in,in)).", "kind(X,round) :- q(X)."),
                ("", "kind(X,K) :- K == round, q(X)."),
                ("", "kind(X,K) :- q(X), memberchk(K,[round]).\nkind(X,small) :- p(X).")):
            task = self.task(bias + direction, f"{facts}{clauses}\n",
                             "pos(f(a)). pos(f(b)). neg(f(c)).\n")
            report = self.report("learn", task)
            self.assertEqual((report["status"], rules(report)),
                             ("optimal", ["f(A) :- kind(A,round)."]), clauses)
