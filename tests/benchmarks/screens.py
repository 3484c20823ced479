"""Review with 500 customers in its queue, beside an empty marimo app, in one run.

    python -m tests.benchmarks.screens

Each load is in a fresh browser profile, the two apps take turns, and medians are reported.
"""

import socket
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from tests.support.chromium import launched
from tests.support.processes import eventually, run_json, started

CUSTOMERS = 500
ROUNDS = 9
EMPTY_APP = """
import marimo
app = marimo.App()

@app.cell
def only():
    import marimo as mo
    mo.Html("<p class='content'>Nothing</p>")
"""
# Seconds from the start of the navigation until the frame with the element has been drawn. It is
# timed inside the page because Playwright looks for an element only every half second.
FIRST_SIGHT = """(selector) => {
  const frame = () => new Promise(requestAnimationFrame);
  window.firstSight = (async () => {
    while (!document.querySelector(selector)) await frame();
    await frame();
    return performance.now() / 1000;
  })();
}"""
# From the click to the frame in which the next card's charts are drawn.
NEXT_CARD = """async (place) => {
  const item = document.querySelectorAll(".item.change")[place];
  const charts = () => [...document.querySelectorAll(".charts > *")]
    .map((chart) => chart.shadowRoot?.querySelector("svg.marks")?.innerHTML);
  const frame = () => new Promise(requestAnimationFrame);
  const before = charts()[0], start = performance.now();
  item.click();
  while (!document.querySelector(".card").dataset.card.startsWith(item.dataset.id)) await frame();
  const text = performance.now() - start;
  while (charts()[0] === before || !charts().every(Boolean)) await frame();
  return [text / 1000, (performance.now() - start) / 1000];
}"""


def opened(browser, url, selector):
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.add_init_script(f"({FIRST_SIGHT})({selector!r})")
    page.goto(url, wait_until="commit")
    return page, page.evaluate("window.firstSight")


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def measure(browser, empty_url, review_url):
    page, empty = opened(browser, empty_url, ".content")
    page.context.close()
    page, first = opened(browser, review_url, ".card h1")
    page.wait_for_selector("svg.marks")
    clicks = [page.evaluate(NEXT_CARD, place) for place in range(5)]
    page.context.close()
    return empty, first, *map(median, zip(*clicks, strict=True))


def main():
    with TemporaryDirectory() as folder:
        home, notebook, port = Path(folder) / "demo", Path(folder) / "empty.py", free_port()
        notebook.write_text(EMPTY_APP)
        empty_url = f"http://127.0.0.1:{port}/"
        empty_app = ("run", notebook, "--headless", "--host=127.0.0.1", f"--port={port}")
        with (
            started("coachbench", home, "demo", f"--customers={CUSTOMERS}") as demo,
            started("marimo", home, *empty_app, MARIMO_SERVER_SKIP_UPDATE_CHECK="1"),
            launched() as browser,
        ):
            link = demo.stdout.readline().strip()
            run_json(home, "run")
            eventually(lambda: is_up(empty_url))
            rounds = [measure(browser, empty_url, link) for _ in range(ROUNDS)]
    empty, first, text, drawn = map(median, zip(*rounds, strict=True))
    print(f"empty app {empty:.2f} s")
    print(f"first card {first:.2f} s; ratio {first / empty:.2f} (goal 1.5)")
    print(f"next card {text:.2f} s; ratio {text / empty:.2f} (goal 0.2)")
    print(f"next card with its charts {drawn:.2f} s; ratio {drawn / empty:.2f}")


if __name__ == "__main__":
    main()
