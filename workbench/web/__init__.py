"""The apps behind one login.

`server` takes the requests, and mounts a notebook from `notebooks/` for each app. A notebook is a
few cells around a `Screen` from `apps`, which holds one open page's state, draws it from
`templates`, and turns the browser's commands into calls on the workbench.
"""
