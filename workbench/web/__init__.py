"""The apps behind one login.

A notebook in `notebooks/` is a few marimo cells around a `Screen`, which holds one open page's
state, draws it from templates, and turns the browser's commands into calls on the workbench.
"""
