"""Review: the queue by urgency, and beside it one card to decide."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.review.screen import ReviewScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(ReviewScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def queue(get_screen):
    cells.shown(get_screen(), ReviewScreen.queue_html)
    return


@app.cell
def card(get_screen):
    cells.shown(get_screen(), ReviewScreen.card_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), ReviewScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
