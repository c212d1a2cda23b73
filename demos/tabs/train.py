"""The Train tab: a visitor's own language model, trained outside the serving process."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Literal

from core import limits
from core.errors import Phrase
from core.files.documents import read_lines
from core.files.inputs import USUAL_COLUMNS
from core.files.lyrics import read_lyrics
from core.files.notes import Note
from core.files.tables import is_table, read_table
from core.models import plots
from core.models.spec import Cell
from core.tasks.checks import checked_lines
from demos.locales import Locale
from demos.tabs.host import OWN_MODEL, Desk
from demos.tabs.request import Form, Json, Request, Upload
from demos.tabs.tab import Slots, Tab
from demos.views.render import render

# Both are long out of copyright.
EXAMPLES = {
    Phrase("Kim Sowol, Azaleas"): """나 보기가 역겨워
가실 때에는
말없이 고이 보내 드리우리다
영변에 약산
진달래꽃
아름 따다 가실 길에 뿌리우리다
가시는 걸음 걸음
놓인 그 꽃을
사뿐히 즈려밟고 가시옵소서
나 보기가 역겨워
가실 때에는
죽어도 아니 눈물 흘리우리다""",
    Phrase("Jane Taylor, The Star"): """Twinkle, twinkle, little star,
How I wonder what you are!
Up above the world so high,
Like a diamond in the sky.
When the blazing sun is gone,
When he nothing shines upon,
Then you show your little light,
Twinkle, twinkle, all the night.""",
}
SHOWN_EPOCHS = (1, 2, 4, 8, 16, 32)  # and the latest


class TrainForm(Form):
    text: str = next(iter(EXAMPLES.values()))
    cell: Cell = "lstm"
    size: Literal["small", "medium", "large"] = "medium"


class TrainTab(Tab[TrainForm]):
    name, title, template, form_type = "train", Phrase("Train"), "train", TrainForm
    examples = EXAMPLES

    def calls(self) -> list[Callable[[Request], Json]]:
        return [*super().calls(), self.start, self.watch]

    def slots(self, form: TrainForm, request: Request) -> Slots:
        """Nothing is answered until the button is pressed."""
        return {}

    def start(self, request: Request) -> Json:
        form = self.checked(request.values)
        if not request.file:  # a mistake in the text is told at once, and not after a wait in line
            checked_lines(form.text)
        job = self.host.start("training", partial(_train, form, request.file, request.locale))
        return self.watch(request.model_copy(update={"job": job}))

    def watch(self, request: Request) -> Json:
        status, plot, samples = self.host.status(request.job, request.stop), "", []
        if learning := status.progress:
            plot = plots.loss_plot(learning["history"], learning["held_out_epochs"], request.locale)
            samples = list(enumerate(learning["samples"], 1))
            samples = [s for s in samples[:-1] if s[0] in SHOWN_EPOCHS] + samples[-1:]
        html = render(
            "results/train_job", request.locale, tab=self, status=status, plot=plot, samples=samples
        )
        return status.reply(html) | {"prompt": (learning or {}).get("prompt")}


def _read(path: Path) -> tuple[str, list[Note]]:
    wanted = {"text": USUAL_COLUMNS["next"]}
    table = read_table(path, wanted) if is_table(path, wanted) else None
    lines, size = [], 0
    for line in filter(str.strip, table.columns()["text"] if table else read_lines(path)):
        lines.append(line)
        if (size := size + len(line)) > limits.TRAINING_CHARACTERS:
            checked_lines("\n".join(lines))  # which refuses it, before the rest is read
    return "\n".join(lines), table.notes if table else []


def _train(form: TrainForm, file: Upload | None, locale: Locale, desk: Desk) -> Iterator[Json]:
    from core.training.quick import learn  # slow to import

    with tempfile.TemporaryDirectory() as scratch:  # the visitor's own text is not kept
        text, notes = _read(file.save(Path(scratch))) if file else (form.text, [])
        lyrics, out = read_lyrics(text), Path(scratch, OWN_MODEL)
        lines = checked_lines("\n".join(lyrics.lines))
        said = [locale.message(note) for note in notes + lyrics.notes]
        for learning in learn(lines, form.cell, form.size, out, desk.is_stopped):
            yield (asdict(learning) | {"notes": said}) if learning.history else {}
        shutil.move(out, desk.model)
    shutil.make_archive(str(desk.downloads / OWN_MODEL), "zip", desk.folder, OWN_MODEL)
