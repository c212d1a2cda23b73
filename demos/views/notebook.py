"""A result as a notebook shows it: the page's own views and styles, without the controls."""

from core.tasks.extract import Extract
from demos.locales import Locale
from demos.views import textrank
from demos.views.render import render, style_sheet


def draw(result: object) -> str:
    english = Locale("en")
    view = (
        textrank.extract(result, english)
        if isinstance(result, Extract)
        else render("results/notebook", english, result=result)
    )
    return f'<style>{style_sheet()}</style><div class="lab notebook">{view}</div>'
