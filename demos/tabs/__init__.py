"""A form in, escaped HTML out. A tab does not know which host it runs in."""
