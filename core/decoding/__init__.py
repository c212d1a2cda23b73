"""Greedy, sampling and beam search over one step protocol. Nothing here knows a network."""
