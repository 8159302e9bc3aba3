"""The figures: one function for each, returning it."""
