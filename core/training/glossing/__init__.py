"""Build a translator's dictionary, and vary its training pairs so that it learns to use it."""
