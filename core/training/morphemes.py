"""Train the stand-in for Okt on Okt's own answers. See docs/morphemes.md."""

import random
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from numpy.typing import NDArray

from core.text import morphemes, okt
from core.text.cleaning import normalize
from core.text.morphemes import (
    CLASSES,
    CONJUGATED,
    FLAGS,
    Entries,
    Inputs,
    StandIn,
    Tagged,
    Weights,
)

WORD = re.compile(f"[가-힣]{{1,{okt.LONGEST_RUN}}}")
# Okt's other lists of nouns are mostly names, and would double the file.
COMMON_NOUN_LISTS = ("nouns", "entities", "foreign", "geolocations")
FREQUENCY_PERCENTILES = (50, 80, 95)
SPLICED_WORDS = 300_000
UNITS = 64
UPDATES, BATCH_WORDS = 20_000, 256
LEARNING_RATE, WARM_UP, WEIGHT_DECAY = 0.004, 100, 0.02
FEWEST_USES = 5  # of a syllable with an embedding of its own


def train(everyday: Iterable[str], verse: Iterable[str], seed: int = 0) -> StandIn:
    """There is far less verse than everyday text, so its words count six times."""
    everyday_words, verse_words = _count_words(everyday), _count_words(verse)
    counts = everyday_words + Counter({word: 6 * uses for word, uses in verse_words.items()})
    spliced = splice([*everyday_words, *6 * list(verse_words)], SPLICED_WORDS, seed)
    analyses = ask_okt(sorted({*counts, *spliced}))
    dictionary = build_dictionary(okt_dictionary())
    stems = learn_stems(_verbs_and_forms(sorted(counts), analyses))
    # Common words come up more often, though not in proportion; spliced ones least of all.
    shares = np.array([max(counts[word], 0.25) ** 0.5 for word in analyses])
    untrained = StandIn(dictionary, number_syllables(counts), {}, stems)
    return fit(untrained, analyses, shares / shares.sum(), UPDATES, seed)


def splice(words: Sequence[str], count: int, seed: int) -> set[str]:
    """One word's beginning with another's end: what Okt does with odd spelling and no spaces."""
    draw, spliced = random.Random(seed), set()
    for _ in range(count):
        first, second = draw.choices(words, k=2)
        word = first[: draw.randint(1, len(first))] + second[draw.randrange(len(second)) :]
        spliced.add(word[: okt.LONGEST_RUN])
    return spliced


def ask_okt(words: Sequence[str], stem: bool = False) -> dict[str, Tagged]:
    """Each word on its own. Full stops keep them apart, since a call for each would be slow."""
    analyses: dict[str, Tagged] = {}
    for start in range(0, len(words), morphemes.WORDS_AT_ONCE):
        batch = words[start : start + morphemes.WORDS_AT_ONCE]
        runs = groupby(okt.tag(" . ".join(batch), stem), lambda tagged: tagged[0] == ".")
        analyses.update(zip(batch, [list(run) for stop, run in runs if not stop], strict=True))
    return analyses


def okt_dictionary() -> dict[str, list[str]]:
    """The spellings that have each flag, less the long nouns that are not common ones."""
    import jpype
    import konlpy

    okt.tag("")  # starts Java
    provider = jpype.JClass("org.openkoreantext.processor.util.KoreanDictionaryProvider")
    spellings = {
        str(part): str(entries).strip("[]").split(", ")
        for part, entries in provider.koreanDictionary().items()
    }
    [jar] = (Path(konlpy.__file__).parent / "java").glob("open-korean-text-*.jar")
    lists = zipfile.Path(jar, "org/openkoreantext/processor/util/noun/")
    common = {
        n for name in COMMON_NOUN_LISTS for n in (lists / f"{name}.txt").read_text("utf-8").split()
    }
    nouns = spellings["Noun"]
    spellings["Noun"] = [noun for noun in nouns if len(noun) <= 2 or noun in common]
    # Okt breaks a tie between two ways of splitting by how much their nouns are used.
    frequencies = {str(noun): float(uses) for noun, uses in provider.koreanEntityFreq().items()}
    floors = np.percentile(list(frequencies.values()), FREQUENCY_PERCENTILES)
    for flag, floor in zip(FLAGS[len(CLASSES) :], floors, strict=True):
        spellings[flag] = [n for n in nouns if len(n) <= 3 and frequencies.get(n, 0) >= floor]
    return spellings


def build_dictionary(spellings: Mapping[str, Iterable[str]]) -> list[Entries]:
    flags: Counter[str] = Counter()
    for flag, entries in spellings.items():
        for entry in filter(WORD.fullmatch, entries):
            flags[entry] |= 1 << FLAGS.index(flag)
    dictionary = []
    for length in range(1, morphemes.LONGEST_ENTRY + 1):
        own = sorted(entry for entry in flags if len(entry) == length)
        dictionary.append(Entries(np.array(own), np.array([flags[e] for e in own], np.uint16)))
    return dictionary


def number_syllables(words: Iterable[str]) -> NDArray[np.int16]:
    codes = np.array(
        [ord(syllable) - morphemes.FIRST_SYLLABLE for word in words for syllable in word]
    )
    is_common = np.bincount(codes, minlength=morphemes.SYLLABLES) >= FEWEST_USES
    return np.asarray(is_common.cumsum() * is_common, np.int16)


def learn_stems(verbs_and_forms: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Keep a beginning only where its usual dictionary form is not that of a shorter one."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    whole = dict(verbs_and_forms)
    for verb, form in whole.items():
        for length in range(1, len(verb) + 1):
            forms[verb[:length]][form] += 1
    stems: dict[str, str] = {}
    for beginning in sorted(forms, key=len):
        form = whole.get(beginning) or forms[beginning].most_common(1)[0][0]
        if morphemes.dictionary_form(beginning, stems) != form:
            stems[beginning] = form
    return stems


def fit(
    stand_in: StandIn, analyses: Mapping[str, Tagged], shares: NDArray[Any], updates: int, seed: int
) -> StandIn:
    """AdamW on batches of words, each drawn with its share. The rate warms up, then falls to 0."""
    generator, words = np.random.default_rng(seed), list(analyses)
    weights = _first_weights(stand_in, generator)
    means = {name: np.zeros_like(weight) for name, weight in weights.items()}
    squares = {name: np.zeros_like(weight) for name, weight in weights.items()}
    for update, drawn in enumerate(generator.choice(len(words), (updates, BATCH_WORDS), p=shares)):
        batch = [words[index] for index in drawn]
        targets = _targets(analyses[word] for word in batch)
        rate = LEARNING_RATE * min((update + 1) / WARM_UP, 1 - update / updates)
        for name, gradient in grad(_loss)(weights, stand_in.read(batch), targets).items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.01 * (gradient**2 - squares[name])
            step = means[name] / (np.sqrt(squares[name]) + 1e-6)
            weights[name] -= rate * (step + WEIGHT_DECAY * weights[name])
    return replace(stand_in, weights=weights)


def _first_weights(stand_in: StandIn, generator: np.random.Generator) -> dict[str, Any]:
    shapes = {
        "embedding": (stand_in.syllable_ids.max() + 1, UNITS),
        "input": (stand_in.read([]).features.shape[1], UNITS),
        "output": (UNITS, 1 + len(CLASSES)),
    } | {f"kernel{layer}": (3 * UNITS, UNITS) for layer in range(morphemes.LAYERS)}
    return {
        name: generator.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    } | {f"bias{layer}": np.zeros(UNITS, np.float32) for layer in range(morphemes.LAYERS)}


def _targets(analyses: Iterable[Tagged]) -> NDArray[np.intp]:
    """[positions, 2]: whether a morpheme begins here, and its class. Spaces are (0, 0)."""
    targets = [(False, 0)]
    for analysis in analyses:
        for morpheme, part in analysis:
            targets += [(place == 0, CLASSES.index(part)) for place in range(len(morpheme))]
        targets.append((False, 0))
    return np.array(targets)


def _loss(weights: Weights, inputs: Inputs, targets: NDArray[np.intp]) -> Any:
    """Cross-entropy of the cuts, which count twice, and of the classes."""
    logits = morphemes.logits(weights, inputs, anp)
    cut, classes = logits[:, 0], logits[:, 1:] - anp.max(logits[:, 1:], axis=1, keepdims=True)
    begins = targets[:, 0].astype(np.float32)
    one_hot = np.eye(len(CLASSES), dtype=np.float32)[targets[:, 1]]
    cut_loss = anp.logaddexp(np.float32(0), cut) - begins * cut
    class_loss = anp.log(anp.sum(anp.exp(classes), axis=1)) - anp.sum(one_hot * classes, axis=1)
    return anp.sum(inputs.in_word[:, 0] * (2 * cut_loss + class_loss))


def _count_words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in WORD.findall(normalize(text)))


def _verbs_and_forms(words: Sequence[str], analyses: Mapping[str, Tagged]) -> list[tuple[str, str]]:
    with_verbs = [word for word in words if any(part in CONJUGATED for _, part in analyses[word])]
    return [
        (verb, form)
        for word, stemmed in ask_okt(with_verbs, stem=True).items()
        for (verb, part), (form, _) in zip(analyses[word], stemmed, strict=True)
        if part in CONJUGATED
    ]
