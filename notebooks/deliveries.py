"""Deliveries: what waits, what arrived and what is unknown, and any customer's history."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.deliveries.screen import DeliveriesScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(DeliveriesScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def deliveries(get_screen):
    cells.shown(get_screen(), DeliveriesScreen.page_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), DeliveriesScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
