"""What runs a live cell in the browser's Python. It imports nothing of the build."""
