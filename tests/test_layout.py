"""Who may import what. docs/code.md gives the reasons."""

import ast

import pytest
from conftest import ROOT

SOURCES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8"))
    for pattern in ("app.py", "core/**/*.py", "demos/**/*.py", "seqlab/**/*.py")
    for path in ROOT.glob(pattern)
}
# A module, and the only places that may import it.
ONLY_IN = {
    "gradio": ("app.py", "demos/server/"),
    "tensorflow": ("core/engines/tensorflow_devices.py",),
    "keras": ("core/engines/keras_engine.py", "core/training/keras_learner.py"),
    "autograd": ("core/engines/autograd_engine.py", "core/training/", "core/tasks/inside/"),
    "torch": (
        "core/training/teaching/pretrained.py",
        "core/training/tact/judge.py",
        "core/pretrained/networks.py",
    ),
    "typer": ("seqlab/",),
    "seqlab": ("app.py", "demos/", "seqlab/"),
    "demos": ("app.py", "demos/", "seqlab/"),
    "app": ("seqlab/command.py",),
    "demos.server": ("app.py", "demos/server/"),
    "demos.browser": ("demos/browser/", "seqlab/command.py"),
    "core.training": ("core/training/", "demos/tabs/train.py", "seqlab/training.py"),
    "core.networks": (
        "core/networks/",
        "core/engines/",
        "core/models/",
        "core/training/",
        "core/tasks/inside/",
    ),
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("module", ONLY_IN)
def test_a_module_is_imported_only_where_it_belongs(module):
    users = [
        name
        for name, tree in SOURCES.items()
        if any(f"{imported}.".startswith(f"{module}.") for imported in imports(tree))
    ]
    assert users and [name for name in users if not name.startswith(ONLY_IN[module])] == []


def test_core_never_prints_exits_or_reads_standard_input():
    banned = {"print", "input", "exit", "sys.exit", "sys.stdin", "sys.stdout", "sys.stderr"}
    for name, tree in SOURCES.items():
        nodes = list(ast.walk(tree)) if name.startswith("core/") else []
        called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
        used = {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
        assert not banned & (called | used), name


def test_core_has_no_loose_modules():
    assert {path.stem for path in ROOT.glob("core/*.py")} == {"__init__", "errors", "limits"}
