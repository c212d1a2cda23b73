"""What every view of every tab must do, so that a new figure is tested by being added."""

import io
import re
from pprint import pformat
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import choose, numbers, read_csv, settled
from PIL import Image
from playwright.sync_api import expect

from demos.tabs.page import TABS
from demos.views.drawing import flow, shortened, text_width
from demos.views.figure import as_csv

VIEWS = [(tab.name, view) for tab in TABS for view in tab.views]
NUMBER = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?")
HOSTILE = '<b id="p">hi</b> " data-p="1 {{x}} ${x} <unk> </textarea> @children'
# The texts of the tab that are too small, or that stick out of their drawing.
MISFITS = """(form) => {
  const frame = form.querySelector(".drawing")?.getBoundingClientRect();
  return [...form.querySelectorAll("*")].filter((part) => {
    const hasText = [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText || !part.checkVisibility({ opacityProperty: true })) return false;
    const { left, right } = part.getBoundingClientRect(), isDrawn = part.closest(".drawing");
    const size = parseFloat(getComputedStyle(part).fontSize);
    return size < 15 || (isDrawn && (left < frame.left - 4 || right > frame.right + 4));
  }).map((part) => part.outerHTML.slice(0, 200));
}"""


@pytest.mark.parametrize(("tab", "view"), [pair for pair in VIEWS if pair[0] != "train"])
def test_a_figures_python_runs_and_prints_its_numbers(ask, capsys, tab, view):
    slots = ask(tab, view=view)
    exec(slots["python"], {})
    printed, cells = capsys.readouterr().out, [cell for row in slots["csv"][1:] for cell in row]
    drawn = [float(cell) for cell in cells if NUMBER.fullmatch(cell)]
    if found := drawn and {round(float(number), 3) for number in NUMBER.findall(printed)}:
        near = {round(number + by, 3) for number in found for by in (-0.001, 0, 0.001)}
        assert any(round(number, 3) in near for number in drawn if abs(number) > 0.002)
    else:
        assert any(cell[:20] in printed for cell in cells if len(cell) > 1)


@pytest.mark.parametrize(("tab", "view"), [pair for pair in VIEWS if pair[0] != "models"])
def test_markup_stays_text(ask, tab, view):
    text = ("나는 학생 이고 너는 선생 " if tab == "translate" else "the tea ") + HOSTILE
    slots = ask(tab, view=view, text=text)
    shown = "".join(html for name, html in slots.items() if name not in ("csv", "python"))
    assert not re.search(r'<b id|<unk>|</textarea>|" data-p="', shown)


def test_a_spreadsheet_runs_no_cell_and_reads_every_number():
    assert as_csv([["=1+1", "@a", "-a", "나", -0.25, 3]]) == "'=1+1,'@a,'-a,나,-0.25,3\r\n"


def test_text_is_fitted_to_its_room():
    assert text_width("나는", 20) == 40 and text_width("ill") < text_width("mow")
    assert text_width(shortened("가나다라마바사", 70, 20), 20) <= 70
    assert flow([40, 40, 40, 200], 100, 5) == [(0, 0), (45, 0), (0, 1), (0, 2)]


def faults_of(page, form):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    return [(v["id"], node["html"]) for v in serious for node in v["nodes"]] + form.evaluate(
        MISFITS
    )


def saved(form, kind, folder):
    form.locator(".menu summary").click()
    with form.page.expect_download() as started:
        form.locator(f"[data-save={kind}]").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.mark.server_only
def test_on_a_projector_every_view_needs_no_scrolling_passes_axe_and_saves(visit, tmp_path):
    page, faults = visit(options={"reduced_motion": "reduce"}), {}
    for tab, view in VIEWS:
        page.locator(f"#{tab}-button").click()
        choose(settled(page, tab), "view", view)
        form = settled(page, tab)
        faults[tab, view] = faults_of(page, form)
        box = form.locator(".panel").bounding_box()
        assert box["y"] + box["height"] + page.evaluate("scrollY") <= 720, (tab, view)
        if not form.locator(".drawing").count():
            continue  # nothing has been trained yet
        expect(form.locator(".drawing.tall")).to_have_count(0)

        file = saved(form, "svg", tmp_path).read_text("utf-8")
        assert not re.search(r"var\(|class=|color\(|oklab", file), (tab, view)
        words = "".join(ElementTree.fromstring(file).itertext())
        assert form.locator(".sentence").text_content() in words
        assert form.locator(".drawing text").first.text_content() in words
        assert read_csv(saved(form, "csv", tmp_path)) == numbers(form)
        if view == next(first for name, first in VIEWS if name == tab):
            picture = Image.open(io.BytesIO(saved(form, "png", tmp_path).read_bytes()))
            assert picture.width > 2000 and picture.getpixel((3, 3))[:3] == (255, 255, 255)
            assert picture.convert("L").getextrema()[0] < 60  # there is ink on it
    assert not any(faults.values()), pformat(faults, width=400)


@pytest.mark.static_only
def test_on_a_dark_korean_phone_every_view_fits_and_passes_axe(visit):
    options = {"locale": "ko-KR", "color_scheme": "dark", "reduced_motion": "reduce"}
    page, faults = visit(size=(360, 740), options=options), {}
    page.locator("body[data-python]").wait_for()
    for tab, view in VIEWS:
        page.locator("[data-tabs]").select_option(tab)
        choose(settled(page, tab), "view", view)
        form = settled(page, tab)
        expect(form.get_by_role("alert")).to_have_count(0)
        faults[tab, view] = faults_of(page, form)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, (tab, view)
    assert not any(faults.values()), pformat(faults, width=400)
