"""Predicates as arguments. test_enumeration.py compares the optimum with enumeration."""

import re

from support.product import ROOT, InFolder, counts, lakatos, rules

SHOPPING = ROOT / "examples/shopping"
LISTS = "first([H|_],H). rest([_|T],T). empty([]). double(A,B) :- B is 2*A.\n"
MAP = "map(_,[],[]). map(P,[A|As],[B|Bs]) :- call(P,A,B), map(P,As,Bs).\n"
ODDS = "pos(f([1,2],[3,5])). pos(f([5],[11])). neg(f([1],[2])). neg(f([1,2],[3,4])).\n"
NUMBERS = "head_pred(f,2). body_pred(succ,2). body_pred(double,2). max_vars(4). max_body(3).\n"
ONE_MAP = ":- clause(C), #count{V : body_literal(C,%s,_,V)} > 1.\n"


class Learning(InFolder):
    def proved(self, task, *flags):
        report = self.report("learn", task, "--threads=1", *flags)
        self.assertEqual(report["status"], "optimal", report["stderr"])
        return report

    def test_the_library_needs_only_be_named(self):
        report = self.proved(self.task(NUMBERS + "body_pred(maplist,3).", LISTS, ODDS))
        self.assertEqual(rules(report), ["f(A,B) :- maplist(double,A,C), maplist(succ,C,B)."])

    def test_an_invented_predicate_may_be_a_closure(self):
        report = self.proved(SHOPPING)
        self.assertEqual((report["size"], counts(report)), (5, (5, 0, 4, 0)))
        self.assertIn("can_buy(A,B,C) :- include(inv1(A),B,C).", rules(report))

    def test_the_predicate_is_the_argument_that_the_clauses_call(self):
        bk = "each([],[],_). each([A|As],[B|Bs],P) :- G =.. [P,A,B], call(G), each(As,Bs,P).\n"
        bias = NUMBERS + "body_pred(each,3,ho). direction(each,(in,out,pred)).\n" + ONE_MAP % "each"
        report = self.proved(self.task(bias, LISTS + bk, ODDS))
        self.assertEqual(rules(report), ["f(A,B) :- each(A,B,inv1).",
                                         "inv1(A,B) :- double(A,C), succ(C,B)."])

    def test_a_fold_may_start_from_a_constant(self):
        bias = ("head_pred(f,2). body_pred(foldl,4). body_pred(add,3). body_pred(square,2).\n"
                "type(f,(list,int)). type(foldl,((int,int,int),list,int,int)).\n"
                "type(add,(int,int,int)). type(square,(int,int)). direction(f,(in,out)).\n"
                "direction(add,(in,in,out)). direction(square,(in,out)).\n"
                "magic_value(foldl,2). max_vars(4). max_body(2).\n")
        bk = "add(A,B,C) :- C is A+B. square(A,B) :- B is A*A."
        exs = "pos(f([1,2,3],14)). pos(f([4,5],41)). pos(f([7],49)). neg(f([2],2))."
        report = self.proved(self.task(bias, bk, exs))
        self.assertEqual(report["size"], 5)
        self.assertIn("f(A,B) :- foldl(inv1,A,0,B).", rules(report))

    def test_constants_without_types_do_not_hide_a_fold(self):
        bias = ("head_pred(f,2). body_pred(foldl,4). body_pred(add,3). body_pred(square,2).\n"
                "direction(f,(in,out)). direction(add,(in,in,out)). direction(square,(in,out)).\n"
                "magic_value(foldl,2). max_vars(4). max_body(2). max_clauses(2).\n")
        bk = "add(A,B,C) :- C is A+B. square(A,B) :- B is A*A."
        exs = "pos(f([1,2,3],14)). pos(f([4,5],41)). pos(f([7],49)). neg(f([2],2))."
        report = self.report("learn", self.task(bias, bk, exs), "--stats",
                             "--tune=reach_work=100000")
        self.assertIn("f(A,B) :- foldl(inv1,A,0,B).", rules(report))
        self.assertLess(int(re.search(r"came after (\d+)", report["stderr"])[1]), 300_000_000)

    def test_thousands_of_literals_with_constants(self):
        lists = [[a, b, c] for a in range(1, 6) for b in (2, 6) for c in (3, 7)]
        exs = "".join(f"pos(f({a},{[x for x in a if x % 3 != 2]})).\n" for a in lists)
        task = self.task("head_pred(f,2). functional(f). body_pred(g,2). body_pred(exclude,3).\n"
                         "enable_constants. max_vars(3). max_body(2).",
                         "".join(f"g({x % 3},{x}).\n" for x in range(1, 8)), exs)
        self.assertEqual(rules(self.report("learn", task, "--threads=1")),
                         ["f(A,B) :- exclude(g(2),A,B)."])

    def test_a_call_against_the_types_gets_no_warning(self):
        bias = ("head_pred(f,2). body_pred(first,2). body_pred(double,2). body_pred(maplist,3).\n"
                "type(f,(lists,list)). type(first,(list,int)). type(double,(int,int)).\n"
                "type(maplist,((list,int),lists,list)). direction(f,(in,out)).\n"
                "direction(first,(in,out)). direction(double,(in,out)). magic_value_type(int).\n")
        exs = "pos(f([[1,2],[4,3]],[2,8])). pos(f([[5,6]],[10])). neg(f([[1,2]],[1]))."
        report = self.proved(self.task(bias, LISTS, exs))
        self.assertEqual(report["size"], 5)
        self.assertNotIn("cannot be used", report["stderr"])

    def test_constraints_see_hoppers_names(self):
        bk = LISTS + MAP + "higher_order_predicate(map,[2],2,1).\n"
        report = self.proved(self.task(NUMBERS + ONE_MAP % "map_a", bk, ODDS))
        self.assertIn("f(A,B) :- map(map_p_a,A,B).", rules(report))

    def test_hoppers_longer_predicate_is_a_closure(self):
        bk = MAP + ("add(A,B,C) :- C is A+B. :- more_context_predicate(map,1,2,1).\n"
                    "higher_order_predicate(map,[3],3,1).\n")
        bias = ("head_pred(f,3). body_pred(add,3). type(f,(int,list,list)).\n"
                "type(add,(int,int,int)). direction(add,(in,in,out)).\n"
                "type(map_a,(list,list,int)). type(map_p_a,(int,int,int)).\n"
                "direction(map_a,(in,out,in)). direction(map_p_a,(in,out,in)).\n")
        exs = "pos(f(3,[1,2],[5,7])). pos(f(1,[4],[9])). neg(f(1,[4],[5])).\n"
        report = self.proved(self.task(bias, bk, exs))
        self.assertEqual(report["size"], 5)
        self.assertIn("f(A,B,C) :- map(map_p_a(A),B,C).", rules(report))
        self.assertIn("more_context_predicate/4", report["stderr"])

    def test_a_recursion_needs_no_base_rule_where_a_list_ends_it(self):
        bk = "kids(t(_,Kids),Kids). green(t(green,_)).\n"
        bias = ("head_pred(f,1). body_pred(kids,2). body_pred(green,1). body_pred(maplist,2).\n"
                "direction(kids,(in,out)). direction(green,(in,)). enable_recursion.\n")
        deep = "t(green,[t(green,[t(green,[t(%s,[])])])])"
        exs = f"pos(f({deep % 'green'})). neg(f({deep % 'red'})). neg(f(t(red,[]))).\n"
        self.assertEqual(rules(self.proved(self.task(bias, bk, exs))),
                         ["f(A) :- green(A), kids(A,B), maplist(f,B)."])

    def test_a_cycle_through_a_passed_predicate_is_tabled(self):
        bk = ("some(P,L) :- member(X,L), call(P,X). goal(e).\n"
              "next(a,[b]). next(b,[a,c]). next(c,[d]). next(d,[e]). next(x,[y]). next(y,[x]).\n")
        bias = ("head_pred(f,1). body_pred(next,2). body_pred(goal,1). body_pred(some,2,ho).\n"
                "enable_recursion. max_vars(2). max_invented(0).\n")
        report = self.proved(self.task(bias, bk, "pos(f(a)). pos(f(d)). neg(f(x))."))
        self.assertIn(":- table f/1.", report["program"])
        self.assertIn("f(A) :- next(A,B), some(f,B).", rules(report))

    def test_a_long_list_does_not_overflow_the_stack(self):
        items = range(6000)
        exs = ODDS + f"pos(f({list(items)},{[2 * item + 1 for item in items]}))."
        bias = NUMBERS + "body_pred(maplist,3).\n" + ONE_MAP % "maplist"
        self.assertEqual(self.proved(self.task(bias, LISTS, exs))["size"], 5)

    def test_a_predicate_of_the_same_name_stays_first_order(self):
        task = self.task("head_pred(f,1). body_pred(include,3). body_pred(q,1).",
                         "include(a,b,c). include(d,e,c). q(b).", "pos(f(a)). neg(f(d)).")
        self.assertEqual(rules(self.proved(task)), ["f(A) :- include(A,B,_), q(B)."])


class WithoutProof(InFolder):
    def test_a_predicate_that_only_prolog_can_run(self):
        bk = ("count(P,L,N) :- findall(X,(member(X,L),call(P,X)),Xs), length(Xs,N).\n"
              "red(a). red(b). big(a). big(c).\n")
        bias = "head_pred(f,2). body_pred(count,3,ho). body_pred(red,1). body_pred(big,1).\n"
        exs = "pos(f([a,b,c],1)). pos(f([b,c],0)). neg(f([a],0)). neg(f([b],1)). neg(f([c],1))."
        task = self.task(bias + "max_vars(2). max_body(2).", bk, exs)
        report = self.report("learn", task, "--diagnose=0", status=1)
        self.assertEqual(report["status"], "heuristic")
        self.assertIn("within findall/3", report["stderr"])
        self.task(bias + "max_vars(2). max_body(2). max_invented(0).", bk, exs)
        self.assertEqual(self.report("learn", task, "--diagnose=0", status=1)["status"],
                         "no_solution")

    def test_a_predicate_that_keeps_the_first_answer(self):
        bk = "next(P,A,B) :- once(call(P,A,C)), B = C. e(a,b). e(a,c). e(b,d). e(c,g). e(b,h).\n"
        bias = "head_pred(f,2). body_pred(next,3,ho). body_pred(e,2). max_vars(3). max_body(2).\n"
        task = self.task(bias + "max_invented(1).", bk,
                         "pos(f(a,h)). neg(f(a,d)). neg(f(a,g)).")
        report = self.report("learn", task, "--diagnose=0", "--max-literals=5", status=1)
        self.assertEqual(report["status"], "heuristic")
        self.assertIn("order of the rules", report["stderr"])


class Declarations(InFolder):
    def test_mistakes_are_refused(self):
        for bias, bk, cause in [
                ("body_pred(mapp,3,ho).", MAP, "did you mean map/3?"),
                ("body_pred(first,2,ho).", "", "calls none of its arguments"),
                ("body_pred(map,3,hi).", MAP, "third argument of body_pred is ho"),
                ("body_pred(map,3,ho). type(map,((a,b,c),l,l)).", MAP, "with 2 arguments"),
                ("body_pred(map,3,ho). direction(map,(in,in,ot)).", MAP, "argument 3"),
                ("body_pred(map,3,ho). direction(map,((in,ot),in,out)).", MAP, "not in or out"),
                ("body_pred(two,2,ho).", "two(P,A) :- call(P,A), call(P,A,A).", "1 and 2"),
                ('body_pred(maplist,3). metarule("P(A,B) :- Q(A,B)").', "", "metarules"),
                ("", MAP + "higher_order_predicate(map,[3],2,1).", "argument 1 with 2 arguments"),
                ("", MAP + "higher_order_predicate(map,2,2,1).", "this takes a name"),
                ("", MAP + "higher_order_predicate(map,[2],2,1). map_p_a(1,2).", "map_p_a is")]:
            with self.subTest(cause):
                self.assert_refused(lakatos("learn", self.task(NUMBERS + bias, LISTS + bk, ODDS)),
                                    cause)
        self.assert_refused(lakatos("learn", SHOPPING, "--join"), "--join", "include")

    def test_none_is_dropped_in_silence(self):
        bk = MAP + "higher_order_predicate(map,[2],2,1). higher_order_predicate(no,[1],1,1). no(a)."
        bias = NUMBERS + "type(map_p_a,(a,b,c)). direction(map_b,(in,out)). max_invented(1)."
        said = self.report("check", self.task(bias, bk, ODDS))["stderr"]
        for part in ("does not define no/2", "map_p_a is not declared with 3", "map_b",
                     "max_invented has no effect"):
            self.assertIn(part, said)

    def test_check_points_out_a_missing_ho(self):
        report = self.report("check", self.task(NUMBERS + "body_pred(map,3).", LISTS + MAP, ODDS))
        self.assertIn("declare body_pred(map,3,ho)", str(report["problems"]))

    def test_the_checker_says_why_a_program_is_outside(self):
        bias = NUMBERS + ("body_pred(map,3,ho). max_invented(1). body_pred(rest,2).\n"
                          "type(map,((int,int),list,list)). direction(map,((in,out),in,out)).\n"
                          "type(rest,(list,list)). direction(double,(in,out)).\n")
        task, helper = self.task(bias, LISTS + MAP, ODDS), " h(A,B) :- succ(A,B)."
        for program, cause in [
                ("f(A,B) :- map(h,A,B)." + helper, None),
                ("f(A,B) :- map(rest,A,B).", "its types are not those"),
                ("f(A,B) :- map(first,A,B).", "not a body_pred"),
                ("f(A,B) :- map(f,A,B).", "needs enable_recursion"),
                ("f(A,B) :- map(h(A,A),A,B). h(_,_,A,B) :- succ(A,B).", "closure"),
                ("f(A,B) :- map(h,A,B). h(A,B) :- double(B,A).", "must be bound"),
                ("f(A,B) :- map(h,A,B). h(A,B) :- rest(A,B).", "has the type"),
                ("f(A,B) :- map(h,A,B), h(C,D), succ(C,A)." + helper, "needs enable_pi"),
                ("f(A,B) :- map(h,A,C), map(g,C,B). g(A,B) :- succ(A,B)." + helper, "invents 2")]:
            with self.subTest(program):
                report = lakatos("test", task, self.write("program.pl", program), "--json").stdout
                self.assertIn('"in_bias":true' if cause is None else cause,
                              report.replace('": ', '":'))


class Explaining(InFolder):
    def setUp(self):
        super().setUp()
        self.program = self.write("program.pl", "can_buy(A,B,C) :- include(inv1(A),B,C).\n"
                                  "inv1(A,B) :- shop(A,C), sells(C,B).\n")

    def test_a_proof_goes_into_what_is_passed(self):
        text = lakatos("explain", SHOPPING, self.program, "can_buy(ashby,[tea,milk],[milk])").stdout
        for step in ("\\+ inv1(ashby,tea)", "sells(dairy,milk)"):
            self.assertIn(step, text)

    def test_items_that_already_hold_add_nothing_to_abduce(self):
        rules = self.write("hops.pl", "f(A,B) :- maplist(hops,A,B). hops(A,B) :- e(A,C), e(C,B).\n"
                           + "".join(f"e({n},{n + 1}). e({n},{n + 2}).\n" for n in range(40)))
        starts = list(range(30))
        report = self.report("abduce", rules, f"f({starts + [99]},{[n + 3 for n in starts] + [1]})")
        self.assertEqual(report["sets"][0], ["e(99,0)"])

    def test_abduction_does_too(self):
        text = lakatos("abduce", SHOPPING, self.program, "can_buy(ashby,[tea],[tea])").stdout
        self.assertIn("shop(ashby,grocer).", text)
