"""Lakatos learns the smallest logic program from examples, and layered rules from tables.

>>> import lakatos
>>> print(lakatos.learn("examples/grandparent").rules[0])
grandparent(A,B) :- parent(A,C), parent(C,B).
"""

from typing import TYPE_CHECKING

from . import _library
from ._commands import (
    abduce,
    calibrate,
    check,
    compress,
    explain,
    explain_row,
    export,
    facts,
    learn,
    learn_many,
    predict,
    structure,
    subsumes,
    test,
)
from ._errors import (
    Crashed,
    Error,
    InputError,
    InputWarning,
    Interrupted,
    OutOfMemory,
    Stopped,
    SystemFailure,
    UsageError,
)
from ._results import Learned, Literal, Progress, Result, Rule, Score

if TYPE_CHECKING:
    from ._classifier import RuleClassifier as RuleClassifier  # noqa: F401
    from ._regressor import RuleRegressor as RuleRegressor  # noqa: F401
else:

    def __getattr__(name: str) -> type:
        # scikit-learn is optional, and takes longer to import than most tasks take to learn.
        if name not in ("RuleClassifier", "RuleRegressor"):
            raise AttributeError(f"module 'lakatos' has no attribute {name!r}")
        from . import _classifier, _regressor

        return _regressor.RuleRegressor if name == "RuleRegressor" else _classifier.RuleClassifier


__version__: str = _library.version().decode()

__all__ = [
    "Crashed",
    "Error",
    "InputError",
    "InputWarning",
    "Interrupted",
    "Learned",
    "Literal",
    "OutOfMemory",
    "Progress",
    "Result",
    "Rule",
    "Score",
    "Stopped",
    "SystemFailure",
    "UsageError",
    "abduce",
    "calibrate",
    "check",
    "compress",
    "explain",
    "explain_row",
    "export",
    "facts",
    "learn",
    "learn_many",
    "predict",
    "structure",
    "subsumes",
    "test",
]
