"""`check`, and learning without a bias."""

from itertools import combinations, permutations

from support.product import BK, InFolder, lakatos, rules

NUMBERS = "".join(f"succ({n},{n + 1}). {'odd' if n % 2 else 'even'}({n}).\n" for n in range(9))
NUMBERS_BIAS = """head_pred(f,1). body_pred(succ,2). body_pred(odd,1). body_pred(even,1).
    max_vars(4). max_body(4)."""


def enumerate_bodies(length, variables=4):
    """The bodies that are connected to the head variable 0, up to renaming the others."""
    every = range(variables)
    literals = [("succ", a, b) for a in every for b in every]
    literals += [(name, a) for name in ("odd", "even") for a in every]
    bodies = set()
    for body in combinations(literals, length):
        reached = {0}
        for _ in body:
            reached |= {v for _, *args in body if reached & set(args) for v in args}
        if all(reached >= set(args) for _, *args in body):
            namings = [(0, *rest) for rest in permutations(every[1:])]
            bodies.add(min(
                tuple(sorted((name, *(naming[v] for v in args)) for name, *args in body))
                for naming in namings
            ))
    return bodies


class Check(InFolder):
    def numbers(self, *flags):
        return self.report("check", self.task(NUMBERS_BIAS, NUMBERS, "pos(f(1))."), *flags)

    def test_finds_the_properties_of_succ_odd_and_even(self):
        report = self.numbers()
        (succ,) = [each for each in report["predicates"] if each["name"] == "succ/2"]
        wanted = "irreflexive injective functional antitransitive antitriangular asymmetric"
        self.assertEqual((succ["properties"], succ["facts"]), (wanted.split(), 9))
        self.assertEqual(report["exclusive"], [["odd/1", "even/1"]])

    def test_counts_agree_with_enumeration(self):
        counts = self.numbers()["rule_counts"]
        self.assertEqual([count["before"] for count in counts],
                         [len(enumerate_bodies(length)) for length in (1, 2, 3, 4)])
        self.assertEqual(counts[0]["after"], 4)
        self.assertLess(counts[3]["after"], counts[3]["before"] / 10)

    def test_lists_the_smallest_rules(self):
        listed = self.numbers("--rules", 6)["rules"]
        bodies = ["even(A)", "odd(A)", "succ(A,_)", "succ(_,A)"]
        self.assertEqual(sorted(listed[:4]), [f"f(A) :- {body}." for body in bodies])
        self.assertEqual(len(set(listed)), 6)

    def test_infers_types_and_modes(self):
        bias = "head_pred(f,1). body_pred(p,2). body_pred(q,1). body_pred(twice,2)."
        task = self.task(bias + "max_body(2).", BK + "twice(X,Y) :- Y is 2*X.")
        report = self.report("check", task, "--timeout", 50)
        found = {each["name"]: each for each in report["predicates"]}
        types = [found[name]["inferred_types"] for name in ("f/1", "p/2", "q/1")]
        self.assertEqual(types, [["t1"], ["t1", "t2"], ["t2"]])
        self.assertEqual(found["twice/2"]["modes"], ["in,out"])

    def test_a_slow_background_costs_only_the_counts(self):
        bias = "head_pred(f,1). body_pred(slow,1). direction(slow,(in,))."
        report = self.report("check", self.task(bias, "slow(_) :- sleep(1.5)."))
        self.assertEqual((len(report["predicates"]), report.get("rule_counts")), (2, None))

    def test_reports_problems_and_refuses_bad_files(self):
        done = lakatos("check", self.task(exs="pos(f(a)). neg(f(a))."), "--max-body", 2)
        self.assertIn("both positive and negative: f(a)", done.stdout)
        self.assert_refused(lakatos("check", self.task(bk="p(a,x).\nq(x")), "bk.pl:2")


class SuggestedBias(InFolder):
    def test_learn_uses_it_and_says_so(self):
        (self.task() / "bias.pl").unlink()
        report = self.report("learn", self.folder)
        self.assertEqual(rules(report), ["f(A) :- p(A,B), q(B)."])
        self.assertIn("there is no", report["stderr"])

    def test_it_reads_back_with_odd_names_and_rules(self):
        bk = "'Has \"part\"'(a,x). 'Has \"part\"'(b,y). 'Has \"part\"'(c,z). good(X) :- X @< z."
        task = self.task(bk=bk + "\nmain :- halt.")
        (task / "bias.pl").unlink()
        done = lakatos("check", task, "--suggest-bias", "-o", task / "bias.pl")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("main", (task / "bias.pl").read_text())
        report = self.report("learn", task)
        self.assertEqual(rules(report), ["f(A) :- 'Has \"part\"'(A,B), good(B)."])
        self.assertEqual(report["stderr"], "")
