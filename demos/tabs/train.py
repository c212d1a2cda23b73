"""The Train tab: a visitor's own language model, and the memory experiment. Both are jobs."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal

from core import limits
from core.errors import Phrase
from core.files.documents import read_lines
from core.files.inputs import USUAL_COLUMNS
from core.files.lyrics import read_lyrics
from core.files.notes import Note
from core.files.tables import is_table, read_table
from core.models.spec import Cell
from core.tasks.checks import checked_lines
from core.tasks.memory import DISTANCE, MemoryExperiment, MemoryOptions
from demos.locales import Locale
from demos.tabs.host import OWN_MODEL, Desk
from demos.tabs.request import Form, Json, Request, Upload, control
from demos.tabs.tab import Slots, Tab
from demos.views.figures.losses import losses
from demos.views.figures.memory import memory, python_for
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
    distance: int = control(MemoryOptions, "distance", DISTANCE)
    seed: int = control(MemoryOptions, "seed", 0)
    bias: Literal["keep", "none"] = "keep"

    def hidden(self) -> set[str]:
        return {"text", "cell", "size"} if self.view == "memory" else {"distance", "seed", "bias"}

    def memory_options(self) -> MemoryOptions:
        return MemoryOptions(distance=self.distance, seed=self.seed, keep_bias=self.bias == "keep")

    def memory_handle(self) -> str:
        """Equal settings give equal runs, so all who ask for them share one job."""
        return f"memory{self.distance}{self.bias}{self.seed}"


class TrainTab(Tab[TrainForm]):
    name, title, template, form_type = "train", Phrase("Train"), "train", TrainForm
    views: ClassVar = {"own": Phrase("Own text"), "memory": Phrase("Memory")}
    examples, scripts = EXAMPLES, ("memory",)

    def calls(self) -> list[Callable[[Request], Json]]:
        return [*super().calls(), self.start, self.watch, self.experiment]

    def slots(self, form: TrainForm, request: Request) -> Slots:
        """Draws as much as a job has done. It starts none."""
        panel, locale = request.panel(form), request.locale
        if form.view == "memory":
            options, so_far = form.memory_options(), self.host.progress(form.memory_handle())
            result = MemoryExperiment.read(so_far) if so_far else MemoryExperiment.unbegun(options)
            return {"figure": memory(result, python_for(options), panel, locale)}
        learning = _learning(self.host.progress(request.job))
        asked = learning or form.model_dump()
        is_in_the_box = not learning or learning["fingerprint"] == _fingerprint(form.text)
        text = form.text if is_in_the_box else None
        return {"figure": losses(learning, text, asked["cell"], asked["size"], panel, locale)}

    def experiment(self, request: Request) -> Json:
        form = self.checked(request.values)
        status = self.host.share(form.memory_handle(), partial(_recall, form.memory_options()))
        place_in_line = render("results/waiting", request.locale, status=status)
        return status.reply(place_in_line if status.state == "waiting" else "")

    def start(self, request: Request) -> Json:
        form = self.checked(request.values)
        if not request.file:  # a mistake in the text is told at once, and not after a wait in line
            checked_lines(form.text)
        job = self.host.start("training", partial(_train, form, request.file, request.locale))
        return self.watch(request.model_copy(update={"job": job}))

    def watch(self, request: Request) -> Json:
        status = self.host.status(request.job, request.stop)
        learning = _learning(status.progress)
        samples = list(enumerate(learning.get("samples", []), 1))
        shown = [sample for sample in samples[:-1] if sample[0] in SHOWN_EPOCHS] + samples[-1:]
        values = {"tab": self, "status": status, "learning": learning, "samples": shown}
        html = render("results/train_job", request.locale, **values)
        return status.reply(html) | {"prompt": learning.get("prompt"), "epoch": len(samples)}


def _learning(progress: Json | None) -> Json:
    """Empty before the first epoch, and for a job of another kind."""
    return progress if progress and "fingerprint" in progress else {}


def _fingerprint(text: str) -> str:
    """Tells later whether a text is the one that was learnt, which is not kept."""
    return hashlib.sha256(text.encode()).hexdigest()


def _recall(options: MemoryOptions, desk: Desk) -> Iterator[Json]:
    from core.training.memory import run  # slow to import

    latest: Json = {}
    for result in run(options):
        if result.updates != latest.get("updates"):
            latest = asdict(result)
        yield latest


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
        about: Json = {"notes": said, "cell": form.cell, "size": form.size}
        about["fingerprint"] = _fingerprint(text)
        for learning in learn(lines, form.cell, form.size, out, desk.is_stopped):
            yield (asdict(learning) | about) if learning.history else {}
        shutil.move(out, desk.model)
    shutil.make_archive(str(desk.downloads / OWN_MODEL), "zip", desk.folder, OWN_MODEL)
