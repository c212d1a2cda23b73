"""A small stand-in for Okt, for where there is no Java. See docs/morphemes.md.

A pattern sets numbers, marks and other scripts apart. A convolutional network then reads each run
of Hangul, and says of each syllable whether a morpheme begins there, and of which word class.
"""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

FILE = Path(__file__).with_suffix(".npz")
CLASSES = (
    "Noun", "Josa", "Verb", "Adjective", "Adverb", "Suffix", "Modifier", "Determiner",
    "VerbPrefix", "Exclamation", "Conjunction", "Eomi", "PreEomi",
)  # fmt: skip
# What the dictionary says of a spelling: its classes, and for a noun, how much it is used.
FLAGS = (*CLASSES, "used", "much used", "most used")
CONJUGATED = ("Verb", "Adjective")
LONGEST_ENTRY = 5  # syllables, in the dictionary
LAYERS = 3
WORDS_AT_ONCE = 500  # bounds the memory that a long text takes
FIRST_SYLLABLE, SYLLABLES, VOWELS, FINALS = ord("가"), 11172, 21, 28

# The group names are Okt's. What no group matches is "Foreign": so is the 에 of 1월에, as in Okt.
CHUNK = re.compile(
    r"""(?P<Email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)
    | (?P<URL>(?:https?://)?(?:[\w-]+\.)+(?:com|net|org|edu|gov|io|kr)\b(?:/[!-~]*)?)
    | (?P<ScreenName>(?<!\w)@\w+)
    | (?P<Hashtag>(?<![\w가-힣])\#\d*[A-Za-z가-힣][\w가-힣]*)
    | (?P<Number>\$?\d+(?:,\d{3})*(?:[/~:.-]\d+)?[천만억조]*
        (?:%|원|달러|위안|엔|유로|등|년|월|일|회|시간|시|분|초)?)
    | (?P<Korean>(?<![가-힣])[가-힣]+)
    | (?P<KoreanParticle>[ㄱ-ㅣ]+)
    | (?P<Alpha>[A-Za-z]+)
    | (?P<Punctuation>[!-/:-@\[-`{-~·…’]+)""",
    re.VERBOSE | re.ASCII,
)

Tagged = list[tuple[str, str]]  # (morpheme, word class)
Weights = Mapping[str, Any]


class Entries(NamedTuple):
    """The dictionary's entries of one length."""

    spellings: NDArray[np.str_]  # sorted
    flags: NDArray[np.uint16]  # one bit for each of FLAGS

    def look_up(self, spans: NDArray[np.str_]) -> NDArray[np.uint16]:
        places = self.spellings.searchsorted(spans) % len(self.spellings)
        return np.where(self.spellings[places] == spans, self.flags[places], 0)


class Inputs(NamedTuple):
    """Words in a row, with a space before and after each."""

    syllable_ids: NDArray[np.intp]  # [positions]
    features: NDArray[np.float32]  # [positions, features]
    in_word: NDArray[np.float32]  # [positions, 1]; 0 at the spaces


def logits(weights: Weights, inputs: Inputs, xp: ModuleType = np) -> Any:
    """[positions, 1 + classes]: that a morpheme begins here, then that it is of each class."""
    hidden = weights["embedding"][inputs.syllable_ids] + xp.dot(inputs.features, weights["input"])
    hidden = hidden * inputs.in_word  # spaces stay zero, so that no word sees its neighbours
    for layer in range(LAYERS):
        window = xp.concatenate([xp.roll(hidden, 1, 0), hidden, xp.roll(hidden, -1, 0)], axis=1)
        change = xp.dot(window, weights[f"kernel{layer}"]) + weights[f"bias{layer}"]
        hidden = hidden + change * ((change > 0) * inputs.in_word)  # a residual ReLU
    return xp.dot(hidden, weights["output"])


@dataclass(frozen=True)
class StandIn:
    dictionary: list[Entries]  # by length, from one syllable up
    syllable_ids: NDArray[np.int16]  # [SYLLABLES]; rare ones share 0
    weights: Weights
    stems: dict[str, str]  # how a verb or adjective begins -> its dictionary form

    def tag(self, text: str, stem: bool = False) -> Tagged:
        chunks = list(split_chunks(text))
        words = list(dict.fromkeys(chunk for chunk, kind in chunks if kind == "Korean"))
        analyses: dict[str, Tagged] = {}
        for start in range(0, len(words), WORDS_AT_ONCE):
            analyses.update(self._analyse(words[start : start + WORDS_AT_ONCE]))
        return [
            (
                dictionary_form(morpheme, self.stems) if stem and part in CONJUGATED else morpheme,
                part,
            )
            for chunk, kind in chunks
            for morpheme, part in (analyses[chunk] if kind == "Korean" else [(chunk, kind)])
        ]

    def _analyse(self, words: Sequence[str]) -> Iterator[tuple[str, Tagged]]:
        scores, start = logits(self.weights, self.read(words)), 1
        for word in words:
            own = scores[start : start + len(word)]
            cuts = [0, *(place for place in range(1, len(word)) if own[place, 0] > 0), len(word)]
            votes = np.add.reduceat(own[:, 1:], cuts[:-1])  # [morphemes, classes]
            spans = zip(pairwise(cuts), votes.argmax(axis=1), strict=True)
            yield word, [(word[begin:end], CLASSES[best]) for (begin, end), best in spans]
            start += len(word) + 1

    def read(self, words: Sequence[str]) -> Inputs:
        """Each syllable, its vowel and final consonant, and the entries that it begins or ends."""
        row = f" {' '.join(words)} "
        codes = np.frombuffer(row.ljust(len(row) + LONGEST_ENTRY).encode("utf-32-le"), np.uint32)
        size, is_space = len(row), codes == ord(" ")
        # The flags of entries that begin here and that end here, by length; then of those
        # that run from here to the word's end, and from the word's beginning to here.
        begin, end = np.zeros((2, LONGEST_ENTRY, size), np.uint16)
        tail, head = np.zeros((2, 1, size), np.uint16)
        for length, entries in enumerate(self.dictionary, 1):
            found = entries.look_up(as_strings(sliding_window_view(codes, length)[:size]))
            begin[length - 1], end[length - 1] = found, np.roll(found, length - 1)
            tail |= found * is_space[length : length + size]
            head |= np.roll(found * np.roll(is_space[:size], 1), length - 1)
        flags = np.concatenate([begin, end, tail, head]).T  # [positions, kinds of entry]
        bits = flags[:, :, None] >> np.arange(len(FLAGS), dtype=np.uint16) & 1
        syllables = (codes[:size].astype(np.intp) - FIRST_SYLLABLE).clip(0)
        vowels, finals = (
            np.eye(VOWELS)[syllables // FINALS % VOWELS],
            np.eye(FINALS)[syllables % FINALS],
        )
        features = np.hstack([bits.reshape(size, -1), vowels, finals], dtype=np.float32)
        return Inputs(
            self.syllable_ids[syllables], features, (~is_space[:size, None]).astype(np.float32)
        )

    def save(self, file: Path) -> None:
        arrays: dict[str, Any] = {
            f"weights/{k}": v.astype(np.float16) for k, v in self.weights.items()
        }
        for length, (spellings, flags) in enumerate(self.dictionary, 1):
            # Two bytes a syllable, where NumPy's strings take four.
            arrays[f"spellings/{length}"] = (
                spellings.view(np.uint32).reshape(-1, length).T.astype(np.uint16, order="C")
            )
            arrays[f"flags/{length}"] = flags
        stems = "\n".join(f"{beginning} {form}" for beginning, form in sorted(self.stems.items()))
        np.savez_compressed(file, syllable_ids=self.syllable_ids, stems=stems.encode(), **arrays)

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            dictionary = [
                Entries(as_strings(stored[f"spellings/{length}"].T), stored[f"flags/{length}"])
                for length in range(1, LONGEST_ENTRY + 1)
            ]
            weights = {
                name.removeprefix("weights/"): stored[name].astype(np.float32)
                for name in stored
                if name.startswith("weights/")
            }
            stems = dict(line.split() for line in stored["stems"].item().decode().splitlines())
            return cls(dictionary, stored["syllable_ids"], weights, stems)


@functools.cache
def shipped() -> StandIn:
    return StandIn.load(FILE)


def split_chunks(text: str) -> Iterator[tuple[str, str]]:
    """Runs of one kind of character, each with the name of its kind."""
    done = 0
    for match in CHUNK.finditer(text):
        yield from ((rest, "Foreign") for rest in text[done : match.start()].split())
        yield match[0], str(match.lastgroup)
        done = match.end()
    yield from ((rest, "Foreign") for rest in text[done:].split())


def dictionary_form(verb: str, stems: Mapping[str, str]) -> str:
    """The longest known beginning decides: 들 may give 들다, and 들어가 give 들어가다."""
    beginnings = (verb[:length] for length in range(len(verb), 0, -1))
    return next((stems[beginning] for beginning in beginnings if beginning in stems), verb)


def as_strings(codes: NDArray[Any]) -> NDArray[np.str_]:
    """[strings, length] code points -> [strings]"""
    return np.ascontiguousarray(codes, np.uint32).view(f"U{codes.shape[1]}")[:, 0]
