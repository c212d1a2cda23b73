"""Each network once, as its textbook writes it, over an array namespace `xp` and named weights.

Shapes: B lines in a batch, T target steps, S source steps, V words in the vocabulary.
"""
