"""A customer receives only the exact revision that an operator approved."""
