"""How much one request may ask for. The page, the API and the command share these checks."""

import math
from dataclasses import dataclass

from core.errors import Refusal

REVIEW_CHARACTERS = 50_000
PROMPT_CHARACTERS = 2_000
TRANSLATION_CHARACTERS = 2_000
TRANSLATION_SENTENCES = 50
DOCUMENT_CHARACTERS = 5_000_000
DOCUMENT_SENTENCES = 100_000
KOREAN_DOCUMENT_CHARACTERS = 1_000_000
STOP_WORD_CHARACTERS = 100_000
SUMMA_CHARACTERS = 10_000
SUMMA_SENTENCES = 200
UPLOAD_BYTES = 20_000_000
REQUEST_BYTES = 32_000_000


@dataclass(frozen=True)
class Range:
    name: str
    low: float
    high: float

    def number(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self._refusal("a number")
        if not self.low <= value <= self.high:  # also false for NaN
            raise self._refusal("a number")
        return value

    def whole(self, value: object) -> int:
        if not isinstance(value, int | float) or not self.low <= value <= self.high or value % 1:
            raise self._refusal("a whole number")
        return int(self.number(value))

    def _refusal(self, kind: str) -> Refusal:
        span = (
            f"of {self.low} or more"
            if self.high == math.inf
            else f"from {self.low} to {self.high:,}"
        )
        return Refusal(f"{self.name} must be {kind} {span}.")


TOP = Range("The number of candidates", 1, 100)
WORDS = Range("The number of words", 1, 500)
TEMPERATURE = Range("The temperature", 0, 100)
TOP_K = Range("Top-k", 0, math.inf)
TOP_P = Range("Top-p", 0, 1)
BEAM = Range("The beam width", 1, 10)
SEED = Range("The seed", 0, math.inf)
RATIO = Range("The ratio", 0, 1)
SUMMARY_WORDS = Range("The number of words", 1, math.inf)
SUMMARY_SENTENCES = Range("The number of sentences", 1, math.inf)
KEYWORDS = Range("The number of keywords", 0, 1000)
