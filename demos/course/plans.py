"""The printable plans of the shipped lessons. `python -m demos.course.plans` writes them."""

from pathlib import Path
from typing import get_args

from demos.course.lesson import LESSONS, Lesson, read_lesson
from demos.locales import Language, Locale

DOCS = Path(__file__).parents[2] / "docs" / "lessons"
ADDRESS = "http://127.0.0.1:7860/"


def plans() -> dict[Path, str]:
    return {
        DOCS / _file_name(path.stem, language): plan(path.stem, read_lesson(path), Locale(language))
        for path in LESSONS.glob("*.toml")
        for language in get_args(Language)
    }


def plan(name: str, lesson: Lesson, _: Locale) -> str:
    """In Markdown: a timetable, then each step in full."""
    language = _.language
    other = f"[English]({_file_name(name, 'en')}) · [한국어]({_file_name(name, 'ko')})"
    timetable = [f"| {_('Minute')} | {_('Step')} |", "| --- | --- |"]
    sections = []
    for number, (step, start) in enumerate(zip(lesson.steps, lesson.starts, strict=True), 1):
        title = step.title.said_in(language)
        link = f"{ADDRESS}?lang={language}&lesson={name}&at={number}"
        timetable.append(f"| {start} | [{number}. {title}]({link}) |")
        sections.append(f"## {number}. {title} ({_('{minutes} min', minutes=step.minutes)})")
        parts = {
            _("Input"): "`" + " / ".join(step.page["text"].splitlines()) + "`"
            if step.page.get("text")
            else None,
            _("Question"): step.ask.said_in(language),
            _("Answer"): step.reveal.said_in(language),
            _("Try it"): step.task and step.task.said_in(language),
            _("Notes"): step.notes and step.notes.said_in(language),
        }
        sections.append("\n".join(f"- **{part}:** {text}" for part, text in parts.items() if text))
    paragraphs = [
        f"<!-- Written by `python -m demos.course.plans` from {name}.toml. Edit that file. -->",
        f"# {lesson.title.said_in(language)}",
        other,
        lesson.about.said_in(language) if lesson.about else "",
        _(
            "The links are for a server on your own computer. [The course]({guide}) says how to "
            "teach from the page.",
            guide="../course.md",
        ),
        "\n".join(timetable),
        *sections,
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _file_name(name: str, language: Language) -> str:
    return f"{name}.md" if language == "en" else f"{name}.{language}.md"


if __name__ == "__main__":
    for path, text in plans().items():
        path.write_text(text, "utf-8")
