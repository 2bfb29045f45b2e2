"""The learner for tables, as a scikit-learn classifier."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from ._columns import Column, spelling
from ._estimator import TableEstimator, distinct_names, row_weights

_LEAST_CLASS_WEIGHT = 1e-9


def _is_plain(label: str) -> bool:
    """Whether a table gives this text back as it is."""
    normal = unicodedata.is_normalized("NFC", label) and label.isprintable()
    return normal and label == label.strip() and label[:1] not in ("", "'")


def _label_texts(classes: Any) -> list[str]:
    """A class keeps its own name, unless a table would read that as something else."""
    texts = map(spelling, classes)
    return distinct_names(text if _is_plain(text) else f"class {i}" for i, text in enumerate(texts))


class RuleClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Learns layered rules with invented concepts, for one target or several.

    Numbers, dates and times get thresholds. Text, boolean and categorical columns get tests of
    equality. Missing values need no imputation, and no column needs scaling or encoding.

    Args:
        model: "rules", "score" for rules that add points, or "tree".
        class_weight: "balanced", or a dict from class to weight; a list of those for several
            targets.
        positive: The class that the rules are stated for, and that the next two refer to.
        fn_weight, fp_weight: What a missed positive and a false alarm cost.
        max_rules, max_literals, max_body: Limits on the rules, their size, and each one's length.
        types: A dict from a column's name to "number", "text", "date" or "time", where its dtype
            does not say what is meant.
        dates, decimal: "dmy", "mdy" or "ymd", and "point" or "comma", for strings such as
            01/02/03 and 1,234 that have two readings.
        effort: Multiplies the work spent on the search.
        structure: What the rules for several labels may use: "free", "flat", "chain", "blocks" or
            "layers".
        compress: Makes the model smaller by inventing more concepts.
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
        model: str = "rules",
        class_weight: Any = None,
        positive: Any = None,
        fn_weight: float | None = None,
        fp_weight: float | None = None,
        max_rules: int | None = None,
        max_literals: int | None = None,
        max_body: int | None = None,
        types: Mapping[str, str] | None = None,
        dates: str | None = None,
        decimal: str | None = None,
        effort: float = 1.0,
        structure: str = "free",
        compress: bool = False,
        timeout: float = 60.0,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.model = model
        self.class_weight = class_weight
        self.positive = positive
        self.fn_weight = fn_weight
        self.fp_weight = fp_weight
        self.max_rules = max_rules
        self.max_literals = max_literals
        self.max_body = max_body
        self.types = types
        self.dates = dates
        self.decimal = decimal
        self.effort = effort
        self.structure = structure
        self.compress = compress
        self.timeout = timeout
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> RuleClassifier:
        """Learns from an array, a frame or a sparse matrix; `y` has a column for each target.

        A row of weight 2 counts as that row twice.
        """
        features, rows = self._read(X, reset=True)
        targets = self._read_targets(y, rows)
        for target in targets:
            check_classification_targets(target)
        classes, codes = zip(*(np.unique(target, return_inverse=True) for target in targets))
        if len(classes) == 1 and len(classes[0]) == 1:
            raise ValueError("y has one class, and learning needs two or more.")
        self.classes_ = classes[0] if len(classes) == 1 else list(classes)
        self.n_outputs_ = len(classes)
        self._name_columns(y, len(targets))

        balanced = isinstance(self.class_weight, str) and self.class_weight == "balanced"
        texts = [np.array(_label_texts(each))[code] for each, code in zip(classes, codes)]
        labels = [Column("text", text) for text in texts]
        weights = row_weights(sample_weight, rows)
        self._learn(
            features,
            labels,
            weights,
            balanced=balanced,
            class_weights=None if balanced else self._class_weights(targets, weights),
            positive=self._positive_text(),
        )
        return self

    def predict(self, X: Any) -> Any:
        """Applies `program_`. With several targets, the result has a column for each."""
        _, columns = self._apply(X)
        predicted = []
        for classes, cells in zip(self._classes_by_target(), columns):
            # A class that looks like a formula is written with a quote in front.
            texts = _label_texts(classes)
            codes = {mark + text: code for code, text in enumerate(texts) for mark in ("", "'")}
            predicted.append(classes[[codes[cell] for cell in cells]])
        return np.column_stack(predicted) if self.n_outputs_ > 1 else predicted[0]

    def predict_proba(self, X: Any) -> Any:
        """The probability of each of `classes_`. With several targets, a list of such arrays."""
        header, columns = self._apply(X, scores=True)
        by_name, never = dict(zip(header, columns)), [0] * len(columns[0])
        found = []
        for target, classes in zip(self._target_names, self._classes_by_target()):
            prefix = f"{target} = " if self.n_outputs_ > 1 else ""
            names = (f"p({prefix}{text})" for text in _label_texts(classes))
            scores = np.array([by_name.get(name, never) for name in names], float).T
            found.append(scores / scores.sum(axis=1, keepdims=True))
        return found if self.n_outputs_ > 1 else found[0]

    def _classes_by_target(self) -> list[Any]:
        return list(self.classes_) if self.n_outputs_ > 1 else [self.classes_]

    def _class_weights(self, targets: list[Any], weights: Any) -> dict[str, float] | None:
        """As --class-weights takes them, for the classes that have a row of some weight."""
        if self.class_weight is None:
            return None
        given = [self.class_weight] if isinstance(self.class_weight, Mapping) else self.class_weight
        if isinstance(given, str) or len(given) != len(targets):
            raise ValueError('class_weight must be "balanced", or a dict for each target.')
        found = {}
        for name, target, own in zip(self._target_names, targets, given):
            classes = np.unique(target)
            factors = compute_class_weight(own, classes=classes, y=target)
            for label, text, factor in zip(classes, _label_texts(classes), factors):
                if weights[target == label].any():
                    found[f"{name} = {text}"] = factor or _LEAST_CLASS_WEIGHT
        return found

    def _positive_text(self) -> str | None:
        if self.positive is None:
            return None
        for classes in self._classes_by_target():
            for label, text in zip(classes, _label_texts(classes)):
                if label == self.positive:
                    return text
        raise ValueError(f"positive={self.positive!r} is not among the classes of y.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        """The same, for scikit-learn before 1.6."""
        return {"multilabel": True, "multioutput": True}
