"""What the package raises and warns."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Result


class Error(Exception):
    """The base of every error that Lakatos reports."""


class InputError(Error, ValueError):
    """A file is missing or wrong. The message has the file, the line and the cause."""


class UsageError(Error, ValueError):
    """An option is unknown, or its value is out of range."""


class OutOfMemory(Error, MemoryError):
    """Memory ran out before there was any result."""


class Stopped(Error):
    """The time limit or a cancellation came before there was any result."""


class SystemFailure(Error, OSError):
    """The operating system refused, as with a full disk."""


class Crashed(Error):
    """The worker process died. `result` is its best so far, if it had one."""

    result: Result | None = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a command. `result` is its best so far, if it had one."""

    def __init__(self, result: Result | None = None) -> None:
        super().__init__()
        self.result = result


class InputWarning(UserWarning):
    """Something in the input is probably a mistake, such as an undefined predicate."""


# By lakatos_error_t.
ERRORS = {1: InputError, 2: UsageError, 3: OutOfMemory, 4: Stopped, 5: SystemFailure, 6: Crashed}
# By "error_kind" in a task's line of JSON.
ERROR_KINDS = dict(
    zip("bad_input bad_usage no_memory stopped system crashed".split(), ERRORS.values())
)

# Tracebacks then show the names that users can import.
for _kind in (Error, Interrupted, InputWarning, *ERRORS.values()):
    _kind.__module__ = "lakatos"
