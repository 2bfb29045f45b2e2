"""Builds the wheel with CMake alone, so that `pip install .` needs no package index.

`--config-settings build-dir=DIR` builds in DIR and keeps it, in place of a temporary folder.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

PLATFORM = re.sub(r"\W", "_", sysconfig.get_platform())
TAG = f"py3-none-{PLATFORM}"
MISSING_TOOLS = """Lakatos could not be built. It needs CMake, a C compiler, SWI-Prolog, clingo and
a few small libraries. On Debian or Ubuntu, `scripts/install-packages build` installs them."""


def _cmake(*arguments: str | Path) -> None:
    if not shutil.which("cmake") or subprocess.run(["cmake", *arguments]).returncode:
        sys.exit(MISSING_TOOLS)


def _stage(build: Path, stage: Path) -> None:
    # A conda environment may hold its own SWI-Prolog and clingo.
    in_conda = Path(sys.prefix, "conda-meta").is_dir()
    _cmake("-S", ".", "-B", build, *([f"-DCMAKE_PREFIX_PATH={sys.prefix}"] if in_conda else []))
    _cmake("--build", build, "-j", str(len(os.sched_getaffinity(0))))
    _cmake("--install", build, "--prefix", stage, "--component", "wheel", "--strip")
    # Wheels hold no links, so the library keeps one name.
    (library,) = (path for path in stage.glob("lakatos/*.so.*") if not path.is_symlink())
    library.rename(library.with_name("liblakatos.so"))


def _record(path: Path, stage: Path) -> str:
    contents = path.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{path.relative_to(stage)},sha256={digest},{len(contents)}\n"


def _pack(stage: Path, folder: Path) -> str:
    (info,) = stage.glob("*.dist-info")
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: lakatos\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    files = sorted(path for path in stage.rglob("*") if path.is_file())
    records = "".join(_record(path, stage) for path in files)
    (info / "RECORD").write_text(f"{records}{info.name}/RECORD,,\n")
    name = f"{info.stem}-{TAG}.whl"
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for path in [*files, info / "RECORD"]:
            wheel.write(path, path.relative_to(stage))
    return name


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        build = (config_settings or {}).get("build-dir", f"{scratch}/build")
        _stage(Path(build), Path(scratch, "stage"))
        return _pack(Path(scratch, "stage"), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    """Archives the last commit."""
    (version,) = re.findall(r"project\(lakatos VERSION (\S+)", Path("CMakeLists.txt").read_text())
    name = f"lakatos-{version}"
    about = f"Metadata-Version: 2.1\nName: lakatos\nVersion: {version}\n"
    options = [f"--prefix={name}/", f"--add-virtual-file={name}/PKG-INFO:{about}"]
    archive = Path(sdist_directory, f"{name}.tar.gz")
    subprocess.run(["git", "archive", *options, f"--output={archive}", "HEAD"], check=True)
    return archive.name
