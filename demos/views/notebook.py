"""A result as a notebook shows it: the page's own views and styles, without the controls."""

from core.tasks.extract import Extract
from demos.locales import Locale
from demos.views import textrank
from demos.views.render import FOLDER, render


def draw(result: object) -> str:
    english = Locale("en")
    view = (
        textrank.extract(result, english)
        if isinstance(result, Extract)
        else render("results/notebook", english, result=result)
    )
    sheets = [path.read_text("utf-8") for path in sorted((FOLDER / "styles").glob("*.css"))]
    return f'<style>{"".join(sheets)}</style><div class="lab notebook">{view}</div>'
