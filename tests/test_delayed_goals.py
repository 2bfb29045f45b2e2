"""Backgrounds whose answers leave delayed goals."""

from support.product import InFolder, counts, rules

COLOURS = "colour(a,red). colour(b,blue). colour(c,green). colour(d,green). colour(e,pink).\n"
EXS = "pos(f(a)). pos(f(b)). pos(f(e)). neg(f(c)). neg(f(d))."
BIAS = "head_pred(f,1). max_vars(3). max_body(3). "
RANGES = """:- use_module(library(clpfd)).
    range(a,1,5). range(b,2,9). range(e,4,6). range(c,3,4). range(d,8,8).
    above(X,N) :- range(X,Low,_), N #> Low.
    below(X,N) :- range(X,_,High), N #< High."""
TYPES = "type(f,(item,)). type((above;below),(item,int)). direction((above;below),(in,out))."


class DelayedGoals(InFolder):
    def proved(self, bias, bk, *flags, exs=EXS):
        report = self.report("learn", self.task(BIAS + bias, bk, exs), *flags)
        self.assertEqual((report["status"], counts(report)), ("optimal", (3, 0, 2, 0)))
        self.assertNotIn("warning", report["stderr"])
        self.assertFalse(report.get("proviso"))
        return rules(report)

    def test_a_constant_for_a_delayed_test(self):
        for body in ("dif(C,D), colour(X,D)", "colour(X,D), freeze(C, C \\== D)",
                     "when(?=(C,D), C \\== D), colour(X,D)"):
            for flags in ((), ("--cost", "error,size")):
                self.assertEqual(self.proved("body_pred(not_in,2). magic_value(not_in,1).",
                                             f"{COLOURS}not_in(X,C) :- {body}.", *flags),
                                 ["f(A) :- not_in(A,green)."], body)

    def test_a_later_literal_wakes_the_goal(self):
        bias = "body_pred(not_in,2). body_pred(banned,1). direction(banned,(in,))."
        bk = COLOURS + "banned(green). not_in(X,C) :- dif(C,D), colour(X,D)."
        self.assertEqual(self.proved(bias, bk), ["f(A) :- not_in(A,B), banned(B)."])

    def test_a_goal_that_nothing_wakes_holds(self):
        bk = "colour(a,x). colour(b,y). colour(e,x). not_in(X,C) :- dif(C,D), colour(X,D)."
        bias = "body_pred(not_in,2). type(f,(item,)). type(not_in,(item,colour))."
        self.assertEqual(self.proved(bias, bk), ["f(A) :- not_in(A,_)."])

    def test_two_goals_that_wait_may_contradict_each_other(self):
        for flags in ((), ("--cost", "error,size")):
            [rule] = self.proved("body_pred((above;below),2)." + TYPES, RANGES, *flags)
            self.assertCountEqual(rule[8:-1].split(", "), ["above(A,B)", "below(A,B)"])

    def test_constants_that_only_the_delayed_goals_show(self):
        bias = "body_pred(g,2). magic_value(g,1). type(f,(item,)). type(g,(item,value))."
        near = """:- use_module(library(clpfd)).
            w(a,10). w(b,14). w(e,14). w(c,15). w(d,9). g(X,N) :- w(X,W), abs(N - W) #=< 2."""
        lacks = """t(a,[x]). t(b,[y]). t(e,[]). t(c,[x,k]). t(d,[k,y]).
            g(X,C) :- t(X,Tags), maplist(dif(C),Tags)."""
        self.assertEqual(self.proved(bias, near), ["f(A) :- g(A,12)."])
        self.assertEqual(self.proved(bias, lacks), ["f(A) :- g(A,k)."])

    def test_an_output_that_a_goal_waits_for_is_no_function(self):
        bias = """head_pred(f,2). functional(f). direction(f,(in,out)).
                  body_pred(g,2). body_pred(t,1)."""
        for body in ("freeze(Y, (integer(Y), Y > X))", "Y #> X, Y #< X + 3"):
            bk = f":- use_module(library(clpfd)).\nt(1). t(2). t(3). g(X,Y) :- {body}."
            report = self.report("learn", self.task(bias, bk, "pos(f(2,3))."))
            self.assertEqual((report["status"], report["size"]), ("optimal", 3), body)

    def test_the_constant_of_a_strict_bound(self):
        """clpfd keeps X #< 30 as X in inf..29."""
        bk = """:- use_module(library(clpfd)).
            limit(a,31). limit(b,900). limit(e,40). limit(c,30). limit(d,7).
            g(X,N) :- limit(X,Limit), N #< Limit."""
        bias = "body_pred(g,2). magic_value(g,1). type(f,(item,)). type(g,(item,value))."
        self.assertEqual(self.proved(bias, bk), ["f(A) :- g(A,30)."])
