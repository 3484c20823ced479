"""Turns the files that coaches are sent into logs of weight and intake.

`reader` takes a file through four stages, and delivers what `log` describes:

    files/      bytes, perhaps in a zip or a workbook, become grids of text
    apps/       the app that wrote them is recognised, if one did
    layout/     a grid becomes a table: its header row, and the column for each field
    body/       the rows below the header become records

`cells/` reads single headers, dates and amounts for all of them, and for the roster and the
catalog. `predecessor/` and `food_tables` read files that are no tables of days.
"""
