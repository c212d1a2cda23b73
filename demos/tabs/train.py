"""The Train tab: a visitor's own language model, trained outside the serving process."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Literal

from core.errors import Phrase
from core.files.inputs import USUAL_COLUMNS
from core.files.reading import read_text
from core.files.tables import is_table, read_columns
from core.models import plots
from core.models.spec import Cell
from core.tasks.checks import checked_lines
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
        """Nothing is answered until the button is pressed, but the trainer can get ready."""
        self.host.expect_training()
        return {}

    def start(self, request: Request) -> Json:
        form = self.checked(request)
        job = self.host.start("training", partial(_train, _lines(form.text, request.file), form))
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


def _lines(text: str, file: Upload | None) -> list[str]:
    if file:
        with tempfile.TemporaryDirectory() as folder:
            path, wanted = file.save(Path(folder)), {"text": USUAL_COLUMNS["next"]}
            cells = read_columns(path, wanted)["text"] if is_table(path, wanted) else None
            text = read_text(path) if cells is None else "\n".join(cells)
    return checked_lines(text)


def _train(lines: list[str], form: TrainForm, desk: Desk) -> Iterator[Json]:
    from core.training.quick import learn

    with tempfile.TemporaryDirectory() as scratch:  # the visitor's own text is not kept
        out = Path(scratch, OWN_MODEL)
        for learning in learn(lines, form.cell, form.size, out, desk.is_stopped):
            yield asdict(learning)
        shutil.move(out, desk.model)
    shutil.make_archive(str(desk.downloads / OWN_MODEL), "zip", desk.folder, OWN_MODEL)
