"""Code that only builds the book. `python -m book._tools help` lists its commands."""
