"""Tiny untrained networks: decoding computes what training does, on every engine."""

from collections import defaultdict

import numpy as np
import pytest
from autograd import grad

from core.decoding.steps import column
from core.engines.autograd_engine import Autograd
from core.engines.numpy_engine import NUMPY
from core.models.spec import ModelSpec, RecurrentSpec
from core.networks.build import Blueprint
from core.networks.recurrent import Recurrent
from core.networks.stepper import NetworkStepper
from core.networks.weights import Weights
from core.networks.window import Windowed
from core.text.vocabulary import END, PAD, START, padded
from core.training.examples import Examples
from core.training.learner import Assignment
from core.training.loss import Loss
from core.training.recipe import TrainingSpec, load_recipe

WORDS = 12
TEXT = {"pipeline": "headline", "max_words": 9}
LANGUAGE = {"kind": "language-model", "layers": [5, 6], "recurrent_dropout": 0.3}
PLAIN = {"kind": "encoder-decoder", "encoder": [6, 6], "decoder": [6]}
TWO_WAY = {"kind": "encoder-decoder", "encoder": [3], "decoder": [6, 5], "bidirectional": True}
TRANSFORMER = {"kind": "transformer", "blocks": 2, "heads": 2, "feed_forward": 5, "tied": True}
NETWORKS = {
    "rnn": LANGUAGE | {"cell": "rnn", "hidden": 3, "activation": "gelu"},
    "lstm": LANGUAGE | {"cell": "lstm", "tied": True},
    "gru": LANGUAGE | {"cell": "gru"},
    "no attention": PLAIN | {"cell": "gru", "hidden": 7, "activation": "swish"},
    "additive": PLAIN | {"cell": "lstm", "attention": "additive"},
    "dot": TWO_WAY | {"cell": "gru", "attention": "dot", "tied": True},
    "pointer": TWO_WAY | {"cell": "lstm", "attention": "dot", "pointer": True},
    "glosses": TWO_WAY | {"cell": "gru", "attention": "dot", "pointer": True, "glosses": True},
    "transformer": TRANSFORMER,
    "translating transformer": TRANSFORMER
    | {"encoder_blocks": 2, "pointer": True, "glosses": True},
}


class Case:
    """A network with random weights, and a source and a target that suit it."""

    def __init__(self, network):
        network = network | {"embedding": 4, "dropout": 0.3}
        spec = ModelSpec(task="next", description="", target=TEXT, network=network)
        self.blueprint, rng = Blueprint(spec.network, WORDS, WORDS), np.random.default_rng(0)
        self.weights = {
            name: rng.normal(0, 0.7, weight.shape).astype("float32")
            for name, weight in self.blueprint.new_weights(0).items()
        }
        self.network = self.blueprint.build(NUMPY, self.weights)
        self.stepper = NetworkStepper(self.network)
        last = WORDS if spec.copies else 9  # an id that only the pointer can produce
        self.source, self.target = [5, last, 7, 5], [START, 5, last, 8, END]
        if spec.has_dictionary:
            self.source[2] += WORDS  # a Korean piece
        self.batch = Examples.of([(self.source, self.target), ([6] * 7, [START] + [6] * 6)])

    def first_step(self, *sources, stepper=None):
        stepper = stepper or self.stepper
        return stepper.advance(column([START] * len(sources)), stepper.start(padded(sources)))

    def trained(self, sources, targets):
        return np.exp(-Loss().of_words(self.network, padded(sources), padded(targets)))


@pytest.fixture(scope="module", params=NETWORKS)
def case(request):
    return Case(NETWORKS[request.param])


def test_step_by_step_decoding_gives_the_probabilities_of_training(case):
    step, decoded = case.first_step(case.source), []
    for token in case.target[1:]:
        assert step.probabilities.sum() == pytest.approx(1, abs=1e-5)
        decoded.append(step.probabilities[0, token])
        step = case.stepper.advance(column([token]), step.state)
    assert decoded == pytest.approx(case.trained([case.source], [case.target])[0], rel=1e-3)


def test_padding_changes_nothing(case):
    alone = case.trained([case.source], [case.target])[0]
    together = case.trained([case.source, [6] * 7], [case.target, [6] * 7])[0]
    assert together == pytest.approx([*alone, 1, 1], rel=1e-3)
    short, long = case.first_step(case.source), case.first_step(case.source + [PAD] * 3)
    assert long.probabilities == pytest.approx(short.probabilities, abs=1e-5)
    assert long.attention is None or long.attention[0, 4:].max() == 0


def test_a_batch_in_round_sizes_has_the_same_loss(case):
    batches = case.batch, case.batch.in_round_sizes()
    plain, larger = (Loss().of_words(case.network, b.source, b.target) for b in batches)
    assert larger.shape == (16, 15) and larger.sum() == pytest.approx(plain.sum(), rel=1e-4)


def test_each_row_of_a_beam_reads_its_own_source(case):
    sources, rows, tokens = [case.source, [6, 8], [7]], [0, 0, 2, 2], [5, 6, 7, 8]
    state = case.first_step(*sources).state.of_sources([0, 2]).of_rows(rows)
    together = case.stepper.advance(column(tokens), state).probabilities
    for found, row, token in zip(together, rows, tokens, strict=True):
        state = case.first_step(sources[row]).state
        [alone] = case.stepper.advance(column([token]), state).probabilities
        assert found[: len(alone)] == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("name", [name for name in NETWORKS if "cell" in NETWORKS[name]])
def test_the_gates_on_show_are_those_that_make_the_state(name):
    case = Case(NETWORKS[name])
    steps = defaultdict(list)
    watched = case.blueprint.build(NUMPY, case.weights, lambda n, v: steps[n].append(v[0]) or v)
    watched.read(line := np.array([[5, 7, 6]]), watched.start(line))
    layer = "stack.0." if "layers" in NETWORKS[name] else "encoder.0."
    seen = {name.removeprefix(layer): values for name, values in steps.items()}
    before, after = seen["hidden_state"][1:]
    if "cell_state" in seen:
        kept, new = seen["forget_gate"][2] * seen["cell_state"][1], seen["candidate"][2]
        remade = seen["output_gate"][2] * np.tanh(kept + seen["input_gate"][2] * new)
    elif "update_gate" in seen:
        update = seen["update_gate"][2]
        remade = update * before + (1 - update) * seen["candidate"][2]
    else:
        layer = case.network.stack[0]
        from_word = seen["embedding"][0][2] @ layer.to_gates.kernel + layer.to_gates.bias
        remade = np.tanh(from_word + before @ layer.cell.recurrent_kernel)
    assert remade == pytest.approx(after, abs=1e-5)


def test_autograds_gradient_is_the_slope_of_the_loss(case):
    def loss(weights, xp):
        network = case.blueprint.build(xp, weights)
        return xp.sum(Loss(0.1).of_words(network, case.batch.source, case.batch.target))

    exact = {name: weight.astype(float) for name, weight in case.weights.items()}
    gradient, rng = grad(loss)(exact, Autograd()), np.random.default_rng(1)
    for name, weight in exact.items():
        nudge = 1e-5 * rng.normal(size=weight.shape)
        up, down = (loss(exact | {name: weight + step}, Autograd()) for step in (nudge, -nudge))
        assert (up - down) / 2 == pytest.approx((gradient[name] * nudge).sum(), 1e-3, 1e-10), name


def test_tensorflow_gives_numpys_probabilities_for_any_length_from_one_trace(case):
    from core.engines.tensorflow_devices import stepper_on

    other = stepper_on("CPU:0", case.blueprint, case.weights)
    for sources in ([case.source], [[6] * 9, case.source, [7]]):
        ours, theirs = case.first_step(*sources), case.first_step(*sources, stepper=other)
        tokens = np.array([[5, 6, 7]] * len(sources), np.int32)
        ours, theirs = case.stepper.advance(tokens, ours.state), other.advance(tokens, theirs.state)
        assert theirs.probabilities == pytest.approx(ours.probabilities, abs=1e-5)


@pytest.mark.parametrize("name", ["lstm", "pointer", "translating transformer"])
def test_keras_and_autograd_learn_alike(name):
    from core.training.autograd_learner import AutogradLearner
    from core.training.keras_learner import KerasLearner

    case = Case(NETWORKS[name])
    steady = case.blueprint.spec.model_copy(update={"dropout": 0, "recurrent_dropout": 0})
    spec = TrainingSpec(stages=[{"epochs": 1}], optimizer="adam", batch_size=2, clip_norm=0.5)
    assignment = Assignment(Blueprint(steady, WORDS, WORDS), case.weights, Loss(0.1), spec, 5)
    learners = KerasLearner(assignment), AutogradLearner(assignment)
    theirs, ours = ([each.learn(case.batch, 0.02) for _ in range(5)] for each in learners)
    assert ours == pytest.approx(theirs, rel=1e-3) and ours[-1] < ours[0]
    assert {weight.dtype.name for weight in learners[1].learnt().values()} == {"float32"}


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
def test_our_cells_compute_what_keras_does(cell):
    from core.engines.keras_engine import keras

    rng, named = np.random.default_rng(0), {}
    inputs = rng.normal(size=(2, 5, 4)).astype("float32")
    ours = Recurrent(NUMPY, Weights(named, rng), RecurrentSpec(cell=cell, embedding=4), 4, 3)
    for weight in named.values():
        weight[:] = rng.normal(size=weight.shape)
    theirs, bias = keras.layers.SimpleRNN, named["to_gates.bias"]
    if cell == "lstm":
        theirs, bias = keras.layers.LSTM, bias + np.repeat([0, 1, 0, 0], 3)
    elif cell == "gru":
        theirs, bias = keras.layers.GRU, np.stack([bias, named["recurrent_bias"]])
    layer = theirs(3, return_sequences=True)
    layer.build(inputs.shape)
    layer.set_weights([named["to_gates.kernel"], named["recurrent_kernel"], bias])
    assert ours(inputs, ours.blank_state(2))[0] == pytest.approx(np.array(layer(inputs)), abs=1e-5)


def test_our_heads_compute_what_keras_does():
    from core.engines.keras_engine import keras

    ours = Case(TRANSFORMER).network.decoder[0].self_attention
    x = np.random.default_rng(0).normal(size=(2, 5, 4)).astype("float32")
    theirs = keras.layers.MultiHeadAttention(2, 2)
    theirs.build(x.shape, x.shape)
    dense = (ours.query, ours.key, ours.value, ours.output)
    flat = [weight for layer in dense for weight in (layer.kernel, layer.bias)]
    theirs.set_weights([a.reshape(b.shape) for a, b in zip(flat, theirs.weights, strict=True)])
    expected = theirs(x, x, use_causal_mask=True, return_attention_scores=True)
    found = ours(x, *ours.keys_and_values(x), np.tri(5, dtype=bool))
    for one, other in zip(found, expected, strict=True):
        assert one == pytest.approx(np.array(other), abs=1e-5)


def test_a_full_window_keeps_the_opening_and_the_latest_tokens():
    plain = Case(TRANSFORMER).stepper
    windowed, line = Windowed(plain, 4), np.array([[START, 5, 6, 7, 8, 9]], np.int32)
    state, found = windowed.start(line), []
    for token in line[0]:
        probabilities, state, *_ = windowed.advance(column([token]), state)
        found.append(probabilities)
    for place, kept in {3: [0, 1, 2, 3], 4: [0, 3, 4], 5: [0, 3, 4, 5]}.items():
        expected = plain.advance(line[:, kept], plain.start(line)).probabilities
        assert found[place] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "parameters"), [("reviews-classic", 4_145_360), ("reviews-no-attention", 3_633_104)]
)
def test_the_textbook_summarizers_have_their_published_sizes(name, parameters):
    weights = Blueprint(load_recipe(name).network, 8000, 2000).new_weights(0)
    assert sum(weight.size for weight in weights.values()) == parameters
