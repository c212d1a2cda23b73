"""The whole page, as any host offers it: a masthead and tabs, each with calls for its script."""

from collections.abc import Callable
from typing import Any

from core.errors import Refusal
from demos.course.course import Course
from demos.tabs.host import Host
from demos.tabs.models import ModelsTab
from demos.tabs.next_word import NextWordTab
from demos.tabs.request import Json, Request
from demos.tabs.rewriting import ReviewTab, TranslationTab
from demos.tabs.tab import Tab
from demos.tabs.textrank import TextRankTab
from demos.tabs.train import TrainTab
from demos.views.render import render

TABS: list[type[Tab[Any]]] = [
    NextWordTab,
    TranslationTab,
    ReviewTab,
    TextRankTab,
    TrainTab,
    ModelsTab,
]


class Page:
    def __init__(self, host: Host, with_training: bool = True) -> None:
        self.host = host
        self.tabs = {tab.name: tab(host) for tab in TABS if with_training or tab is not TrainTab}
        self.calls: dict[str, dict[str, Callable[[Request], Json]]] = {
            name: {call.__name__: call for call in tab.calls()} for name, tab in self.tabs.items()
        }
        self.course = Course(host, self.tabs)
        self.calls["masthead"] = {"heading": self.heading, "lesson": self.course.lesson}
        if with_training:
            self.calls["masthead"]["watch"] = self.calls["train"]["watch"]

    def respond(self, part: str, call: str, sent: object) -> Json:
        """A refusal comes back as a message in the visitor's language."""
        request = Request()
        try:
            request = Request.read(sent)
            reply = self.calls[part][call](request)
            return reply | (request.pretrained.unanswered() if request.pretrained else {})
        except Refusal as refusal:
            return {"refusal": request.locale.message(refusal)}

    def heading(self, request: Request) -> Json:
        _ = request.locale
        titles = {name: _(tab.title) for name, tab in self.tabs.items()}
        is_stale = "tab" in request.values and request.values["tab"] not in titles
        return {"html": render("masthead", _, titles=titles, is_stale=is_stale), "tabs": titles}
