"""Retakes the README's picture of Review, from the demo: `make screenshot`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.chromium import launched
from tests.support.paths import DOCS
from tests.support.processes import started

PICTURE = DOCS / "review.png"


def main():
    with (
        TemporaryDirectory() as folder,
        started("coachbench", Path(folder) / "demo", "demo") as demo,
        launched() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(demo.stdout.readline().strip())
        page.click(".item.change")
        page.wait_for_selector("[data-do=approve]:not([aria-disabled])")
        page.locator("svg.marks").nth(1).wait_for()
        page.mouse.move(640, 10)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
