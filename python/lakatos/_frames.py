"""A mapping of names to pandas frames, as the files of a database in memory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arff
from ._columns import Column, series_column
from ._errors import UsageError


def _dates(values: Any) -> Any:
    """As a database prints them, so that a date is the same key in every frame."""
    known = values[~np.isnat(values)]
    unit: Any = next((u for u in ("D", "s") if (known == known.astype(f"M8[{u}]")).all()), "ms")
    texts = np.char.replace(np.datetime_as_string(values, unit), "T", " ")
    return np.where(np.isnat(values), "", texts).astype(object)


def _printed_blob(value: object) -> object:
    return "\\x" + value.hex() if isinstance(value, (bytes, bytearray, memoryview)) else value


def _column(series: Any) -> Column:
    """The cells alone settle the type, as they do in every other kind of database."""
    if series.empty:
        return Column("inferred", np.empty(0, object))
    if str(series.dtype).startswith("Sparse"):
        series = series.sparse.to_dense()
    if series.dtype == object and set(map(type, series)) & {bytes, bytearray, memoryview}:
        series = series.map(_printed_blob)
    values = series_column(series).values
    return Column("inferred", _dates(values) if values.dtype.kind == "M" else values)


def _table(name: str, frame: Any) -> str:
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise UsageError(f"the table {name!r} must be a DataFrame, not {type(frame).__name__}")
    # An index that has a name is a key, as set_index() leaves it.
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    frame = frame.reset_index(levels) if levels else frame
    columns = {str(label): _column(series) for label, series in frame.items()}
    if not columns or len(columns) < frame.shape[1]:
        raise UsageError(f"the table {name!r} needs columns, each with a name of its own")
    return _arff.table(columns, len(frame))


def files(folder: str, frames: Mapping[str, Any]) -> dict[str, str]:
    if not frames or not all(isinstance(name, str) and name for name in frames):
        raise UsageError("a database needs one table or more, each under its name")
    return {f"{folder}/{name}.arff": _table(name, frame) for name, frame in frames.items()}
