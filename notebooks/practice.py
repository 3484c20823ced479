"""Practice: what an operator sets for everyone, the care of the data, and the access log."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.practice.screen import PracticeScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(PracticeScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def practice(get_screen):
    cells.shown(get_screen(), PracticeScreen.page_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), PracticeScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
