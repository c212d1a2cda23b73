"""Learn a tokenizer from training text."""

import io
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from core.models.spec import TextSpec
from core.text import vocabulary as ids
from core.text.cleaning import is_word, normalize
from core.text.korean import decompose
from core.text.pipelines import PIPELINES
from core.text.spacing import Spacing
from core.text.stand_ins import STAND_INS
from core.text.subwords import SubwordVocabulary, pieces_of
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import WordVocabulary

Lines = Sequence[Sequence[str]]


def learn_tokenizer(
    spec: TextSpec, texts: Sequence[str], lines: Lines, counts: Counter[str], markers: Sequence[str]
) -> Tokenizer:
    """`lines` are the words of `texts`; `counts` says how often training will see each word."""
    if spec.subwords:
        return Tokenizer(spec, learn_subwords(spec, lines))
    vocabulary = _learn_words(spec, lines, counts, [*ids.BASE_MARKERS, *markers])
    spacing = None
    if PIPELINES[spec.pipeline].join is None:
        spacing = Spacing.learn(
            zip(map(normalize, texts), lines, strict=True), set(vocabulary.words)
        )
    return Tokenizer(spec, vocabulary, spacing=spacing)


def count_words(lines: Lines, rates: Sequence[float]) -> Counter[str]:
    """Rows that training seldom draws count for less; no row counts more than once."""
    counts: dict[str, Any] = Counter()
    for line, rate in zip(lines, rates, strict=True):
        for word in line:
            counts[word.lower()] += min(rate, 1)
    return Counter(counts)


def _learn_words(
    spec: TextSpec, lines: Lines, counts: Counter[str], markers: list[str]
) -> WordVocabulary:
    ranked = [word for word, count in counts.most_common() if count >= spec.min_count]
    kept = ranked[: spec.vocabulary - len(markers) - spec.endings] if spec.vocabulary else ranked
    left_out = sorted(counts.keys() - set(kept))
    stand_in_for = STAND_INS[spec.stand_ins]
    endings = Counter(map(stand_in_for, left_out)).most_common(spec.endings)
    spellings = usual_spellings(lines)
    return WordVocabulary(
        markers + [marker for marker, _ in endings],
        [spellings.get(word, word) for word in kept],
        stand_in_for,
    )


def usual_spellings(lines: Lines) -> dict[str, str]:
    """How each word is most often written in the middle of a sentence that uses capitals."""
    seen = Counter(
        word
        for line in lines
        if not "".join(line).islower()
        for before, word in pairwise(line)
        if before.islower() or before == ","
    )
    return {word.lower(): word for word, _ in reversed(seen.most_common()) if is_word(word)}


def learn_subwords(
    spec: TextSpec, lines: Lines, keep_scripts_apart: bool = True
) -> SubwordVocabulary:
    from sentencepiece import SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(decompose(" ".join(line)) for line in lines),
        model_writer=model,
        model_type="bpe",
        vocab_size=spec.vocabulary or 8000,
        hard_vocab_limit=False,
        character_coverage=0.9999,
        normalization_rule_name="identity",
        split_by_unicode_script=keep_scripts_apart,
        pad_id=ids.PAD,
        unk_id=ids.UNKNOWN,
        bos_id=ids.START,
        eos_id=ids.END,
        minloglevel=2,
    )
    return SubwordVocabulary(pieces_of(model.getvalue()))
