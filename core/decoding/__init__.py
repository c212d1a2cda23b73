"""Greedy, sampling and beam search over one `step` interface. Nothing here knows Keras."""
