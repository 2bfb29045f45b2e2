"""The commands, as functions. Options are the command line's, with _ for -."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Union

from ._call import OnProgress, Path, call, call_learn_many
from ._errors import ERROR_KINDS, Error, UsageError
from ._results import Learned, Result

Clauses = Union[str, Iterable[str]]
# A result of learn(), or the path of a file.
Program = Union[Learned, Path]
# A path or a URL, or a database as pandas frames by their names.
Data = Union[Path, Mapping[str, Any]]


def _lines(clauses: Clauses) -> str:
    return clauses if isinstance(clauses, str) else "\n".join(clauses)


def _labelled(label: str, atoms: Iterable[str]) -> str:
    if isinstance(atoms, str):
        raise UsageError(f"{label} takes a list of atoms, not one string")
    return "".join(f"{label}({atom}).\n" for atom in atoms)


def _data(data: Data) -> tuple[Path, dict[str, str]]:
    """The path to pass for a task, a table or a database, and the files that stand behind it."""
    if not isinstance(data, Mapping):
        return data, {}
    from . import _frames  # It needs NumPy.
    return "<frames>", _frames.files("<frames>", data)


def learn(
    task: Data | None = None,
    *,
    bk: Clauses | None = None,
    exs: Clauses | None = None,
    bias: Clauses | None = None,
    pos: Iterable[str] | None = None,
    neg: Iterable[str] | None = None,
    progress: OnProgress | None = None,
    **options: object,
) -> Learned:
    """Learns the smallest program from a task, or a model from a table or a database.

    Args:
        task: A task folder, Aleph's files, a table or a database. That is an SQLite file, a
            PostgreSQL URL, a folder of CSV files, or a dict of pandas frames.
        bk, exs, bias: The text of bk.pl, exs.pl and bias.pl, whole or as lines. Each replaces the
            task's file. The background and the examples are programs, and run with your rights.
        pos, neg: Examples as atoms, such as "grandparent(ann, bob)", which are added to `exs`.
        progress: Called about ten times a second. Returning False ends the search.
        options: Those of `lakatos learn`, such as `noisy=True`, `max_vars=4` or `timeout=10`.

    Raises:
        InputError, UsageError: With the file, line and cause, or the option at fault.
        Interrupted: On Ctrl-C. It is a KeyboardInterrupt that holds the best result so far.
    """
    if pos is not None or neg is not None:
        listed = _labelled("pos", [] if pos is None else pos)
        listed += _labelled("neg", [] if neg is None else neg)
        exs = listed if exs is None else f"{_lines(exs)}\n{listed}"
    given = {"bk": bk, "exs": exs, "bias": bias}
    if task is None and (bk is None or exs is None):
        raise UsageError("learn() needs a path, or a background (bk) and examples (exs or pos)")
    path, files = _data("<task>" if task is None else task)
    for name, clauses in given.items():
        if clauses is not None:
            files[f"<{name}>"] = _lines(clauses)
            options["ex_file" if name == "exs" else f"{name}_file"] = f"<{name}>"
    return call(Learned, "learn", [path], options, files, progress)


def _outcome(line: dict[str, Any]) -> Learned | Error:
    if "error" in line:
        return ERROR_KINDS[line["error_kind"]](line["error"])
    return Learned(line["program"], line, line["succeeded"], tuple(line.get("notes", ())))


def learn_many(paths: Iterable[Path], **options: object) -> dict[str, Learned | Error]:
    """Learns from many tasks or tables, several at a time, and gives each path's result.

    A task that fails has its error in place of a result, and stops no other. The options are those
    of learn(), and apply to each task. `output` is a folder, whose tasks a rerun skips.
    """
    if isinstance(paths, (str, os.PathLike)):
        raise UsageError("learn_many() takes a list of paths, not one")
    given = [os.fspath(path) for path in paths]
    lines = map(json.loads, call_learn_many(given, options).text.split("\n")[:-1])
    paths_by_number = dict(enumerate(given, 1))
    return {paths_by_number.get(line["number"], line["task"]): _outcome(line)
            for line in sorted(lines, key=lambda line: int(line["number"]))}


def _source(program: Program | None) -> tuple[Path | None, dict[str, str]]:
    """The path to pass for a program, and the files that stand behind it."""
    if isinstance(program, Learned):
        return "<program>", {"<program>": program.program}
    return program, {}


def test(task: Data, program: Program, **options: object) -> Result:
    """Scores a program on a task, or a model on a table."""
    path, files = _source(program)
    data, tables = _data(task)
    return call(Result, "test", [data, path], options, files | tables)


def predict(model: Program, table: Data, **options: object) -> Result:
    """Applies a model to a table. The result's text is CSV."""
    path, files = _source(model)
    data, tables = _data(table)
    return call(Result, "predict", [path, data], options, files | tables)


def explain(task: Path, program: Program | None, atom: str, **options: object) -> Result:
    """Proves an atom from the background and a program, or shows where each rule fails."""
    path, files = _source(program)
    return call(Result, "explain", [task, path, atom], options, files)


def explain_row(model: Program, table: Data, **options: object) -> Result:
    """Shows why a row gets its class. Choose it by `row`, from 1, or in a database by `key`."""
    path, files = _source(model)
    data, tables = _data(table)
    return call(Result, "explain", [path, None, data], options, files | tables)


def abduce(task: Path, program: Program | None, atom: str, **options: object) -> Result:
    """Lists the minimal sets of facts that would make an atom follow."""
    path, files = _source(program)
    return call(Result, "abduce", [task, path, atom], options, files)


def facts(model: Program, table: Data, **options: object) -> Result:
    """Writes a table's rows as the Prolog facts that a model runs on."""
    path, files = _source(model)
    data, tables = _data(table)
    return call(Result, "facts", [path, data], options, files | tables)


def calibrate(model: Program, table: Data, **options: object) -> Result:
    """Fits a model's probabilities on labelled rows. The result's text is the new model."""
    path, files = _source(model)
    data, tables = _data(table)
    return call(Result, "calibrate", [path, data], options, files | tables)


def export(model: Program, to: str = "text", **options: object) -> Result:
    """Writes a model as "text", as a query for "sqlite" or "postgresql", or as "python"."""
    path, files = _source(model)
    return call(Result, "export", [path], {**options, "to": to}, files)


def compress(program: Program, **options: object) -> Result:
    """Makes a program smaller by inventing predicates."""
    path, files = _source(program)
    return call(Result, "compress", [path], options, files)


def structure(rules: Path, **options: object) -> Result:
    """Turns a weighted rule set or a decision list into a declarative model. Pass `as_`."""
    return call(Result, "structure", [rules], options)


def check(task: Data, **options: object) -> Result:
    """Validates and describes a task, or a database's tables, links and cut-offs."""
    path, files = _data(task)
    return call(Result, "check", [path], options, files)


def subsumes(general: str, specific: str, **options: object) -> Result:
    """Succeeds if the first rule theta-subsumes the second."""
    return call(Result, "subsumes", [general, specific], options)
