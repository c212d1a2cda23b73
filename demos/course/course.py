"""The lessons that a page offers, and the one call that its bar makes."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from core.errors import Refusal
from demos.course.lesson import LESSONS, Lesson, Step, place_of, read_lesson
from demos.tabs import links
from demos.tabs.host import Host
from demos.tabs.request import Json, Request
from demos.tabs.tab import Tab
from demos.views.render import render


class Course:
    def __init__(self, host: Host, tabs: Mapping[str, Tab[Any]]) -> None:
        self.host, self.tabs = host, tabs

    @functools.cached_property
    def lessons(self) -> dict[str, Lesson]:
        """By their names in links, which are their files' names."""
        return {path.stem: read_lesson(path) for path in LESSONS.glob("*.toml")}

    def add(self, path: Path) -> None:
        """A lecturer's own lesson. Its mistakes are refused now, not found in front of a class."""
        lesson = read_lesson(path)
        for number, step in enumerate(lesson.steps, 1):
            self._check(step, place_of(path, number))
        self.lessons[path.stem] = lesson

    def lesson(self, request: Request) -> Json:
        """The menu, and the bar for the step that is asked for, if one is."""
        name, at = request.values.get("lesson", ""), request.values.get("at", "1")
        steps = self.lessons[name].steps if name in self.lessons else []
        step = {str(number): step for number, step in enumerate(steps, 1)}.get(at)
        query = "?" + urlencode({"lesson": name, "at": at})
        can_open = step is not None and step.page["tab"] in self.tabs  # Train may be turned off
        html = render(
            "course/course",
            request.locale,
            host=self.host,
            lessons=dict(sorted(self.lessons.items())),
            name=name,
            number=int(at) if step else 0,
            step=step,
            can_open=can_open,
            link=step and links.link_with(query, request.address, self.host.address),
        )
        page = step.page if step and can_open else None
        return {"html": html, "page": page, "steps": len(steps) if step else 0}

    def _check(self, step: Step, place: str) -> None:
        values = dict(step.page)
        if (tab := self.tabs.get(values.pop("tab", ""))) is None:
            raise _not_offered(place, "tab", list(self.tabs))
        if "model" in values and values["model"] not in (models := tab.models(Request())):
            raise _not_offered(place, "model", models)
        if "view" in values and values["view"] not in tab.views:
            raise _not_offered(place, "view", list(tab.views))
        if unknown := sorted(values.keys() - tab.form_type.model_fields.keys()):
            raise Refusal(
                "{place}: the tab '{tab}' has no '{key}'.",
                place=place,
                tab=tab.name,
                key=unknown[0],
            )
        try:
            tab.checked(values)
        except Refusal as refusal:
            raise Refusal("{place}: {reason}", place=place, reason=refusal) from refusal


def _not_offered(place: str, key: str, offered: list[str]) -> Refusal:
    return Refusal(
        "{place}: '{key}' must be one of: {offered}.",
        place=place,
        key=f"page.{key}",
        offered=", ".join(offered),
    )
