"""The `coachbench` command.

`commands` declares the commands and calls the workbench. `printing` lays results out for people,
`documents` defines what `--json` prints, and `launching` starts servers.

`--help` must never wait for Polars or marimo. So a module of `commands` imports at its top only
what is light, and each command imports the rest when it runs.
"""
