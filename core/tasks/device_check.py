"""`seqlab check`: does TensorFlow, on a GPU or a CPU, give NumPy's answers, and is it faster?"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.engines import runtime
from core.errors import Refusal
from core.models.library import Library
from core.models.model import Model
from core.tasks.next_word import generate
from core.tasks.options import GenerateOptions
from core.tasks.results import Token
from core.tasks.rewrite import rewrite

TEXTS = {
    "English": "This dark roast coffee is smooth and rich, with no bitter aftertaste.",
    "Korean": "나는 어제 친구와 영화를 봤어요.",
}
TOLERANCE = 0.001  # of a probability
REPEATS = 3


@dataclass(frozen=True)
class Comparison:
    model: str
    device: str  # where the weights really were
    same_words: bool
    largest_difference: float
    seconds: float
    numpy_seconds: float

    @property
    def agrees(self) -> bool:
        return self.same_words and self.largest_difference <= TOLERANCE

    def __str__(self) -> str:
        return (
            f"{self.model:21} {'same' if self.same_words else 'DIFFERENT'} words, "
            f"probabilities within {self.largest_difference:.1e}; "
            f"{self.device} {1000 * self.seconds:.1f} ms, NumPy {1000 * self.numpy_seconds:.1f} ms"
        )


def compare_engines(device: str | None) -> Iterator[Comparison]:
    """Every shipped network, on the device or else on the best one that there is."""
    if not runtime.has_tensorflow():
        raise Refusal("TensorFlow is not installed, so there is nothing to compare NumPy with.")
    from core.engines import tensorflow_devices

    if device == "CPU:1":
        tensorflow_devices.add_second_cpu()
    found = tensorflow_devices.devices()
    if device and device not in found:
        raise Refusal(
            f"TensorFlow sees no {device}, only {', '.join(found)}. "
            "An NVIDIA GPU needs Linux, its driver and SeqLab's `gpu` extra."
        )
    for name, folder in Library().folders.items():
        plain = Model.load(folder, "CPU")
        if plain.ngram:
            continue  # counts run on no engine
        other = replace(plain, device=device or found[0])
        (expected, numpy_seconds), (got, seconds) = _timed(plain), _timed(other)
        same_words = [word.token for word in expected] == [word.token for word in got]
        gap = max(abs(a.probability - b.probability) for a, b in zip(expected, got, strict=False))
        yield Comparison(name, other.stepper.device, same_words, gap, seconds, numpy_seconds)


def _timed(model: Model) -> tuple[list[Token], float]:
    text = TEXTS[model.source.pipeline.language]

    def answer() -> list[Token]:
        if model.spec.task == "next":
            return generate(model, text.removesuffix("."), GenerateOptions()).tokens
        return rewrite(model, text).passages[0].tokens

    tokens, started = answer(), time.perf_counter()
    for _ in range(REPEATS):
        answer()
    return tokens, (time.perf_counter() - started) / REPEATS
