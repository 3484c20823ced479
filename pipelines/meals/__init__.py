"""Turns a plan's targets into meals, from an approved catalog and a customer's constraints.

`planning` is the way in. `diets` says which foods a customer may have, a `brief` gathers all that
is asked for, the `solver` finds the meals, and `swaps` and `fallbacks` add their alternatives.
"""
