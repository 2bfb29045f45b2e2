"""Running one command of the library.

The command runs on a thread of its own, and the caller waits on a queue of its events. Signal
handlers and the user's callback thus run in ordinary Python, where an exception can cancel the
command; inside a ctypes callback it would be lost.
"""

from __future__ import annotations

import json
import os
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_char_p
from queue import SimpleQueue
from typing import Any, Generic, Optional, TypeVar, Union

from . import _library
from ._errors import ERRORS, Crashed, InputWarning, Interrupted, UsageError
from ._results import Progress, Result

Path = Union[str, "os.PathLike[str]"]
Files = Mapping[str, Union[str, bytes]]
OnProgress = Callable[[Progress], Optional[bool]]
R = TypeVar("R", bound=Result)


def _encode(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a NUL character")
    return encoded


def _decode(text: bytes) -> str:
    return text.decode(errors="replace")


def _option_text(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={setting}" for name, setting in value.items())
    if isinstance(value, (list, tuple)):
        return ",".join(map(str, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value).lower() if type(value).__name__ in ("bool", "bool_") else str(value)


class _Call(Generic[R]):
    def __init__(self, kind: type[R]) -> None:
        self.kind = kind
        self.events: SimpleQueue[Progress | None] = SimpleQueue()
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.result: R | None = None
        self.handle = _library.new()
        if not self.handle:
            raise MemoryError

    def __del__(self, free: Any = _library.free) -> None:
        free(self.handle)

    def check(self) -> None:
        error = _library.error(self.handle)
        if error:
            failure = ERRORS[error](_decode(_library.error_message(self.handle)))
            if isinstance(failure, Crashed):
                failure.result = self.result
            raise failure

    def configure(self, options: Mapping[str, object], files: Files) -> None:
        for name, value in options.items():
            if value is not None:
                flag = _encode(name.rstrip("_").replace("_", "-"))
                _library.set_option(self.handle, flag, _encode(_option_text(value)))
                self.check()
        for path, contents in files.items():
            data = contents.encode() if isinstance(contents, str) else contents
            _library.provide(self.handle, _encode(path), data, len(data))
            self.check()

    def perform(self, command: Any, operands: Sequence[object]) -> None:
        # The library keeps only addresses, so these must live until the command returns.
        on_message = _library.MessageCallback(self.take_message)
        on_progress = _library.ProgressCallback(self.take_progress)
        _library.on_message(self.handle, on_message, None)
        _library.on_progress(self.handle, on_progress, None)
        result = command(self.handle, *operands)
        try:
            if result:
                text = _decode(_library.result_text(result))
                fields = json.loads(_library.result_json(result))
                succeeded = _library.result_succeeded(result)
                self.result = self.kind(text, fields, succeeded, tuple(self.notes))
        finally:
            _library.result_free(result)
            self.events.put(None)

    def take_message(self, _: None, level: int, message: bytes) -> None:
        (self.warnings if level == _library.WARNING else self.notes).append(_decode(message))

    def take_progress(self, _: None, pointer: Any) -> bool:
        now = pointer.contents
        best_cost = now.best_cost if now.best_cost >= 0 else None
        estimate = (now.share_done, now.seconds_left) if now.share_done >= 0 else ()
        self.events.put(Progress(now.seconds, best_cost, now.lower_bound, now.errors, *estimate))
        return True

    def wait(self, worker: threading.Thread, progress: OnProgress | None) -> None:
        try:
            worker.start()
            for event in iter(self.events.get, None):
                if progress and event and progress(event) is False:
                    _library.cancel(self.handle)
        finally:
            _library.cancel(self.handle)
            if worker.is_alive():
                worker.join()


def call(
    kind: type[R],
    command: str,
    operands: Sequence[Path | None],
    options: Mapping[str, object],
    files: Files | None = None,
    progress: OnProgress | None = None,
) -> R:
    """Runs lakatos_<command>(), reading `files` in place of the disk's."""
    encoded = [None if operand is None else _encode(operand) for operand in operands]
    return _run(kind, _library.command(command, len(operands)), encoded, options, files, progress)


def call_learn_many(paths: Sequence[Path], options: Mapping[str, object]) -> Result:
    """The result's text has a line of JSON for each task."""
    array = (c_char_p * len(paths))(*map(_encode, paths))
    return _run(Result, _library.learn_many, [array, len(paths)], options, None, None)


def _run(
    kind: type[R],
    function: Any,
    encoded: Sequence[object],
    options: Mapping[str, object],
    files: Files | None,
    progress: OnProgress | None,
) -> R:
    running = _Call(kind)
    running.configure(options, files or {})
    try:
        running.wait(threading.Thread(target=running.perform, args=(function, encoded)), progress)
    except KeyboardInterrupt:
        raise Interrupted(running.result) from None
    for message in running.warnings:
        warnings.warn(message, InputWarning, stacklevel=4)
    running.check()
    if running.result is None:
        raise MemoryError("the result could not be read")
    return running.result
