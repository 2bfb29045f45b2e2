"""Writes a task whose proof is long, and prints the arguments that learn it:

    python3 -m bench.ranks.long_proofs flat|noisy|recursive SIZE FOLDER

SIZE counts the kinds of fact. A larger task only adds kinds that do not matter, so the proof grows
smoothly with it.
"""

import sys
from pathlib import Path
from random import Random

from ..inputs import write_lines


def write_task(folder: Path, facts: list[str], labels: dict[str, bool], bias: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / "bk.pl", sorted(facts))
    write_lines(folder / "exs.pl", (f"{'pos' if label else 'neg'}(f({name}))."
                                    for name, label in labels.items()))
    write_lines(folder / "bias.pl", ["head_pred(f,1).", *bias])


def marked(things: range, size: int, share: float) -> set[tuple[int, int]]:
    return {(mark, thing) for mark in range(size) for chance in [Random(f"mark {mark}")]
            for thing in things if chance.random() < share}


def scenes(folder: Path, size: int, wrong: float, variables: int) -> None:
    """Scenes of six pieces. One is positive if two pieces that touch have one of three patterns of
    marks, but a share of the labels is wrong."""
    chance, pieces = Random(1), range(6 * 300)
    marks = marked(pieces, size, .4)
    touching = [(a, b) for a in pieces for b in pieces[a - a % 6:][:6]
                if a != b and chance.random() < .25]
    good = {a // 6 for a, b in touching for m in (0, 1, 3)
            if {(m, a), (m + 1, a), (m + 2, b), (m + 3, b), (m + 4, b)} <= marks}
    write_task(folder, [*(f"piece(s{piece // 6},p{piece})." for piece in pieces),
                        *(f"touches(p{a},p{b})." for a, b in touching),
                        *(f"m{mark}(p{piece})." for mark, piece in marks)],
               {f"s{scene}": (scene in good) != (chance.random() < wrong) for scene in range(300)},
               [f"type(f,(scene,)). max_body(7). max_vars({variables}).",
                "body_pred(piece,2). type(piece,(scene,piece)).",
                "body_pred(touches,2). type(touches,(piece,piece)).",
                *(f"body_pred(m{m},1). type(m{m},(piece,))." for m in range(size))])


def flat(folder: Path, size: int) -> list[str]:
    """Like the two below, it writes the task and returns the arguments of `learn`."""
    scenes(folder, size, wrong=0, variables=5)
    return [str(folder)]


def noisy(folder: Path, size: int) -> list[str]:
    scenes(folder, size, wrong=.02, variables=4)
    return [str(folder), "--noisy"]


def recursive(folder: Path, size: int) -> list[str]:
    """A node of a graph is positive if repeating a certain step leads to one with three marks."""
    nodes, kinds = range(300), range(size)
    marks = marked(nodes, size, .6)
    edges = {(kind, a, chance.randrange(a)) for kind in kinds for chance in [Random(kind)]
             for a in [*nodes[1:]] * 2 if chance.random() < .7}
    good = {node for node in nodes if {(0, node), (1, node), (2, node)} <= marks}
    for kind, a, b in sorted(edges):
        if kind == 0 and b in good and {(3, a), (1, b)} <= marks:
            good.add(a)
    write_task(folder, [*(f"e{kind}(n{a},n{b})." for kind, a, b in edges),
                        *(f"m{mark}(n{node})." for mark, node in marks)],
               {f"n{node}": node in good for node in nodes},
               ["enable_recursion. max_vars(3). max_body(4). max_clauses(3).",
                *(f"body_pred(e{kind},2). body_pred(m{kind},1)." for kind in kinds)])
    return [str(folder)]


SEARCHES = {"flat": flat, "noisy": noisy, "recursive": recursive}

if __name__ == "__main__":
    print(*SEARCHES[sys.argv[1]](Path(sys.argv[3]), int(sys.argv[2])))
