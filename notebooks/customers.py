"""Customers: the list, and beside it one customer, a registration or an import."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.customers.screen import CustomersScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(CustomersScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def customer_list(get_screen):
    cells.shown(get_screen(), CustomersScreen.list_html)
    return


@app.cell
def customer(get_screen):
    cells.shown(get_screen(), CustomersScreen.detail_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), CustomersScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
