"""Results in words and cells, and the HTML reports that carry them beside their charts."""
