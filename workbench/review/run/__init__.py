"""The `run` command and its daily job: which revisions are due, and recording them."""
