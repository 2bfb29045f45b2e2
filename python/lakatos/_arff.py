"""Columns as ARFF, the table format that states their types, keeps every row, and can be sparse."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._columns import Column

_DECLARATIONS = {
    "number": "numeric",
    "text": "string",
    "date": "date",
    "time": "date HH:mm:ss.SSS",
    "inferred": "inferred",
}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": " ", "\0": " "})


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'" if text else "?"


def _cells(column: Column) -> Any:
    cells = column.cells()
    if column.values.dtype.kind in "iufM":
        return np.where(cells == "", "?", cells)
    return np.array(list(map(functools.lru_cache(None)(_quoted), cells)), object)


def _sparse_rows(columns: list[Column], count: int) -> Iterable[str]:
    rows = np.concatenate([np.arange(count) if c.rows is None else c.rows for c in columns])
    cells = np.concatenate([f"{index} " + _cells(c) for index, c in enumerate(columns)])
    ordered = cells[np.argsort(rows, kind="stable")].tolist()
    ends = np.bincount(rows, minlength=count).cumsum().tolist()
    return ("{" + ",".join(ordered[start:end]) + "}" for start, end in zip([0, *ends], ends))


def table(named: Mapping[str, Column], rows: int, labels: int = 0) -> str:
    """The last `labels` columns are the targets."""
    lines = [f"@relation 'data: -C {-labels}'"]
    lines += (f"@attribute {_quoted(name)} {_DECLARATIONS[c.type]}" for name, c in named.items())
    columns = list(named.values())
    if any(column.rows is not None for column in columns):
        data = _sparse_rows(columns, rows)
    else:
        data = map(",".join, zip(*(_cells(column).tolist() for column in columns)))
    return "\n".join([*lines, "@data", *data, ""])
