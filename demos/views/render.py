"""Fill a template. What visitors type stays text, for the browser and for Gradio alike."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

FOLDER = Path(__file__).parent


def percent(probability: float) -> str:
    return "<0.1%" if 0 < probability < 0.0005 else f"{probability:.1%}"


_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["percent"] = percent


def render(template: str, **values: object) -> str:
    html = _templates.get_template(f"{template}.html").render(values)
    return html.replace("{{", "{&#123;").replace("${", "$&#123;")  # Gradio's own template marks


def message(text: str) -> str:
    return render("message", text=text)
