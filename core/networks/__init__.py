"""The two networks, written in `keras.ops` so that any Keras backend can run them."""

from core.engines import runtime  # noqa: F401  (sets the backend's options before Keras is imported)
