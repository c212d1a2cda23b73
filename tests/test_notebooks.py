"""Each notebook runs unsolved, passes with the worked answers, and fails with a wrong one."""

import ast
import json
import re
import tempfile

import pytest
from conftest import ROOT

from seqlab.exercises import same

FOLDER = ROOT / "notebooks"
# For each exercise in turn, a student's slip: a part of the worked answer, and what replaces it.
SLIPS = {
    "week1": [
        ("k * len(set(words))", "k * len(words)"),
        ("np.log(", "np.log2("),
        ("(1 / temperature)", "temperature"),
        ("z_f + 1", "z_f"),
        ("return 12", "return 1"),
        ("unread) / measure", "unread) - measure"),
    ],
    "week2": [
        ("scores.max(axis=-1, keepdims=True)", "scores.max()"),
        ("attention @ memory", "attention @ np.tanh(memory)"),
        ("step.top(1)[0]", "step.top(2)[-1]"),
        ("longer[:width]", "longer[:1]"),
        ("scores @ shares", "shares @ scores"),
        ("summary_pairs - text_pairs", "text_pairs - summary_pairs"),
    ],
    "week3": [
        ("np.arange(length)", "np.arange(length) + 1"),
        ("looked_at <= looking", "looked_at < looking"),
        (" / np.sqrt(keys.shape[1])", ""),
        ("words[place + 1 :]", "words[place:]"),
        ("width * inner + inner", "width * inner + width"),
        (".output ==", ".output !="),
    ],
}


def cells(week, kind):
    found = json.loads((FOLDER / f"{week}.ipynb").read_bytes())["cells"]
    return [cell for cell in found if cell["cell_type"] == kind]


def code(week):
    return ["".join(cell["source"]) for cell in cells(week, "code")]


def run(cell, names):
    """As Jupyter does, which draws the value of a cell's last line."""
    *statements, last = ast.parse(cell).body
    is_drawn = isinstance(last, ast.Expr)
    exec(ast.unparse(statements if is_drawn else [*statements, last]), names)
    if is_drawn:
        assert eval(ast.unparse(last), names)._repr_html_()


def answers(week, right="", wrong=""):
    source, names = (FOLDER / "answers" / f"{week}.py").read_text("utf-8"), {}
    exec(source.replace(right, wrong), names)
    return {name: value for name, value in names.items() if callable(value)}


@pytest.fixture(params=SLIPS)
def week(request, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return request.param


def test_unsolved_it_runs_and_each_check_names_a_blank(week, capsys):
    names = {}
    for cell in code(week):
        run(cell, names)
        said = capsys.readouterr().out
        assert "Correct" not in said
        assert ("Not yet" in said) == ("with check():" in cell)


@pytest.mark.filterwarnings("ignore:invalid value")  # of the softmax that slips
def test_each_check_fails_a_slip_and_passes_the_worked_answer(week, capsys):
    names, slips = {}, iter(SLIPS[week])
    for cell in code(week):
        if "with check():" not in cell:
            run(cell, names)
            continue
        names |= answers(week, *next(slips))
        with pytest.raises(AssertionError):
            run(cell, names)
        names |= answers(week)
        run(cell, names)
        assert capsys.readouterr().out.endswith("✓ Correct. 정답입니다.\n")
    assert next(slips, None) is None


@pytest.mark.parametrize("week", SLIPS)
def test_it_is_in_both_languages_and_holds_no_output(week):
    assert not any(cell["outputs"] or cell["execution_count"] for cell in cells(week, "code"))
    for cell in cells(week, "markdown"):
        assert re.search("^> .*[가-힣]", "".join(cell["source"]), re.MULTILINE)


@pytest.mark.parametrize(
    ("yours", "message"),
    [([[1, 5]], r"x\[0, 1\]: .* 5, .* 2$"), ([1, 2], r"x\.shape"), ([[1, None]], "nan")],
)
def test_a_wrong_answer_is_told_where_it_differs(yours, message):
    with pytest.raises(AssertionError, match=message):
        same("x", yours, [[1, 2]])
