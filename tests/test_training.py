"""Tiny models, trained for real through the command."""

import json
import shutil
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import json_lines, write_csv

from core.models.folder import read_manifest
from core.tasks import metrics
from core.training import fit
from core.training.baselines import ngram_guesser
from core.training.recipe import RECIPES, load_recipe, recipe_of
from core.training.word_vectors import word_vectors
from core.verdicts.learn_votes import learn_votes
from core.verdicts.tones import learn_tone

FORMAT_1 = Path(__file__).parent / "format-1"
SONG = ["red fox runs home", "blue bird sings loud", "old dog sleeps late", "green frog jumps high"]
TINY = """
extends = "{base}"
[network]
embedding = 16
{layers}
dropout = 0.05
output_dropout = 0.0
[training]
learning_rate = 0.03
batch_size = 4
stages = [{{ epochs = {epochs} }}]
"""


def recipe_file(folder, base, layers, epochs, more=""):
    (folder / "tiny.toml").write_text(TINY.format(base=base, layers=layers, epochs=epochs) + more)
    return folder / "tiny.toml"


@pytest.fixture
def song(tmp_path):
    """The arguments that train a language model, up to the folder that follows `--out`."""
    (tmp_path / "song.txt").write_text("\n".join(SONG))
    recipe = recipe_file(tmp_path, "headlines-gru", "layers = [16]", 40)
    return ["train", recipe, "--data", tmp_path / "song.txt", "--all-rows", "--out"]


def test_a_language_model_trains_saves_loads_and_recites(seqlab, song, tmp_path):
    out = tmp_path / "mine"
    assert seqlab(*song, out)[0] == 0
    assert seqlab("generate", "blue", "--model", out, "--words", 3)[1] == "blue bird sings loud\n"
    figures = json_lines(seqlab("evaluate", out, "--data", tmp_path / "song.txt", "--json")[1])
    *accuracies, perplexity = (figure["value"] for figure in figures)
    assert set(accuracies) == {100} and 4**0.25 - 0.1 < perplexity < 2  # four ways to start
    assert "mine" in seqlab("models", "--models", tmp_path)[1]
    assert not list(tmp_path.glob("*.training"))
    assert str(tmp_path) not in (out / "model.json").read_text() + (out / "README.md").read_text()

    assert "## Licence" not in (out / "README.md").read_text()

    before = (out / "weights.npz").read_bytes()
    assert "--overwrite" in seqlab(*song, out)[2]
    assert seqlab(*song, out, "--overwrite", "--seed", 1, "--epochs", 1)[0] == 0
    assert (out / "weights.npz").read_bytes() != before


def test_an_interrupted_run_resumes_to_the_very_same_weights(seqlab, song, tmp_path, monkeypatch):
    assert seqlab(*song, tmp_path / "whole", "--epochs", 6)[0] == 0
    save = fit.Fit._save

    def interrupt_fourth(run, path):
        if len(run.history) == 4:
            raise KeyboardInterrupt
        save(run, path)

    with monkeypatch.context() as patch:
        patch.setattr(fit.Fit, "_save", interrupt_fourth)
        assert seqlab(*song, tmp_path / "broken", "--epochs", 6)[0] != 0
    assert not (tmp_path / "broken").exists()
    assert "recipe has changed" in seqlab(*song, tmp_path / "broken", "--epochs", 7)[2]
    messages = seqlab(*song, tmp_path / "broken", "--epochs", 6)[2]
    assert "Epoch 4" in messages and "Epoch 3" not in messages
    whole, resumed = ((tmp_path / n / "weights.npz").read_bytes() for n in ("whole", "broken"))
    assert whole == resumed


def test_a_translator_trains_on_a_file_like_kor_txt(seqlab, tmp_path):
    who, what = (
        {"톰은": "Tom", "메리는": "Mary"},
        {"간다": "goes", "온다": "comes", "잔다": "sleeps"},
    )
    lines = [f"{who[a]} {what[b]}.\t{a} {b}.\tCC-BY" for a, b in product(who, what)]
    (tmp_path / "kor.txt").write_text("\n".join(lines), "utf-8")
    layers = "encoder = [8]\ndecoder = [16, 16]"
    recipe = recipe_file(tmp_path, "ko-en", layers, 50, "[data]\nsubword_dropout = 0.0")
    out = tmp_path / "mine"
    assert (
        seqlab("train", recipe, "--data", tmp_path / "kor.txt", "--all-rows", "--out", out)[0] == 0
    )
    assert seqlab("translate", "메리는 잔다", "--model", out)[1] == "Mary sleeps.\n"


def test_a_summarizer_learns_to_copy_a_word_that_it_has_never_seen(seqlab, tmp_path):
    rows = [["reviewText", "summary", "overall"]]
    for number in range(12):
        rows.append([f"i love brand{number} a lot", f"great brand{number}", "5.0"])
        rows.append([f"i hate make{number} a lot", f"awful make{number}", "1.0"])
    more = "[source]\nmin_count = 3\n[decoding]\nmin_words = 1"
    recipe = recipe_file(tmp_path, "reviews", "encoder = [8]\ndecoder = [16]", 25, more)
    data, out = write_csv(tmp_path / "reviews.csv", rows), tmp_path / "mine"
    assert seqlab("train", recipe, "--data", data, "--out", out)[0] == 0
    result = json.loads(seqlab("summarize", "i hate Zorblax a lot", "--model", out, "--json")[1])
    assert (result["output"], result["verdict"]["token"]) == ("Awful Zorblax", "negative")


def test_columns_can_be_named_and_what_is_dropped_is_told(seqlab, tmp_path):
    lines = [*SONG, SONG[0], "???", "write to ann@example.com", "word " * 40]
    data = write_csv(tmp_path / "a.csv", [["No", "Verse"], *enumerate(lines)])
    recipe = recipe_file(tmp_path, "headlines-gru", "layers = [8]", 1)
    command = ["train", recipe, "--data", data, "--out", tmp_path / "mine"]
    assert "no column named 'headline'" in seqlab(*command)[2]
    code, _, told = seqlab(*command, "--target-column", "verse", "--seed", 2)
    assert code == 0 and "█" in told
    for reason in ("repeated", "no words", "too long", "obscenity, slurs or personal details"):
        assert f"Dropped 1 rows: {reason}." in told
    for plot in ("loss.svg", "lengths.svg"):
        assert ElementTree.parse(tmp_path / "mine" / plot).getroot().tag.endswith("svg")
        assert plot in (tmp_path / "mine" / "README.md").read_text()


@pytest.mark.parametrize("renames", [1, 2, 3])
def test_a_kill_while_saving_leaves_a_whole_model(seqlab, song, tmp_path, monkeypatch, renames):
    command = [*song, tmp_path / "mine", "--epochs", 1, "--overwrite"]
    shutil.copytree(FORMAT_1 / "lines", tmp_path / "mine")
    assert seqlab(*command, "--stop-after", "fit")[0] == 0
    rename, made = Path.rename, []

    def die_after(path, target):
        made.append(rename(path, target))
        if len(made) == renames:
            raise KeyboardInterrupt
        return made[-1]

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", die_after)
        assert seqlab(*command)[0] != 0
    assert seqlab("next", "blue", "--model", tmp_path / "mine")[0] == 0
    assert seqlab(*command)[0] == 0
    assert len(read_manifest(tmp_path / "mine").run.history) == 1


def test_a_folder_that_is_not_a_model_is_never_replaced(seqlab, song, tmp_path):
    code, _, message = seqlab(*song, tmp_path, "--overwrite")
    assert code and "is not a model" in message
    assert (tmp_path / "song.txt").exists()
    (tmp_path / "mine.training").mkdir()
    assert "in the way" in seqlab(*song, tmp_path / "mine", "--restart")[2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('extends = "ko-en"\n[network]\ncel = "gru"', "cel: Extra inputs"),
        ('extends = "ko-en"\n[network]\ndecoder = [7]', "as wide as"),
        ('extends = "ko-en"\n[source]\npipeline = "elvish"', "source.pipeline: Input should be"),
        ('extends = "ko-en"\n[target]\nlines_in_a_row = 2', "only a language model"),
        ("task = ", "not valid TOML"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(seqlab, song, tmp_path, content, message):
    (tmp_path / "tiny.toml").write_text(content)
    assert message in seqlab(*song, tmp_path / "mine")[2]


def test_every_shipped_model_has_the_recipe_that_made_it(library):
    manifests, faults = library.manifests()
    assert not faults
    recipes = {
        path.stem.removesuffix("-taught").removesuffix("-twin") for path in RECIPES.glob("*.toml")
    }
    assert set(manifests) == recipes - {"my-lyrics", "my-lines"}
    for manifest in manifests.values():
        assert recipe_of(manifest) == load_recipe(manifest.run.command.split()[2])


def test_words_vote_as_the_stars_taught_them():
    reviews = [["not", "good", "tea"], ["good", "tea"], ["so", "so", "tea"]] * 30
    votes = learn_votes(reviews, ["negative", "positive", "mixed"] * 30)
    assert [votes.count(words)[0].argmax() for words in reviews[:3]] == [0, 2, 1]
    _, against, in_favour = votes.count(["NOT", "good", "zorblax"])
    assert (set(against), in_favour) == ({"not", "not good"}, ["good"])
    assert votes.count([])[1:] == ([], [])


def test_tones_are_learnt_from_the_stars():
    titles = [["awful", "broken", "junk"], ["great", "buy"], ["tea"], ["tea"]] * 20
    tone = learn_tone(titles, ["negative", "positive"] * 40)
    assert list(map(tone, titles[:3])) == ["negative", "positive", "mixed"]


def test_words_with_the_same_neighbours_start_with_like_vectors():
    lines = np.array([[4, 6, 8], [4, 7, 8], [5, 9, 11], [5, 10, 11]] * 5)
    start = np.random.default_rng(0).normal(size=(40, 4)).astype("float32")
    vectors = word_vectors(lines, start, seed=0)
    assert vectors[6] @ vectors[7] > vectors[6] @ vectors[9]


def test_measures_on_cases_worked_by_hand():
    assert metrics.rouge(1, ["great teas", ""], ["Great tea, really", "bad"])[0] == 40
    assert metrics.share([1, 3], [2, 6]) == (50, (50, 50))
    assert metrics.translation_scores(["The tea is hot."], ["the tea is hot."])["BLEU"][0] == 100
    guess = ngram_guesser([["a", "b", "c"], ["x", "b", "d"], ["y", "b", "d"]], 3)
    assert guess(["a", "b", "c"])[1] == ["c", "d", "b"]
