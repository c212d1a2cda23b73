"""Attention as ribbons between what was read and what was written, each as wide as its weight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.text.tokenizer import Word
from core.verdicts.decide import Verdict
from demos.locales import Locale
from demos.views.drawing import shortened, text_width
from demos.views.figure import Figure, Panel
from demos.views.figures.alignment import Alignment
from demos.views.figures.marks import ICON, Point, abridged, curve, legend_of, whole_percent
from demos.views.figures.word_layout import Layout, Place, lay_out
from demos.views.render import render

Links = dict[tuple[int, int], float]  # weights, by the places of a written and a read word
FAINTEST = 0.03  # the least weight that gets a ribbon
FAINTEST_OVER_TEXT, MOST_OVER_TEXT = 0.1, 3
THICKEST = {"rows": 34, "columns": 20, "paragraph": 30}  # px, for all of a word's attention
PHONE_SCREEN = 540  # px of a drawing that can be seen at once


class Ribbon(NamedTuple):
    path: str
    width: float
    step: int  # of the word that it leads to


class Read(NamedTuple):
    place: Place
    mark: str
    gloss: str
    share: float  # of the attention, at this step


class Written(NamedTuple):
    place: Place
    probability: float
    marks: list[str]


def ribbons(alignment: Alignment, verdict: Verdict | None, panel: Panel, _: Locale) -> Figure:
    step, words = alignment.step_in(panel), abridged(alignment.passage.input, _)
    read_marks, written_marks = _read_marks(words, verdict), _written_marks(alignment)
    in_use = {*read_marks, *(mark for marks in written_marks for mark in marks)}
    in_use |= {"glossed" for word in words if word.glosses}
    legend = legend_of(in_use, panel.width, _)
    tokens = [token.token for token in alignment.path]
    layout = lay_out(words, tokens, replace(panel, height=int(panel.height - legend.height - 4)))

    sources = [place for place, word in zip(layout.read, words, strict=True) if word.ids]
    shares = iter(alignment.weights_at(step))
    read = [
        Read(place, mark, _gloss(word, tokens, place.room), next(shares) if word.ids else 0.0)
        for word, place, mark in zip(words, layout.read, read_marks, strict=True)
    ]
    probabilities = [token.probability for token in alignment.path]
    waist = None if alignment.weights else _waist(layout, panel)
    drawing = render(
        "figures/ribbons",
        _,
        panel=panel,
        layout=layout,
        step=step,
        read=read,
        strongest=max(word.share for word in read),
        written=list(map(Written, layout.written, probabilities, written_marks)),
        ribbons=_stacked(_links(alignment, layout, step), sources, layout),
        waist=waist,
        funnel=_funnel(sources, layout, waist) if waist else [],
        state_size=alignment.state_size,
        legend=legend,
        fits=layout.height <= max(panel.height, PHONE_SCREEN * panel.is_narrow),
        percent=whole_percent,
    )
    return alignment.figure(drawing, step, layout.height + 4 + legend.height, _)


def _links(alignment: Alignment, layout: Layout, step: int) -> Links:
    """Ribbons that run over a paragraph must be few: those of one word, to what matters."""
    if layout.kind == "paragraph":
        ranked = sorted(enumerate(alignment.weights_at(step)), key=lambda pair: -pair[1])
        least = min(FAINTEST_OVER_TEXT, ranked[0][1])
        return {(step, source): w for source, w in ranked[:MOST_OVER_TEXT] if w and w >= least}
    return {
        (target, source): weight
        for target, row in enumerate(alignment.weights)
        for source, weight in enumerate(row)
        if weight >= FAINTEST
    }


def _stacked(links: Links, sources: Sequence[Place], layout: Layout) -> list[Ribbon]:
    """Ribbons that meet at a word lie side by side there, in the order in which they leave."""
    widths = {link: THICKEST[layout.kind] * weight for link, weight in links.items()}
    is_across = layout.kind == "columns"

    def ends(
        places: Sequence[Place], others: Sequence[Place], side: int
    ) -> dict[tuple[int, int], Point]:
        meeting, found = defaultdict(list), {}
        for link in sorted(links, key=lambda link: others[link[1 - side]].port[is_across]):
            meeting[link[side]].append(link)
        for word, bundle in meeting.items():
            total, (x, y) = sum(widths[link] for link in bundle), places[word].port
            squeeze = min(1, (30 if is_across else 0.7 * places[word].room) / total)
            edge = -total / 2
            for link in bundle:
                offset = squeeze * (edge + widths[link] / 2)
                found[link] = (x, y + offset) if is_across else (x + offset, y)
                edge += widths[link]
        return found

    starts, stops = ends(sources, layout.written, 1), ends(layout.written, sources, 0)
    return [
        Ribbon(curve(starts[link], stops[link], is_across), width, link[0])
        for link, width in widths.items()
    ]


def _waist(layout: Layout, panel: Panel) -> Point:
    """Where the one state stands that a model without attention passes on."""
    (left, top), (right, bottom) = layout.read[-1].port, layout.written[0].port
    if layout.kind == "columns":
        return (left + right) / 2, layout.height / 2
    return panel.width / 2, (top + bottom) / 2


def _funnel(sources: Sequence[Place], layout: Layout, waist: Point) -> list[Ribbon]:
    """Every word flows into that state, and every word of the answer out of it."""
    is_across = layout.kind == "columns"
    ports = [place.port for place in sources]
    if layout.kind == "paragraph":  # from below its last line, and not across the text
        ports = [(x, layout.read[-1].port[1] + 4) for x, _ in ports]
    width = max(1.0, min(8, 60 / len(ports)))
    return [Ribbon(curve(port, waist, is_across), width, -1) for port in ports] + [
        Ribbon(curve(waist, place.port, is_across), 6, step)
        for step, place in enumerate(layout.written)
    ]


def _gloss(word: Word, tokens: Sequence[str], room: float) -> str:
    """As many glosses as fit, with any that the answer took first."""
    taken = {token.lower() for token in tokens}
    glosses = sorted(word.glosses, key=lambda gloss: not taken >= set(gloss.lower().split()))
    while len(glosses) > 1 and text_width(", ".join(glosses)) > room - ICON - 16:
        glosses.pop()
    return shortened(", ".join(glosses), room - ICON)


def _read_marks(words: Sequence[Word], verdict: Verdict | None) -> list[str]:
    """Each word's status, or the strongest vote each way. "Not good" wins over "good"."""
    marks: list[str] = [word.status for word in words]
    if verdict is None:
        return marks
    votes = dict.fromkeys(verdict.in_favour[:1], "positive")
    votes |= dict.fromkeys(verdict.against[:1], "negative")
    texts = [word.text.lower() for word in words]
    for length in (1, 2):
        for first in range(len(words) - length + 1):
            if vote := votes.get(" ".join(texts[first : first + length])):
                marks[first : first + length] = [vote] * length
    return marks


def _written_marks(alignment: Alignment) -> list[list[str]]:
    offered = " ".join(gloss for word in alignment.read for gloss in word.glosses).lower().split()
    memorized = alignment.passage.memorized or []
    return [
        ["glossed"] * (token.token.lower() in offered)
        + ["forced"] * (step < alignment.forced)
        + ["memorized"] * any(memorized[step : step + 1])
        for step, token in enumerate(alignment.path)
    ]
