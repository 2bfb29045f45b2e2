"""Running one command, and what it cost."""

import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

FAILED = "FAILED"


@dataclass(frozen=True)
class Measurement:
    wall: float
    cpu: float
    megabytes: float
    status: str

    @property
    def failed(self) -> bool:
        return self.status.startswith(FAILED)

    @property
    def finished(self) -> bool:
        """Whether its times are those of the whole job, so that a ratio means something."""
        return not self.failed and not self.status.startswith(("timeout", "memory"))


def _status(code: int, output: Path, errors: Path) -> str:
    if code == -signal.SIGKILL:
        return "timeout (killed)"
    if code not in (0, 1):
        last = errors.read_text(errors="replace").splitlines()[-1:]
        return " ".join([f"{FAILED} with {code}", *last])
    try:
        fields = dict(json.loads(output.read_bytes()))
    except (ValueError, TypeError):
        fields = {}
    status = str(fields.get("status", "no" if code else "ok"))
    return f"{status}, size {fields['size']}" if "size" in fields else status


def measure(command: Sequence[str], limit: float) -> Measurement:
    """The command is killed, with all that it started, after `limit` seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        output, errors, peak = (Path(scratch, name) for name in ("output", "errors", "peak"))
        # A child's peak memory counts its parent's at the fork, so a small program starts it.
        timed = ["time", "--quiet", "--format=%M", f"--output={peak}", *command]
        with output.open("wb") as out, errors.open("wb") as err:
            start = time.perf_counter()
            child = subprocess.Popen(timed, stdin=subprocess.DEVNULL, stdout=out, stderr=err,
                                     start_new_session=True)
        killer = threading.Timer(limit, os.killpg, (child.pid, signal.SIGKILL))
        killer.start()
        try:
            _, ended, usage = os.wait4(child.pid, 0)
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            wall = time.perf_counter() - start
            killer.cancel()
        child.returncode = os.waitstatus_to_exitcode(ended)
        return Measurement(wall, usage.ru_utime + usage.ru_stime, int(peak.read_text() or 0) / 1024,
                           _status(child.returncode, output, errors))
