"""Saves a report, a table or a chart as a file that only its owner can read."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pipelines.records.findings import Refusal


def require_writable(path: Path, inputs: Sequence[Path] = ()) -> None:
    """For asking before slow work. `inputs` are the files read, which must not be overwritten."""
    if path.exists() and any(path.samefile(each) for each in inputs):
        raise Refusal("report_is_input", path=str(path))
    is_something_else = path.exists() and not path.is_file()
    if is_something_else or not os.access(path.parent, os.W_OK):
        raise Refusal("report_unwritable", path=str(path))


def save(path: Path, content: str | bytes) -> None:
    """The file is replaced whole, so an older one's wider permissions do not carry over."""
    require_writable(path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".report-") as folder:
            descriptor, staged = tempfile.mkstemp(dir=folder)  # mode 0600
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode("utf-8") if isinstance(content, str) else content)
            Path(staged).replace(path)
    except OSError as error:
        raise Refusal("report_unwritable", path=str(path)) from error
