"""The `coachbench` command.

Commands import what they need when they run, so that `--help` never waits for Polars or marimo.
"""
