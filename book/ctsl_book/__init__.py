"""What the book's chapters need and their readers do not: claims, figures, checks and widgets.

Each chapter has a folder of its own. Nothing here is public: see `ctsl` for that.
"""
