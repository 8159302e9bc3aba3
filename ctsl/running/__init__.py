"""Running agents on tasks: simulation, replay, sweeps and their tables."""
