"""Where the marimo notebooks are."""

from pathlib import Path


def notebooks_folder() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(__file__).parent
    packaged = package / "_notebooks"
    return packaged if packaged.is_dir() else package.parent / "notebooks"
