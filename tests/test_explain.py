"""`explain`, `abduce` and `subsumes` as commands. test_reasoning.c tests their logic at random."""

from support.product import InFolder, lakatos

ANIMALS = """white(X) :- polar_bear(X).
white(X) :- swan(X).
swan(sam).
flies(X) :- bird(X), \\+ grounded(X).
grounded(X) :- penguin(X), \\+ jetpack(X).
penguin(pingu).
medium(X) :- weight(X,W), W > 3, W < 4.
sign(X,minus) :- X < 0, !.
sign(_,plus).
endless(X) :- swan(_), endless(X).
"""


class Explain(InFolder):
    def explain(self, atom):
        done = lakatos("explain", self.task(), self.write("f.pl", "f(A) :- p(A,B), q(B)."), atom)
        return done.returncode, done.stdout

    def test_proof(self):
        self.assertEqual(self.explain("f(a)."), (0, """f(a) follows.

f(a)  by f(A) :- p(A,B), q(B).  (f.pl:1)
├─ p(a,x)  % a fact
└─ q(x)  % a fact
"""))

    def test_failure(self):
        self.assertEqual(self.explain("f(c)"), (1, """f(c) does not follow.

f(c)  % fails
└─ rule f(A) :- p(A,B), q(B).  (f.pl:1)
   ├─ p(c,z)  % a fact
   └─ q(z)  % fails: no such fact
"""))

    def test_a_throw_or_a_loop_is_not_a_failure(self):
        bk = self.write("animals.pl", ANIMALS)
        for atom, reason in {"sign(a,S)": "throws", "endless(a)": "endless"}.items():
            report = self.report("explain", bk, atom, "--inferences", 5000, status=1)
            self.assertEqual((report["follows"], report["explanation"]["reason"]), (None, reason))

    def test_many_facts_are_still_facts(self):
        many = "".join(f"p({n},x). r({n}).\n" for n in range(50))
        bk = self.write("many.pl", many + "r(A) :- p(A,y).\nf(A) :- p(A,_), r(A).")
        steps = self.report("explain", bk, "f(7)")["explanation"]["steps"]
        self.assertEqual([step["reason"] for step in steps], ["fact", "fact"])
        self.assertEqual(self.report("abduce", bk, "f(z)")["sets"], [["p(z,y)"]])

    def test_a_deep_proof_is_cut_off(self):
        steps = "".join(f"next({n},{n + 1}).\n" for n in range(1000))
        bk = self.write("down.pl", steps + "down(0).\ndown(N) :- next(M,N), down(M).")
        lines = lakatos("explain", bk, "down(1000)").stdout.splitlines()
        self.assertTrue(lines[-1].endswith("down(800)  % holds; its proof is not shown"))

    def test_bad_atom(self):
        self.assert_refused(lakatos("explain", self.task(), "f(a"), "the atom", "yntax")


class Abduce(InFolder):
    def sets(self, *arguments, status=0):
        self.write("bk.pl", ANIMALS)
        return self.report("abduce", self.folder, *arguments, status=status)["sets"]

    def test_white_thorton(self):
        self.assertEqual(self.sets("white(thorton)"), [["polar_bear(thorton)"], ["swan(thorton)"]])
        self.assertEqual(self.sets("white(thorton)", "--abducible", "swan/1"), [["swan(thorton)"]])
        self.assertEqual(self.sets("white(thorton)", "--abducible", "bird/1", status=1), [])

    def test_through_negation(self):
        self.assertEqual(self.sets("flies(pingu)"), [["bird(pingu)", "jetpack(pingu)"]])

    def test_chooses_a_number(self):
        self.assertEqual(self.sets("medium(sam)"), [["weight(sam,3.5)"]])

    def test_with_a_program_and_a_new_individual(self):
        program = self.write("f.pl", "f(A) :- owns(A,B), swan(B).")
        self.assertEqual(self.sets(program, "f(a)"),
                         [["owns(a,sam)"], ["swan(some_1)", "owns(a,some_1)"]])

    def test_bad_abducible(self):
        self.assert_refused(lakatos("abduce", self.task(), "f(a)", "--abducible", "p"), "ARITY")


class Subsumes(InFolder):
    def test_prints_the_substitution(self):
        done = lakatos("subsumes", "h(Y) :- b1(Y)", "h(X) :- b1(X), b2(X).")
        self.assertEqual((done.returncode, done.stdout.splitlines()[1]), (0, "θ = {Y/X}"))

    def test_the_rules_share_no_variables(self):
        report = self.report("subsumes", "h(X,Y) :- p([X|T])", "h(Y,f(X)) :- p([Y,X])")
        self.assertEqual(report["substitution"], {"X": "Y", "Y": "f(X)", "T": "[X]"})

    def test_implication_is_not_enough(self):
        report = self.report("subsumes", "n(s(X)) :- n(X)", "n(s(s(X))) :- n(X)", status=1)
        self.assertEqual((report["subsumes"], report["converse"]), (False, False))
