"""Train the stand-in for Okt, or measure it against Okt.

python -m benchmarks.morphemes DATA train
python -m benchmarks.morphemes DATA valid|test [words] [lyrics] [textrank]
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import pandas as pd

import seqlab
from core.errors import Refusal, attempt
from core.models.card import figure_tables
from core.models.folder import Figure
from core.tasks import metrics
from core.text import morphemes, okt
from core.text.cleaning import normalize
from core.text.languages import HANGUL
from core.text.stand_ins import by_word_class
from core.training.morphemes import train

Answer = TypeVar("Answer")
Scores = Sequence[Sequence[float]]  # [texts, questions]
EVERYDAY_TRAINING = ("train", "more_pairs", "lexicon", "machine_translated")
LYRICS_MODELS = ("lyrics-gru", "lyrics-lstm", "lyrics-classic")
SUMMARY_SENTENCES = 5


def everyday(data: Path, name: str) -> list[str]:
    rows = pd.read_csv(data / "translation" / f"{name}.csv.gz", keep_default_na=False)
    return [normalize(sentence) for sentence in rows["ko"]]


def verse(data: Path, name: str) -> list[str]:
    rows = pd.read_csv(data / "lyrics" / f"{name}.csv", keep_default_na=False)
    return [normalize(poem) for poem in rows["text"]]


def articles(data: Path) -> pd.DataFrame:
    return pd.read_json(data / "textrank" / "korean_wiki.jsonl.gz", lines=True)


def both_ways(work: Callable[[], Answer]) -> tuple[Answer, Answer]:
    """With the stand-in, then with Okt."""
    okt.use_stand_in()
    by_word_class.cache_clear()
    ours = work()
    okt.delegate(None)
    by_word_class.cache_clear()
    return ours, work()


def figure(rows: str, metric: str, by_text: Scores, system: str = "stand-in") -> Figure:
    """The interval resamples whole sentences, poems or articles."""
    value, interval = metrics.share(list(map(sum, by_text)), list(map(len, by_text)))
    return Figure(rows=rows, metric=metric, system=system, value=value, interval=interval)


def tag_by_word(text: str, stem: bool) -> list[morphemes.Tagged]:
    """The text is tagged whole. Returns the morphemes of each spaced word that has Hangul."""
    tagged, words = zip(okt.tag(text), okt.tag(text, stem), strict=True), []
    for word in text.split():
        own, unread = [], len(word)
        while unread > 0:
            (written, _), morpheme = next(tagged)
            own.append(morpheme)
            unread -= len(written.replace(" ", ""))
        if HANGUL.search(word):
            words.append(own)
    return words


def words(data: Path, split: str) -> Iterator[Figure]:
    texts = {"everyday": everyday(data, split), "verse": verse(data, split)}
    if split == "test":
        texts["Wikipedia"] = [normalize(text) for text in articles(data)["text"]]
    for rows, own in texts.items():
        pairs = _word_pairs(own, stem=False)
        yield figure(
            rows,
            "same split",
            [[_split(a) == _split(b) for a, b in text] for text in pairs],
        )
        yield figure(rows, "and classes", [[a == b for a, b in text] for text in pairs])
        pairs = _word_pairs(own, stem=True)
        yield figure(rows, "and stems", [[a == b for a, b in text] for text in pairs])


def _split(word: morphemes.Tagged) -> list[str]:
    return [morpheme for morpheme, _ in word]


def _word_pairs(
    texts: Sequence[str], stem: bool
) -> list[list[tuple[morphemes.Tagged, morphemes.Tagged]]]:
    ours, theirs = both_ways(lambda: [tag_by_word(text, stem) for text in texts])
    return [list(zip(a, b, strict=True)) for a, b in zip(ours, theirs, strict=True)]


def questions(poem: str) -> Iterator[tuple[str, str]]:
    """A line as typed up to each of Okt's cuts, and Okt's next morpheme."""
    for line in poem.splitlines():
        ends = [place + 1 for place, character in enumerate(line) if not character.isspace()]
        pieces = okt.split_morphemes(line)
        for typed, answer in zip(accumulate(map(len, pieces)), pieces[1:], strict=False):
            yield line[: ends[typed - 1]], answer


def lyrics(data: Path, split: str) -> Iterator[Figure]:
    """Both sides get the same prompts and owe the same answers. Each splits the prompt itself."""
    asked = [list(questions(poem)) for poem in verse(data, split)]
    for name in LYRICS_MODELS:
        yield from _lyrics_model(name, asked)


def _lyrics_model(name: str, asked: Sequence[Sequence[tuple[str, str]]]) -> Iterator[Figure]:
    model = seqlab.load(name)

    def is_hit(prompt: str, answer: str) -> bool:
        result = attempt(model.next, prompt)
        guesses = [] if isinstance(result, Refusal) else result.candidates
        return answer in [guess.token for guess in guesses]

    ours, theirs = both_ways(lambda: [[is_hit(*question) for question in poem] for poem in asked])
    yield from _compared(name, "top-3 accuracy", ours, theirs)


def _compared(rows: str, metric: str, ours: Scores, theirs: Scores) -> Iterator[Figure]:
    change = [
        [a - b for a, b in zip(*text, strict=True)] for text in zip(ours, theirs, strict=True)
    ]
    for system, scores in {"Okt": theirs, "stand-in": ours, "change": change}.items():
        yield figure(rows, metric, scores, system)


def textrank(data: Path, split: str) -> Iterator[Figure]:
    """The articles are for measuring only, so `valid` has none. Okt scores both sides."""
    if split != "test":
        return
    rows = articles(data)
    ours, theirs = both_ways(
        lambda: [seqlab.extract(text, sentences=SUMMARY_SENTENCES) for text in rows["text"]]
    )
    pairs = list(zip(ours, theirs, strict=True))
    shared = {
        "same summary": [[a.summary == b.summary] for a, b in pairs],
        "same sentences": [[s in a.summary for s in b.summary] for a, b in pairs],
        "same keywords": [
            [k.text in {o.text for o in a.keywords} for k in b.keywords] for a, b in pairs
        ],
    }
    yield from (figure("Wikipedia", metric, hits) for metric, hits in shared.items())
    scores = [
        [
            [metrics.rouge(1, [e.output], [lead])[0] / 100]
            for e, lead in zip(side, rows["summary"], strict=True)
        ]
        for side in (ours, theirs)
    ]
    yield from _compared("Wikipedia", "ROUGE-1", *scores)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    folder, job = Path(sys.argv[1]), sys.argv[2]
    parts = {"words": words, "lyrics": lyrics, "textrank": textrank}
    if job == "train":
        sentences = [line for name in EVERYDAY_TRAINING for line in everyday(folder, name)]
        train(sentences, verse(folder, "train")).save(morphemes.FILE)
    else:
        for part in sys.argv[3:] or parts:
            print(figure_tables(list(parts[part](folder, job))), end="\n\n", flush=True)
