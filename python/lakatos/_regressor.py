"""The learner for numbers, as a scikit-learn regressor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import check_array

from ._columns import Column
from ._estimator import TableEstimator, row_weights


class RuleRegressor(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """Learns a short list of rules that each add an amount to the prediction.

    It takes the same columns as `RuleClassifier`, and chooses its own size.

    Args:
        model: "score", or "tree" for a regression tree.
        max_rules, max_literals, max_body: Limits on the rules, their size, and each one's length.
        types, dates, decimal: How to read the columns, as for `RuleClassifier`.
        effort: Multiplies the most work that the search may do.
        timeout: Seconds after which `fit` keeps its best model so far.
        n_jobs: Threads to use; None or -1 is one for each core. The model is the same with any.
        random_state: The seed. None is a fixed one, so that a fit repeats.

    Attributes:
        program_: The model as Prolog, which `lakatos predict` also reads.
        result_: The figures and notes of the fit.
    """

    def __init__(
        self,
        *,
        model: str = "score",
        max_rules: int | None = None,
        max_literals: int | None = None,
        max_body: int | None = None,
        types: Mapping[str, str] | None = None,
        dates: str | None = None,
        decimal: str | None = None,
        effort: float = 1.0,
        timeout: float = 60.0,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.model = model
        self.max_rules = max_rules
        self.max_literals = max_literals
        self.max_body = max_body
        self.types = types
        self.dates = dates
        self.decimal = decimal
        self.effort = effort
        self.timeout = timeout
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> RuleRegressor:
        """Learns from an array, a frame or a sparse matrix; `y` has a column for each target."""
        if self.model not in ("score", "tree"):
            raise ValueError(f'model must be "score" or "tree", not {self.model!r}.')
        features, rows = self._read(X, reset=True)
        targets = [
            Column("number", check_array(target, ensure_2d=False, dtype=float, input_name="y"))
            for target in self._read_targets(y, rows)
        ]
        self.n_outputs_ = len(targets)
        self._name_columns(y, len(targets))
        # Otherwise a target of few distinct values would be taken for classes.
        types = {**(self.types or {}), **dict.fromkeys(self._target_names, "number")}
        self._learn(features, targets, row_weights(sample_weight, rows), types=types)
        return self

    def predict(self, X: Any) -> Any:
        """Applies `program_`. With several targets, the result has a column for each."""
        predicted = np.array(self._apply(X)[1], float).T
        return predicted if self.n_outputs_ > 1 else predicted[:, 0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        """The same, for scikit-learn before 1.6."""
        return {"multioutput": True}
