"""Cells that run in the page. Their scripts are in book/_static."""
