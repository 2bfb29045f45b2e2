"""Body predicates whose rules in the background call a target."""

from support.product import InFolder, counts, rules

GRAPH = "e(b,a). e(c,b). e(d,c). e(y,x). e(z,y). p(a). q(x). q(b).\n"
NEAR = "near(X) :- e(X,Y), via(Y). via(Y) :- f(Y).\n"
EXS = "pos(f(a)). pos(f(b)). pos(f(c)). pos(f(d)). neg(f(x)). neg(f(y)). neg(f(z))."
BIAS = "head_pred(f,1). body_pred((p;q;near),1). max_vars(2). max_body(2). "


class TargetCallers(InFolder):
    def proved(self, bias, bk, exs, *flags):
        report = self.report("learn", self.task(bias, bk, exs), *flags)
        self.assertEqual((report["status"], report["fn"], report["fp"]), ("optimal", 0, 0))
        self.assertNotIn("warning", report["stderr"])
        return report

    def test_a_helper_sees_the_learned_rules(self):
        for flags in ((), ("--cost", "error,size")):
            self.assertEqual(rules(self.proved(BIAS, GRAPH + NEAR, EXS, *flags)),
                             ["f(A) :- near(A).", "f(A) :- p(A)."])

    def test_with_other_features(self):
        for more, *flags in (("enable_negation.",), ("", "--join"), ('metarule("P(A) :- Q(A)").',),
                             (":- body_literal(C,p,_,_), body_literal(C,q,_,_).",)):
            self.assertEqual(self.proved(BIAS + more, GRAPH + NEAR, EXS, *flags)["size"], 4, more)

    def test_a_cycle_through_the_helper_is_tabled(self):
        report = self.proved(BIAS, ":- dynamic f/1.\n" + GRAPH + "e(x,z).\n" + NEAR, EXS)
        self.assertIn(":- table f/1.", report["program"])

    def test_a_rule_may_have_two_and_does_not_call_itself(self):
        bk = """left(n,a). right(n,b). left(m,n). right(m,a). left(x,a). right(x,z). left(y,z).
                right(y,b). p(a). p(b). l(X) :- left(X,Y), f(Y). r(X) :- right(X,Y), f(Y)."""
        exs = "pos(f(a)). pos(f(n)). pos(f(m)). neg(f(x)). neg(f(y)). neg(f(z))."
        report = self.proved("head_pred(f,1). body_pred((p;l;r),1).", bk, exs)
        self.assertEqual(report["size"], 5)

    def test_under_a_negation_in_the_helper(self):
        report = self.proved("head_pred(win,1). body_pred((good;p),1).",
                             "m(1,0). m(2,1). m(3,2). m(4,3). p(1). good(X) :- m(X,Y), \\+ win(Y).",
                             "pos(win(1)). pos(win(3)). neg(win(0)). neg(win(2)). neg(win(4)).")
        self.assertEqual(rules(report), ["win(A) :- good(A)."])

    def test_from_another_target(self):
        exs = "pos(f(a)). neg(f(b)). neg(f(x)). pos(g(b)). neg(g(x)). neg(g(a)). neg(g(c))."
        self.assertEqual(rules(self.proved(BIAS + "head_pred(g,1).", GRAPH + NEAR, exs)),
                         ["f(A) :- p(A).", "g(A) :- near(A)."])

    def test_a_base_rule_with_a_constant_serves_positives_through_the_helper(self):
        bias = BIAS.replace("p;", "") + "body_pred(name,2). magic_value(name,1)."
        report = self.proved(bias, GRAPH + NEAR + "name(a,root). name(x,other).", EXS)
        self.assertEqual(rules(report), ["f(A) :- name(A,root).", "f(A) :- near(A)."])

    def test_a_call_that_only_prolog_can_make_costs_the_proof(self):
        bk = ":- dynamic f/1.\n" + GRAPH + "near(X) :- e(X,Y), findall(Y,f(Y),[_|_])."
        report = self.report("learn", self.task(BIAS, bk, EXS), "--diagnose", 0, status=1)
        self.assertEqual((report["status"], counts(report)), ("heuristic", (1, 3, 3, 0)))

    def test_a_goal_that_the_helper_delays_is_woken(self):
        for body in ("dif(X,Y), e(X,Y), f(Y)", "freeze(Y, X \\== Y), e(X,Y), f(Y)"):
            report = self.proved(BIAS, f"{GRAPH}near(X) :- {body}.", EXS)
            self.assertEqual(rules(report), ["f(A) :- near(A).", "f(A) :- p(A)."], body)

    def test_a_delayed_goal_can_fail_the_helper(self):
        """Without dif/2, the negative x is near a."""
        bk = GRAPH + "e(x,a). near(X) :- dif(X,x), e(X,Y), f(Y)."
        self.assertEqual(self.proved(BIAS, bk, EXS)["size"], 4)
        bk = GRAPH + "e(x,a). near(X) :- dif(Z,x), e(X,Y), f(Y), Z = X."
        self.assertEqual(self.proved(BIAS, bk, EXS)["size"], 4)

    def test_a_goal_that_is_never_woken_costs_the_proof(self):
        bk = GRAPH + "near(X) :- dif(X,_), e(X,Y), f(Y)."
        report = self.report("learn", self.task(BIAS, bk, EXS))
        self.assertEqual((report["status"], report["size"]), ("heuristic", 4))
        self.assertIn("may leave a delayed goal waiting", report["stderr"])
