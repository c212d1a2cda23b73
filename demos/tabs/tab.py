"""What every tab is: a form, and the parts of the page that answer it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from core.errors import Phrase, Refusal
from demos.server.site import OWN_MODEL, Site
from demos.tabs import links
from demos.tabs.request import Form, Json, Request
from demos.views.render import render

TabForm = TypeVar("TabForm", bound=Form)
Slots = dict[str, str]  # HTML for each named place in the tab's template


class Tab(ABC, Generic[TabForm]):
    name: str  # in links
    title: Phrase
    template: str
    form_type: type[TabForm]

    def __init__(self, site: Site) -> None:
        self.site = site

    def calls(self) -> list[Callable[[Request], Awaitable[Json]]]:
        """What the tab's script may call."""
        return [self.controls, self.answer]

    async def controls(self, request: Request) -> Json:
        """The form, filled in from a link, or as it stood before the language changed."""
        values, offered = dict(request.values), self.models(request)
        stale = ["model"] if "model" in values and values["model"] not in offered else []
        for name in [*stale, "begin", "verdict"] if stale else []:
            values.pop(name, None)
        form, bad = self.form_type.read(values)
        html = render(
            f"forms/{self.template}",
            request.locale,
            tab=self,
            form=form,
            models=offered,
            stale=stale + bad,
        )
        return {"html": html}

    async def answer(self, request: Request) -> Json:
        form, bad = self.form_type.read(request.values)
        if bad:
            raise Refusal("This value is not allowed: {names}.", names=", ".join(bad))
        slots = {}
        if form.shows("share"):
            slots["share"] = await self.site.short_calls.run(self._share, form, request)
        try:
            slots |= await self.slots(form, request)
        except Refusal as refusal:
            return {"slots": slots, "refusal": request.locale.message(refusal)}
        return {"slots": slots}

    @abstractmethod
    def slots(self, form: TabForm, request: Request) -> Awaitable[Slots]:
        """The answer, and the inside of each fold that is open."""

    def models(self, request: Request) -> list[str]:
        return []

    def _share(self, form: TabForm, request: Request) -> str:
        is_private = request.file is not None or getattr(form, "model", None) == OWN_MODEL
        address = request.address, self.site.address
        link = None if is_private else links.link_to(self.name, form, *address)
        return render("results/share", request.locale, link=link)
