"""Text to words to ids and back: the same code for training and serving."""
