"""`compress` makes programs smaller, and SWI-Prolog finds the same answers in them."""

import itertools
import random

from support.tables import TableCase, rules_of

ODD = [bits for bits in itertools.product((0, 1), repeat=5) if sum(bits) % 2]
NOT = "\\+ "


def parity(argument, rng):
    rules = []
    for bits in ODD:
        goals = [NOT * (not bit) + name + argument for name, bit in zip("abcde", bits)]
        rules.append(f"odd{argument} :- {', '.join(rng.sample(goals, 5))}.\n")
    return "".join(rules)


def random_rules(rng, head):
    """Rules made of few fragments, so that they share much; some need their goals in order."""
    starts = ["e(A,C), e(C,B)", "e(A,B), g(C,_)", "g(A,C), g(C,B)", "g(B,A), e(A,C)"]
    ends = ["u(A), v(B)", f"{NOT}u(A), {NOT}v(B)", f"u(A), {NOT}v(B)", f"{NOT}u(A), v(B)",
            "e(C,D), u(D), v(D)", "A < B, v(C)", f"{NOT}g(B,_), u(C)", "e(B,1), g(A,A)"]
    return "".join(f"{head}(A,B) :- {rng.choice(starts)}, {', '.join(rng.sample(ends, count))}.\n"
                   for count in rng.choices((1, 2), k=10))


class Compression(TableCase):
    def compress(self, text):
        return self.report("compress", self.write("p.pl", text))

    def assert_same_answers(self, report, background, goal):
        goal = f"findall(G, ({goal}, G), Gs), sort(Gs, All), All = [_|_], print(All), nl"
        files = self.folder / "p.pl", self.write("small.pl", report["program"])
        background = self.write("bk.pl", background)
        before, after = (self.prolog(goal, background, file) for file in files)
        self.assertEqual(before, after)

    def test_parity_of_five_takes_eight_rules(self):
        flat = self.compress(parity("", random.Random(1)))
        self.assertEqual((len(flat["rules"]), flat["size"], flat["size_before"]), (8, 24, 96))
        unary = self.compress(parity("(X)", random.Random(2)))
        self.assertEqual((len(unary["rules"]), unary["size"]), (8, 24))
        bits = "".join(f"{name}({n}).\n" for i, name in enumerate("abcde")
                       for n in range(32) if n >> i & 1)
        self.assert_same_answers(unary, bits, "between(0, 31, X), G = odd(X)")

    def test_random_programs_keep_their_answers(self):
        rng = random.Random(3)
        facts = "".join(f"{name}({','.join(rng.choices('0123456', k=1 + (name in 'eg')))}).\n"
                        for name in "e" * 14 + "g" * 9 + "u" * 5 + "v" * 5)
        for _ in range(4):
            report = self.compress(random_rules(rng, "p") + random_rules(rng, "q"))
            self.assertLess(report["size"], 0.9 * report["size_before"])
            self.assert_same_answers(report, facts, "member(G, [p(_,_), q(_,_)])")

    def test_recursion_shares_a_disjunction_and_comments_stay(self):
        report = self.compress("% Über\r\n:- table anc/2.\r\n"
                               "anc(X,Y) :- mother(X,Y).\r\nanc(X,Y) :- father(X,Y).\r\n"
                               "% Further\r\nanc(X,Y) :- mother(X,Z), anc(Z,Y).\r\n"
                               "anc(P,Q) :-\r\n  father(P,R), anc(R,Q).\r\n"
                               "kept(Name) :- anc(Name,_).")
        self.assertEqual(report["program"].splitlines(), [
            "% Über", ":- table anc/2.", "anc(A,B) :- anc_part1(A,B).", "% Further",
            "anc(A,B) :- anc_part1(A,C), anc(C,B).", "kept(Name) :- anc(Name,_).",
            "anc_part1(A,B) :- mother(A,B).", "anc_part1(A,B) :- father(A,B)."])

    def test_what_depends_on_order_is_left_alone(self):
        shared = "".join(f"p(X) :- a(X), b(X), c(X), d(X), {{0}}{last}(X).\n" for last in "ef")
        self.assertLess(self.compress(shared.format(""))["size"], 12)
        for text in (shared.format("!, "), shared.format("write(X), "),
                     shared.format("") + "first(X) :- once(p(X)).\n"):
            self.assertEqual(self.compress(text)["program"], text)

    def test_negation_sees_the_same_bindings(self):
        rules = "".join(f"p(A,B) :- v(A), w(A), \\+ v(B), e(B,{n}).\n" for n in "1234")
        report = self.compress(rules + "p(A,B) :- \\+ v(B), v(A), w(A).\nq :- p(X,X).\n")
        self.assert_same_answers(report, "v(1). w(1). e(1,1).", "member(G, [true, q])")

    def test_a_flat_model_regains_its_layers(self):
        table = self.write("t.csv", [list("abcdy")] + [
            [*bits, sum(bits) % 2] for bits in itertools.product((0, 1), repeat=4)] * 20)
        model, flat = self.learn(table, "--structure", "flat", effort=0.05)
        self.assertEqual((flat["accuracy"], flat["rules"]), (1, 9))
        small = self.write("small.pl", self.output("compress", model))
        self.assertEqual(len(rules_of(small.read_text())), 7)
        self.assertEqual(self.predict(small, table), self.predict(model, table))
        direct = self.learn(table, "--structure", "flat", "--compress", effort=0.05)[1]
        self.assertEqual((direct["accuracy"], direct["rules"]), (1, 7))

    def shared_conjunction(self, background=""):
        """The smallest program has three rules, which all test a, b and c."""
        return self.task(
            "head_pred(f,1). max_vars(1). body_pred((a;b;c;d;e;g),1).",
            "".join(f"{name}({n}).\n" for bit, name in enumerate("abcdeg") for n in range(64)
                    if n >> bit & 1) + background,
            "".join(f"{'pos' if n % 8 == 7 and n > 7 else 'neg'}(f({n})).\n" for n in range(64)))

    def test_learn_compresses_within_max_rules(self):
        task = self.shared_conjunction()
        for most, wanted in (3, 3), (4, 4):
            report = self.report("learn", task, "--compress", "--max-rules", most)
            self.assertEqual(len(report["rules"]), wanted)

    def test_learn_compresses_under_a_name_that_the_background_lacks(self):
        report = self.report("learn", self.shared_conjunction("f_part1(x).\n"), "--compress")
        self.assertLess(report["size"], report["size_before"])
        self.assertNotIn("f_part1", report["program"])

    def test_learn_does_not_move_a_call_in_front_of_its_guard(self):
        """t/1 throws unless one of d, e, g, h and i holds."""
        wanted = [n % 8 == 7 and any(n & bits == bits for bits in (24, 96, 128))
                  for n in range(256)]
        task = self.task(
            "head_pred(f,1). max_vars(1). max_body(5). body_pred((a;b;t;d;e;g;h;i),1).",
            "".join(f"{name}({n}).\n" for bit, name in enumerate("abcdeghi") for n in range(256)
                    if n >> bit & 1) + "t(X) :- 1 / (X // 8) > 0, c(X).\n",
            "".join(f"{'pos' if holds else 'neg'}(f({n})).\n" for n, holds in enumerate(wanted)))
        report = self.report("learn", task, "--compress")
        self.assertIn("not compressed", report["stderr"])
        self.assertEqual(report["size"], 17)

    def test_learn_compresses_a_first_order_program(self):
        lines = list(itertools.product(("mother", "father"), repeat=2))
        task = self.task(
            "head_pred(gp,2). body_pred(mother,2). body_pred(father,2).",
            "".join(f"{p}(a{i},b{i}). {q}(b{i},c{i}).\n" for i, (p, q) in enumerate(lines)),
            "".join(f"pos(gp(a{i},c{j})).\n" if i == j else f"neg(gp(a{i},c{j})).\n"
                    for i in range(4) for j in range(4)))
        plain, small = self.report("learn", task), self.report("learn", task, "--compress")
        self.assertEqual((plain["size"], small["size"]), (12, 7))
        scored = self.report("test", task, self.write("p.pl", small["program"]))
        self.assertEqual((scored["fn"], scored["fp"], scored["size"]), (0, 0, small["size"]))
