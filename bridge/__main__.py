"""`python -m bridge`, which is how `coachbench` starts it with its own interpreter."""

from bridge.cli import main

main()
