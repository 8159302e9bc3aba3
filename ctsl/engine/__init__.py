"""The model itself, in NumPy: tasks, count models, beliefs, planning and agents."""
