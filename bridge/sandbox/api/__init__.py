"""The sandbox over HTTP: the Bot API for the bridge, and `/sandbox/...` for everyone else."""
