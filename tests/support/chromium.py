"""The system's Chromium, kept off the network."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

# The headless shell is the same engine with no browser around it, and costs a quarter less.
_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
_ON_MACOS = Path("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--accept-lang=en-US",  # the headless shell would ask for no language, and get Korean
]
# A page lives for seconds, so optimising its scripts on other threads never pays back.
_THRIFTY = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--js-flags=--max-optimized-bytecode-size=0,--no-maglev,--single-threaded-gc,--min-semi-space-size=64",
]


def find():
    found = [
        os.environ.get("CHROMIUM"),
        *map(shutil.which, _NAMES),
        _ON_MACOS.exists() and _ON_MACOS,
    ]
    return next(filter(None, found), None)


@contextmanager
def launched():
    if not (path := find()):
        raise RuntimeError("Chromium is missing. Run `make chromium`, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET + _THRIFTY)
        yield browser
        browser.close()


if __name__ == "__main__":
    raise SystemExit(0 if find() else 1)
