"""The model written slowly and obviously: one run, plain loops, and none of the engine's code.

It reads only the settings of a task and of an agent. The tests hold the engine to it, and the
benchmark uses it as the baseline.
"""
