"""A result as a notebook shows it: the page's own figures and styles, without the controls."""

from dataclasses import replace

from core.tasks.extract import Extract
from core.tasks.memory import MemoryExperiment
from core.tasks.results import Explanation, NextWords, Passage, Rewriting, Scoring
from demos.locales import Locale
from demos.views.figure import Figure, Panel, framed
from demos.views.figures.alignment import Alignment
from demos.views.figures.attention_map import attention_map
from demos.views.figures.memory import memory
from demos.views.figures.sentence_graph import sentence_graph
from demos.views.figures.surprise import surprise
from demos.views.next_word import bars
from demos.views.render import render, style_sheet

PANEL, ENGLISH = Panel(900, 420), Locale("en")
OF_THE_WHOLE_PAGE = ("masthead", "course")  # these sheets reach outside their own element


def draw(result: object) -> str:
    styles = style_sheet(*OF_THE_WHOLE_PAGE)
    return f'<style>{styles}</style><div class="lab notebook">{_view(result)}</div>'


def _view(result: object) -> str:
    if isinstance(result, Extract):
        graph = sentence_graph(result, [], "", PANEL, ENGLISH)
        return render("results/summary", ENGLISH, result=result) + _shown(graph)
    if isinstance(result, MemoryExperiment):
        return _shown(memory(result, "", PANEL, ENGLISH))
    if isinstance(result, NextWords):
        return f'<div class="bars">{bars(result, [], None, ENGLISH)}</div>'
    if isinstance(result, Scoring):
        low = replace(PANEL, height=170)
        return _shown(surprise([(result.model, result)], result.model, "", low, ENGLISH), low)
    passages = result.passages if isinstance(result, Rewriting) else []
    maps = [_shown(_map(passage)) for passage in passages if passage.attention]
    return render("results/notebook", ENGLISH, result=result) + "".join(maps)


def _map(passage: Passage) -> Figure:
    """A result need not hold its alternatives, and nothing here could be steered by them."""
    plain = Explanation(passage.tokens, [[]] * len(passage.tokens), [])
    explained, weights = replace(passage, explanation=plain), passage.attention or []
    return attention_map(Alignment(explained, weights, 0, lambda words: {}, 0, ""), PANEL, ENGLISH)


def _shown(figure: Figure, panel: Panel = PANEL) -> str:
    parts = framed(replace(figure, controls=""), panel, ENGLISH)
    return parts["drawing"] + parts["caption"]
