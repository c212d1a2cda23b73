"""How much one request may ask for. The page, the API and the command share these checks."""

import math
from dataclasses import dataclass

from core.errors import Phrase, Refusal

REVIEW_CHARACTERS = 50_000
PROMPT_CHARACTERS = 2_000
BEGIN_CHARACTERS = 10_000
EXPLAINED_WORDS = 50
TRANSLATION_CHARACTERS = 2_000
TRANSLATION_SENTENCES = 50
DOCUMENT_CHARACTERS = 5_000_000
DOCUMENT_SENTENCES = 100_000
KOREAN_DOCUMENT_CHARACTERS = 1_000_000
STOP_WORD_CHARACTERS = 100_000
SUMMA_CHARACTERS = 10_000
SUMMA_SENTENCES = 200
UPLOAD_BYTES = 20_000_000
UNPACKED_BYTES = 200_000_000  # of an upload that is compressed
REQUEST_BYTES = 32_000_000
TABLE_ROWS = 100_000  # on the page; the command takes any number
TRAINING_CHARACTERS = 100_000  # on the page, as are the next two
TRAINING_SECONDS = 90
KEPT_MINUTES = 120  # a visitor's model, or the table of results


@dataclass(frozen=True)
class Range:
    name: Phrase
    low: float
    high: float

    def number(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self._refusal(Phrase("a number"))
        if not self.low <= value <= self.high:  # also false for NaN
            raise self._refusal(Phrase("a number"))
        return value

    def whole(self, value: object) -> int:
        if not isinstance(value, int | float) or not self.low <= value <= self.high or value % 1:
            raise self._refusal(Phrase("a whole number"))
        return int(self.number(value))

    def _refusal(self, kind: Phrase) -> Refusal:
        values = {"name": self.name, "kind": kind, "low": self.low, "high": self.high}
        if self.high == math.inf:
            return Refusal("{name} must be {kind} of {low} or more.", **values)
        return Refusal("{name} must be {kind} from {low} to {high:,}.", **values)


TOP = Range(Phrase("The number of candidates"), 1, 100)
WORDS = Range(Phrase("The number of words"), 1, 500)
TEMPERATURE = Range(Phrase("The temperature"), 0, 100)
TOP_K = Range(Phrase("Top-k"), 0, math.inf)
TOP_P = Range(Phrase("Top-p"), 0, 1)
BEAM = Range(Phrase("The beam width"), 1, 10)
LENGTH_PENALTY = Range(Phrase("The length penalty"), 0, 3)
SEED = Range(Phrase("The seed"), 0, math.inf)
RATIO = Range(Phrase("The ratio"), 0, 1)
SUMMARY_WORDS = Range(Phrase("The number of words"), 1, math.inf)
SUMMARY_SENTENCES = Range(Phrase("The number of sentences"), 1, math.inf)
KEYWORDS = Range(Phrase("The number of keywords"), 0, 1000)
