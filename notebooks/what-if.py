"""What-if: move a target or a policy value, and see what would follow."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    import marimo as mo

    from workbench.web import cells
    from workbench.web.what_if.screen import WhatIfScreen


@app.cell
def open_page():
    screen = cells.opened(WhatIfScreen)
    get_screen, redraw = mo.state(screen)
    return get_screen, redraw, screen


@app.cell
def listen(redraw, screen):
    # This cell never reads the state, so its controls outlive every redraw.
    commands = cells.channels(screen, redraw)
    cells.hidden(commands)
    return


@app.cell
def navigation_bar(get_screen):
    mo.Html(get_screen().bar_html())
    return


@app.cell
def customers(get_screen):
    mo.Html(get_screen().list_html())
    return


@app.cell
def what_if(get_screen):
    mo.Html(get_screen().page_html())
    return


@app.cell
def notice(get_screen):
    mo.Html(get_screen().notice_html())
    return


if __name__ == "__main__":
    app.run()
