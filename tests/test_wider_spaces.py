"""Invention, negation and wider limits must not hide a program that is found without them."""

import random
import re

from support.product import InFolder, rules

# With short turns and no delay, the shares show on small tasks.
FINE = ("--threads", 1, "--stats", "--tune",
        "exact_turn=20000,shortest_turn=5000,narrow_delay=0,first_moves=100,"
        "fewer_variables_delay=0")
A_FEW_TURNS = 1_000_000


def two_hops():
    """f holds of the nodes with a path along e0 and e1 to one with p0."""
    pick = random.Random(3)
    edges = [{(pick.randrange(80), pick.randrange(80)) for _ in range(130)} for _ in range(5)]
    marked = [set(pick.sample(range(80), 25)) for _ in range(5)]
    holds = {a for a, b in edges[0] for c, d in edges[1] if b == c and d in marked[0]}
    return ("head_pred(f,1). max_vars(3). max_body(3).\n"
            + "".join(f"body_pred(e{n},2). body_pred(p{n},1).\n" for n in range(5)),
            "".join(f"e{n}({a},{b}).\n" for n in range(5) for a, b in sorted(edges[n]))
            + "".join(f"p{n}({a}).\n" for n in range(5) for a in sorted(marked[n])),
            "".join(f"{'pos' if a in holds else 'neg'}(f({a})).\n" for a in range(80)))


def triangles():
    """f holds of the corners of a triangle of e0, e1 and e2 whose other corners have p0 and p1."""
    pick = random.Random(5)
    nodes = range(150)
    edges = [{(a, b) for a in nodes for b in pick.sample(nodes, 7)} for _ in range(3)]
    marked = [set(pick.sample(nodes, 75)) for _ in range(3)]
    holds = {a for a, b in edges[0] if b in marked[0]
             for c in marked[1] if (b, c) in edges[1] and (c, a) in edges[2]}
    return ("head_pred(f,1). max_body(5).\n"
            + "".join(f"body_pred(e{n},2). body_pred(p{n},1).\n" for n in range(3)),
            "".join(f"e{n}({a},{b}).\n" for n in range(3) for a, b in sorted(edges[n]))
            + "".join(f"p{n}({a}).\n" for n in range(3) for a in sorted(marked[n])),
            "".join(f"{'pos' if a in holds else 'neg'}(f({a})).\n" for a in nodes))


def round_trips():
    """Two places are a round trip if each reaches the other."""
    places = [(ring, n) for ring in range(6) for n in range(ring + 2)]
    return ("enable_recursion. enable_pi. head_pred(f,2). body_pred(road,2).\n",
            "".join(f"road(n{r}_{n},n{r}_{(n + 1) % (r + 2)}).\n" for r, n in places)
            + "".join(f"road(n{r}_0,n{r + 1}_0).\n" for r in range(0, 6, 2)),
            "".join(f"{'pos' if r == s else 'neg'}(f(n{r}_{m},n{s}_{n})).\n"
                    for r, m in places for s, n in places))


class WiderSpaces(InFolder):
    def steps_to_find(self, files, more, size):
        bias, background, examples = files
        report = self.report("learn", self.task(bias + more, background, examples), *FINE)
        self.assertEqual((report["status"], report["size"]), ("optimal", size))
        return int(re.search(r"came after (\d+)", report["stderr"])[1])

    def test_invention_and_negation_delay_a_program_at_most_twice(self):
        steps = {more: self.steps_to_find(two_hops(), more, 4)
                 for more in ("", "enable_pi.", "enable_negation.", "enable_pi. enable_negation.")}
        self.assertGreater(steps[""], A_FEW_TURNS)
        self.assertLess(steps["enable_pi."], 2 * steps[""] + A_FEW_TURNS)
        self.assertLess(steps["enable_negation."], 2 * steps[""] + A_FEW_TURNS)
        self.assertLess(steps["enable_pi. enable_negation."], 2 * steps[""] + A_FEW_TURNS)

    def test_more_variables_do_not_hide_a_small_invention(self):
        narrow = self.steps_to_find(round_trips(), "max_vars(3).", 8)
        self.assertLess(self.steps_to_find(round_trips(), "max_vars(5).", 8), 3 * narrow)

    def test_nor_a_rule_without_calls(self):
        narrow = self.steps_to_find(triangles(), "max_vars(3).", 6)
        self.assertLess(self.steps_to_find(triangles(), "max_vars(6).", 6), 3 * narrow)

    def test_invention_beside_a_wide_relation(self):
        bias = ("max_vars(8). head_pred(f,1). body_pred(link,6). body_pred(good,1). enable_pi.\n"
                "type(f,(a,)). type(link,(a,b,c,d,e,g)). type(good,(g,)). type(fine,(g,)).\n"
                "body_pred(fine,1).\n")
        facts = ("link(x,b,c,d,e,u). link(y,b,c,d,e,v). link(z,b,c,d,e,w).\n"
                 "good(u). good(v). fine(u). fine(w). fine(t). good(s).\n")
        report = self.report("learn", self.task(bias, facts, "pos(f(x)). neg(f(y)). neg(f(z))."))
        self.assertEqual((report["status"], report["size"]), ("optimal", 4))
        examples = "pos(f(x)). pos(f(y)). pos(f(z)). neg(f(n)). pos(f(m))."
        facts += "link(n,b,c,d,e,r). link(m,b,c,d,e,t).\n"
        report = self.report("learn", self.task(bias, facts, examples))
        self.assertEqual((report["status"], report["size"]), ("heuristic", 6))
        self.assertIn("a proof needs a lower max_invented_arity", report["stderr"])
        report = self.report("learn", self.task(bias + "max_invented_arity(2).", facts, examples))
        self.assertEqual((report["status"], report["size"]), ("optimal", 6))

    def test_the_arity_of_inventions_is_bounded(self):
        bias = "head_pred(f,2). body_pred(p,1). max_vars(2). max_body(2). max_clauses(2).\n"
        bias += "enable_pi. enable_negation. :- body_literal(C,p,_,_), head_literal(C,f,_,_).\n"
        files = ("p(a). p(b). q(c).", "pos(f(a,c)). pos(f(c,a)). pos(f(c,c)). neg(f(a,b)).")
        report = self.report("learn", self.task(bias, *files))
        self.assertEqual(rules(report), ["f(A,B) :- \\+ inv1(A,B).", "inv1(A,B) :- p(A), p(B)."])
        task = self.task(bias + "max_invented_arity(1).", *files)
        report = self.report("learn", task)
        self.assertEqual((report["status"], report["size"]), ("optimal", 11))
        self.assertNotRegex(report["program"], r"inv\d\(\w,")
        self.assertEqual(self.report("check", task)["max_invented_arity"], 1)
