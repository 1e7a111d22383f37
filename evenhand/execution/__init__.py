"""Playing a plan and summing it: threads, processes, Dask, progress and checkpoints."""
