"""What `--json` prints. Scripts depend on these keys, so none is ever renamed or removed."""
