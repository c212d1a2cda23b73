"""The encoder-decoder's two tasks: a title for a review, and a translation."""

from collections.abc import Sequence

from core import limits
from core.errors import Phrase, Refusal
from core.models.model import Model
from core.tasks.checks import check_known, check_language, checked_text, first_words
from core.tasks.options import SummarizeOptions, TranslateOptions
from core.tasks.passages import Plan, Source, write_passages
from core.tasks.results import Rewriting
from core.text.sentences import split_sentences
from core.text.tokenizer import Word

Steering = SummarizeOptions | TranslateOptions
OWN = TranslateOptions()  # every choice is left to the model


def rewrite(model: Model, text: str, steering: Steering = OWN) -> Rewriting:
    """Summarize or translate, whichever the model does."""
    [result] = rewrite_all(model, [text], steering)
    if isinstance(result, Refusal):
        raise result
    return result


def rewrite_all(
    model: Model, texts: Sequence[str], steering: Steering = OWN
) -> list[Rewriting | Refusal]:
    """Many texts are decoded together. One that is refused keeps its place."""
    plan = _plan(model, steering)
    beginnings = dict(enumerate(first_words(steering.begin)))
    read = _read_review if model.spec.task == "summarize" else _read_sentences
    readings: list[list[Source] | Refusal] = []
    for text in texts:
        try:
            parts = enumerate(read(model, text))
            readings.append([Source.of(model, words, beginnings.get(i, "")) for i, words in parts])
        except Refusal as refusal:
            readings.append(refusal)

    sources = [source for reading in readings if isinstance(reading, list) for source in reading]
    written = iter(write_passages(model, sources, plan))

    def gather(reading: list[Source]) -> Rewriting:
        passages, verdicts = zip(*(next(written) for _ in reading), strict=True)
        output = " ".join(passage.output for passage in passages if passage.output)
        return Rewriting(output, model.name, list(passages), verdicts[0])

    return [gather(reading) if isinstance(reading, list) else reading for reading in readings]


def _plan(model: Model, asked: Steering) -> Plan:
    own, penalty = model.spec.decoding, asked.length_penalty
    verdict = asked.verdict if isinstance(asked, SummarizeOptions) else None
    if verdict and not model.target.has_verdicts:
        raise Refusal("The model '{model}' gives no verdict.", model=model.name)
    return Plan(
        asked.beam or own.beam,
        own.length_penalty if penalty is None else penalty,
        own.consensus and penalty is None,
        verdict,
        asked.explain,
    )


def _read_review(model: Model, text: str) -> list[list[Word]]:
    text = checked_text(text, limits.REVIEW_CHARACTERS, Phrase("a product review in English"))
    check_language(text, model)
    words = model.source.read(text)
    check_known(words, model)
    return [words]


def _read_sentences(model: Model, text: str) -> list[list[Word]]:
    """The model learnt from single sentences, so it is given them one by one."""
    text = checked_text(text, limits.TRANSLATION_CHARACTERS, Phrase("a Korean sentence"))
    check_language(text, model)
    sentences = [
        line[start:end]
        for line in text.splitlines()
        for start, end, _ in split_sentences(line, "ko")
    ]
    if len(sentences) > (most := limits.TRANSLATION_SENTENCES):
        raise Refusal("The text is too long: the limit is {most:,} sentences.", most=most)
    readings = [words for words in map(model.source.read, sentences) if words]
    check_known([word for words in readings for word in words], model)
    return readings
