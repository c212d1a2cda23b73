"""Tiny untrained networks: decoding must compute what training does."""

import numpy as np
import pytest

from core.engines import runtime  # isort: skip
import keras

from core.models.spec import ModelSpec, RecurrentSpec
from core.networks.build import build_network, named_weights
from core.networks.cells import Recurrent
from core.networks.stepper import Stepper
from core.text.vocabulary import END, PAD, START
from core.training.learner import Learner
from core.training.recipe import TrainingSpec, load_recipe

WORDS = 12
TEXT = {"pipeline": "headline", "max_words": 9}
LANGUAGE = {"kind": "language-model", "layers": [5, 6], "recurrent_dropout": 0.3}
PLAIN = {"kind": "encoder-decoder", "encoder": [6, 6], "decoder": [6]}
TWO_WAY = {"kind": "encoder-decoder", "encoder": [3], "decoder": [6, 5], "bidirectional": True}
NETWORKS = {
    "lstm": LANGUAGE | {"cell": "lstm", "tied": True},
    "gru": LANGUAGE | {"cell": "gru"},
    "no attention": PLAIN | {"cell": "gru", "hidden": 7, "activation": "swish"},
    "additive": PLAIN | {"cell": "lstm", "attention": "additive"},
    "dot": TWO_WAY | {"cell": "gru", "attention": "dot", "tied": True},
    "pointer": TWO_WAY | {"cell": "lstm", "attention": "dot", "pointer": True},
}


@pytest.fixture(scope="module", params=NETWORKS)
def case(request):
    """A learner and a stepper on one network, with a source and a target that suit it."""
    network = NETWORKS[request.param] | {"embedding": 4, "dropout": 0.3}
    spec = ModelSpec(task="next", description="", target=TEXT, network=network)
    built = build_network(spec, WORDS, WORDS)
    chance = np.random.default_rng(0)
    for weight in built.trainable_weights:
        weight.assign(chance.normal(size=weight.shape))
    training = TrainingSpec(stages=[{"epochs": 1}], optimizer="adam", batch_size=1)
    last = WORDS if spec.copies else 9  # an id that only the pointer can produce
    return Learner(built, training, 1), Stepper(built), [5, last, 7, 5], [START, 5, last, 8, END]


def trained_probabilities(learner, sources, targets):
    return np.exp(-learner((np.array(sources, "int32"), np.array(targets, "int32"))))


def test_step_by_step_decoding_gives_the_training_graphs_probabilities(case):
    learner, stepper, source, target = case
    (advance, step), decoded = stepper.start([source]), []
    for token in target[1:]:
        assert step.probabilities.sum() == pytest.approx(1, abs=1e-5)
        decoded.append(step.probabilities[0, token])
        step = advance([token], step.state)
    assert decoded == pytest.approx(trained_probabilities(learner, [source], [target])[0], rel=1e-3)


def test_padding_changes_nothing(case):
    learner, stepper, source, target = case
    alone = trained_probabilities(learner, [source], [target])[0]
    padded = trained_probabilities(
        learner, [source + [PAD] * 3, [6] * 7], [target + [PAD] * 2, [6] * 7]
    )
    assert padded[0] == pytest.approx([*alone, 1, 1], rel=1e-3)
    short, long = stepper.start([source])[1], stepper.start([source + [PAD] * 3])[1]
    assert long.probabilities == pytest.approx(short.probabilities, abs=1e-5)
    assert long.attention is None or long.attention[0, 4:].max() == 0


def test_beams_of_unequal_width_each_read_their_own_source(case):
    _, stepper, source, _ = case
    sources, owners, tokens = [source, [6, 8], [7]], [0, 0, 0, 2], [5, 6, 7, 8]
    advance, step = stepper.start(sources)
    together = advance(tokens, [part[owners] for part in step.state]).probabilities
    for row, owner, token in zip(together, owners, tokens, strict=True):
        advance, step = stepper.start([sources[owner]])
        [alone] = advance([token], step.state).probabilities
        assert row[: len(alone)] == pytest.approx(alone, abs=1e-5)
        assert not row[len(alone) :].any()


def test_the_gates_on_show_are_those_that_make_the_state(case):
    learner, stepper, *_ = case
    embed, layer = learner.network.first_layer()
    outputs, _ = layer.run(embed(np.array([[5, 7, 6]])), layer.blank_state(1), training=False)
    seen = stepper.look_inside([5, 7, 6])
    assert seen["output"] == pytest.approx(np.array(outputs[0]), abs=1e-5)
    if "memory" in seen:
        remade = seen["show"][2] * np.tanh(seen["memory"][2])
    else:
        remade = seen["keep"][2] * seen["output"][1] + (1 - seen["keep"][2]) * seen["candidate"][2]
    assert remade == pytest.approx(seen["output"][2], abs=1e-5)


def test_every_weight_has_a_name_to_be_saved_under(case):
    network = case[0].network
    assert set(map(id, named_weights(network).values())) == set(map(id, network.trainable_weights))


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_our_cells_compute_what_keras_does(cell):
    chance = np.random.default_rng(0)
    inputs = chance.normal(size=(2, 5, 4)).astype("float32")
    ours = Recurrent(RecurrentSpec(cell=cell, embedding=4), 3)
    ours.run(inputs, ours.blank_state(2), training=False)
    ours.set_weights([chance.normal(size=weight.shape) for weight in ours.weights])
    named = {name.split(".")[-1]: weight.numpy() for name, weight in named_weights(ours).items()}
    if cell == "lstm":
        theirs, bias = keras.layers.LSTM, named["bias"] + np.repeat([0, 1, 0, 0], 3)
    else:
        theirs, bias = keras.layers.GRU, np.stack([named["bias"], named["recurrent_bias"]])
    layer = theirs(3, return_sequences=True)
    layer.build(inputs.shape)
    layer.set_weights([named["kernel"], named["recurrent_kernel"], bias])
    outputs, _ = ours.run(inputs, ours.blank_state(2), training=False)
    assert np.array(outputs) == pytest.approx(np.array(layer(inputs)), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "parameters"), [("reviews-classic", 4_145_360), ("reviews-no-attention", 3_633_104)]
)
def test_the_textbook_summarizers_have_their_published_sizes(name, parameters):
    assert build_network(load_recipe(name), 8000, 2000).count_params() == parameters


@pytest.mark.parametrize("is_lasting", [True, False])
def test_a_step_is_traced_once_for_every_length(is_lasting):
    traces = []

    def double(ids):
        traces.append(ids.shape)
        return [2 * ids]

    step = runtime.compile_function(double, [((None,), "int32")], "CPU:0", is_lasting)
    assert [np.sum(step(np.ones(n, np.int32))[0]) for n in (1, 4, 9)] == [2, 8, 18]
    assert len(traces) == 1


def test_a_network_in_training_is_decoded_with_its_latest_weights():
    spec = ModelSpec(
        task="next", description="", target=TEXT, network=LANGUAGE | {"cell": "gru", "embedding": 4}
    )
    network = build_network(spec, WORDS, WORDS)
    stepper = Stepper(network, is_lasting=False)
    network.scorer.untied.bias.assign(20 * np.eye(WORDS)[7])
    assert stepper.start()[1].probabilities[0, 7] > 0.99
