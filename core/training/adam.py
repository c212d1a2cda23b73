"""Adam (Kingma and Ba 2015), on all of a network's weights as one vector."""

import numpy as np

from core.networks.arrays import Array

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7  # Keras's


class Adam:
    def __init__(self, vector: Array, clip_norm: float | None = None) -> None:
        self.vector, self.clip_norm, self.updates = vector, clip_norm, 0
        # Running means of the gradient, and of its squares.
        self.mean, self.mean_square = np.zeros_like(vector), np.zeros_like(vector)

    def update(self, gradient: Array, learning_rate: float, weight_decay: float = 0) -> None:
        self.updates += 1
        if most := self.clip_norm:
            gradient = gradient * (most / max(most, float(np.linalg.norm(gradient))))
        self.mean += (1 - BETA_1) * (gradient - self.mean)
        self.mean_square += (1 - BETA_2) * (gradient * gradient - self.mean_square)
        # Both means start at zero, so at first they are too small.
        correction = (1 - BETA_2**self.updates) ** 0.5 / (1 - BETA_1**self.updates)
        self.vector *= 1 - learning_rate * weight_decay
        self.vector -= (
            learning_rate * correction * self.mean / (np.sqrt(self.mean_square) + EPSILON)
        )
