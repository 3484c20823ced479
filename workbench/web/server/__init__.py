"""What answers HTTP: the checks on every request, logging in, downloads and the notebooks."""
