"""A result as a notebook shows it: the page's own views and styles, without the controls."""

from core.tasks.extract import Extract
from core.tasks.memory import MemoryExperiment
from demos.locales import Locale
from demos.views.figure import Panel, framed
from demos.views.figures.memory import memory
from demos.views.figures.sentence_graph import sentence_graph
from demos.views.render import render, style_sheet

PANEL = Panel(900, 420)


def draw(result: object) -> str:
    english = Locale("en")
    if isinstance(result, Extract):
        parts = framed(sentence_graph(result, [], "", PANEL, english), PANEL, english)
        view = render("results/summary", english, result=result) + parts["drawing"]
    elif isinstance(result, MemoryExperiment):
        parts = framed(memory(result, "", PANEL, english), PANEL, english)
        view = parts["drawing"] + parts["caption"]
    else:
        view = render("results/notebook", english, result=result)
    return f'<style>{style_sheet()}</style><div class="lab notebook">{view}</div>'
