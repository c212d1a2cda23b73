"""What a browser sends. It holds the visitor's whole state, so the server need keep none."""

import base64
import binascii
import re
import secrets
import zipfile
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from core import limits
from core.errors import Refusal
from core.files.reading import opened
from core.tasks.options import Options, bound
from demos.locales import Language, Locale
from demos.tabs.pretrained import Exchange
from demos.views.figure import Panel

Json = dict[str, Any]
# A browser can send half of a surrogate pair, which is no text.
Text = Annotated[str, BeforeValidator(lambda v: str(v).encode(errors="ignore").decode())]


class Upload(BaseModel):
    """A file's own bytes. A visitor never names a path on the server."""

    name: Text
    base64: str
    key: str = Field(default_factory=secrets.token_hex, max_length=64)  # the browser's, and secret
    withheld: int = 0  # characters that a tap leaves out, in the hope that they were read already

    def save(self, folder: Path, most_unpacked: int = limits.UPLOAD_BYTES) -> Path:
        path = folder / "upload" / (re.sub(r"[^\w. ()-]", "_", self.name)[-60:].strip(". ") or "_")
        path.parent.mkdir()
        try:
            size = path.write_bytes(base64.b64decode(self.base64, validate=True))
        except (binascii.Error, ValueError) as error:
            raise Refusal("The file did not arrive whole. Choose it again.") from error
        if size > limits.UPLOAD_BYTES:
            raise too_large(limits.UPLOAD_BYTES)
        with opened(path) as stream:
            stream.seek(most_unpacked)  # this unpacks a .gz, but keeps none of it
            is_too_large = bool(stream.read(1))
            if not is_too_large and zipfile.is_zipfile(stream):
                with zipfile.ZipFile(stream) as parts:
                    is_too_large = sum(part.file_size for part in parts.infolist()) > most_unpacked
        if is_too_large:
            raise too_large(most_unpacked)
        return path


def too_large(limit: int) -> Refusal:
    return Refusal("The file is too large: the limit is {most} MB.", most=limit // 10**6)


class Request(BaseModel):
    language: Language = "en"
    values: dict[Text, Text] = Field(
        default={}, max_length=100
    )  # the form, or the link that was opened
    file: Upload | None = None
    own_model: str = ""  # the handle of the model that this browser trained
    job: str = ""
    stop: bool = False
    pretrained: Exchange | None = None  # on a server with the large models
    address: Text = Field(default="", max_length=500)  # of the page, as this browser sees it
    width: int = Field(default=Panel.width, ge=200, le=4000)  # of the figure's panel, in px
    height: int = Field(default=Panel.height, ge=200, le=4000)

    @classmethod
    def read(cls, sent: object) -> Self:
        try:
            return cls.model_validate(sent)
        except ValidationError as error:
            raise Refusal("The page is out of date. Reload it.") from error

    @property
    def locale(self) -> Locale:
        return Locale(self.language)

    def panel(self, form: "Form") -> Panel:
        return Panel(self.width, self.height, form.step)


def control(options: type[Options], name: str, default: object, **narrower: float) -> Any:
    """A form's field for one of a task's options. A slider may offer less than its whole range."""
    option = options.model_fields[name]
    rules: dict[str, Any] = {
        rule: bound(option, rule) for rule in ("ge", "le", "max_length")
    } | narrower
    return Field(default, title=option.title, **rules)


def look(default: object, **rules: Any) -> Any:
    """A field that a tap on a figure sets. It changes what is shown, and is no step for Undo."""
    return Field(default, json_schema_extra={"look": True}, **rules)


class Form(BaseModel):
    """A tab's controls, with their defaults and ranges. A link is these as query parameters."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    view: str = ""
    step: int | None = look(None, ge=0)
    open: str = ""  # the folds that are open, with spaces between
    guess: bool = False  # keep the answer covered until it is tapped
    share_covered: bool = False

    @classmethod
    def read(cls, values: dict[str, str]) -> tuple[Self, list[str]]:
        """The form, and the names of the values that had to give way to their defaults."""
        given = {name: value for name, value in values.items() if value or name == "text"}
        try:
            return cls.model_validate(given), []
        except ValidationError as error:
            bad = list(dict.fromkeys(str(mistake["loc"][0]) for mistake in error.errors()))
            return cls.model_validate({n: v for n, v in given.items() if n not in bad}), bad

    @classmethod
    def looks(cls) -> list[str]:
        fields = cls.model_fields.items()
        return [name for name, field in fields if field.json_schema_extra]

    def hidden(self) -> set[str]:
        """The boxes that its other choices hide. A bad value in one must not block the answer."""
        return set()

    def shows(self, fold: str) -> bool:
        return fold in self.open.split()
