"""Where Python begins in the browser, and at export time, under Node."""

import gc
import json
from pathlib import Path
from typing import Any, cast, get_args

from core.models.library import Library
from core.text import okt
from demos.browser.bridge import Browser
from demos.browser.host import BrowserHost
from demos.locales import Language

# What `--models` brought along, if anything.
EXTRA = next(Path(__file__).parents[2].glob("models"), None)
RECORDED_SIZES = [{"width": 316, "height": 420}, {"width": 820, "height": 385}]  # a phone first


def start(browser: Browser) -> BrowserHost:
    okt.use_stand_in()  # Okt itself needs Java
    host = BrowserHost(browser, Path("/jobs"), EXTRA)
    gc.freeze()  # or each full collection would walk through every module
    return host


def record_opening(file: Path) -> None:
    """Each tab as it opens, which the page can show before Python is up."""
    host = start(cast(Browser, None))
    host.library, page = Library(EXTRA), host.page  # every model is at hand, and no job is run
    recorded: dict[str, Any] = {language: {} for language in get_args(Language)}
    for language, parts in recorded.items():
        for part, calls in page.calls.items():
            parts[part] = {
                call: page.respond(part, call, {"language": language})
                for call in ("controls", "heading")
                if call in calls
            }
            parts[part]["answers"] = [
                (size["width"], page.respond(part, "answer", {"language": language} | size))
                for size in RECORDED_SIZES
                if "answer" in calls
            ]
    calls_of = {part: list(calls) for part, calls in page.calls.items()}
    file.write_text(json.dumps({"recorded": recorded, "calls": calls_of}), "utf-8")
