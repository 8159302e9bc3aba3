"""Run the chapters with papermill, and keep their results and claims."""
