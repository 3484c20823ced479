"""Results put into words, and the HTML reports that carry them beside their charts.

A `*_text` module makes sentences and tables, so that the terminal, the screens and the reports all
say the same. A `*_report` module makes one HTML page.
"""
