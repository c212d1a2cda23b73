"""The encoder-decoder's two tasks: a title for a review, and a translation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from core import limits
from core.errors import Phrase, Refusal, attempt
from core.models.model import Model
from core.tasks.batches import in_batches, only
from core.tasks.checks import check_known, check_language, checked_text, first_words, has_known_word
from core.tasks.options import SummarizeOptions, TranslateOptions
from core.tasks.passages import Plan, Source, write_passages
from core.tasks.results import Passage, Rewriting
from core.text.broken_words import unwrap_words
from core.text.languages import LETTER, is_korean, stop_words
from core.text.sentences import split_sentences
from core.text.tokenizer import Word
from core.verdicts.decide import Verdict
from core.verdicts.markers import has_verdicts

CLAUSE_ENDS = (",", "고", "며", "서", "만", "데", "면", "니까")
Steering = SummarizeOptions | TranslateOptions
UNDECIDED_BELOW = 0.45  # the likeliest of three verdicts is then little better than chance
OWN = TranslateOptions()  # every choice is left to the model


def rewrite(model: Model, text: str, steering: Steering = OWN) -> Rewriting:
    """Summarize or translate, whichever the model does."""
    return only(rewrite_all(model, [text], steering))


def rewrite_all(
    model: Model, texts: Sequence[str], steering: Steering = OWN
) -> list[Rewriting | Refusal]:
    """Many texts are decoded together. One that is refused keeps its place."""
    plan = _plan(model, steering)
    beginnings = dict(enumerate(first_words(steering.begin)))
    with_glosses = isinstance(steering, TranslateOptions) and steering.dictionary
    translating = partial(_read_sentences, with_glosses=with_glosses)
    read = _read_review if model.spec.task == "summarize" else translating

    def parts_of(text: str) -> list[Source | Passage]:
        return [
            part if isinstance(part, Passage) else Source.of(model, part, beginnings.get(place, ""))
            for place, part in enumerate(read(model, text))
        ]

    readings = [attempt(parts_of, text) for text in texts]
    parts = [part for reading in readings if isinstance(reading, list) for part in reading]
    sources = [part for part in parts if isinstance(part, Source)]
    written = iter(in_batches(sources, partial(write_passages, model, plan), plan.width))

    def gather(reading: list[Source | Passage]) -> Rewriting:
        pairs = [only([next(written)]) if isinstance(p, Source) else (p, None) for p in reading]
        passages, verdicts = zip(*pairs, strict=True)
        if model.spec.task == "summarize" and _has_no_ground(passages[0], verdicts[0]):
            passages = (replace(passages[0], unsure=True),)
        output = " ".join(passage.output for passage in passages)
        return Rewriting(output, model.name, list(passages), verdicts[0])

    return [gather(reading) if isinstance(reading, list) else reading for reading in readings]


def _has_no_ground(title: Passage, verdict: Verdict | None) -> bool:
    """A stock title is fluent whatever was read, so its own probabilities cannot give it away.

    It is a guess if the verdict was one, or if it adds words to a review of stop words alone.
    """
    if verdict and max(verdict.probabilities.values()) < UNDECIDED_BELOW:
        return True
    read = {word.text.lower() for word in title.input if LETTER.search(word.text)}
    written = {token.token.lower() for token in title.tokens if LETTER.search(token.token)}
    return read <= stop_words("en") and not written <= read


def _plan(model: Model, asked: Steering) -> Plan:
    own, penalty = model.spec.decoding, asked.length_penalty
    verdict = asked.verdict if isinstance(asked, SummarizeOptions) else None
    if verdict and not has_verdicts(model.vocabulary):
        raise Refusal("The model '{model}' gives no verdict.", model=model.name)
    return Plan(
        asked.beam or own.beam,
        own.length_penalty if penalty is None else penalty,
        own.consensus and penalty is None,
        verdict,
        asked.explain,
    )


def _read_review(model: Model, text: str) -> Sequence[list[Word] | Passage]:
    text = checked_text(text, limits.REVIEW_CHARACTERS, Phrase("a product review in English"))
    check_language(text, model)
    words = model.source.read(text)
    check_known(words, model)
    return [words]


def _read_sentences(model: Model, text: str, with_glosses: bool) -> Sequence[list[Word] | Passage]:
    """The model learnt from single sentences, so it is given them one by one.

    One that it cannot read is carried over as it stands.
    """
    text = checked_text(text, limits.TRANSLATION_CHARACTERS, Phrase("a Korean sentence"))
    sentences = [
        line[start:end]
        for line in unwrap_words("\n".join(text.splitlines()), "ko").split("\n")
        for start, end, _ in split_sentences(line, "ko")
    ]
    if len(sentences) > (most := limits.TRANSLATION_SENTENCES):
        raise Refusal("The text is too long: the limit is {most:,} sentences.", most=most)
    parts: list[list[Word] | Passage] = []
    for sentence in sentences:
        read = _look_up(model, model.source.pipeline.words(sentence), with_glosses)
        words = [word for piece in read for word in piece]
        is_foreign = model.source.pipeline.language == "Korean" and not is_korean(sentence)
        if has_known_word(words) and not is_foreign:
            parts += read
        else:
            kept = [Word(word.text, "unknown", []) for word in words]
            parts.append(Passage(sentence, kept, [], unsure=is_korean(sentence)))
    if all(isinstance(part, Passage) for part in parts):
        check_language(text, model)
        check_known(
            [word for part in parts if isinstance(part, Passage) for word in part.input], model
        )
    return parts


def _look_up(model: Model, words: list[str], with_glosses: bool) -> list[list[Word]]:
    most = model.source.spec.max_words
    if model.glosser is None:
        return list(map(model.source.look_up, _short_enough(words, most)))
    parts = model.glosser.dictionary.read(words)  # more than the words, where spaces were missing
    pieces, left = _short_enough([part.text for part in parts], most), iter(parts)
    return [model.glosser.look_up(list(islice(left, len(p))), with_glosses) for p in pieces]


def _short_enough(words: list[str], most: int) -> list[list[str]]:
    """Halve a sentence that is longer than the model reads, at a clause's end if one is near."""
    if len(words) <= most:
        return [words]
    middle = len(words) // 2
    cuts = sorted(
        range(middle - middle // 2, middle + middle // 2 + 1), key=lambda i: abs(i - middle)
    )
    at_clauses = (i for i in cuts if words[i - 1].endswith(CLAUSE_ENDS) and words[i] != ",")
    cut = next(at_clauses, middle)
    return _short_enough(words[:cut], most) + _short_enough(words[cut:], most)
