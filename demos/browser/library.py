"""Models that are downloaded when they are wanted, and let go when memory is short."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from core.errors import Refusal
from core.models.library import Library
from core.models.model import Model
from core.models.spec import Task
from demos.browser.bridge import Browser, NotHereYet


class FetchingLibrary(Library):
    """Each folder holds its model.json alone, except while the model is being loaded."""

    most_parameters = 10_000_000  # unless one answer needs more: two or three models

    def __init__(self, extra: Path | None, browser: Browser) -> None:
        super().__init__(extra)
        self.browser = browser
        self._users = 0

    def load(self, name: str, task: Task | None) -> Model:
        self._in_use.add(self.folder(name).name)
        if name not in self._loaded:
            raise NotHereYet(partial(self._fetch, name))
        return super().load(name, task)

    @contextmanager
    def keeping_what_is_used(self) -> Iterator[None]:
        """Or a comparison of large models could drop its first to fetch its last, for ever."""
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if not self._users:
                self._in_use.clear()

    async def _fetch(self, name: str) -> None:
        trouble = await self.browser.fetch_model(name)
        if trouble == "replaced":
            raise Refusal("This site has been updated. Reload the page.")
        if trouble:
            raise Refusal(
                "The model '{model}' did not arrive whole. Check the connection, and try again.",
                model=name,
            )
        try:
            super().load(name, None)
        finally:
            self.browser.drop_model(name)
