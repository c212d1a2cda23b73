"""Looking inside a model: its values, counts, gradients and embeddings."""

from core.tasks.inside.values import look_inside as look_inside
