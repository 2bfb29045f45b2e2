"""Small random tasks, for runs of many in one process."""

import random

BIAS = "head_pred(f,1). body_pred(p,2). body_pred(q,1). body_pred(r,1). max_vars(3). max_body(3)."


def random_task(seed):
    """The same names mean something else in each task, and every other one needs Prolog."""
    choose = random.Random(seed)
    bk = [f"p({a},{b})." for a in range(8) for b in range(8) if choose.random() < 0.2]
    bk += [f"q({a})." for a in choose.sample(range(8), 3)]
    bk += ["r(X) :- p(X,X).", "r(X) :- p(X,Y), q(Y)."] if seed % 2 else ["r(0)."]
    labels = ["pos", "pos", "neg", "neg", "neg"]
    exs = [f"{label}(f({a}))." for label, a in zip(labels, choose.sample(range(8), 5))]
    return {"bk": "\n".join(bk), "exs": "\n".join(exs), "bias": BIAS}
