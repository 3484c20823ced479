"""The commands, by subject. Each module has an `app`, and a docstring is a command's help."""
