"""The command lines that run a build of Lakatos: itself, or a client of its C or Python API."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Product:
    build: Path
    scratch: Path
    timeout: float
    memory: int
    threads: int = 2

    def command(self, *words: object, as_json: bool = True) -> list[str]:
        limits = ["--timeout", self.timeout, "--memory", self.memory, "--threads", self.threads]
        form = ["--json"] if as_json else []
        return [str(word) for word in (self.build / "lakatos", *words, *limits, *form)]

    def model(self, table: Path) -> Path:
        """A model of the table, which is learned once."""
        model = table.with_name("model.pl")
        if not model.exists():
            subprocess.run(self.command("learn", table, "--effort", 0.05, "--output", model),
                           capture_output=True, check=True)
        return model

    def from_c(self, path: Path, calls: int) -> list[str]:
        return [str(word) for word in (self.build / "bench_calls", path, calls, self.threads)]

    def from_python(self, path: Path, calls: int) -> list[str]:
        """Lays the package out as a wheel would, so that nothing needs installing."""
        package = self.scratch / "python" / "lakatos"
        shutil.copytree(HERE.parent / "python" / "lakatos", package, dirs_exist_ok=True)
        (package / "liblakatos.so").unlink(missing_ok=True)
        (package / "liblakatos.so").symlink_to((self.build / "liblakatos.so").resolve())
        return ["env", f"PYTHONPATH={package.parent}", sys.executable, str(HERE / "calls.py"),
                str(path), str(calls), str(self.threads)]
