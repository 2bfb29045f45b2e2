"""A PostgreSQL server of the tests' own, on a free port of the loopback interface."""

import csv
import io
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def programs():
    """Debian keeps the server's programs off the path."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda f: int(f.parent.name))
    return folders[-1] if folders else Path(shutil.which("initdb")).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp())
        self.port, self.password = free_port(), secrets.token_hex()
        (self.folder / "password").write_text(self.password)
        # The server refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.serve("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--username=tester",
                   "--auth=password", "--pwfile=password")
        self.serve("pg_ctl", "start", "--wait", "--log=log", "--options",
                   f"-h 127.0.0.1 -p {self.port} -k '' -F -c jit=off")

    def serve(self, program, *arguments):
        subprocess.run([programs() / program, "--pgdata=data", *arguments], cwd=self.folder,
                       env={}, user=self.user, stdout=subprocess.DEVNULL, check=True)

    def stop(self):
        self.serve("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self.folder)

    def rows(self, script):
        """Runs a script in a session of its own, and returns what it selects, header first."""
        done = subprocess.run(
            [programs() / "psql", "--no-psqlrc", "--quiet", "--csv", "--set=ON_ERROR_STOP=1",
             "--host=127.0.0.1", f"--port={self.port}", "--username=tester", "postgres"],
            env={"PGPASSWORD": self.password, "PGCLIENTENCODING": "UTF8"}, input=script,
            capture_output=True, encoding="utf-8", timeout=60)
        assert done.returncode == 0, done.stderr
        return list(csv.reader(io.StringIO(done.stdout)))
