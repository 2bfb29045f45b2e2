"""What the scikit-learn estimators share: their input as a table, and the calls of the library."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state, validation

from . import _arff
from ._call import call
from ._columns import Column, array_column, matrix_columns, series_column
from ._errors import InputWarning
from ._results import Learned, Result

_SINCE_1_6 = hasattr(validation, "validate_data")
_ANY_NAN = {"ensure_all_finite" if _SINCE_1_6 else "force_all_finite": False}


def distinct_names(names: Iterable[object]) -> list[str]:
    """Names as a table can hold them: trimmed, and different in more than case."""
    found: dict[str, str] = {}
    for given in names:
        name = " ".join(str(given).split()) or "x"
        while name.lower() in found:
            name += "_"
        found[name.lower()] = name
    return list(found.values())


def _target_names(y: Any, count: int) -> list[object]:
    if hasattr(y, "columns"):
        return list(y.columns)
    if count == 1:
        return [getattr(y, "name", None) or "y"]
    return [f"y{i}" for i in range(count)]


def _may_be_tested(names: list[str], program: str) -> list[int]:
    """Prolog may spell a name with escapes, so only a plain one can be ruled out."""
    words = set(re.findall(r"\w+", program))
    plain = re.compile(r"[\w ]+", re.ASCII).fullmatch
    return [i for i, name in enumerate(names) if not plain(name) or words >= set(name.split())]


def row_weights(sample_weight: Any, rows: int) -> Any:
    if sample_weight is None or np.isscalar(sample_weight):
        return np.full(rows, 1 if sample_weight is None else sample_weight, float)
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows.")
    if (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must not be negative, nor zero in every row.")
    return weights


def _chosen_rows(column: Column, chosen: Any, places: Any) -> Column:
    """`places` has the number that each chosen row gets."""
    if column.rows is None:
        return Column(column.type, column.values[chosen])
    listed = chosen[column.rows]
    return Column(column.type, column.values[listed], places[column.rows[listed]])


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Every parameter of a subclass is an option of `lakatos learn`, unless it is listed here."""

    _OWN_PARAMETERS = ("class_weight", "n_jobs", "random_state", "types")

    def _read(self, X: Any, reset: bool) -> tuple[list[Column], int]:
        """The columns, and the number of rows."""
        if hasattr(X, "iloc") and X.ndim == 2 and X.size:
            # One array for a whole frame would give all its columns one type.
            columns = [series_column(series) for _, series in X.items()]
        else:
            array = check_array(X, dtype=None, accept_sparse="csc", input_name="X", **_ANY_NAN)
            if array.dtype.kind == "U" and not hasattr(X, "dtype"):
                array = np.array(X, dtype=object)  # keeps the numbers in lists that also hold text
            columns = matrix_columns(array) if issparse(array) else list(map(array_column, array.T))
            X = X if hasattr(X, "columns") else array
        if _SINCE_1_6:
            validation.validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            self._check_feature_names(X, reset=reset)
            self._check_n_features(X, reset=reset)
        return columns, X.shape[0]

    def _read_targets(self, y: Any, rows: int) -> list[Any]:
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        y = check_array(y, ensure_2d=False, dtype=None, accept_sparse=True, input_name="y")
        y = y.toarray() if issparse(y) else y
        validation.check_consistent_length(range(rows), y)
        return list(y.reshape(len(y), -1).T)

    def _name_columns(self, y: Any, targets: int) -> None:
        count = self.n_features_in_
        features = getattr(self, "feature_names_in_", [f"x{i}" for i in range(count)])
        names = distinct_names([*features, *_target_names(y, targets), "sample_weight"])
        self._names, self._target_names = names[:count], names[count:-1]
        self._weights_name = names[-1]

    def _options(self) -> dict[str, object]:
        seed = self.random_state
        if seed is not None and not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        parameters = self.get_params().items()
        return {
            **{name: value for name, value in parameters if name not in self._OWN_PARAMETERS},
            "seed": seed,
            "threads": None if self.n_jobs is None or self.n_jobs < 0 else self.n_jobs,
            "types": self.types,
            # Only a name can show that a column which counts the rows was not meant as a feature.
            "all_columns": not hasattr(self, "feature_names_in_"),
        }

    def _learn(
        self, features: list[Column], targets: list[Column], weights: Any, **more: object
    ) -> None:
        """Sets `result_` and `program_`. A row of weight 0 plays no part, not even in the types."""
        named = dict(zip(self._names, features))
        options = {**self._options(), **more}
        if (weights != 1).any():
            named[self._weights_name] = Column("number", weights)
            options["weights"] = self._weights_name
        named.update(zip(self._target_names, targets))
        chosen = weights > 0
        if not chosen.all():
            places = chosen.cumsum() - 1
            named = {name: _chosen_rows(column, chosen, places) for name, column in named.items()}
        table = _arff.table(named, int(chosen.sum()), len(targets))
        self.result_ = call(Learned, "learn", ["<X>"], options, {"<X>": table})
        self.program_ = self.result_.program
        for note in self.result_.notes:
            if "identifies the rows" in note:
                warnings.warn(f"{note}; list it in `types` to use it", InputWarning, stacklevel=3)

    def _apply(self, X: Any, **options: object) -> tuple[list[str], list[tuple[str, ...]]]:
        """The header and the columns of `lakatos predict`."""
        validation.check_is_fitted(self, "program_")
        columns, rows = self._read(X, reset=False)
        used = _may_be_tested(self._names, self.program_) or [0]
        named: Mapping[str, Column] = {self._names[i]: columns[i] for i in used}
        files = {"<program_>": self.program_, "<X>": _arff.table(named, rows)}
        types = {name: kind for name, kind in (self.types or {}).items() if name in named}
        result = call(Result, "predict", list(files), {**options, "types": types}, files)
        if not result.succeeded:
            raise ValueError("program_ gives some row no class, or several.")
        header, *predicted = csv.reader(io.StringIO(result.text, newline="\n"))
        return header, list(zip(*predicted))

    def export(self, to: str = "text", **options: object) -> str:
        """The model as sentences, or with `to` as "sqlite", "postgresql" or "python" as code."""
        validation.check_is_fitted(self, "program_")
        files = {"<program_>": self.program_}
        return call(Result, "export", list(files), {"to": to, **options}, files).text

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        """The same, for scikit-learn before 1.6."""
        return {"allow_nan": True, "X_types": ["2darray", "string", "sparse"]}
