"""Fill a template, in one language. What visitors type stays text."""

import functools
import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel

from core import limits
from core.errors import Refusal
from core.tasks.results import LINE_END
from demos.locales import Locale
from demos.views import drawing

FOLDER = Path(__file__).parent


def render(template: str, locale: Locale, **values: object) -> str:
    return _environment(locale).get_template(f"{template}.html").render(values)


def style_sheet(*without: str) -> str:
    sheets = sorted((FOLDER / "styles").glob("*.css"))
    return "".join(path.read_text("utf-8") for path in sheets if path.stem not in without)


def percent(probability: float) -> str:
    return "<0.1%" if 0 < probability < 0.0005 else f"{probability:.1%}"


def signed_number(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".replace("-", "−")


def _printed(value: object) -> object:
    """A drawing needs no more than a thousandth of a pixel."""
    return round(value, 3) if isinstance(value, float) else value


@functools.cache
def _schema(form_type: type[BaseModel]) -> dict[str, Any]:
    return dict(form_type.model_json_schema()["properties"])


@functools.cache
def _environment(locale: Locale) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printed,
    )
    environment.globals |= {"_": locale, "limits": limits, "LINE_END": LINE_END}
    environment.globals["range_of"] = lambda form, name: _schema(form.__class__)[name]
    environment.globals |= {
        helper.__name__: helper
        for helper in (drawing.tap, drawing.signed, drawing.text_width, drawing.shortened, zip)
    }
    environment.tests["refusal"] = lambda value: isinstance(value, Refusal)
    environment.filters |= {
        "percent": percent,
        "thousands": "{:,}".format,
        "json": functools.partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    }
    return environment
