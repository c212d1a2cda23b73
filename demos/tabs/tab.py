"""What every tab is: a form, and the parts of the page that answer it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from core.errors import Phrase, Refusal
from core.files.inputs import ACCEPTED_SUFFIXES
from core.models.spec import Task
from core.tasks.options import refusal_for
from demos.tabs import links
from demos.tabs.host import OWN_MODEL, Host
from demos.tabs.request import Form, Json, Request
from demos.views.figure import Figure, framed
from demos.views.render import render

TabForm = TypeVar("TabForm", bound=Form)
Slots = dict[str, str | Figure]  # HTML for each named place in the tab's template, and "figure"
OLD_VIEWS = {"cell": "network"}  # by the names of the folds that older links open
STEERING = ("begin", "verdict")


class Tab(ABC, Generic[TabForm]):
    name: str  # in links
    title: Phrase
    template: str
    form_type: type[TabForm]
    views: ClassVar[dict[str, Phrase]]  # by their names in links; it opens on the first
    scripts: tuple[str, ...] = ()  # of its own, in views/scripts
    suffixes = ACCEPTED_SUFFIXES

    def __init__(self, host: Host) -> None:
        self.host = host
        # What forms call the visitor's own model. A host may offer a downloaded one by that name.
        self.own = f".{OWN_MODEL}" if OWN_MODEL in host.manifests else OWN_MODEL

    def calls(self) -> list[Callable[[Request], Json]]:
        """What the tab's script may call."""
        return [self.controls, self.answer]

    def controls(self, request: Request) -> Json:
        """The form, filled in from a link."""
        values, offered = self.opening(request) | request.values, self.models(request)
        stale = ["model"] if "model" in values and values["model"] not in offered else []
        for name in [*stale, *STEERING] if stale else []:
            values.pop(name, None)
        form, bad = self.read(values)
        html = render(
            f"forms/{self.template}",
            request.locale,
            tab=self,
            host=self.host,
            form=form,
            models=offered,
            stale=stale + bad,
        )
        return {"html": html}

    def answer(self, request: Request) -> Json:
        form, slots = self.checked(self.opening(request) | request.values), Slots()
        _ = request.locale
        if form.shows("share"):
            slots["share"] = self._share(form, request)
        try:
            slots |= self._steered_if_possible(form, request)
        except Refusal as refusal:
            return {"slots": slots, "refusal": _.message(refusal)}
        if self.models(request) and (device := self.host.library.device()):
            slots["device"] = _("Models run on {device}", device=device)
        return self.reply(slots, form, request)

    def reply(self, slots: Slots, form: TabForm, request: Request) -> Json:
        """For the tab's script."""
        filled: dict[str, str] = {}
        for name, content in slots.items():
            if isinstance(content, Figure):
                filled |= framed(content, request.panel(form), request.locale)
            else:
                filled[name] = content
        return {"slots": filled}

    def read(self, values: dict[str, str]) -> tuple[TabForm, list[str]]:
        """As the form reads them, but always with one of this tab's views."""
        form, bad = self.form_type.read(values)
        is_unknown = form.view not in ("", *self.views)
        opened = [OLD_VIEWS.get(fold, fold) for fold in form.open.split()]
        view = next(name for name in [form.view, *opened, *self.views] if name in self.views)
        return form.model_copy(update={"view": view}), bad + ["view"] * is_unknown

    def checked(self, values: dict[str, str]) -> TabForm:
        form, bad = self.read(values)
        if wrong := [name for name in bad if name not in form.hidden()]:
            raise refusal_for(self.form_type, wrong[0])
        return form

    @abstractmethod
    def slots(self, form: TabForm, request: Request) -> Slots:
        """The answer, and the figure of the view that is chosen."""

    def opening(self, request: Request) -> dict[str, str]:
        """Defaults that depend on the visitor, or on the rest of the link."""
        return {}

    def models(self, request: Request) -> list[str]:
        return []

    def model_names(self, task: Task) -> list[str]:
        return [name for name, about in self.host.manifests.items() if about.model.task == task]

    def _steered_if_possible(self, form: TabForm, request: Request) -> Slots:
        """An old link may steer with words that its model no longer has."""
        try:
            return self.slots(form, request)
        except Refusal:
            if not (stale := [name for name in STEERING if getattr(form, name, "")]):
                raise
        slots = self.slots(form.model_copy(update=dict.fromkeys(stale, "")), request)
        notice = render("stale", request.locale, stale=stale)
        return slots | {"answer": f"{notice}{slots.get('answer', '')}"}

    def _share(self, form: TabForm, request: Request) -> str:
        is_private = request.file is not None or getattr(form, "model", None) == self.own
        address = request.address, self.host.address
        link = None if is_private else links.link_to(self.name, form, *address)
        return render("results/share", request.locale, host=self.host, link=link)
