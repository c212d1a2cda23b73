"""The memory experiment: its numbers, the job that visitors share, and its figure."""

import threading
from concurrent.futures import Future
from dataclasses import asdict
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import choose, numbers, open_share, settled
from playwright.sync_api import expect

import seqlab
from core.engines.numpy_engine import NUMPY
from core.networks.weights import Weights
from core.tasks.memory import MemoryExperiment, MemoryOptions, random_lines
from core.training.memory import ONE_HOT, Recaller, run
from demos.locales import Locale
from demos.server import jobs
from demos.views.figure import Panel
from demos.views.figures.memory import memory


@pytest.fixture(scope="module")
def near():
    return seqlab.memory_experiment(distance=4, seed=1)


def test_from_afar_only_the_gated_cells_remember_and_from_nearby_all_do(near):
    far = seqlab.memory_experiment()
    rnn, lstm, gru = (curves.accuracy[-1] for curves in far.cells.values())
    assert rnn < 0.5 and min(lstm, gru) > 0.9
    assert all(curves.accuracy[-1] > 0.9 for curves in near.cells.values())
    assert [curves.answers[-1] for curves in near.cells.values()] == [near.example[0]] * 3
    assert near.to_frame().shape == (3 * len(near.updates), 3 + 5)
    assert "Which letter was 4 steps back?" in near._repr_html_()


def test_it_is_the_bias_that_lets_the_gradient_through():
    def at_the_first_letter(**options):
        cells = next(run(MemoryOptions(**options))).cells
        return {cell: curves.gradients[0][-1] for cell, curves in cells.items()}

    biased, unbiased = at_the_first_letter(), at_the_first_letter(keep_bias=False)
    assert biased["rnn"] == unbiased["rnn"] < 1e-4
    assert all(biased[cell] > 0.1 and unbiased[cell] < 1e-3 for cell in ("lstm", "gru"))


@pytest.mark.parametrize("cell", ["rnn", "lstm", "gru"])
def test_the_gradient_is_the_slope_that_nudging_each_letter_gives(cell):
    rng = np.random.default_rng(0)
    recaller, line = Recaller(cell, 1.0, rng), random_lines(rng, 1, 3)
    weights, inputs = Weights(recaller.unflatten(recaller.adam.vector)), ONE_HOT[line]
    nudged = inputs + 1e-6 * np.eye(17, 16, -1).reshape(17, 4, 4)  # the first is left as it is
    losses = NUMPY.cross_entropy(recaller.logits(NUMPY, weights, nudged), line[[0] * 17, :1])
    sizes = np.linalg.norm((losses[1:] - losses[0]).reshape(4, 4), axis=1)[::-1]
    assert recaller.gradient_by_steps_back(line) == pytest.approx(sizes / sizes[0], rel=0.01)


@pytest.mark.parametrize("option", [{"distance": 0}, {"distance": 61}, {"seed": -1}])
def test_a_bad_option_is_refused_with_its_range(option):
    with pytest.raises(seqlab.Refusal, match="whole number from"):
        seqlab.memory_experiment(**option)


@pytest.mark.parametrize("distance", [1, 60])
def test_the_figure_shows_the_task_from_the_start_and_grows_with_the_run(distance):
    options = MemoryOptions(distance=distance, seed=3)
    unbegun, begun = MemoryExperiment.unbegun(options), next(run(options))
    assert unbegun.example == begun.example and MemoryExperiment.read(asdict(begun)) == begun
    for panel in (Panel(1180, 390, step=99), Panel(200, 200)):
        before, after = (memory(so_far, "", panel, Locale("en")) for so_far in (unbegun, begun))
        assert "data-unfinished" in before.drawing and "data-unfinished" in after.drawing
        assert (before.steps, after.steps, after.step) == (0, 1, 0)
        assert after.drawing.count('<rect class="moves"') == 3 * (distance + 1)


def test_equal_runs_are_one_job_that_no_visitor_can_stop_and_a_forsaken_one_is_dropped(
    tmp_path, monkeypatch
):
    opened, may_go_on = [], threading.Event()

    def submit(step, folder, work):
        """In place of a process. The work is a name, and each job takes one turn."""
        opened.extend([work] if step is jobs._open else [])
        may_go_on.wait()
        done = Future()
        done.set_exception(EOFError()) if work == "crash" else done.set_result(({"a": 1}, True))
        return done

    line, shared = jobs.Line(SimpleNamespace(submit=submit), 1, 9), jobs.Jobs(tmp_path)
    try:
        for name in ("first", "left", "first", "wanted"):
            shared.share(line, name, name)
        assert shared.status("wanted", stop=True).ahead == 2
        monkeypatch.setattr(jobs, "FORSAKEN_SECONDS", -1)
        shared._jobs["first"].future.cancel = lambda: False  # as it is, once its thread is up
        assert shared.share(line, "wanted", "wanted").ahead == 1
        monkeypatch.undo()
        shared.share(line, "crash", "crash")
    finally:
        may_go_on.set()
    line.threads.submit(int).result()
    assert shared.share(line, "first", "first").state == "done"
    with pytest.raises(seqlab.Refusal, match="broke off"):
        shared.share(line, "crash", "crash")
    shared.share(line, "mended", "crash")
    line.threads.shutdown()
    assert opened == ["first", "wanted", "crash", "mended"]


def test_a_link_opens_on_its_result_and_a_change_runs_it_again(visit, host, near, capsys):
    page = visit(tab="train", view="memory", distance=4, seed=1)
    form = settled(page, "train")
    expect(form.locator(".sentence")).to_contain_text("After 100 updates")
    header, *rows = numbers(form)
    assert header == near.rows()[0]
    # A browser rounds otherwise, and learning makes that grow. So there, only the start is equal.
    for shown, wanted in zip(rows, near.rows()[1:], strict=True):
        if host == "server" or wanted[1] == 0:
            assert [float(cell) for cell in shown[1:]] == pytest.approx(wanted[1:], rel=0.02)
    exec(form.locator("[data-slot=python]").text_content(), {})
    assert f"gru 100 {near.cells['gru'].accuracy[-1]}" in capsys.readouterr().out

    form.locator(".canvas").press("ArrowRight")  # from the last step, round to the first
    expect(form.locator(".sentence")).to_contain_text("Before learning")
    choose(form, "bias", "none")
    gradient = next(run(MemoryOptions(distance=4, seed=1, keep_bias=False))).cells["gru"].gradients
    expect(form.locator(".sentence")).to_contain_text(f"{gradient[0][-1]:.2g} in the GRU")
    expect(form.locator("[data-unfinished]")).to_have_count(0)
    expect(open_share(form).locator(".link")).to_have_value(
        f"{page.url.partition('?')[0]}?tab=train&view=memory&step=0&distance=4&seed=1&bias=none"
    )
