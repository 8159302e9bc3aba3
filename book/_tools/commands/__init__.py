"""The make targets. A function's keyword arguments are its command's settings."""
