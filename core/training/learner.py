"""A network with its loss and optimizer."""

from functools import partial

import keras
from keras import ops

from core.networks.build import Network
from core.networks.layers import Prediction, Tensor
from core.text.vocabulary import PAD, UNRATED_ID
from core.training.recipe import TrainingSpec


class Learner(keras.Model):
    """Teacher forcing: the network reads the true words and is scored on each next one."""

    def __init__(
        self,
        network: Network,
        spec: TrainingSpec,
        words_per_line: float,
        has_verdicts: bool = False,
    ) -> None:
        super().__init__()
        self.network = network
        self.smoothing = spec.label_smoothing
        self.verdict_weight = spec.verdict_weight if has_verdicts else None
        self.words_per_line = words_per_line
        self.built = True
        optimizer = {
            "adam": keras.optimizers.Adam,
            "adamw": keras.optimizers.AdamW,
            "muon": partial(keras.optimizers.Muon, adam_weight_decay=spec.weight_decay),
            "rmsprop": keras.optimizers.RMSprop,
        }[spec.optimizer](
            spec.learning_rate, weight_decay=spec.weight_decay, global_clipnorm=spec.clip_norm
        )
        self.compile(optimizer, jit_compile=keras.backend.backend() == "jax")
        self.optimizer.build(self.trainable_variables)

    def call(self, batch: tuple[Tensor, ...], training: bool = False) -> Tensor:
        """The loss of each target word [B, T - 1]; zero on padding."""
        source, target, *guesses = batch
        read, wanted = target[:, :-1], target[:, 1:]
        prediction = self.network.advance(read, self.network.start(source, training), training)
        loss = (
            mean_surprise(prediction, *guesses) if guesses else surprise(prediction, source, wanted)
        )
        if training and self.smoothing:
            logits = prediction.logits
            uniform_loss = ops.logsumexp(logits, axis=-1) - ops.mean(logits, axis=-1)
            loss = (1 - self.smoothing) * loss + self.smoothing * uniform_loss
        if self.verdict_weight:
            # A review without stars teaches no verdict.
            weight = ops.where(
                ops.equal(wanted[:, :1], UNRATED_ID), 0.0, self.verdict_weight if training else 1.0
            )
            loss = ops.concatenate([weight * loss[:, :1], loss[:, 1:]], axis=1)
        return ops.where(ops.equal(wanted, PAD), 0.0, loss)

    def compute_loss(
        self, x: Tensor, y: Tensor, y_pred: Tensor, sample_weight: Tensor, training: bool = True
    ) -> Tensor:
        # A fixed divisor weighs a word the same in a batch of short lines as in one of long lines.
        return ops.mean(ops.sum(y_pred, axis=1)) / self.words_per_line


def surprise(prediction: Prediction, source: Tensor, wanted: Tensor) -> Tensor:
    """Minus the log-probability of each wanted word [B, T]."""
    in_vocabulary = wanted < prediction.logits.shape[-1]
    loss = ops.sparse_categorical_crossentropy(
        ops.where(in_vocabulary, wanted, PAD), prediction.logits, from_logits=True
    )
    if prediction.copy_chance is None:
        return loss
    written = ops.where(in_vocabulary, ops.exp(-loss), 0.0)
    is_wanted = ops.equal(source[:, None, :], wanted[:, :, None])  # [B, T, S]
    copied = ops.sum(ops.where(is_wanted, prediction.attention, 0.0), axis=-1)
    copy_chance = prediction.copy_chance[:, :, 0]
    return -ops.log((1 - copy_chance) * written + copy_chance * copied + 1e-12)


def mean_surprise(prediction: Prediction, guesses: Tensor) -> Tensor:
    """The same, over all of a teacher's guesses [B, T, many] at each word."""
    batch_size, steps, many = ops.shape(guesses)
    size, rows = prediction.logits.shape[-1], batch_size * steps
    places = (
        ops.reshape(ops.cast(guesses, "int32"), (rows, many)) + size * ops.arange(rows)[:, None]
    )
    # Counting the guesses first costs less than picking out their logits.
    one_each = ops.ones((rows * many,)) / ops.cast(many, "float32")
    shares = ops.scatter(ops.reshape(places, (-1, 1)), one_each, (rows * size,))
    loss = ops.categorical_crossentropy(
        ops.reshape(shares, (rows, size)), ops.reshape(prediction.logits, (rows, size)), True
    )
    return ops.reshape(loss, (batch_size, steps))
