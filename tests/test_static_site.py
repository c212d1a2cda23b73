"""What only the static host must do: start at once, work offline, and say what went wrong."""

import gzip
import json
import shutil

import pytest
from conftest import PATIENCE, ROOT, choose, next_words, rewrite, settled
from file_server import FileServer
from playwright.sync_api import expect

from core.errors import Refusal
from demos.browser.export import export

PROMPT = "the best way to"
SAVED = """async () => {
  const [name, ...others] = await caches.keys();
  const requests = await (await caches.open(name)).keys();
  return [others, requests.map(({ url }) => url.split("/seqlab/")[1])];
}"""


@pytest.fixture
def files(exported):
    with FileServer(exported) as server:
        yield server


@pytest.fixture
def page(browser, files):
    """A new visitor, who may meet network errors, but no broken script and no other host."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        own = (f":{files.server_port}/", "data:")
        context.on("request", lambda sent: any(o in sent.url for o in own) or faults.append(sent))
        yield page
    assert not faults


def about(folder):
    """The site's own list of its files."""
    script = (folder / "index.html").read_text("utf-8").split('type="application/json">')[1]
    return json.loads(script.split("</script>")[0])["files"]


def says(page, place, text):
    expect(page.locator(place)).to_contain_text(text, use_inner_text=True)
    expect(page.locator(place)).to_be_visible()


def expect_words(form, library, text):
    best = next_words(library.load("headlines-lstm", None), text, 5).candidates
    expect(form.locator(".candidate .label")).to_have_text([word.token for word in best])


def expect_answer(form, library, text=PROMPT):
    form.locator("textarea").fill(text)
    expect_words(form, library, text)


def test_the_example_shows_before_python_and_typing_is_kept(page, files, exported, library):
    files.packs_may_end.clear()
    page.goto(files.address)
    form = settled(page, "next")
    expect_words(form, library, form.locator("textarea").input_value())
    expect(form.locator(".drawing")).to_be_visible()
    says(page, "#loading", "Loading Python")
    form.locator("textarea").fill(PROMPT)
    expect(page.locator("#next-lab form")).to_have_attribute("aria-busy", "true")
    assert page.locator("#loading progress").evaluate("bar => bar.value") <= 0.5

    files.packs_may_end.set()
    expect_words(form, library, PROMPT)
    expect(form.locator("textarea")).to_have_value(PROMPT)
    expect(page.locator("#loading")).to_be_hidden()
    models = about(exported)["models"]
    assert [name for name in models if models[name]["path"] in files.asked] == ["headlines-lstm"]


def test_at_most_25_mb_come_before_any_models_first_answer(exported):
    site = about(exported)
    small = [(exported / path).read_bytes() for path in ["index.html", *site["page"]]]
    first = sum(map(len, map(gzip.compress, small))) + sum(
        p["bytes"] for p in site["packs"].values()
    )
    assert first + max(model["bytes"] for model in site["models"].values()) <= 25e6


def test_one_visit_is_enough_for_use_offline_and_a_button_saves_the_rest(page, files, library):
    page.goto(files.address)
    expect_answer(settled(page, "next"), library)
    says(page, "#offline", "with the models that you have used")

    files.is_down = True
    page.goto(f"{files.address}/?tab=translate&text=고마워요")
    form = settled(page, "translate")
    expect(form.get_by_role("alert")).to_contain_text("'ko-en' did not arrive whole")
    page.locator("#next-button").click()
    expect_answer(settled(page, "next"), library, "a new")
    page.locator("#save").click()
    says(page, "#trouble", "cut short")

    files.is_down = False
    page.locator("#again").click()
    says(page, "#offline", "with every model")
    files.is_down = True
    page.goto(f"{files.address}/index.html?tab=translate&text=고마워요")
    thanks = rewrite(library.load("ko-en", None), "고마워요").output
    expect(settled(page, "translate").locator(".answer")).to_have_text(thanks)
    expect(page.locator("#save")).to_be_hidden()


def test_a_new_export_brings_a_lecturers_models_and_replaces_the_cache(
    page, files, exported, tmp_path
):
    files.folder = folder = shutil.copytree(exported, tmp_path / "site")
    (folder / "CNAME").write_text("class.example")
    page.goto(files.address)
    says(page, "#offline", "It works offline")
    old = about(folder)

    own = shutil.copytree(
        ROOT / "tests/format-1/lines", tmp_path / "own" / ("우리 반 " * 12 + "시")
    )
    shutil.copytree(ROOT / "tests/format-1/lines", tmp_path / "own/headlines-classic")
    export(folder, tmp_path / "own")
    new = about(folder)
    gone = [old["packs"]["code"]["path"], old["models"]["headlines-classic"]["path"]]
    assert not any((folder / path).exists() for path in gone)
    assert (folder / "CNAME").exists()
    form = settled(page, "next")
    form.locator("[name=model][value=headlines-classic]").dispatch_event("click")
    expect(form.get_by_role("alert")).to_contain_text("has been updated")

    files.asked.clear()
    page.goto(f"{files.address}/?tab=next")
    form = settled(page, "next")
    form.get_by_role("button", name="Others").click()
    says(page, "#offline", "It works offline")
    settled(page, "next")
    other_caches, saved = page.evaluate(SAVED)
    packs = {pack["path"] for pack in [*new["packs"].values(), *new["models"].values()]}
    assert not other_caches and set(saved) <= {"index.html", *new["page"], *packs}
    assert {new["packs"]["code"]["path"], new["models"][own.name]["path"]} <= set(saved)
    assert new["packs"]["python"]["path"] not in files.asked  # it has not changed

    files.is_down = True
    page.reload()
    expect(settled(page, "next").locator(f"[value='{own.name}']")).to_have_count(1)


def test_a_cut_download_is_told_and_can_be_tried_again(page, files, library):
    files.cut = "packages-"
    page.goto(files.address)
    settled(page, "next").locator("textarea").fill(PROMPT)
    says(page, "#trouble", "The download was cut short")
    files.cut = "model-"
    page.locator("#again").click()
    form = settled(page, "next")
    expect(form.get_by_role("alert")).to_contain_text("'headlines-lstm' did not arrive whole")
    expect(form.locator("textarea")).to_have_value(PROMPT)
    files.cut = None
    expect_answer(form, library, "why")
    expect(page.locator("#trouble")).to_be_hidden()


def test_with_full_storage_it_says_so_and_still_works(page, files, library):
    origin = files.address.split("/course")[0]
    devtools = page.context.new_cdp_session(page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 10_000})
    page.goto(files.address)
    says(page, "#trouble", "storage is full")
    expect_answer(settled(page, "next"), library)
    expect(page.locator("#offline")).to_be_hidden()

    page.locator("#train-button").click()
    form = settled(page, "train")
    choose(form, "size", "small")
    form.locator("[data-start]").click()
    says(page, "#trouble", "Download it now")
    expect(form.locator("a[download]")).to_be_visible()


@pytest.mark.parametrize("feature", ["WebAssembly", "DecompressionStream"])
def test_an_old_browser_is_told_in_its_own_language(browser, files, feature):
    with browser.new_context(locale="ko-KR") as context:
        context.add_init_script(f"delete window.{feature}")
        page = context.new_page()
        page.goto(files.address)
        says(page, "#trouble", "브라우저가 오래되어")
    assert not any(path.endswith(".pack") for path in files.asked)


def test_opened_as_a_file_it_asks_for_a_server(browser, exported):
    with browser.new_page() as page:
        page.goto((exported / "index.html").as_uri())
        says(page, "#trouble", "must come from a web server")


def test_it_works_in_another_sites_frame_and_without_https(page, files, library):
    page.goto(f"{files.address}/licences.txt")
    allowed = "allow-scripts allow-same-origin allow-forms allow-downloads"
    inner = files.address.replace("127.0.0.1", "class.test") + "/index.html"
    page.set_content(f'<iframe src="{inner}" sandbox="{allowed}" width=1000 height=700></iframe>')
    frame = page.frame_locator("iframe")
    expect_answer(settled(frame, "next"), library)
    says(frame, "#offline", "cannot work offline here")


def test_a_folder_that_is_no_export_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("my thesis")
    for place in (tmp_path, tmp_path / "index.html"):
        with pytest.raises(Refusal, match="not an earlier export"):
            export(place)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my thesis"]


def test_the_folder_is_a_static_space(exported):
    assert "\nsdk: static\n" in (exported / "README.md").read_text("utf-8").split("---")[1]
    assert "==== numpy" in (exported / "licences.txt").read_text("utf-8")
