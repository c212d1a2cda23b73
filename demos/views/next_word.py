"""The Next word tab's two answers: the bars, and the text that the model writes on."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from core.tasks.prompts import Prompt
from core.tasks.results import LINE_END, Generation, NextWords, Token
from demos.locales import Locale
from demos.views.render import render

USUAL_LONGEST = 0.6  # of its row, for the likeliest word's bar, so that a bar has room to grow


@dataclass(frozen=True)
class Piece:
    """A written token as it stands in the text."""

    token: Token
    text: str  # with the space before it
    is_memorized: bool


def bars(
    predicted: NextWords, endings: list[str], chances: dict[str, float] | None, _: Locale
) -> str:
    """`endings` are what a tap on each adds to the text. `chances` are those of a draw, if any."""
    listed = [*predicted.candidates, Token(LINE_END, predicted.end_probability)]
    own = [word.probability for word in listed]
    drawn = own if chances is None else [chances.get(word.token, 0) for word in listed]
    return render(
        "results/bars",
        _,
        predicted=predicted,
        endings=endings,
        own=[*own, max(0, 1 - sum(own))],
        drawn=[*drawn, max(0, 1 - sum(drawn))],
        is_drawn=chances is not None,
        full=min(1, max(own[0] / USUAL_LONGEST, *drawn[:-1])),
    )


def written(prompt: Prompt, result: Generation, form: BaseModel, _: Locale) -> str:
    pieces = list(_pieces(prompt, result))
    return render("results/written", _, prompt=prompt, result=result, pieces=pieces, form=form)


def _pieces(prompt: Prompt, result: Generation) -> Iterator[Piece]:
    """Cuts the written text where each token ends, so that a tap finds its token."""
    assert result.explanation is not None
    added, marks = result.output[len(prompt.text) :], iter(result.memorized or [])
    for token in result.explanation.path:
        spelt = "\n" if token.token == LINE_END else token.token
        end = added.lower().find(spelt.lower())
        text, added = (
            (added[: end + len(spelt)], added[end + len(spelt) :]) if end >= 0 else ("", added)
        )
        yield Piece(token, text, spelt != "\n" and next(marks, False))
