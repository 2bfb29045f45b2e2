"""Thresholds and arithmetic on big integers, rationals and floats, against SWI-Prolog."""

import math
import os
import random
from fractions import Fraction

from support.product import InFolder, counts, rules

SEEDS = int(os.environ.get("SEEDS", 24))
CENTRES = [0, 1, 2**53, -2**53, 2**63, -2**63, 1700000000000000000, 10**30, -10**30, 10**400,
           -10**400]
LISTS = "head([H|_],H). tail([_|T],T).\n"


def show(number):
    if isinstance(number, Fraction) and number.denominator > 1:
        return f"{number.numerator}r{number.denominator}"
    return f"{number:.17e}" if isinstance(number, float) else str(int(number))


def neighbours(draw, whole):
    """Eight rising numbers, so close that doubles would confuse most of them."""
    centre = draw.choice(CENTRES)
    kind = draw.choice(["integer"] if whole else ["integer", "rational", "float"])
    if kind == "float":
        numbers = [float(max(min(centre, 10**300), -10**300)) or 0.1]
        while len(numbers) < 8:
            numbers.append(math.nextafter(numbers[-1], math.inf))
        return numbers
    step = draw.choice([1, 1, 1000])
    if kind == "rational":
        step = Fraction(1, draw.choice([3, 7 * 10**25]))
    return [centre + step * i for i in range(-4, 4)]


class Exact(InFolder):
    def learn(self, bias, bk, positives, negatives, *flags):
        task = self.task(bias, bk, "".join(
            f"{sign}(f({row})).\n"
            for sign, rows in (("pos", positives), ("neg", negatives)) for row in rows))
        report = self.report("learn", task, "--timeout", 3, *flags)
        self.assertEqual((report["status"], report["fn"], report["fp"]), ("optimal", 0, 0))
        judged = self.report("test", task, self.write("learned/program.pl", report["program"]))
        self.assertEqual(counts(judged), counts(report), report["program"])
        return report

    def test_an_interval_between_neighbours(self):
        for seed in range(SEEDS):
            draw = random.Random(seed)
            kind = draw.choice(["int", "real", "real"])
            numbers = list(map(show, neighbours(draw, kind == "int")))
            low, high = draw.randint(1, 3), draw.randint(5, 7)
            inside, outside = numbers[low:high], numbers[:low] + numbers[high:]
            bias = (f"head_pred(f,1). numerical_pred(geq,2). numerical_pred(leq,2). max_vars(2).\n"
                    f"type(P,({kind},{kind})) :- numerical_pred(P,2).\n")
            with self.subTest(seed=seed, numbers=numbers):
                if seed % 3 < 2:
                    flags = ["--cost", "fn,fp,size", "--search", "exact"] * (seed % 3)
                    self.assertEqual(self.learn(bias, "", inside, outside, *flags)["size"], 3)
                    continue
                bias += (f"enable_recursion. body_pred(head,2). body_pred(tail,2). type(f,(l,)).\n"
                         f"type(head,(l,{kind})). type(tail,(l,l)).\n")
                lists = [f"[{(outside[i % 2 - 1] + ',') * i}{x}]" for i, x in enumerate(inside * 3)]
                report = self.learn(bias, LISTS, lists, [f"[{x},{x}]" for x in outside])
                self.assertEqual(report["size"], 7)

    def test_sums_and_products_that_no_machine_word_holds(self):
        pairs = [(2**63 - 1, 1), (10**30, 7), (Fraction(1, 3), Fraction(2, 3)), (-2**63, -2**63)]
        for flags in ([], ["--noisy"]):
            report = self.learn(
                "head_pred(f,3). numerical_pred(add,3). max_vars(3).", "",
                [f"{show(a)},{show(b)},{show(a + b)}" for a, b in pairs] + ["1r4,0.5,0.75"],
                [f"{show(a)},{show(b)},{show(a + b + 1)}" for a, b in pairs] + ["1r4,0.5,3r4"],
                *flags)
            self.assertEqual(rules(report), ["f(A,B,C) :- C is A + B."])
            report = self.learn(
                "head_pred(f,2). numerical_pred(mult,3). max_vars(2).", "",
                [f"{show(a)},{show(a * 3)}" for a, _ in pairs],
                [f"{show(a)},{show(a * 3 + 1)}" for a, _ in pairs], *flags)
            self.assertEqual(rules(report), ["f(A,B) :- B is A * 3."])

    def test_a_multiplier_that_no_short_decimal_gives(self):
        for factor, numbers in ((1000000007, (3, 5, 11)), (37, (10**20 + 1, 10**25 + 7, 3**60))):
            report = self.learn("head_pred(f,2). numerical_pred(mult,3). max_vars(2).", "",
                                [f"{a},{a * factor}" for a in numbers],
                                [f"{a},{a * factor + 1}" for a in numbers])
            self.assertEqual(rules(report), [f"f(A,B) :- B is A * {factor}."])

    def test_a_multiplier_is_a_rational_or_a_float_if_the_products_need_that(self):
        for factor, positives in (("3r2", ["2,3", "4,6", "1,3r2"]),
                                  ("13.0", ["1,13.0", "2,26.0", "3,39.0"])):
            report = self.learn("head_pred(f,2). numerical_pred(mult,3). max_vars(2).", "",
                                positives, ["2,4"])
            self.assertEqual(rules(report), [f"f(A,B) :- B is A * {factor}."])

    def test_an_integer_meets_a_float_as_the_nearest_float(self):
        bias = "head_pred(f,1). numerical_pred(geq,2)."
        for flags in ([], ["--cost", "fn,fp,size", "--search", "exact"]):
            self.learn(bias, "", [2**63 - 1, "9.3e18"], ["9.2e18", 2**62], *flags)
            self.learn(bias, "", ["1r3", "0.34"], ["0.333333", "1r4"], *flags)
            self.learn(bias, "", [2**53 + 2, "1.0e16"], [2**53 + 1, show(2.0**53)], *flags)
