"""From bytes to grids of text, within limits. Nothing here knows what a cell means."""
