"""Programs with invention that are too large to prove optimal must still be found."""

import json
import random
import re
import signal
import subprocess

from support.product import InFolder, command, counts

EVERY = "enable_pi. enable_negation.\n"
LISTS = "head([H|_],H). tail([_|T],T). empty([]). cons(H,T,[H|T]). zero(0). inc(X,Y) :- " \
        "integer(X), Y is X + 1. even(X) :- integer(X), 0 is X mod 2.\n"
LIST_MODES = ("head +t -t", "tail +t -t", "empty -t", "cons +t +t -t")
GRAPH_MODES = ("f +graph", "node +graph -node", "edge +graph -node -node")


def declare(*modes):
    """The first is the target's. `+type` is an input, and `-type` an output."""
    lines = []
    for name, *args in map(str.split, modes):
        types = "".join(f"{arg[1:]}," for arg in args)
        directions = "".join("in," if arg[0] == "+" else "out," for arg in args)
        lines.append(f"{'body' if lines else 'head'}_pred({name},{len(args)}). "
                     f"type({name},({types})). direction({name},({directions})).\n")
    return "".join(lines)


def example(holds, *args, name="f"):
    return f"{'pos' if holds else 'neg'}({name}({','.join(map(str, args))})).\n"


class Graphs:
    """Random graphs with red and green nodes, and their facts."""

    def __init__(self, count, density):
        pick = random.Random(1)
        self.all, facts = [], []
        for name in (f"g{n}" for n in range(count)):
            nodes = range(pick.randint(3, 6))
            edges = {(a, b) for a in nodes for b in nodes if a != b and pick.random() < density}
            colours = [pick.choice(["red", "green", "blue"]) for _ in nodes]
            self.all.append((name, edges, colours))
            facts += [f"node({name},{a}). {colours[a]}({name},{a})." for a in nodes]
            facts += [f"edge({name},{a},{b})." for a, b in edges]
        self.facts = "\n".join(sorted(" ".join(facts).split())) + "\n"

    def examples(self, concept, name="f", wrong=()):
        return "".join(example(concept(edges, colours) != (n in wrong), graph, name=name)
                       for n, (graph, edges, colours) in enumerate(self.all))


def red_sees_green(edges, colours):
    return all(any(a == node and colours[b] == "green" for a, b in edges)
               for node, colour in enumerate(colours) if colour == "red")


def is_acyclic(edges, colours):
    for _ in colours:
        edges = edges | {(a, d) for a, b in edges for c, d in edges if b == c}
    return all(a != b for a, b in edges)


def nested_lists(count):
    pick = random.Random(2)
    return [[[pick.randrange(40) for _ in range(pick.randint(1, 5))]
             for _ in range(pick.randint(1, 4))] for _ in range(count)]


class Invention(InFolder):
    def assert_finds(self, size, task, *options, errors=0):
        """Stops the run at the first program that is as good, since its proof is out of reach."""
        arguments = command("learn", task, "--json", "--verbose", "--timeout", 240, *options)
        wanted = size + errors if "--noisy" in options else size
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True) as running:
            for line in running.stderr:
                best = re.search(r"best cost (\d+)  errors (\d+)", line)
                if best and int(best[1]) <= wanted and int(best[2]) <= errors:
                    running.send_signal(signal.SIGINT)
                    break
            report = json.loads(running.communicate()[0])
        self.assertLessEqual(report["size"], size)
        self.assertLessEqual(report["fn"] + report["fp"], errors)
        judged = self.report("test", task, self.write("found.pl", report["program"]))
        self.assertEqual((judged["in_bias"], judged["fn"], judged["fp"]),
                         (True, report["fn"], report["fp"]))
        return report["program"]

    def coloured(self, graphs, examples, more=""):
        bias = declare(*GRAPH_MODES, "red +graph -node", "green +graph -node")
        return self.task(EVERY + bias + more, graphs.facts, examples)

    def test_every_has_some_beyond_the_first_sample(self):
        graphs = Graphs(300, 0.4)
        self.assert_finds(8, self.coloured(graphs, graphs.examples(red_sees_green)),
                          "--tune", "first_sample=4")

    def test_every_has_some_with_wrong_labels(self):
        graphs = Graphs(100, 0.4)
        examples = graphs.examples(red_sees_green, wrong=(7, 30, 71))
        self.assert_finds(8, self.coloured(graphs, examples, "max_vars(3). max_body(3)."),
                          "--noisy", errors=3)

    def test_several_targets_each_say_every(self):
        graphs = Graphs(80, 0.4)
        examples = graphs.examples(red_sees_green) + graphs.examples(
            lambda edges, colours: all(colours[a] != "green" for a, _ in edges), "g")
        more = "head_pred(g,1). type(g,(graph,)). max_invented(3). max_vars(3). max_body(3)."
        self.assert_finds(13, self.coloured(graphs, examples, more))

    def test_a_recursive_invention_under_two_quantifiers(self):
        graphs = Graphs(80, 0.2)
        bias = EVERY + declare(*GRAPH_MODES) + "enable_recursion. max_vars(4). max_body(2)."
        self.assert_finds(10, self.task(bias, graphs.facts, graphs.examples(is_acyclic)))

    def test_set_difference_needs_several_invented_rules(self):
        pick = random.Random(3)
        examples = ""
        for n in range(50):
            a, b = (set(pick.sample(range(8), 4)) for _ in "ab")
            rest = (a - b) ^ ({pick.randrange(8)} if n % 2 else set())
            examples += example(n % 2 == 0, *map(sorted, (a, b, rest)))
        bias = declare("f +set +set +set", "member -item +set") + "max_vars(4). max_body(3)."
        self.assert_finds(12, self.task(EVERY + bias, "", examples))

    def list_task(self, examples, *modes):
        return self.task("enable_pi. enable_recursion.\n" + declare(*modes), LISTS, examples)

    def test_droplast_inside_a_list_of_lists(self):
        examples = ""
        for lists in nested_lists(12):
            shorter = [items[:-1] for items in lists]
            examples += example(True, lists, shorter)
            for wrong in (lists[0][1:], lists[0][:-2], lists[0]):
                examples += example(False, lists, [wrong, *shorter[1:]]) * (wrong != shorter[0])
        task = self.list_task(examples, "f +t -t", *LIST_MODES)
        self.assert_finds(17, task)
        self.write("exs.pl", example(True, [[7] * 9, [1, 2]] * 4, [[7] * 8, [1]] * 4)
                   + example(False, [[1, 2, 3]], [[1, 3]]))
        self.assertEqual(counts(self.report("test", task, self.folder / "found.pl")), (1, 0, 1, 0))

    def test_the_length_of_each_list(self):
        examples = "".join(example(True, lists, [len(items) for items in lists])
                           + example(False, lists, [len(items) + 1 for items in lists])
                           for lists in nested_lists(10))
        self.assert_finds(16, self.list_task(examples, "f +t -t", *LIST_MODES, "zero -t",
                                             "inc +t -t"))

    def test_a_filter_by_a_recursive_test(self):
        examples = ""
        for lists in nested_lists(20):
            kept = [items for items in lists if any(n % 2 == 0 for n in items)]
            examples += example(True, lists, kept) + example(False, lists, [*kept, [1]])
        task = self.list_task(examples, "f +t -t", *LIST_MODES, "even +t")
        self.write("bias.pl", (task / "bias.pl").read_text() + "enable_negation.")
        self.assert_finds(20, task)

    def test_all_lists_have_some_even_number(self):
        examples = "".join(example(all(any(n % 2 == 0 for n in items) for items in lists), lists)
                           for lists in nested_lists(40))
        self.assert_finds(13, self.list_task(examples, "f +t", *LIST_MODES[:3], "even +t"))
