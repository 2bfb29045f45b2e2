"""Invention, negation and wider limits must not hide a program that is found without them."""

import json
import random
import re
import signal
import subprocess

from support.product import InFolder, command, rules

# With short turns and no delay, the shares show on small tasks.
FINE = ("--threads", 1, "--stats", "--tune",
        "exact_turn=20000,shortest_turn=5000,narrow_delay=0,first_moves=100,"
        "fewer_variables_delay=0,first_answer=0")
A_FEW_TURNS = 1_000_000
# A turn cannot pause within a node, and one with negation takes this much on two_hops().
LONGEST_NEGATED_TURN = 1_405_053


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


def every_red_node():
    """f holds of the graphs in which every red node has an edge to a blue one."""
    pick = random.Random(5)
    facts, examples = [], ""
    for graph in range(60):
        nodes = [f"n{graph}_{n}" for n in range(pick.randint(2, 4))]
        red, blue = ([n for n in nodes if pick.random() < 0.5] for _ in range(2))
        edges = [(a, b) for a in nodes for b in nodes if pick.random() < 0.5]
        facts += [f"node(g{graph},{n})." for n in red] + [f"blue({n})." for n in blue]
        facts += [f"edge({a},{b})." for a, b in edges]
        holds = all(any((a, b) in edges for b in blue) for a in red)
        examples += f"{'pos' if holds else 'neg'}(f(g{graph})).\n"
    return ("head_pred(f,1). body_pred(node,2). body_pred(edge,2). body_pred(blue,1).\n"
            "enable_pi. enable_negation. max_body(2). max_clauses(3).\n",
            "\n".join(sorted(facts)), examples)


LISTS = ("head([H|_],H). tail([_|T],T). empty([]). snoc(L,X,R) :- is_list(L), append(L,[X],R).\n"
         "add(X,Y,Z) :- integer(X), integer(Y), Z is X+Y. square(X,Y) :- integer(X), Y is X*X.\n")
DECLARATIONS = {"f": "l,l:in,out", "head": "l,e:in,out", "tail": "l,l:in,out", "empty": "l,:out,",
                "snoc": "l,e,l:in,in,out", "add": "e,e,e:in,in,out", "square": "e,e:in,out"}


def on_lists(function, names, item=lambda pick: pick.randint(1, 30), **others):
    """f is a function of a list, and has no other output."""
    pick = random.Random(2)
    bias = "head_pred(f,2). functional(f).\n"
    for name in ("f", *names.split()):
        types, directions = (DECLARATIONS | others)[name].split(":")
        bias += f"type({name},({types})). direction({name},({directions})).\n"
        bias += f"body_pred({name},{len(types.strip(',').split(','))}).\n" * (name != "f")
    lists = [[item(pick) for _ in range(pick.randint(1, 5))] for _ in range(8)]
    return bias, LISTS, "".join(f"pos(f({a},{function(a)})).\n" for a in lists)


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
        self.assertLess(steps["enable_negation."], 2 * steps[""] + LONGEST_NEGATED_TURN)
        self.assertLess(steps["enable_pi. enable_negation."], 2 * steps[""] + LONGEST_NEGATED_TURN)

    def test_more_variables_do_not_hide_a_small_invention(self):
        narrow = self.steps_to_find(round_trips(), "max_vars(3).", 8)
        self.assertLess(self.steps_to_find(round_trips(), "max_vars(5).", 8), 3 * narrow)

    def test_nor_a_rule_without_calls(self):
        narrow = self.steps_to_find(triangles(), "max_vars(3).", 6)
        self.assertLess(self.steps_to_find(triangles(), "max_vars(6).", 6), 3 * narrow)

    def steps_to_fit(self, files, more, size):
        """It stops at the first program of this size, since the proof would take far longer."""
        bias, background, examples = files
        arguments = command("learn", self.task(bias + more, background, examples), *FINE,
                            "--verbose", "--json")
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True) as run:
            notes = ""
            for line in run.stderr:
                notes += line
                if re.search(rf"best cost {size} +errors 0", line):
                    run.send_signal(signal.SIGINT)
                    break
            notes, report = notes + run.stderr.read(), json.loads(run.stdout.read())
        self.assertEqual((report["fn"], report["fp"]), (0, 0))
        self.assertLessEqual(report["size"], size)
        return sum(map(int, re.findall(r"came after (\d+)", notes)))

    def test_nor_nested_tests(self):
        narrow = self.steps_to_fit(every_red_node(), "max_vars(2).", 8)
        self.assertLess(self.steps_to_fit(every_red_node(), "max_vars(6).", 8), 5 * narrow)

    def test_a_higher_order_predicate_does_not_hide_a_recursion(self):
        files = on_lists(lambda a: a[::-1], "head tail empty snoc")
        narrow = self.steps_to_fit(files, "enable_recursion.", 8)
        wide = self.steps_to_fit(files, "enable_recursion. body_pred(maplist,3).", 8)
        self.assertLess(wide, 4 * narrow + 10 * A_FEW_TURNS)

    def test_nor_do_the_other_features_hide_a_fold(self):
        files = on_lists(lambda a: sum(x * x for x in a), "add square", f="l,e:in,out")
        fold = "body_pred(foldl,4). type(foldl,((e,e,e),l,e,e)). magic_value(foldl,2).\n"
        narrow = self.steps_to_fit(files, fold, 5)
        wide = self.steps_to_fit(files, fold + "enable_recursion. enable_pi. enable_negation.", 5)
        self.assertLess(wide, 8 * narrow + 10 * A_FEW_TURNS)

    def test_nor_a_function_that_is_found_by_its_values(self):
        files = on_lists(lambda a: a[1:] + [(a[0] ** 4 + a[0]) ** 2], "head tail snoc add square")
        narrow = self.steps_to_fit(files, "max_vars(9).", 8)
        for more in ("enable_pi. enable_negation.", "body_pred(maplist,3)."):
            self.assertLess(self.steps_to_fit(files, "max_vars(9)." + more, 8), 4 * narrow, more)

    def test_a_recursive_helper_is_passed_to_maplist(self):
        files = on_lists(lambda a: [x[-1] for x in a], "head tail empty", f="ll,l:in,out",
                         item=lambda pick: pick.sample(range(30), pick.randint(1, 6)))
        maps = "enable_recursion. body_pred(maplist,3). type(maplist,((l,e),ll,l))."
        self.assertLess(self.steps_to_fit(files, maps, 9), 300 * A_FEW_TURNS)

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
