"""The book's build. book/reference/contributing.md has its map."""
