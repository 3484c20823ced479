"""Installs coachbench as a user would, outside the checkout, and tries its demo in a browser.

`make test-install` runs this. It needs the package index, and the git URL installs the last commit.
The pages are saved as pictures in `dist/`.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PATIENCE_MS, Window
from tests.support import chromium
from tests.support.paths import ROOT
from tests.support.processes import BIN, run, started

PICTURES = ROOT / "dist"
# Each page, and something on it that needs the packaged files.
PAGES = {
    "review/": ".charts svg.marks",
    "customers/": ".main h1",
    "deliveries/": ".main table",
    "trends/": ".main svg.marks",
    "cohort/": ".main svg.marks",
    "what-if/": ".main svg.marks",
    "practice/?tab=catalog": "text=200 added",
}

expect.set_options(timeout=PATIENCE_MS)


def uv(*arguments):
    subprocess.run([BIN / "uv", "--quiet", *arguments], check=True, timeout=900)


@pytest.fixture(params=["wheel", "git"])
def installed(request, monkeypatch):
    """The `coachbench` of an empty environment, in a folder from which ours cannot be imported."""
    with TemporaryDirectory(dir="/var/tmp") as name:  # too large for memory
        folder, source = Path(name), f"git+{ROOT.as_uri()}"
        if request.param == "wheel":
            uv("build", "--wheel", "--out-dir", folder, ROOT)
            [source] = folder.glob("*.whl")
        monkeypatch.chdir(folder)
        monkeypatch.delenv("PYTHONPATH", raising=False)
        uv("venv", "--python", sys.executable, "env")
        uv("pip", "install", "--compile-bytecode", "--python", "env", source)
        yield folder / "env/bin/coachbench"


def test_the_demo_runs(installed, request):
    home, way = Path("demo").absolute(), request.node.callspec.id
    with (
        started(installed, home, "demo") as demo,
        chromium.launched() as browser,
    ):
        link, window = demo.stdout.readline().strip(), Window(browser)
        with window.opened(link) as tab:
            tab.side.root.get_by_role("button", name="김예준").first.click()
            expect(tab.root.locator(".letter img").first).to_be_attached()  # drawn in our font
            for address, shown in PAGES.items():
                if address != "review/":
                    tab.page.goto(urljoin(link, f"/{address}"))
                expect(tab.page.locator(shown).first).to_be_attached()
                tab.page.screenshot(path=PICTURES / f"{way}-{address.partition('/')[0]}.png")
            chat_page = tab.page.get_by_role("link", name="Sandbox chat").get_attribute("href")
        with window.opened(chat_page) as chat:
            expect(chat.page.get_by_text("김예준").first).to_be_visible()
            chat.page.screenshot(path=PICTURES / f"{way}-sandbox.png")
        assert window.take_mishaps() == []

    assert run(installed, home, "report", "--out=week.html", COACHBENCH_LANG="ko").returncode == 0
    assert "@font-face" in Path("week.html").read_text(encoding="utf-8")
    assert "demo001" in run(installed, home, "sql", "SELECT customer FROM cohort").stdout
