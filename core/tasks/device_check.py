"""`seqlab check`: does another device give the CPU's answers, and is it any faster?"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from core.engines import runtime
from core.errors import Refusal
from core.models.library import Library
from core.models.model import Model
from core.tasks.next_word import generate
from core.tasks.options import GenerateOptions
from core.tasks.results import Token
from core.tasks.rewrite import rewrite

TEXTS = {
    "reviews": "This dark roast coffee is smooth and rich, with no bitter aftertaste.",
    "ko-en": "나는 어제 친구와 영화를 봤어요.",
    "headlines-lstm": "how to",
    "headlines-gru": "how to",
}
TOLERANCE = 0.01  # of a probability; a GPU may multiply with fewer digits
REPEATS = 10


@dataclass(frozen=True)
class Comparison:
    model: str
    device: str  # where the weights really were
    same_words: bool
    largest_difference: float
    seconds: float
    cpu_seconds: float

    @property
    def agrees(self) -> bool:
        return self.same_words and self.largest_difference <= TOLERANCE

    def __str__(self) -> str:
        return (
            f"{self.model:15} {'same' if self.same_words else 'DIFFERENT'} words, "
            f"probabilities within {self.largest_difference:.1e}; "
            f"{self.device} {1000 * self.seconds:.1f} ms, CPU:0 {1000 * self.cpu_seconds:.1f} ms"
        )


def compare_with_cpu(device: str) -> Iterator[Comparison]:
    if device == "CPU:1":
        runtime.add_second_cpu()
    if device not in (found := runtime.devices()):
        raise Refusal(
            f"TensorFlow sees no {device}, only {', '.join(found)}. "
            "An NVIDIA GPU needs Linux, its driver and SeqLab's `gpu` extra."
        )
    for name, text in TEXTS.items():
        on_cpu, other = (Model.load(Library().folder(name), where) for where in ("CPU:0", device))
        (expected, cpu_seconds), (got, seconds) = _timed(on_cpu, text), _timed(other, text)
        same_words = [word.token for word in expected] == [word.token for word in got]
        gap = max(abs(a.probability - b.probability) for a, b in zip(expected, got, strict=False))
        yield Comparison(name, other.stepper.device, same_words, gap, seconds, cpu_seconds)


def _timed(model: Model, text: str) -> tuple[list[Token], float]:
    def answer() -> list[Token]:
        is_writer = model.spec.task == "next"
        return (
            generate(model, text, GenerateOptions())
            if is_writer
            else rewrite(model, text).passages[0]
        ).tokens

    tokens, started = answer(), time.perf_counter()
    for _ in range(REPEATS):
        answer()
    return tokens, (time.perf_counter() - started) / REPEATS
