"""Looking inside a model: its values, counts, gradients and embeddings."""
