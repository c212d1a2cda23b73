"""The Python that a figure offers, on the public API."""

from collections.abc import Mapping


def call(model: str, task: str, text: str, options: Mapping[str, object]) -> str:
    """The expression that answers. `text` is Python too: a literal, or a name."""
    owner = "seqlab" if task == "extract" else f"seqlab.load({model!r})"
    keywords = "".join(f", {name}={value!r}" for name, value in options.items())
    return f"{owner}.{task}({text}{keywords})"


def asking(model: str, task: str, text: str, options: Mapping[str, object]) -> str:
    """A program's first lines, which leave `result`."""
    return f"import seqlab\n\ntext = {text!r}\nresult = {call(model, task, 'text', options)}"
