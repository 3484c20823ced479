"""Starts `marimo edit` on a coach's own notebook."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from pipelines.records.findings import Refusal
from workbench.cli.shell import Shell
from workbench.shipped import notebooks_folder


def edit_notebook(shell: Shell, path: Path, port: int, *, browser: bool) -> int:
    """Returns marimo's exit status. A file that exists is opened as it is, never replaced."""
    if path.suffix != ".py":
        raise Refusal("notebook_not_python", path=str(path))
    variables = {
        "COACHBENCH_HOME": str(shell.home.path),
        "COACHBENCH_LANG": shell.say.language,
        "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1",
    }
    if not path.exists():
        path.write_bytes((notebooks_folder() / "starter.py").read_bytes())
        shell.warn(shell.say("cli.notebook_made", path=path))
    shell.warn(shell.say("cli.notebook_caution"))
    command = [sys.executable, "-m", "marimo", "--yes", "edit", str(path.absolute())]
    command += ["--host=127.0.0.1", "--token", "--no-sandbox"]
    command += [f"--port={port}"] if port else []
    command += [] if browser else ["--headless"]
    # marimo saves the outputs, which are health data, beside the notebook.
    with subprocess.Popen(command, env=os.environ | variables, umask=0o077) as marimo:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal tells marimo itself
        signal.signal(signal.SIGTERM, lambda *_: marimo.terminate())
        return marimo.wait()
