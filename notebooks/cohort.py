"""Cohort: who is on track and who is not, what past changes achieved, and a box for SQL."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    import marimo as mo

    from workbench.web import cells
    from workbench.web.apps.cohort.screen import CohortScreen


@app.cell
def connection():
    # The charts have a state of their own, so that a brush outlives the redraw that it causes.
    screen = cells.opened(CohortScreen)
    get_screen, _set_screen = mo.state(screen)
    get_charts_drawn, _set_charts_drawn = mo.state(screen.charts_drawn)

    def redraw(changed):
        _set_screen(changed)
        if changed.charts_drawn is not get_charts_drawn():
            _set_charts_drawn(changed.charts_drawn)

    commands = cells.channels(screen, redraw)
    cells.hidden(commands)
    return get_charts_drawn, get_screen, redraw, screen


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def charts(get_charts_drawn, redraw, screen):
    get_charts_drawn()
    scatter = cells.brushable("scatter", screen.chart("scatter"), screen, redraw)
    bars = cells.brushable("bars", screen.chart("bars"), screen, redraw)
    return bars, scatter


@app.cell
def cohort(bars, get_screen, scatter):
    cells.shown(get_screen(), CohortScreen.page_html, scatter.text, bars.text)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), CohortScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
