"""Trends: one customer's weight, intake and expenditure, and where they lead."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.trends.screen import TrendsScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(TrendsScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def customer_list(get_screen):
    cells.shown(get_screen(), TrendsScreen.list_html)
    return


@app.cell
def trends(get_screen):
    cells.shown(get_screen(), TrendsScreen.page_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), TrendsScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
