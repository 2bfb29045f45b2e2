"""Examples that hold `_`, whose value must be the same in every literal."""

from itertools import combinations, product
from random import Random

from support.product import InFolder, counts, rules

FAMILY = """parent(ann,bob). parent(ann,cat). parent(dee,eve). parent(fay,gus). parent(bob,hal).
male(bob). male(gus). male(hal). age(bob,30). age(cat,9). age(eve,8). age(gus,40). age(hal,20).
"""
SONS = "pos(f(ann,bob)). pos(f(fay,gus)). pos(f(bob,hal)). neg(f(dee,_)).\n"
BIAS = "head_pred(f,2). body_pred(parent,2). max_vars(3). max_body(3). "
VALUES = range(4)


class OpenExamples(InFolder):
    def learned(self, bias, bk, exs, *flags):
        report = self.report("learn", self.task(bias, bk, exs), *flags)
        self.assertEqual(report["stderr"].count("counted"), 0, report["stderr"])
        judged = self.report("test", self.folder, self.write("program.pl", report["program"]))
        self.assertEqual(counts(judged), counts(report))
        return report

    def test_two_literals_that_hold_for_different_values_prove_no_negative(self):
        for flags in ((), ("--cost", "error,size"), ("--join",), ("--all-opt",)):
            report = self.learned(BIAS + "body_pred(male,1).", FAMILY, SONS, *flags)
            self.assertEqual((report["status"], report["size"], counts(report)),
                             ("optimal", 3, (3, 0, 1, 0)), flags)

    def test_a_positive_needs_one_value_for_the_whole_rule(self):
        """Dee has a child, and someone is male, but only tall/1 holds for a child of hers."""
        bk = FAMILY + "parent(dee,ian). tall(ian). tall(cat). tall(gus)."
        exs = "pos(f(ann,_)). pos(f(dee,_)). pos(f(fay,gus)). neg(f(dee,eve)). neg(f(fay,bob))."
        for flags in ((), ("--cost", "error,size")):
            report = self.learned(BIAS + "body_pred((male;tall),1).", bk, exs, *flags)
            self.assertEqual((report["status"], report["size"], counts(report)),
                             ("optimal", 3, (3, 0, 2, 0)), flags)
            self.assertIn("tall(B)", report["program"])

    def test_a_threshold_on_the_open_argument_of_a_positive(self):
        bias = "head_pred(f,2). body_pred(age,2). numerical_pred(geq,2). max_vars(2). max_body(2)."
        report = self.learned(bias, FAMILY, "pos(f(bob,_)). pos(f(gus,40)). neg(f(eve,_)).")
        self.assertEqual((report["status"], report["size"]), ("optimal", 3))

    def test_with_a_threshold(self):
        bias = BIAS + "body_pred(age,2). numerical_pred(geq,2)."
        report = self.learned(bias, FAMILY, SONS + "neg(f(ann,cat)). neg(f(fay,bob)).")
        self.assertEqual((report["status"], report["size"]), ("optimal", 4))

    def test_with_recursion(self):
        bias = """head_pred(f,2). body_pred(head,2). body_pred(tail,2). body_pred(even,1).
                  type(f,(l,n)). type(head,(l,n)). type(tail,(l,l)). type(even,(n,)).
                  enable_recursion. max_vars(3). max_body(2)."""
        bk = "head([H|_],H). tail([_|T],T). even(0). even(2). even(4)."
        exs = """pos(f([2],2)). pos(f([1,4,_],4)). pos(f([3,1,0],0)). pos(f([1,1,3,2,5],2)).
                 neg(f([1,3],_)). neg(f([],_)). neg(f([5],_))."""
        report = self.learned(bias, bk, exs)
        self.assertEqual((report["status"], report["size"]), ("optimal", 6))

    def test_negation_gets_the_rule_but_no_proof(self):
        bk = FAMILY + "female(cat). female(eve)."
        report = self.learned(BIAS + "body_pred(female,1). enable_negation.", bk, SONS)
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("heuristic", 3, (3, 0, 1, 0)))

    def test_a_negated_literal_sees_the_value_of_a_positive(self):
        exs = "pos(f(ann,_)). pos(f(bob,_)). pos(f(fay,gus)). neg(f(ann,cat)). neg(f(dee,eve))."
        report = self.learned(BIAS + "body_pred(female,1). enable_negation.",
                              FAMILY + "female(cat). female(eve).", exs + " neg(f(fay,ann)).")
        self.assertEqual((report["size"], counts(report)), (3, (3, 0, 3, 0)))

    def test_no_rule_names_an_unknown_value(self):
        bias = BIAS + "body_pred(other,2). magic_value(other,1). direction(other,(in,in))."
        report = self.learned(bias, FAMILY + "other(X,Y) :- X \\== Y.",
                              "pos(f(ann,bob)). pos(f(fay,gus)). neg(f(dee,_)).")
        self.assertNotRegex(" ".join(rules(report)), r"unknown|_\d")

    def test_a_proof_is_of_the_smallest_rule_that_fits(self):
        """Against every rule over the head's variables."""
        for seed in range(20):
            random, pairs = Random(seed), list(product(VALUES, repeat=2))
            facts = {name: set(random.sample(pairs, 8)) for name in "pqr"}
            literals = [{pair for pair in pairs if (pair[i], pair[j]) in rows}
                        for rows in facts.values() for i, j in product(range(2), repeat=2)]
            bodies = [body for count in (1, 2, 3) for body in combinations(range(12), count)
                      if {n % 4 for n in body} not in ({0}, {3})]
            covers = [set.intersection(*(literals[n] for n in body)) for body in bodies]
            planted = random.choice([cover for cover in covers[40:] if len(cover) > 1])
            examples = {(a, random.choice([b, "_"]) if seed % 2 else b) for a, b in sorted(planted)}
            negatives = [(a, "_") for a in VALUES if all(a != first for first, _ in planted)]

            def proves(cover, example):
                return any(a == example[0] and example[1] in (b, "_") for a, b in cover)
            least = min(1 + len(body) for body, cover in zip(bodies, covers)
                        if all(proves(cover, each) for each in examples)
                        and not any(proves(cover, each) for each in negatives))
            bias = "head_pred(f,2). max_vars(2). max_body(3). body_pred((p;q;r),2)."
            bk = "".join(f"{name}({a},{b}).\n" for name in facts for a, b in sorted(facts[name]))
            exs = "".join(f"{sign}(f({a},{b})).\n" for sign, atoms in
                          (("pos", sorted(examples, key=str)), ("neg", negatives))
                          for a, b in atoms)
            report = self.report("learn", self.task(bias, bk, exs), "--cost=fp,fn,size",
                                 "--max-rules=1")
            self.assertEqual((report["status"], report["size"], report["fn"], report["fp"]),
                             ("optimal", least, 0, 0), seed)

    def test_a_constraint_on_numbers_meets_the_open_argument_of_a_negative(self):
        bk = """:- use_module(library(clpfd)).
                r(a,X) :- X in 1..9. r(b,X) :- X in 2..8. r(c,X) :- X in 6..9. s(X) :- X #< 6."""
        bias = """head_pred(f,2). body_pred(r,2). body_pred(s,1). max_vars(2).
                  type((f;r),(item,int)). type(s,(int,))."""
        report = self.learned(bias, bk, "pos(f(a,3)). pos(f(b,5)). neg(f(a,0)). neg(f(c,_)).")
        self.assertEqual((report["size"], counts(report)), (3, (2, 0, 2, 0)))

    def test_a_negative_with_several_proved_instances_is_paid_for_once(self):
        """The best rule proves f(n,_) in three ways."""
        pairs = [("a", 1), ("b", 2), ("c", 3), ("d", 1), ("e", 2)]
        bk = "".join(f"p({x},{y}). " for x, y in pairs + [("n", 1), ("n", 2), ("n", 3)])
        exs = "".join(f"pos(f({x},{y})). " for x, y in pairs) + "neg(f(n,_))."
        report = self.learned("head_pred(f,2). body_pred(p,2). max_vars(3).", bk, exs, "--noisy")
        self.assertEqual((report["status"], report["size"], counts(report)),
                         ("optimal", 2, (5, 0, 0, 1)))
