"""The parts of `benchmarks.speed`. Each has a `measure` that yields rows of its table."""
