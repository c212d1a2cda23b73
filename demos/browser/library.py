"""Models that are downloaded when they are wanted, and let go when memory is short."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from core.errors import Refusal
from core.models.folder import read_manifest
from core.models.library import Library
from core.models.model import Model
from core.models.spec import Task
from demos.browser.bridge import Browser, NotHereYet

MOST_PARAMETERS = 10_000_000  # in memory, unless one answer needs more: two or three models


class FetchingLibrary(Library):
    """Each folder holds its model.json alone, except while the model is being loaded."""

    def __init__(self, extra: Path | None, browser: Browser) -> None:
        super().__init__(extra)
        self.browser = browser
        self._in_use: set[str] = set()
        self._users = 0

    def load(self, name: str, task: Task | None) -> Model:
        self._in_use.add(self.folder(name).name)
        if name not in self._loaded:
            raise NotHereYet(partial(self._fetch, name))
        self._loaded[name] = self._loaded.pop(name)  # the latest to be used comes last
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
            self._make_room_for(name)
            super().load(name, None)
        finally:
            self.browser.drop_model(name)

    def _make_room_for(self, name: str) -> None:
        sizes = {n: read_manifest(self.folder(n)).parameters for n in [*self._loaded, name]}
        for other in list(self._loaded):
            if sum(sizes.values()) > MOST_PARAMETERS and other not in {*self._in_use, name}:
                del self._loaded[other], sizes[other]
        gc.collect()
