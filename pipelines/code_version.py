"""A name for the code that computes, so that results of other code are never mixed with its own."""

from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Final

_LIBRARIES: Final = ("msgspec", "numpy", "polars")


@cache
def code_version() -> str:
    """Changes with any edit to `pipelines`, released or not, and with the libraries under it."""
    root = Path(__file__).parent
    digest = sha256(" ".join(map(version, _LIBRARIES)).encode())
    for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
        digest.update(f"\0{name}\0".encode() + (root / name).read_bytes())
    return digest.hexdigest()[:16]
