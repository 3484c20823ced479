"""The role that recommends targets of its own, for an operator to adopt or ignore."""
