"""Arrays as ARFF, the table format that states each column's type and keeps every row."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np

MISSING = "?"
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": " ", "\0": " "})


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def _is_missing(value: object) -> bool:
    # The markers of pandas are told by name, since it may not be installed.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(value, Real) and value != value


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def spelling(value: Any) -> str:
    """The same for 1 and 1.0, as a column of integers turns to floats when one is missing."""
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if not _is_number(value):
        return str(value)
    if abs(value) == float("inf"):
        raise ValueError("Input X contains infinity.")
    return str(int(value)) if value == int(value) else repr(float(value))


def is_numeric(column: Any) -> bool:
    if column.dtype.kind != "O":
        return column.dtype.kind in "iuf"
    return all(_is_number(value) or _is_missing(value) for value in column)


def _cell(value: object) -> str:
    if _is_missing(value):
        return MISSING
    return spelling(value) if _is_number(value) else _quoted(spelling(value))


def _cells(column: Any) -> Iterable[str]:
    if column.dtype.kind == "O":
        if not all(issubclass(kind, Hashable) for kind in set(map(type, column))):
            return map(_cell, column)
        # The cache is typed to keep True apart from 1.
        return map(functools.lru_cache(None, typed=True)(_cell), column)
    values, places = np.unique(column, return_inverse=True)
    # Fractions are most of a large table's distinct values, so they take the short way.
    fractional = values % 1 > 0 if column.dtype.kind == "f" else np.zeros(len(values), bool)
    texts = np.empty(len(values), object)
    texts[fractional] = list(map(repr, values[fractional].astype(float).tolist()))
    texts[~fractional] = list(map(_cell, values[~fractional].tolist()))
    return list(texts[places])


def table(names: list[str], numeric: list[bool], columns: list[Any], labels: int) -> str:
    """The last `labels` columns are the targets."""
    lines = [f"@relation 'data: -C {-labels}'"]
    for name, is_number in zip(names, numeric):
        lines.append(f"@attribute {_quoted(name)} {'numeric' if is_number else 'string'}")
    with np.errstate(invalid="ignore"):
        rows = map(",".join, zip(*map(_cells, columns)))
    return "\n".join([*lines, "@data", *rows, ""])
