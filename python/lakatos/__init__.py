"""Lakatos learns the smallest logic program from examples, and layered rules from tables.

>>> import lakatos
>>> print(lakatos.learn("examples/grandparent").rules[0])
grandparent(A,B) :- parent(A,C), parent(C,B).
"""

from . import _library
from ._commands import learn
from ._errors import (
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

__version__: str = _library.version().decode()

__all__ = [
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
    "learn",
]
