"""The learner for tables, as a scikit-learn estimator."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, validation
from sklearn.utils.multiclass import check_classification_targets

from . import _arff
from ._call import call
from ._results import Learned, Result

_PLAIN_LABEL = re.compile(r"[^\s?=@(|!](?:[^\r\n\0(|!]*[^\s\0(|!])?")
_SINCE_1_6 = hasattr(validation, "validate_data")
_ANY_NAN = {"ensure_all_finite" if _SINCE_1_6 else "force_all_finite": False}


def _distinct(names: Iterable[object]) -> list[str]:
    """Column names as a table can hold them: trimmed, and different in more than case."""
    found: dict[str, str] = {}
    for given in names:
        name = " ".join(str(given).split()) or "x"
        while name.lower() in found:
            name += "_"
        found[name.lower()] = name
    return list(found.values())


def _label_texts(classes: Any) -> list[str]:
    """A class keeps its own name, unless a table would read that as something else."""
    texts = [_arff.spelling(label) for label in classes]
    return _distinct(
        text if _PLAIN_LABEL.fullmatch(text) else f"class {i}" for i, text in enumerate(texts)
    )


def _may_test(program: str, column: str) -> bool:
    """Prolog may spell a name with escapes, so only a plain one can be ruled out."""
    plain = re.fullmatch(r"\w[\w ]*\w", column, re.ASCII)
    return not plain or bool(re.search(rf"\b{column}\b", program))


def _frame_column(series: Any) -> Any:
    if series.dtype.kind in "mMc":
        raise ValueError(f"Column {series.name!r} holds {series.dtype}; make it numbers or text.")
    return series.to_numpy(dtype=None if isinstance(series.dtype, np.dtype) else object)


def _target_names(y: Any, count: int) -> list[object]:
    if hasattr(y, "columns"):
        return list(y.columns)
    if count == 1:
        return [getattr(y, "name", None) or "y"]
    return [f"y{i}" for i in range(count)]


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns layered rules with invented concepts, for one target or several.

    Numeric columns get thresholds. Text, boolean and categorical columns get tests of equality.
    Missing values need no imputation, and no column needs scaling or encoding.

    Args:
        effort: Multiplies the work spent on the search.
        structure: What the rules for several labels may use: "free", "flat", "chain", "blocks" or
            "layers".
        timeout: Seconds after which `fit` keeps its best model so far.
        n_jobs: Threads to use; None or -1 is one for each core. The model is the same with any.
        random_state: The seed. None is a fixed one, so that a fit repeats.

    Attributes:
        program_: The model as Prolog, which `lakatos predict` also reads.
        result_: The figures and notes of the fit.
        classes_: The classes or, with several targets, a list of each one's.
    """

    def __init__(
        self,
        *,
        effort: float = 1.0,
        structure: str = "free",
        timeout: float = 60.0,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.effort = effort
        self.structure = structure
        self.timeout = timeout
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> RuleClassifier:
        """Learns from an array or a frame; `y` has one column for each target."""
        columns = self._columns(X, reset=True)
        targets = self._targets(y, columns[0])
        classes, codes = zip(*(np.unique(target, return_inverse=True) for target in targets))
        if len(classes) == 1 and len(classes[0]) == 1:
            raise ValueError("y has one class, and learning needs two or more.")
        self.classes_ = classes[0] if len(classes) == 1 else list(classes)
        self.n_outputs_ = len(classes)

        features = getattr(self, "feature_names_in_", [f"x{i}" for i in range(len(columns))])
        names = _distinct([*features, *_target_names(y, len(targets))])
        dtypes = getattr(X, "dtypes", [None] * len(columns))
        self._names = names[: len(columns)]
        self._numeric = [
            str(dtype) != "category" and _arff.is_numeric(column)
            for dtype, column in zip(dtypes, columns)
        ]
        labels = [np.array(_label_texts(each))[code] for each, code in zip(classes, codes)]
        numeric = self._numeric + [False] * len(labels)
        table = _arff.table(names, numeric, columns + labels, len(labels))
        self.result_ = call(Learned, "learn", ["<X>"], self._options(), {"<X>": table})
        self.program_ = self.result_.program
        return self

    def predict(self, X: Any) -> Any:
        """Applies `program_`. With several targets, the result has a column for each."""
        validation.check_is_fitted(self, "program_")
        columns = self._columns(X, reset=False)
        used = [i for i, name in enumerate(self._names) if _may_test(self.program_, name)] or [0]
        table = _arff.table(
            [self._names[i] for i in used],
            [self._numeric[i] for i in used],
            [columns[i] for i in used],
            labels=0,
        )
        files = {"<program_>": self.program_, "<X>": table}
        result = call(Result, "predict", list(files), {}, files)
        _, *rows = csv.reader(result.text.split("\n")[:-1])
        if not result.succeeded:
            raise ValueError("program_ gives some row no class, or several.")
        predicted = []
        all_classes = self.classes_ if self.n_outputs_ > 1 else [self.classes_]
        for classes, texts in zip(all_classes, zip(*rows)):
            codes = {text: code for code, text in enumerate(_label_texts(classes))}
            predicted.append(classes[[codes[text] for text in texts]])
        return np.column_stack(predicted) if self.n_outputs_ > 1 else predicted[0]

    def _columns(self, X: Any, reset: bool) -> list[Any]:
        if hasattr(X, "iloc") and X.ndim == 2 and X.size:
            # One array for a whole frame would give all its columns one type.
            columns = [_frame_column(X.iloc[:, i]) for i in range(X.shape[1])]
        else:
            array = check_array(X, dtype=None, input_name="X", **_ANY_NAN)
            if array.dtype.kind == "U" and not hasattr(X, "dtype"):
                array = np.array(X, dtype=object)  # keeps the numbers in lists that also hold text
            X, columns = X if hasattr(X, "columns") else array, list(array.T)
        if _SINCE_1_6:
            validation.validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            self._check_feature_names(X, reset=reset)
            self._check_n_features(X, reset=reset)
        return columns

    def _targets(self, y: Any, column: Any) -> list[Any]:
        if y is None:
            raise ValueError("RuleClassifier requires y to be passed, but the target y is None.")
        y = check_array(y, ensure_2d=False, dtype=None, accept_sparse=True, input_name="y")
        y = y.toarray() if hasattr(y, "toarray") else y
        check_consistent_length(column, y)
        targets = list(y.reshape(len(y), -1).T)
        for target in targets:
            check_classification_targets(target)
        return targets

    def _options(self) -> dict[str, object]:
        seed = self.random_state
        if seed is not None and not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        threads = None if self.n_jobs is None or self.n_jobs < 0 else self.n_jobs
        shared = {name: getattr(self, name) for name in ("effort", "structure", "timeout")}
        return {**shared, "seed": seed, "threads": threads}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        """The same, for scikit-learn before 1.6."""
        kinds = ["2darray", "string"]
        return {"allow_nan": True, "multilabel": True, "multioutput": True, "X_types": kinds}
