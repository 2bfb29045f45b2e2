"""The declarations of lakatos.h."""

from __future__ import annotations

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_long, c_size_t, c_void_p
from pathlib import Path
from typing import Any

WARNING = 1


class Progress(ctypes.Structure):
    _fields_ = [
        ("seconds", c_double),
        ("best_cost", c_double),
        ("lower_bound", c_double),
        ("errors", c_long),
        ("tasks", c_long),
        ("tasks_ended", c_long),
        ("share_done", c_double),
        ("seconds_left", c_double),
    ]


MessageCallback = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
ProgressCallback = CFUNCTYPE(c_bool, c_void_p, POINTER(Progress))

_library = ctypes.CDLL(str(Path(__file__).with_name("liblakatos.so")))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, *arguments)((f"lakatos_{name}", _library))


def command(name: str, operands: int) -> Any:
    return _declare(name, c_void_p, c_void_p, *[c_char_p] * operands)


learn_many = _declare("learn_many", c_void_p, c_void_p, POINTER(c_char_p), c_size_t)
version = _declare("version", c_char_p)
new = _declare("new", c_void_p)
free = _declare("free", None, c_void_p)
error = _declare("error", c_int, c_void_p)
error_message = _declare("error_message", c_char_p, c_void_p)
set_option = _declare("set", c_bool, c_void_p, c_char_p, c_char_p)
provide = _declare("provide", c_bool, c_void_p, c_char_p, c_char_p, c_size_t)
on_message = _declare("on_message", None, c_void_p, MessageCallback, c_void_p)
on_progress = _declare("on_progress", None, c_void_p, ProgressCallback, c_void_p)
cancel = _declare("cancel", None, c_void_p)
result_text = _declare("result_text", c_char_p, c_void_p)
result_json = _declare("result_json", c_char_p, c_void_p)
result_succeeded = _declare("result_succeeded", c_bool, c_void_p)
result_free = _declare("result_free", None, c_void_p)
