"""Finds what a wheel carries inside the package, and a checkout keeps beside it."""

from pathlib import Path


def notebooks_folder() -> Path:
    return _folder("_notebooks", in_a_checkout="notebooks")


def samples_folder() -> Path:
    return _folder("_samples", in_a_checkout="data-samples")


def _folder(packaged: str, in_a_checkout: str) -> Path:
    package = Path(__file__).parent
    return package / packaged if (package / packaged).is_dir() else package.parent / in_a_checkout
