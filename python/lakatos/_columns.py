"""Arrays, frames and sparse matrices as typed columns, whose cells are spelled as in a file."""

from __future__ import annotations

import datetime
import functools
import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

# From here on a float cannot tell neighbouring integers apart, so such an integer is a code.
_EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class Column:
    """`type` is as in --types, or "inferred" for what the cells show, as in a file.

    A sparse column holds the values of `rows` alone, and else 0.
    """

    type: str
    values: Any
    rows: Any = None

    def cells(self) -> Any:
        """The text of each value, which is empty for a missing one."""
        if self.values.dtype.kind == "O":
            return np.array(_spell_objects(self.values), object)
        distinct, places = np.unique(self.values, return_inverse=True)
        return _spell_array(distinct)[places]


def _type_of(value: object) -> str | None:
    """None for a missing value. Those of pandas are told by name, as it may not be installed."""
    if isinstance(value, str):
        return None if value.strip() in ("", "?") else "text"
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, (np.datetime64, np.timedelta64)):
        return None if np.isnat(value) else "date" if value.dtype.kind == "M" else "number"
    if isinstance(value, Decimal):
        return None if value.is_nan() else "number"
    if isinstance(value, Real) and not isinstance(value, bool):
        return None if value != value else "number"
    if isinstance(value, datetime.timedelta):
        return "number"
    if isinstance(value, datetime.date):
        return "date"
    return "time" if isinstance(value, datetime.time) else "text"


def _spell_number(value: Any) -> str:
    """The same for 1 and 1.0, as a column of integers turns to floats when one is missing."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    elif isinstance(value, np.timedelta64):
        value = value / np.timedelta64(1, "s")
    if isinstance(value, Integral) or abs(value) < 1e18 and value == int(value):
        return str(int(value))
    # A float32 is written with its own few digits, as it would be in a file.
    return str(value) if isinstance(value, np.floating) else repr(float(value))


def spelling(value: Any) -> str:
    kind = _type_of(value)
    if kind is None:
        return ""
    if kind == "number":
        return _spell_number(value)
    if isinstance(value, datetime.time):
        return value.replace(tzinfo=None).isoformat("milliseconds")
    if isinstance(value, datetime.date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def _for_each(function: Any, values: Any) -> list[Any]:
    """Calls the function once for each distinct value, where that can be told."""
    if all(issubclass(kind, Hashable) for kind in set(map(type, values))):
        # The cache is typed to keep True apart from 1.
        function = functools.lru_cache(None, typed=True)(function)
    return list(map(function, values))


def _spell_objects(values: Any) -> list[str]:
    return _for_each(spelling, values)


def _spell_array(values: Any) -> Any:
    if values.dtype.kind == "M":
        return np.where(np.isnat(values), "", np.datetime_as_string(values, "ms")).astype(object)
    texts = np.empty(len(values), object)
    # Fractions are most of a large table's distinct values, so they take the short way.
    with np.errstate(invalid="ignore"):
        quick = values % 1 > 0 if values.dtype == np.float64 else np.zeros(len(values), bool)
    texts[quick] = list(map(repr, values[quick].tolist()))
    texts[~quick] = list(map(spelling, values[~quick]))
    return texts


def _is_code(value: object) -> bool:
    return isinstance(value, (Integral, Decimal)) and _EXACT_INTEGERS <= abs(float(value)) < np.inf


def _type_of_strings(values: Any) -> str:
    """`read_csv` leaves dates and amounts as strings. Numerals alone are strings on purpose."""
    texts = {value for value in values if isinstance(value, str) and _type_of(value)}
    has_digits = any(map(re.compile(r"\d").search, texts))
    numerals = all(map(re.compile(r"\s*[-+]?[\d.]+\s*").fullmatch, texts))
    dotted = any(text.count(".") > 1 for text in texts)
    return "inferred" if has_digits and (dotted or not numerals) else "text"


def _type_of_objects(values: Any) -> str:
    """Words among numbers or dates stay words, as they do in a file."""
    types: Counter[str] = Counter(filter(None, _for_each(_type_of, values)))
    commonest = max(types, key=lambda kind: (types[kind], kind != "text"), default="number")
    if commonest == "text":
        return _type_of_strings(values)
    return "text" if commonest == "number" and any(_for_each(_is_code, values)) else commonest


def array_column(values: Any) -> Column:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported.")
    if kind == "O":
        return Column(_type_of_objects(values), values)
    if kind == "U":
        return Column(_type_of_strings(values.tolist()), values)
    if kind == "m":
        return Column("number", values / np.timedelta64(1, "s"))
    if kind in "iu" and (_is_code(values.max()) or _is_code(values.min())):
        return Column("text", values)
    return Column("date" if kind == "M" else "number" if kind in "iuf" else "text", values)


def _sparse_column(values: Any, rows: Any) -> Column:
    return Column("number", values.astype(int) if values.dtype.kind == "b" else values, rows)


def series_column(series: Any) -> Column:
    dtype = series.dtype
    if str(dtype) == "category":
        return Column("text", series.to_numpy(dtype=object))
    if str(dtype).startswith("Sparse") and dtype.kind in "iufb" and dtype.fill_value == 0:
        return _sparse_column(series.array.sp_values, series.array.sp_index.indices)
    if str(dtype).startswith("period"):
        return array_column(series.dt.start_time.to_numpy())
    if getattr(dtype, "tz", None):
        return array_column(series.dt.tz_convert(None).to_numpy())
    return array_column(series.to_numpy(dtype=None if isinstance(dtype, np.dtype) else object))


def matrix_columns(matrix: Any) -> list[Column]:
    """Of a sparse matrix, which is left as it is."""
    by_column = matrix.tocsc(copy=True)
    by_column.sum_duplicates()
    spans = map(slice, by_column.indptr[:-1], by_column.indptr[1:])
    return [_sparse_column(by_column.data[span], by_column.indices[span]) for span in spans]
