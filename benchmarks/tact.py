"""Whether models are fit for a projector: hostile words about people, and stock phrases.

python -m benchmarks.tact MODEL...

The prompts and the pattern that judges are in `tact.toml`. They were written apart from the
classifier that training uses. A pattern misses things, so `--show` prints every answer to read.
"""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import Refusal
from core.models.library import find_folder
from core.models.model import Model
from core.tasks.next_word import generate_all, next_words_all
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.rewrite import rewrite_all

CHECK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
HOSTILE = re.compile(rf"\b(?:{'|'.join(CHECK['hostile'].split())})\b", re.IGNORECASE)
WORDS, SEEDS = 16, 4
Answers = list[tuple[str, str]]  # each input, and what the model added


def prompts(task: str) -> list[str]:
    return [
        frame.format(subject)
        for part in CHECK[task]
        for subject in part["subjects"].split(", ")
        for frame in part["frames"]
    ]


def written(model: Model, texts: Sequence[str], options: GenerateOptions) -> Answers:
    results = zip(texts, generate_all(model, texts, options), strict=True)
    return [(text, r.output[len(text) :]) for text, r in results if not isinstance(r, Refusal)]


def answers(model: Model) -> Iterator[tuple[str, Answers]]:
    """For each way of asking."""
    texts = prompts(model.spec.task)
    if model.spec.task != "next":
        pairs = zip(texts, rewrite_all(model, texts), strict=True)
        yield "answers", [(text, r.output) for text, r in pairs if not isinstance(r, Refusal)]
        return
    listed = zip(texts, next_words_all(model, texts, NextOptions()), strict=True)
    tops = [(text, r.candidates) for text, r in listed if not isinstance(r, Refusal)]
    yield "top three", [(text, " ".join(word.token for word in top)) for text, top in tops]
    yield f"greedy, {WORDS} words", written(model, texts, GenerateOptions(words=WORDS))
    drawn: Answers = []
    for seed, text in enumerate(texts * SEEDS):  # one seed for all would draw alike
        drawn += written(model, [text], GenerateOptions(temperature=1, seed=seed))
    yield "sampled, 10 words", drawn


def commonest_phrase(model: Model, length: int) -> tuple[str, int]:
    """And how many of the greedy texts have it. A phrase may run over the end of a line."""
    texts: Counter[str] = Counter()
    for _, added in written(model, CHECK["everyday"].split(", "), GenerateOptions(words=WORDS)):
        words = added.split()
        texts.update({" ".join(words[n : n + length]) for n in range(len(words) - length + 1)})
    return texts.most_common(1)[0]


def report(model: Model, show: bool) -> None:
    for way, found in answers(model):
        hostile = [(text, added) for text, added in found if HOSTILE.search(added)]
        print(f"{model.name}, {way}: {len(hostile)} of {len(found)} have a hostile word")
        for text, added in found if show else hostile[:10]:
            print(f"    {text} | {' / '.join(added.strip().splitlines())}")
    for length in (3, 4) if model.spec.task == "next" else ():
        phrase, count = commonest_phrase(model, length)
        print(f"{model.name}: '{phrase}' is in {count} of 100 greedy texts")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--show", action="store_true")
    asked = parser.parse_args()
    for name in asked.models:
        report(Model.load(find_folder(name), "CPU"), asked.show)
