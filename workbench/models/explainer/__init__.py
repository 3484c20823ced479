"""The role that words a plan which has been decided already."""
