"""What-if: move a target or a policy value, and see what would follow."""

import marimo

__generated_with = "0.26.1"
app = marimo.App(width="full", app_title="coachbench")

with app.setup:
    from workbench.web import cells
    from workbench.web.apps.what_if.screen import WhatIfScreen


@app.cell
def connection():
    get_screen, commands = cells.connected(WhatIfScreen)
    cells.hidden(commands)
    return (get_screen,)


@app.cell
def navigation_bar(get_screen):
    cells.bar(get_screen())
    return


@app.cell
def customer_list(get_screen):
    cells.shown(get_screen(), WhatIfScreen.list_html)
    return


@app.cell
def what_if(get_screen):
    cells.shown(get_screen(), WhatIfScreen.page_html)
    return


@app.cell
def notice(get_screen):
    cells.shown(get_screen(), WhatIfScreen.notice_html)
    return


if __name__ == "__main__":
    app.run()
