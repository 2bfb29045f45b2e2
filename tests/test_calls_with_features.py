"""Programs with calls where they meet another feature. Each task has a known smallest program."""

from support.product import InFolder, counts


def labelled(positives, negatives):
    groups = {"pos": positives.split(), "neg": negatives.split()}
    return "".join(f"{label}({atom}).\n" for label in groups for atom in groups[label])


class CallsWithFeatures(InFolder):
    def assert_smallest(self, size, *flags, **files):
        task = self.task(**files)
        report = self.report("learn", task, *flags)
        self.assertEqual((report["status"], report["size"]), ("optimal", size), report["program"])
        judged = self.report("test", task, self.write("program.pl", report["program"]))
        self.assertEqual((counts(judged), judged["unfinished"]), (counts(report), 0))
        return report

    def test_a_constant_counts_in_every_proof_and_not_only_the_first(self):
        self.assert_smallest(
            7, bk="""c(a,red). c(b,red). c(z,blue). p(a). p(w).
                e(x,a). e(y,b). e(n,z). e(m,x). e(k,n).""",
            bias="""head_pred(f,1). body_pred(e,2). body_pred(c,2). body_pred(p,1).
                type(c,(o,k)). type(f,(o,)). type(e,(o,o)). type(p,(o,)). magic_value_type(k).
                enable_recursion. max_vars(2). max_body(2).""",
            exs=labelled("f(x) f(y) f(m) f(w)", "f(n) f(k)"))

    def test_a_constraint_may_demand_a_rule_that_covers_nothing(self):
        self.assert_smallest(
            6, bk="p(a). p(b). e(b,a). e(c,d). e(d,x).",
            bias="""head_pred(f,1). body_pred(p,1). body_pred(e,2). enable_recursion.
                max_clauses(2). metarule("P(A) :- p(A)"). metarule("P(A) :- e(A,B), e(B,A), P(B)").
                :- not body_literal(_,f,_,_).""",
            exs=labelled("f(a) f(b)", "f(c) f(d)"))

    def test_a_further_rule_may_give_a_constant_its_second_use(self):
        self.assert_smallest(
            7, bk="c(a,red). c(n,blue). c(b,blue). c(m,blue). p(b). p(w). e(b,a). e(n,m).",
            bias="""head_pred(f,1). body_pred(e,2). body_pred(c,2). body_pred(p,1).
                type(c,(o,k)). type(f,(o,)). type(e,(o,o)). type(p,(o,)). magic_value_type(k).
                enable_recursion. max_vars(2). max_body(2). direction(e,(in,out)).
                direction(f,(in,)). direction(p,(in,)). direction(c,(in,out)).""",
            exs=labelled("f(a) f(b) f(w)", "f(n) f(m)"))

    def test_a_base_rule_has_two_constants_in_its_head(self):
        steps = "".join(f"s(a{n + 1},a{n}). t(b{n + 1},b{n}). " for n in range(4))
        self.assert_smallest(
            6, bk=steps + "g(x).",
            bias="""head_pred(f,3). body_pred(s,2). body_pred(t,2). body_pred(g,1).
                type(f,(a,b,c)). type(s,(a,a)). type(t,(b,b)). type(g,(c,)). magic_value_type(a).
                magic_value_type(b). enable_recursion. max_vars(5). max_body(3). max_clauses(2).""",
            exs=labelled("f(a2,b2,x) f(a3,b3,x) f(a4,b4,x)",
                         "f(a2,b3,x) f(a3,b2,x) f(a4,b3,x) f(a3,b4,x) f(a3,b3,y)"))

    def test_metarules_demand_a_negated_call_that_no_example_needs(self):
        self.assert_smallest(
            5, "--max-rules", 2, bk="p(a). e(z,z).", exs=labelled("f(a)", "f(z)"),
            bias=r"""head_pred(f,1). body_pred(p,1). body_pred(e,2). enable_negation. enable_pi.
                max_invented(1). metarule("P(A) :- p(A), \\+ R(A)"). metarule("P(A) :- e(A,B)").""")

    def test_a_call_waits_for_the_literals_that_bind_it(self):
        self.assert_smallest(
            6, bk="node(2). node(3). node(4). next(X,Y) :- Y =:= X+1.",
            bias="""head_pred(f,2). body_pred(node,1). body_pred(next,2). direction(next,(in,in)).
                enable_recursion. max_clauses(2). max_vars(3). max_body(3).""",
            exs=labelled("f(1,2) f(1,3) f(1,4) f(2,4)",
                         "f(2,1) f(3,2) f(4,2) f(4,3) f(2,2) f(3,3) f(4,4)"))

    def test_a_test_waits_for_the_call_that_binds_it(self):
        self.assert_smallest(
            6, bk="e(1,2). e(2,3). e(3,4). e(4,0). e(0,9). e(5,1). lt(X,Y) :- X < Y.",
            bias="""head_pred(f,2). body_pred(e,2). body_pred(lt,2).
                direction(e,(in,out)). direction(lt,(in,in)).
                enable_recursion. max_clauses(2). max_vars(3). max_body(3).
                metarule("P(A,B) :- e(A,B)"). metarule("P(A,B) :- P(A,C), e(C,B), lt(A,B)").""",
            exs=labelled("f(1,2) f(1,3) f(1,4) f(2,4) f(4,0)", "f(1,0) f(3,0) f(5,2) f(2,1)"))

    def test_a_call_comes_first_where_only_that_ends(self):
        self.assert_smallest(
            5, bk="start(a,3). start(b,5). down(X,Y) :- succ(Y,X).",
            bias="""head_pred(f,2). body_pred(start,2). body_pred(down,2). enable_recursion.
                type(f,(o,n)). type(start,(o,n)). type(down,(n,n)). max_clauses(2). max_vars(3).
                max_body(2).""",
            exs=labelled("f(a,3) f(a,2) f(a,0) f(b,4) f(b,1)", "f(a,4) f(a,5) f(b,6)"))

    def test_the_call_that_binds_comes_before_the_one_that_leaves_open(self):
        self.assert_smallest(
            7, bk="e(b,c). e(c,b). e(d,c). p(a).", exs=labelled("f(a) f(b)", "f(d) f(z)"),
            bias="""head_pred(f,1). body_pred(e,2). body_pred(p,1). non_datalog. enable_pi.
                max_invented(1). metarule("P(A) :- Q(B,A), Q(A,B)"). metarule("P(A,B) :- e(A,B)").
                metarule("P(A,B) :- p(A)").""")

    def test_a_void_argument_reaches_no_last_call_twice(self):
        report = self.assert_smallest(
            5, bk="e(a,x). e(b,y). t(1,1,x). t(1,0,y).", exs=labelled("q(a)", "q(b)"),
            bias="""head_pred(q,1). body_pred(e,2). body_pred(t,3). enable_pi.
                metarule("P(A) :- Q(A,B)"). metarule("P(A,B) :- Q(A,C), R(B,B,C)").""")
        self.assertIn(":- table inv1/2.", report["program"])

    def test_calls_nest_as_deep_as_a_long_list(self):
        lists = [f"[{','.join(['0'] * 9000)},{n},{n + 5}]" for n in (1, 2)]
        self.assert_smallest(
            7, bk="head([H|_],H). tail([_|T],T). empty([]).",
            bias="""head_pred(f,2). body_pred(head,2). body_pred(tail,2). body_pred(empty,1).
                type(f,(l,e)). type(head,(l,e)). type(tail,(l,l)). type(empty,(l,)).
                direction(f,(in,out)). direction(head,(in,out)). direction(tail,(in,out)).
                direction(empty,(in,)).
                enable_recursion. max_vars(3). max_body(3). max_clauses(2).""",
            exs=labelled(f"f({lists[0]},6) f({lists[1]},7)", f"f({lists[0]},1) f({lists[1]},0)"))

    def test_recursion_counts_down_from_a_large_number(self):
        self.assert_smallest(
            5, bk="zero(0). less2(A,B) :- A >= 2, B is A-2.",
            bias="""head_pred(f,1). body_pred(zero,1). body_pred(less2,2). direction(f,(in,)).
                direction(less2,(in,out)).
                enable_recursion. max_vars(2). max_body(2). max_clauses(2).""",
            exs=labelled("f(20000) f(20002)", "f(20001)"))

    def test_positives_alone_with_recursion(self):
        for length in (12, 20, 30, 45):
            task = self.task(
                bk="".join(f"e({n},{n + 1}).\n" for n in range(1, length + 1)),
                bias="head_pred(f,2). body_pred(e,2). enable_recursion. max_vars(3). max_body(2).",
                exs=labelled("f(1,2) f(2,3)", ""))
            self.assertEqual(self.report("learn", task, "--cost", "positive")["status"], "optimal")

    def test_no_proof_where_the_background_calls_the_target_indirectly(self):
        for definition in ["all(L) :- maplist(f,L).", "all(L) :- \\+ (member(X,L), \\+ call(f,X)).",
                           "all(L) :- each(f,L). each(P,L) :- maplist(P,L).",
                           "all(L) :- exclude([X]>>f(X),L,[]).",
                           "test(f). all([X]) :- test(P), G =.. [P,X], G.",
                           "all(L) :- setof(X,Y^(member(X,L),Y=X,f(Y)),L)."]:
            with self.subTest(definition):
                task = self.task(
                    bk=":- dynamic f/1.\nleaf(a). kids(n,[a]). kids(m,[c]).\n" + definition,
                    bias="""head_pred(f,1). body_pred(leaf,1). body_pred(kids,2). body_pred(all,1).
                        direction(all,(in,)). max_vars(2). max_body(2).""",
                    exs=labelled("f(a) f(n)", "f(m)"))
                self.assertEqual(self.report("learn", task, status=1)["status"], "heuristic")
