"""Beam search as a tree of all that it tried."""

from collections.abc import Sequence

from markupsafe import Markup

from core.models.model import Model
from core.tasks.results import LINE_END, Explanation
from demos.locales import Locale
from demos.views.drawing import shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.alignment import Steer
from demos.views.figures.beam_layout import Node, downwards, levels_of, rightwards
from demos.views.figures.marks import curve
from demos.views.render import render, signed_number

FOOT = 24  # px for the key
PYTHON = """
def show(branches, before=""):
    for branch in branches:
        words = f"{before} {branch.token}".strip()
        print(words, branch.probability, branch.log_probability, branch.score, branch.fate)
        show(branch.branches, words)

show(explanation.tree)"""


def beam_tree(
    model: Model,
    explanation: Explanation,
    steer: Steer,
    python: str,
    panel: Panel,
    _: Locale,
    prompt: str = "",
    by_consensus: bool = False,
) -> Figure:
    """`python` leaves `explanation`. The last step, the default, is the finished search."""
    levels = levels_of(explanation.tree)
    step = panel.step_among(len(levels) + 1, default=len(levels))
    is_over, root = step == len(levels), _last_words(prompt, 140)
    if panel.is_narrow:
        layout = downwards(levels, 34 if root else 6, panel.width)
    else:
        root_x = 6 + (text_width(root, 20) + 12 if root else 0)
        focus = 0 if is_over else step
        layout = rightwards(levels, focus, root_x, panel.width, panel.height - FOOT)
    drawing = render(
        "figures/beam_tree",
        _,
        panel=panel,
        layout=layout,
        depth=len(levels),
        step=step,
        root=root,
        hidden=sum(len(levels[len(drawn[0].words) - 1]) - len(drawn) for drawn in layout.levels),
        steer=steer,
        curve=curve,
        signed_number=signed_number,
    )
    rows: list[Sequence[object]] = [("words", "probability", "log_probability", "score", "fate")]
    for node in (node for level in layout.levels for node in level):
        b = node.branch
        rows.append((" ".join(node.words), b.probability, b.log_probability, b.score, b.fate))
    return Figure(
        drawing,
        _outcome(model, levels, by_consensus, _) if is_over else _progress(levels[step], _),
        rows,
        f"{python}\n{PYTHON}",
        equation=Markup(_("score = log P ÷ length<sup>α</sup>")) if is_over else "",
        step=step,
        steps=len(levels) + 1,
        height=layout.height + FOOT,
    )


def _progress(level: Sequence[Node], _: Locale) -> Markup:
    best = max(level, key=lambda node: node.branch.log_probability)
    return sentence(
        _(
            "At word {place} it keeps {kept} of these {tried}. "
            "The likeliest so far is {words}, with log-probability {value}."
        ),
        place=len(best.words),
        kept=sum(node.was_kept for node in level),
        tried=len(level),
        words=bold(_last_words(" ".join(best.words), 260)),
        value=signed_number(best.branch.log_probability, 1),
    )


def _outcome(
    model: Model, levels: Sequence[Sequence[Node]], by_consensus: bool, _: Locale
) -> Markup:
    finished = [node for level in levels for node in level if node.branch.score is not None]
    chosen = next(node for node in finished if node.branch.fate == "chosen")
    if len(finished) == 1:
        words = _("It followed one path, to {words}, with score {score}.")
    elif by_consensus:
        words = _(
            "Of {count} finished answers it takes {words} (score {score}), "
            "which shares most words with the others."
        )
    else:
        words = _("Of {count} finished answers, {words} has the best score, {score}.")
    answer = shortened(model.target.join([word for word in chosen.words if word != LINE_END]), 380)
    score = signed_number(chosen.branch.score or 0, 2)
    return sentence(words, count=len(finished), words=bold(answer or LINE_END), score=score)


def _last_words(text: str, width: float) -> str:
    tail = shortened(" ".join(text.split())[::-1], width)[::-1]
    return "… " + tail.split(maxsplit=1)[-1].lstrip("…") if tail.startswith("…") else tail
