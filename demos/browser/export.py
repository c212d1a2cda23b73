"""`seqlab export`: write SeqLab as a static site.

Every file but index.html and the service worker has its fingerprint in its address. So no cache
can ever mix two exports, and what did not change is not downloaded again.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.errors import Refusal
from core.models.folder import MANIFEST, read_manifest
from core.models.library import SHIPPED, Library
from core.models.upgrade import upgrade
from demos.browser import notices, runtime
from demos.browser.bridge import Browser
from demos.browser.host import BrowserHost
from demos.browser.packs import files_in, fingerprint, write_pack
from demos.course.lesson import LESSONS
from demos.locales import Locale
from demos.views.render import FOLDER as VIEWS

ROOT, SITE = Path(__file__).parents[2], Path(__file__).parent / "site"
LISTING = ".seqlab-export"  # names the files of an export, which alone the next one may replace
FOR_THE_PAGE = ("scripts", "styles", "fonts")
NOT_FOR_PYTHON = ("__pycache__", "server", "site", *FOR_THE_PAGE)

Json = dict[str, Any]


def export(
    folder: Path,
    models: Path | None = None,
    tell: Callable[[str], None] = lambda _: None,
    lessons: Sequence[Path] = (),
) -> None:
    """`models` is a model folder, or a folder of them, to offer beside the shipped ones."""
    earlier = _earlier_export(folder)
    library = Library(models)
    for model in library.folders.values():
        read_manifest(model)  # a damaged one is refused before the long work
    with tempfile.TemporaryDirectory() as scratch:
        course = BrowserHost(cast(Browser, None), Path(scratch, "jobs"), models).page.course
        for lesson in lessons:
            course.add(lesson)  # and so is a lesson with a mistake
        python, draft = runtime.fetch(tell), Path(scratch, "site")
        (draft / "packs").mkdir(parents=True)
        about = _write_python(draft, Path(scratch, "seqlab"), library, lessons, python)
        _write_page(draft, about, python)
        _put_in_place(draft, folder, earlier)
    megabytes = sum(path.stat().st_size for path in _earlier_export(folder)) / 1e6
    tell(f"Wrote {folder}: {len(library.folders)} models, {megabytes:.0f} MB.")
    tell(f'Try it with: python -m http.server --directory "{folder}"')


def _earlier_export(folder: Path) -> list[Path]:
    """The files to replace. Others, such as .git or a CNAME, are left alone."""
    if (folder / LISTING).is_file():
        listed = set((folder / LISTING).read_text("utf-8").splitlines())
        return [path for path in files_in(folder) if path.relative_to(folder).as_posix() in listed]
    if folder.exists() and not (
        folder.is_dir() and all(path.name.startswith(".git") for path in folder.iterdir())
    ):
        raise Refusal(
            "'{folder}' is not an earlier export, and is not empty. Choose a new folder.",
            folder=str(folder),
        )
    return []


def _write_python(
    draft: Path, tree: Path, library: Library, lessons: Sequence[Path], python: runtime.Runtime
) -> Json:
    """Packs all that Python needs. `tree` is laid out as the worker will have it."""
    for package in ("core", "demos"):
        ignore = shutil.ignore_patterns(*NOT_FOR_PYTHON)
        shutil.copytree(ROOT / package, tree / package, ignore=ignore)
    for lesson in lessons:
        shutil.copyfile(lesson, tree / LESSONS.relative_to(ROOT) / f"{lesson.stem}.toml")
    python.compile(tree, keep_docstrings=True)
    code, models = files_in(tree), {}
    for name, folder in library.folders.items():
        copy = tree / ("weights" if folder.parent == SHIPPED else "models") / name
        upgrade(folder, copy)
        code.append(copy / MANIFEST)
        rest = [path for path in files_in(copy) if path.name != MANIFEST]
        models[name] = _add_pack(draft, "model", tree, rest)

    packs = {"code": _add_pack(draft, "code", tree, code)}
    for name in ("python", "packages"):
        copy = Path(shutil.copy(python.folder / f"{name}.pack", draft / "packs"))
        packs[name] = _fingerprinted(copy)

    python.run(
        "import pathlib, sys\n"
        "sys.path.insert(0, '/seqlab')\n"
        "from demos.browser.start import record_opening\n"
        "record_opening(pathlib.Path('/seqlab/opening.json'))",
        {"/seqlab": tree, runtime.SITE_PACKAGES: python.packages},
    )
    opening: Json = json.loads((tree / "opening.json").read_bytes())
    return opening | {"files": {"packs": packs, "models": models}}


def _add_pack(draft: Path, name: str, tree: Path, files: list[Path]) -> Json:
    write_pack(tree, files, pack := draft / "packs" / f"{name}.pack")
    return _fingerprinted(pack)


def _fingerprinted(pack: Path) -> Json:
    pack = pack.replace(pack.with_stem(f"{pack.stem}-{fingerprint([pack])}"))
    return {"path": f"packs/{pack.name}", "bytes": pack.stat().st_size}


def _write_page(draft: Path, about: Json, python: runtime.Runtime) -> None:
    page = Path(shutil.copytree(SITE / "page", draft / "page"))
    for kind in FOR_THE_PAGE:
        if (VIEWS / kind).is_dir():
            shutil.copytree(VIEWS / kind, page / kind)
    for name in ("pyodide", "pyodide.asm"):  # not every server knows that .mjs is JavaScript
        shutil.copy(python.pyodide / f"{name}.mjs", page / f"{name}.js")
    page = page.rename(draft / f"page-{fingerprint(files_in(page))}")

    about["files"]["page"] = [path.relative_to(draft).as_posix() for path in files_in(page)]
    about["files"]["version"] = fingerprint(files_in(draft))
    templates = Environment(
        loader=FileSystemLoader(SITE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    values = {"about": about, "page": page.name, "notices": notices, "korean": Locale("ko")}
    (draft / "index.html").write_text(templates.get_template("index.html").render(values), "utf-8")

    for name in ("service-worker.js", "README.md"):
        shutil.copy(SITE / name, draft)
    (draft / ".nojekyll").touch()
    (draft / "licences.txt").write_text(_licences(python), "utf-8")


def _licences(python: runtime.Runtime) -> str:
    texts = [(SITE / "licences.txt").read_text("utf-8")]
    texts += ["==== Inter, the font", (VIEWS / "fonts/inter-licence.txt").read_text("utf-8")]
    for package in sorted(python.packages.glob("*.dist-info")):
        found = [path for path in files_in(package) if path.name.upper().startswith(("LIC", "COP"))]
        texts += [f"==== {package.stem}", *(path.read_text("utf-8", "replace") for path in found)]
    return "\n\n".join(texts)


def _put_in_place(draft: Path, folder: Path, earlier: list[Path]) -> None:
    """index.html comes last, so a site that is being served is whole at every moment."""
    index = draft / "index.html"
    new = [folder / path.relative_to(draft) for path in files_in(draft) if path != index]
    new.append(folder / index.name)

    def write_listing(paths: list[Path]) -> None:
        names = sorted({path.relative_to(folder).as_posix() for path in paths})
        (folder / LISTING).write_text("\n".join(names) + "\n", "utf-8")

    folder.mkdir(parents=True, exist_ok=True)
    write_listing(earlier + new)  # if this is interrupted, the next export tidies up
    for path in new:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(".seqlab-partial")
        shutil.copyfile(draft / path.relative_to(folder), partial)
        partial.replace(path)
    for path in set(earlier) - set(new):
        path.unlink()
        for parent in path.parents:
            if parent == folder or any(parent.iterdir()):
                break
            parent.rmdir()
    write_listing(new)
