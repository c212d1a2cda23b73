"""Teacher forcing: the network reads the true words, and is scored on each next one."""

from copy import copy
from dataclasses import dataclass

from core.networks.arrays import Array, Namespace
from core.networks.layers import WordScorer
from core.networks.network import Network, Reading
from core.text.vocabulary import PAD
from core.verdicts.markers import UNRATED_ID


@dataclass(frozen=True)
class Loss:
    label_smoothing: float = 0
    verdict_weight: float | None = None  # how many words a verdict counts for, where there is one

    def of_words(
        self,
        network: Network,
        source: Array,
        target: Array,
        guesses: Array | None = None,
        among: Array | None = None,
    ) -> Array:
        """[B, T - 1], and zero on padding. With a teacher's guesses, it is their mean loss."""
        xp, wanted = network.xp, target[:, 1:]
        reading = network.read(target[:, :-1], network.start(source))
        scorer = network.scorer if among is None else _narrowed(network.scorer, among)
        logits = scorer(reading.features)  # [B, T - 1, V]
        in_vocabulary = wanted < logits.shape[-1]  # a word with a lent id can only be copied
        written = xp.where(in_vocabulary, wanted, PAD)[:, :, None]
        loss = _cross_entropy(xp, logits, written if guesses is None else guesses)
        if reading.copy_gate is not None:
            by_writing = xp.where(in_vocabulary, xp.exp(-loss), 0.0)
            loss = -xp.log(_or_copied(xp, by_writing, reading, source, wanted) + 1e-12)
        if self.label_smoothing:
            of_any_word = xp.logsumexp(logits, axis=-1) - xp.mean(logits, axis=-1)
            loss = (1 - self.label_smoothing) * loss + self.label_smoothing * of_any_word
        if self.verdict_weight:  # the first token; a review without stars teaches no verdict
            rated = xp.not_equal(wanted[:, :1], UNRATED_ID)
            first = xp.where(rated, self.verdict_weight * loss[:, :1], 0.0)
            loss = xp.concatenate([first, loss[:, 1:]], axis=1)
        return xp.where(xp.equal(wanted if guesses is None else guesses[:, :, 0], PAD), 0.0, loss)

    def for_validation(self) -> "Loss":
        return Loss(verdict_weight=self.verdict_weight and 1)


def _narrowed(scorer: WordScorer, words: Array) -> WordScorer:
    narrow, xp = copy(scorer), scorer.xp
    narrow.kernel, narrow.bias = xp.take(scorer.kernel, words, axis=1), xp.take(scorer.bias, words)
    return narrow


def _cross_entropy(xp: Namespace, logits: Array, wanted: Array) -> Array:
    lines, steps, many = xp.shape(wanted)
    flat = xp.cross_entropy(
        xp.reshape(logits, (-1, logits.shape[-1])), xp.reshape(wanted, (-1, many))
    )
    return xp.reshape(flat, (lines, steps))


def _or_copied(
    xp: Namespace, written: Array, reading: Reading, source: Array, wanted: Array
) -> Array:
    """The probability of each wanted word [B, T], whether it is written or copied."""
    assert reading.copy_gate is not None
    is_wanted = xp.equal(source[:, None, :], wanted[:, :, None])  # [B, T, S]
    copied = xp.sum(xp.where(is_wanted, reading.attention, 0.0), axis=-1)
    gate = reading.copy_gate[:, :, 0]
    return (1 - gate) * written + gate * copied
